#include "storage/db/backup.h"

#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "core/model/wire.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

constexpr size_t kPieceBytes = 1 << 20;
constexpr size_t kBackupPageBytes = kPieceBytes / 2;

}  // namespace

absl::StatusOr<std::string> Backup::Next() {
  if (unsent_.empty()) REEL_RETURN_IF_ERROR(ReadPage());
  std::string piece = unsent_.substr(0, kPieceBytes);
  unsent_.erase(0, kPieceBytes);
  return piece;
}

absl::Status Backup::ReadPage() {
  internal::BackupPage page;
  page.set_store_format(kStoreFormat);
  page.set_number(pages_);
  REEL_RETURN_IF_ERROR(snapshot_ != nullptr ? AddKeys(page) : AddCommits(page));
  if (pages_ == 0) {
    unsent_ = Preamble(kBackupFile);
    *page.mutable_origin() = origin_;
  }
  ++pages_;
  unsent_ += FrameBlock(BlockKind::kPage, page.SerializeAsString());
  read_all_ = page.last();
  return absl::OkStatus();
}

absl::Status Backup::AddKeys(internal::BackupPage& page) {
  size_t bytes = 0;
  const auto add_pair = [&](std::string_view key, std::string_view value) {
    if (bytes >= kBackupPageBytes) {
      next_key_ = key;
      return false;
    }
    internal::Pair& pair = *page.add_pairs();
    pair.set_key(key.data(), key.size());
    pair.set_value(value.data(), value.size());
    bytes += key.size() + value.size();
    return true;
  };
  REEL_RETURN_IF_ERROR(snapshot_->Scan(std::exchange(next_key_, ""), add_pair));
  if (next_key_.empty()) snapshot_.reset();
  return absl::OkStatus();
}

absl::Status Backup::AddCommits(internal::BackupPage& page) {
  internal::Commit parsed;
  for (size_t bytes = 0; bytes < kBackupPageBytes && journal_.start < journal_.end;) {
    REEL_ASSIGN_OR_RETURN(std::optional<CommitReader::Commit> commit, journal_.commits.Next());
    if (commit && commit->position < journal_.start) continue;
    if (!commit || commit->position > journal_.start || !ParseQuietly(commit->bytes, parsed)) {
      return DataLoss("the journal is damaged");
    }
    journal_.start += parsed.records_size();
    bytes += commit->bytes.size();
    internal::Pair& pair = *page.add_pairs();
    pair.set_key(keys::Join(keys::kJournal, commit->position));
    pair.set_value(std::move(commit->bytes));
  }
  page.set_last(journal_.start >= journal_.end);
  return absl::OkStatus();
}

}  // namespace reel
