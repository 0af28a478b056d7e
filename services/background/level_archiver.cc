#include "services/background/level_archiver.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/levels.h"
#include "storage/archive/level_objects.h"
#include "storage/db/keys.h"
#include "storage/match/levels.h"

namespace reel {

bool LevelArchiver::Step(const Store& store) {
  constexpr std::chrono::seconds kRetryAfter(10);
  if (std::chrono::steady_clock::now() < retry_at_) return false;
  const std::optional<v1::LevelInfo> change =
      NextUnarchivedLevel(store.database(), std::exchange(next_key_, "")).value_or(std::nullopt);
  if (!change) return false;
  next_key_ = keys::Level("", change->id()) + '\0';
  const bool is_left_to_others =
      wait_.count() > 0 && Duration(options_.wall_ms() - change->added_ms()) < wait_;
  if (is_left_to_others) return false;

  const absl::Status synced = Sync(store, *change);
  if (synced.ok()) return true;
  metrics_.archive_failures.Increment();
  options_.log({LogEntry::kError,
                "a level's archiving is put off",
                {{"level", Describe(change->id())}, {"cause", Message(synced)}}});
  retry_at_ = std::chrono::steady_clock::now() + kRetryAfter;
  return false;
}

absl::Status LevelArchiver::Sync(const Store& store, const v1::LevelInfo& change) {
  if (change.sha256().empty()) {
    const absl::Status deleted = bucket_.Delete(LevelObjectKey(change.id()));
    if (!absl::IsNotFound(deleted)) REEL_RETURN_IF_ERROR(deleted);
  } else {
    REEL_ASSIGN_OR_RETURN(const auto level, LoadLevel(store.database(), change.id()));
    if (level) REEL_RETURN_IF_ERROR(PutLevelObject(bucket_, *level));
  }
  // If the level has changed meanwhile, this leaves it to be archived again.
  internal::Record record;
  record.mutable_level()->set_kind(internal::LevelChange::KIND_ARCHIVED);
  *record.mutable_level()->mutable_level()->mutable_info() = change;
  return committer_.CommitAndWait(std::move(record));
}

}  // namespace reel
