#include "storage/repair/restore.h"

#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "core/model/wire.h"
#include "internal/store.pb.h"
#include "storage/db/directory.h"
#include "storage/match/store.h"
#include "storage/repair/staging_directory.h"

namespace reel {
namespace {

absl::Status CheckHasNoStore(const std::filesystem::path& directory) {
  if (std::error_code ignored; !exists(FilesOf(directory), ignored)) return absl::OkStatus();
  return AlreadyExists("{} has a store already; restore to a directory that has none",
                       directory.string());
}

absl::Status LoadBackupPages(InputBytes& backup, Database& database,
                             internal::BackupOrigin& origin) {
  internal::BackupPage page;
  uint64_t offset = kPreambleBytes;
  for (uint64_t number = 0; !page.last(); ++number) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Block> block, ReadBlock(backup, offset));
    const uint64_t end = block ? block->end : offset + kBlockHeadBytes;
    if (end > backup.size()) return DataLoss("{}: the backup is cut off", backup.name());
    const bool parsed = block && block->sound && ParseQuietly(block->body, page);
    if (!parsed || page.number() != number) {
      return DataLoss("{}: the backup is damaged at byte {}", backup.name(), offset);
    }
    REEL_RETURN_IF_ERROR(RefuseIfNewer(page.store_format(), "the store in " + backup.name()));
    if (page.has_origin()) origin = page.origin();
    Batch batch;
    for (const internal::Pair& pair : page.pairs()) batch.Put(pair.key(), pair.value());
    REEL_RETURN_IF_ERROR(database.Write(batch));
    offset = block->end;
  }
  return database.Flush();
}

}  // namespace

absl::StatusOr<std::filesystem::path> Restore(const std::filesystem::path& backup,
                                              const std::filesystem::path& directory,
                                              const PrepareStore& prepare) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<InputBytes> input, InputBytes::OfFile(backup));
  REEL_RETURN_IF_ERROR(CheckPreamble(*input, kBackupFile));
  REEL_RETURN_IF_ERROR(CheckHasNoStore(directory));
  StagingDirectory staging(directory);
  internal::BackupOrigin origin;
  {
    REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Database> database,
                          Database::Open(staging.path(), {}));
    REEL_RETURN_IF_ERROR(LoadBackupPages(*input, *database, origin));
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(staging.path()));
  const std::filesystem::path destination =
      store->totals().has_place() ? ShardDirectory(directory, store->totals().place().shard())
                                  : directory;
  REEL_RETURN_IF_ERROR(store->MarkRestored());
  store.reset();
  REEL_RETURN_IF_ERROR(CheckHasNoStore(destination));
  if (prepare) REEL_RETURN_IF_ERROR(prepare(staging.path(), origin));
  REEL_RETURN_IF_ERROR(staging.Install(destination));
  return destination;
}

}  // namespace reel
