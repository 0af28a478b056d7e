#include "storage/db/backup.h"

#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "core/model/wire.h"
#include "internal/store.pb.h"
#include "storage/db/directory.h"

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
  page.set_last(true);
  size_t bytes = 0;
  const auto add_pair = [&](std::string_view key, std::string_view value) {
    if (bytes >= kBackupPageBytes) {
      next_key_ = key;
      page.set_last(false);
      return false;
    }
    internal::Pair& pair = *page.add_pairs();
    pair.set_key(key.data(), key.size());
    pair.set_value(value.data(), value.size());
    bytes += key.size() + value.size();
    return true;
  };
  const std::string first_key = std::exchange(next_key_, "");
  REEL_RETURN_IF_ERROR(snapshot_.Scan(first_key, add_pair));
  if (pages_ == 0) unsent_ = Preamble(kBackupFile);
  ++pages_;
  unsent_ += FrameBlock(BlockKind::kPage, page.SerializeAsString());
  read_all_ = page.last();
  return absl::OkStatus();
}

}  // namespace reel
