#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace reel {

// A new directory that only this user can read. The destructor removes it, with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory() {
    std::error_code ignored;
    path_ = std::filesystem::temp_directory_path(ignored) / "reel-XXXXXX";
    // On failure, the error is left to whatever is then created inside it, which cannot succeed.
    if (mkdtemp(path_.data()) == nullptr) path_ = "/dev/null";
  }
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  ~TemporaryDirectory() {
    if (std::error_code ignored; std::filesystem::is_directory(path_, ignored)) {
      std::filesystem::remove_all(path_, ignored);
    }
  }

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace reel
