// A file that appears whole or not at all. Only its owner can read it, unless it is made public.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"

namespace reel {

// A new name is durable only once its directory is.
void SyncDirectoryOf(const std::filesystem::path& path);

class OutputFile {
 public:
  // What happens to a file that is never committed.
  enum class Unfinished {
    kDelete,
    kKeep,  // As "PATH.partial", which must not exist yet.
  };

  static absl::StatusOr<std::unique_ptr<OutputFile>> Create(
      const std::filesystem::path& path, Unfinished unfinished = Unfinished::kDelete);
  static std::unique_ptr<OutputFile> StandardOutput();

  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  absl::Status Write(std::string_view bytes);
  absl::Status Flush();
  // From Commit on, it has the permissions that any new file would.
  void set_public(bool is_public) { is_public_ = is_public; }
  // Syncs the file and gives it its name. Nothing may be written afterwards.
  absl::Status Commit();
  // Where it is until then, for another program to write.
  const std::filesystem::path& draft() const { return alias_.empty() ? draft_ : alias_; }

 private:
  OutputFile() = default;
  void OpenNameless();
  absl::Status Failure() const;

  std::FILE* file_ = nullptr;
  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty for standard output, and once committed.
  std::filesystem::path alias_;  // The way to a file that has no name yet.
  Unfinished unfinished_ = Unfinished::kDelete;
  mode_t usual_mode_ = 0;
  bool is_public_ = false;
};

}  // namespace reel
