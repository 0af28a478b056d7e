#include "core/port/input_bytes.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/base/status.h"

namespace reel {
namespace {

class FileBytes final : public InputBytes {
 public:
  FileBytes(std::string name, uint64_t size, int file)
      : InputBytes(std::move(name), size), file_(file) {}
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes() override { close(file_); }

  absl::StatusOr<std::string> Read(uint64_t offset, size_t count) override {
    if (offset >= size()) return std::string();
    std::string bytes(std::min<uint64_t>(count, size() - offset), '\0');
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t got =
          pread(file_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
      if (got <= 0) return Unavailable("cannot read {} at byte {}", name(), offset);
      done += got;
    }
    return bytes;
  }

 private:
  const int file_;
};

class MemoryBytes final : public InputBytes {
 public:
  MemoryBytes(std::string bytes, std::string name)
      : InputBytes(std::move(name), bytes.size()), bytes_(std::move(bytes)) {}

  absl::StatusOr<std::string> Read(uint64_t offset, size_t count) override {
    return bytes_.substr(std::min(offset, size()), count);
  }

 private:
  std::string bytes_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<InputBytes>> InputBytes::OfFile(const std::filesystem::path& path) {
  std::error_code error;
  if (exists(path, error) && !is_regular_file(path, error)) {
    return InvalidArgument("cannot read {}: it is not a regular file", path.string());
  }
  const uint64_t size = file_size(path, error);
  int file = -1;
  if (!error) {
    file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) error.assign(errno, std::generic_category());
  }
  if (error) return NotFound("cannot read {}: {}", path.string(), error.message());
  return std::make_shared<FileBytes>(path.string(), size, file);
}

std::shared_ptr<InputBytes> InputBytes::OfOpenFile(int file, uint64_t size, std::string name) {
  return std::make_shared<FileBytes>(std::move(name), size, fcntl(file, F_DUPFD_CLOEXEC, 0));
}

std::shared_ptr<InputBytes> InputBytes::InMemory(std::string bytes, std::string name) {
  return std::make_shared<MemoryBytes>(std::move(bytes), std::move(name));
}

absl::StatusOr<std::string> ReadSmallFile(const std::filesystem::path& path, std::string_view what,
                                          size_t limit) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  if (input->size() > limit) {
    return InvalidArgument("{}: {} may have {} KiB", path.string(), what, limit >> 10);
  }
  return input->Read(0, input->size());
}

}  // namespace reel
