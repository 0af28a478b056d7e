#include "core/match/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>
#include <system_error>

#include "core/match/file_blocks.h"
#include "core/match/output_file.h"
#include "core/match/status.h"
#include "core/match/wire.h"

namespace reel {

bool ParseSpoolBlock(const std::optional<Block>& block, v1::Record& record) {
  return block && block->sound && block->kind == BlockKind::kRecords &&
         ParseQuietly(block->body, record);
}

std::string SpoolBlock(const v1::Record& record) {
  return FrameBlock(BlockKind::kRecords, record.SerializeAsString());
}

absl::Status Spool::Prepare(const std::filesystem::path& directory) {
  std::error_code error;
  create_directories(directory, error);
  if (!error && access(directory.c_str(), W_OK | X_OK) != 0)
    error = {errno, std::generic_category()};
  return error ? FailedPrecondition("cannot spool to {}: {}", directory.string(), error.message())
               : absl::OkStatus();
}

bool Spool::IsInUse(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  const bool locked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return locked;
}

std::unique_ptr<Spool> Spool::Create(const std::filesystem::path& directory,
                                     const v1::Record& claim) {
  // A match's id is anyone's text, so it has no part in the name.
  std::filesystem::path path = directory / fmt::format("{:016x}-{:08x}{}", claim.writer(),
                                                       std::random_device()(), kSpoolExtension);
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return nullptr;
  flock(file, LOCK_EX);
  std::unique_ptr<Spool> spool(new Spool(std::move(path), file));
  if (spool->Write(Preamble(kSpoolFile) + SpoolBlock(claim))) return spool;
  spool->Remove();
  return nullptr;
}

Spool::~Spool() { close(file_); }

bool Spool::Append(const v1::Record& record) { return Write(SpoolBlock(record)); }

bool Spool::Write(std::string_view bytes) {
  const auto end = static_cast<off_t>(size_);
  const bool written = pwrite(file_, bytes.data(), bytes.size(), end) == std::ssize(bytes);
  written ? void(size_ += bytes.size()) : void(std::ignore = ftruncate(file_, end));
  return written;
}

absl::StatusOr<SharedRecord> Spool::Read(uint64_t& offset) const {
  // By its descriptor, since it may have been moved or deleted.
  REEL_ASSIGN_OR_RETURN(const std::optional<Block> block,
                        ReadBlock(*InputBytes::OfOpenFile(file_, size_, path_), offset));
  v1::Record record;
  if (!ParseSpoolBlock(block, record))
    return DataLoss("{}: damaged at byte {}", path_.string(), offset);
  offset = block->end;
  return Freeze(std::move(record));
}

void Spool::Sync() {
  if (synced_ == size_) return;
  fdatasync(file_);
  if (std::exchange(synced_, size_) == 0) SyncDirectoryOf(path_);
}

void Spool::Remove() { unlink(path_.c_str()); }

}  // namespace reel
