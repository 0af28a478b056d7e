#include "core/file/spool.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>
#include <tuple>
#include <utility>

#include "xxhash.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/output_file.h"

namespace reel {
namespace {

constexpr std::string_view kSpoolExtension = ".spool";

absl::Status CannotSpool(const std::filesystem::path& path, int error) {
  return FailedPrecondition("cannot spool to {}: {}", path.string(),
                            std::generic_category().message(error));
}

// Empty unless the variable holds an absolute path.
std::filesystem::path PathIn(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

std::filesystem::path HomeDirectory() {
  if (std::filesystem::path home = PathIn("HOME"); !home.empty()) return home;
  passwd user{};
  passwd* found = nullptr;
  std::array<char, 4096> text{};
  getpwuid_r(geteuid(), &user, text.data(), text.size(), &found);
  return found != nullptr ? found->pw_dir : "";
}

// False once the file has been deleted.
bool HasName(int file) {
  struct stat status = {};
  return fstat(file, &status) == 0 && status.st_nlink > 0;
}

}  // namespace

bool ParseSpoolBlock(const std::optional<Block>& block, v1::Record& record) {
  return block && block->sound && block->kind == BlockKind::kRecords &&
         ParseQuietly(block->body, record);
}

std::string SpoolBlock(const v1::Record& record) {
  return FrameBlock(BlockKind::kRecords, record.SerializeAsString());
}

std::filesystem::path DefaultSpoolDirectory() {
  // The second is what systemd gives a service, whose user may have no home to write in.
  for (const char* variable : {"XDG_STATE_HOME", "STATE_DIRECTORY"}) {
    const std::string paths = PathIn(variable);
    if (!paths.empty()) {
      return std::filesystem::path(paths.substr(0, paths.find(':'))) / "reel/spool";
    }
  }
  const std::filesystem::path home = HomeDirectory();
  return home.empty() ? home : home / ".local/state/reel/spool";
}

std::string SpoolPrefix(std::string_view service) {
  if (service.empty()) return "";
  return fmt::format("to-{:016x}-", XXH3_64bits(service.data(), service.size()));
}

absl::StatusOr<std::vector<std::filesystem::path>> SpoolsIn(const std::filesystem::path& directory,
                                                            std::string_view prefix) {
  namespace fs = std::filesystem;
  std::error_code error;
  std::vector<std::pair<fs::file_time_type, fs::path>> found;
  for (fs::directory_iterator file(directory, error), end; file != end; file.increment(error)) {
    const std::string name = file->path().filename();
    const bool is_wanted = name.starts_with(prefix) && name.ends_with(kSpoolExtension);
    if (!is_wanted || Spool::IsInUse(*file)) continue;
    std::error_code gone;
    found.emplace_back(file->last_write_time(gone), *file);
  }
  if (error) return FailedPrecondition("cannot read {}: {}", directory.string(), error.message());
  std::ranges::sort(found);
  std::vector<fs::path> spools;
  spools.reserve(found.size());
  for (auto& [time, path] : found) spools.push_back(std::move(path));
  return spools;
}

absl::Status Spool::Prepare(const std::filesystem::path& directory) {
  if (directory.empty()) return FailedPrecondition("cannot spool: the user has no home directory");
  std::error_code error;
  create_directories(directory, error);
  if (error) return CannotSpool(directory, error.value());
  if (access(directory.c_str(), W_OK | X_OK) != 0) return CannotSpool(directory, errno);
  return absl::OkStatus();
}

bool Spool::IsInUse(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return locked;
}

absl::StatusOr<std::unique_ptr<Spool>> Spool::Create(const std::filesystem::path& directory,
                                                     std::string_view prefix,
                                                     const v1::Record& claim) {
  REEL_RETURN_IF_ERROR(Prepare(directory));
  // A match's id is untrusted text, so it is not used in the name.
  std::filesystem::path path = directory / fmt::format("{}{:016x}-{:08x}{}", prefix, claim.writer(),
                                                       std::random_device()(), kSpoolExtension);
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return CannotSpool(directory, errno);
  flock(file, LOCK_EX);
  std::unique_ptr<Spool> spool(new Spool(std::move(path), file));
  absl::Status written = spool->Write(Preamble(kSpoolFile) + SpoolBlock(claim));
  if (written.ok()) return spool;
  spool->Remove();
  return written;
}

std::unique_ptr<Spool> Spool::Lock(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return nullptr;
  std::unique_ptr<Spool> spool(new Spool(path, file));
  // Whatever is in it is sent with this process's token, so no other user may have written it. One
  // that is empty has been made this instant, and its recorder is about to lock it.
  struct stat status = {};
  if (fstat(file, &status) != 0 || status.st_uid != geteuid() || status.st_size == 0) {
    return nullptr;
  }
  if (flock(file, LOCK_EX | LOCK_NB) != 0 || !HasName(file)) return nullptr;
  return spool;
}

Spool::~Spool() { close(file_); }

absl::Status Spool::Append(const v1::Record& record) { return Write(SpoolBlock(record)); }

absl::Status Spool::Write(std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t written =
        pwrite(file_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(size_ + done));
    if (written <= 0) {
      const int error = errno;
      std::ignore = ftruncate(file_, static_cast<off_t>(size_));
      return CannotSpool(path_.parent_path(), error);
    }
    done += written;
  }
  size_ += bytes.size();
  return absl::OkStatus();
}

absl::StatusOr<SharedRecord> Spool::Read(uint64_t& offset) const {
  // This reads through the descriptor, since the file may have been moved or deleted.
  const std::shared_ptr<InputBytes> input = InputBytes::OfOpenFile(file_, size_, path_);
  const std::optional<Block> block = ReadBlock(*input, offset).value_or(std::nullopt);
  if (v1::Record record; ParseSpoolBlock(block, record)) {
    offset = block->end;
    return MakeSharedRecord(std::move(record));
  }
  const uint64_t damaged = offset;
  offset = FindBlock(*input, offset + 1).value_or(size_);
  return DataLoss("{}: damaged at byte {}", path_.string(), damaged);
}

absl::Status Spool::Sync() {
  if (!HasName(file_)) return NotFound("the spool {} has been deleted", path_.string());
  if (synced_ == size_) return absl::OkStatus();
  if (fdatasync(file_) != 0) return CannotSpool(path_.parent_path(), errno);
  const bool is_first_sync = synced_ == 0;
  if (is_first_sync) SyncDirectoryOf(path_);
  synced_ = size_;
  return absl::OkStatus();
}

void Spool::Remove() { unlink(path_.c_str()); }

}  // namespace reel
