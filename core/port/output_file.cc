#include "core/port/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "core/base/status.h"

namespace reel {
namespace {

std::filesystem::path DirectoryOf(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

void SyncDirectoryOf(const std::filesystem::path& path) {
  const int directory = open(DirectoryOf(path).c_str(), O_RDONLY);
  if (directory < 0) return;
  fsync(directory);
  close(directory);
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Create(const std::filesystem::path& path,
                                                               Unfinished unfinished) {
  std::error_code ignored;
  if (exists(path, ignored) && !is_regular_file(path, ignored)) {
    return FailedPrecondition("cannot write {}: it is not a regular file", path.string());
  }
  std::filesystem::path temporary = path;
  if (unfinished == Unfinished::kKeep) {
    temporary += ".partial";
  } else {
    temporary.replace_filename(fmt::format(".reel-{:08x}.tmp", std::random_device()()));
  }
  std::unique_ptr<OutputFile> output(new OutputFile);
  output->path_ = path;
  if (unfinished == Unfinished::kDelete) output->OpenNameless();
  if (output->file_ == nullptr) output->file_ = std::fopen(temporary.c_str(), "wbxe");
  if (output->file_ == nullptr && errno == EEXIST) {
    return AlreadyExists("{} is left from an unfinished recording; recover it or move it away",
                         temporary.string());
  }
  if (output->file_ == nullptr) return output->ErrnoStatus();
  output->temporary_ = temporary;
  output->unfinished_ = unfinished;
  // It was made with the usual permissions, since there is no thread-safe way to ask what they are.
  struct stat made = {};
  if (fstat(fileno(output->file_), &made) != 0) return output->ErrnoStatus();
  output->usual_mode_ = made.st_mode & ACCESSPERMS;
  // It fails only on a filesystem that has no permissions.
  fchmod(fileno(output->file_), output->usual_mode_ & S_IRWXU);
  return output;
}

// A file with no name is deleted with the process, however that ends. It needs Linux, and most of
// its filesystems support it. Elsewhere this leaves file_ null.
void OutputFile::OpenNameless() {
#ifdef O_TMPFILE
  std::error_code error;
  const std::filesystem::path process = std::filesystem::canonical("/proc/self", error);
  if (error) return;
  const int file = open(DirectoryOf(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return;
  file_ = fdopen(file, "wb");
  if (file_ == nullptr) {
    close(file);
    return;
  }
  proc_path_ = process / "fd" / std::to_string(file);
#endif
}

std::unique_ptr<OutputFile> OutputFile::StandardOutput() {
  std::unique_ptr<OutputFile> output(new OutputFile);
  output->file_ = stdout;
  output->path_ = "standard output";
  return output;
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty() && unfinished_ == Unfinished::kDelete) remove(temporary_, ignored);
}

absl::Status OutputFile::Write(std::string_view bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size();
  return written ? absl::OkStatus() : ErrnoStatus();
}

absl::Status OutputFile::Flush() {
  return std::fflush(file_) == 0 ? absl::OkStatus() : ErrnoStatus();
}

absl::Status OutputFile::Commit() {
  REEL_RETURN_IF_ERROR(Flush());
  if (temporary_.empty()) return absl::OkStatus();
  if (is_public_) fchmod(fileno(file_), usual_mode_);
  // A link cannot replace a file, so a nameless file is linked to the temporary name first.
  if (!proc_path_.empty() &&
      linkat(AT_FDCWD, proc_path_.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    return ErrnoStatus();
  }
  if (fsync(fileno(file_)) != 0) return ErrnoStatus();
  const int closed = std::fclose(file_);
  file_ = nullptr;
  if (closed != 0) return ErrnoStatus();
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) return ErrnoStatus();
  temporary_.clear();
  SyncDirectoryOf(path_);
  return absl::OkStatus();
}

absl::Status OutputFile::ErrnoStatus() const {
  const std::string cause = std::generic_category().message(errno);
  return FailedPrecondition("cannot write {}: {}", path_.string(), cause);
}

}  // namespace reel
