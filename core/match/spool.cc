#include "core/match/spool.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>
#include <system_error>

#include "core/match/file_blocks.h"
#include "core/match/in_flight.h"
#include "core/match/output_file.h"
#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/wire.h"

namespace reel {
namespace {

bool ParseRecord(const std::optional<Block>& block, v1::Record& record) {
  return block && block->sound && block->kind == BlockKind::kRecords &&
         ParseQuietly(block->body, record);
}

// What the service says of a spool's records. It may outlive the import.
struct Verdicts {
  void Note(const absl::Status& verdict) {
    const std::lock_guard lock(mutex);
    first_refusal.Update(verdict);
    refused += verdict.ok() ? 0 : 1;
  }

  std::mutex mutex;
  absl::Status first_refusal;
  uint64_t refused = 0;
  InFlight in_flight;
};

}  // namespace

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
  if (!ParseRecord(block, record))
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

absl::StatusOr<ImportedSpool> SendSpool(const std::filesystem::path& path, RecordChannel& channel,
                                        Duration patience) {
  constexpr size_t kEnoughInFlight = 8 << 20;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_RETURN_IF_ERROR(CheckPreamble(*input, kSpoolFile));
  ImportedSpool result;
  const auto verdicts = std::make_shared<Verdicts>();
  for (uint64_t offset = kPreambleBytes; offset < input->size() || result.match.empty();) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(*input, offset));
    v1::Record record;
    const bool sound = ParseRecord(block, record);
    const bool first = result.match.empty();
    if (first && !(sound && record.has_claim() && !record.match().empty()))
      return DataLoss("{}: damaged where it says which match it is of", input->name());
    if (!sound) {
      const bool cut = (block ? block->end : offset + kBlockHeadBytes) > input->size();
      result.damage.push_back(
          fmt::format("{}: {} at byte {}", input->name(), cut ? "cut off" : "damaged", offset));
      REEL_ASSIGN_OR_RETURN(offset, FindBlock(*input, block ? block->end : offset + 1));
      continue;
    }
    offset = block->end;
    if (first) result.match = record.match();
    if (const v1::Run& run = record.chunks();
        run.track() == kMainTrack && !run.is_baseline() && !run.ticks().empty()) {
      const auto from = static_cast<Tick>(run.window() + run.ticks(0));
      result.ticks = {result.ticks ? result.ticks->from : from, LastTickOf(run)};
    }
    record.set_late(true);
    const size_t bytes = block->body.size() + kRecordOverhead;
    verdicts->in_flight.Add(bytes);
    channel.Send(Freeze(std::move(record)), [verdicts, bytes](const absl::Status& verdict) {
      verdicts->Note(verdict);
      verdicts->in_flight.Settle(bytes);
    });
    REEL_RETURN_IF_ERROR(verdicts->in_flight.Await(first ? 0 : kEnoughInFlight, patience, channel));
    if (first) REEL_RETURN_IF_ERROR(At(input->name(), verdicts->first_refusal));
  }
  REEL_RETURN_IF_ERROR(verdicts->in_flight.Await(0, patience, channel));
  if (verdicts->refused > 0) {
    result.damage.push_back(fmt::format("{}: {} of its records were refused, the first because {}",
                                        input->name(), verdicts->refused,
                                        Message(verdicts->first_refusal)));
  }
  return result;
}

}  // namespace reel
