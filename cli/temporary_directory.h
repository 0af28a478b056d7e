#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace reel {

// A new directory that only this user can read, which goes with all that is in it.
class Scratch {
 public:
  Scratch() {
    std::error_code ignored;
    path_ = std::filesystem::temp_directory_path(ignored) / "reel-XXXXXX";
    // If it fails, so does whatever is then made there, and says why.
    if (mkdtemp(path_.data()) == nullptr) path_ = "/dev/null";
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    if (std::error_code ignored; std::filesystem::is_directory(path_, ignored))
      std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace reel
