#include "storage/match/levels.h"

#include <string>

#include "core/base/status.h"
#include "core/model/levels.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {
namespace {

// A damaged entry counts as missing, so that adding the level again mends it.
absl::StatusOr<std::optional<v1::LevelInfo>> ReadLevelInfo(const Database& database,
                                                           std::string_view key) {
  const absl::StatusOr<std::optional<std::string>> bytes = database.Get(key);
  REEL_RETURN_IF_ERROR(IgnoreDataLoss(bytes.status()));
  v1::LevelInfo info;
  if (!bytes.value_or(std::nullopt) || !ParseQuietly(**bytes, info)) return std::nullopt;
  return info;
}

absl::Status CheckRoomForVersion(const Database& database, const std::string& map) {
  size_t versions = 0;
  const auto count = [&](std::string_view /*version*/, std::string_view /*info*/) {
    ++versions;
    return true;
  };
  REEL_RETURN_IF_ERROR(database.Scan(keys::Level(keys::kLevels, LevelIdOf(map, "")), count));
  if (versions < kMaxLevelVersions) return absl::OkStatus();
  return FailedPrecondition(R"(map {} has the limit of {} versions; see "reel map remove")",
                            Quoted(map), kMaxLevelVersions);
}

void PutLevel(const v1::Level& level, Batch& batch) {
  batch.Put(keys::Level(keys::kLevels, level.info().id()), level.info().SerializeAsString());
  batch.Put(keys::Level(keys::kLevelFiles, level.info().id()), level.SerializeAsString());
}

void MarkUnarchived(const v1::LevelInfo& change, Batch& batch) {
  batch.Put(keys::Level(keys::kUnarchivedLevels, change.id()), change.SerializeAsString());
}

}  // namespace

absl::Status ApplyLevelChange(const Database& database, const internal::LevelChange& change,
                              Batch& batch) {
  const v1::LevelInfo& info = change.level().info();
  const std::string unarchived_key = keys::Level(keys::kUnarchivedLevels, info.id());
  REEL_ASSIGN_OR_RETURN(const auto stored, FindLevel(database, info.id()));
  REEL_ASSIGN_OR_RETURN(const auto unarchived, ReadLevelInfo(database, unarchived_key));

  switch (change.kind()) {
    case internal::LevelChange::KIND_ADD:
      if (stored && stored->sha256() != info.sha256()) {
        return AlreadyExists("another file is already stored for {}", Describe(info.id()));
      }
      if (!stored) REEL_RETURN_IF_ERROR(CheckRoomForVersion(database, info.id().map()));
      [[fallthrough]];
    case internal::LevelChange::KIND_REPLACE:
      PutLevel(change.level(), batch);
      MarkUnarchived(info, batch);
      return absl::OkStatus();

    case internal::LevelChange::KIND_REMOVE:
      if (!stored) return NoSuchLevel(info.id());
      batch.Delete(keys::Level(keys::kLevels, info.id()));
      batch.Delete(keys::Level(keys::kLevelFiles, info.id()));
      MarkUnarchived(info, batch);
      return absl::OkStatus();

    case internal::LevelChange::KIND_ARCHIVED:
      if (unarchived && unarchived->SerializeAsString() == info.SerializeAsString()) {
        batch.Delete(unarchived_key);
      }
      return absl::OkStatus();

    case internal::LevelChange::KIND_ADOPT:
      for (const auto& known : {stored, unarchived}) {
        if (known && known->added_ms() >= info.added_ms()) return AlreadyExists("it is known");
      }
      PutLevel(change.level(), batch);
      batch.Delete(unarchived_key);
      return absl::OkStatus();

    default:
      return Unimplemented("this reeld does not know that change to a level");
  }
}

absl::StatusOr<std::optional<v1::LevelInfo>> FindLevel(const Database& database,
                                                       const v1::LevelId& id) {
  return ReadLevelInfo(database, keys::Level(keys::kLevels, id));
}

absl::StatusOr<std::optional<v1::Level>> LoadLevel(const Database& database,
                                                   const v1::LevelId& id) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes,
                        database.Get(keys::Level(keys::kLevelFiles, id)));
  if (!bytes) return std::nullopt;
  v1::Level level;
  if (!ParseQuietly(*bytes, level)) return DataLoss("the level of {} is damaged", Describe(id));
  return level;
}

absl::StatusOr<std::vector<v1::LevelInfo>> ScanLevels(const Database& database,
                                                      std::string_view from, size_t limit) {
  std::vector<v1::LevelInfo> levels;
  const auto add = [&](std::string_view /*key*/, const v1::LevelInfo& info) {
    levels.push_back(info);
    return levels.size() < limit;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::LevelInfo>(database, keys::kLevels, from, add));
  return levels;
}

absl::StatusOr<std::optional<v1::LevelInfo>> NextUnarchivedLevel(const Database& database,
                                                                 std::string_view from) {
  std::optional<v1::LevelInfo> next;
  const auto take = [&](std::string_view /*key*/, const v1::LevelInfo& change) {
    next = change;
    return false;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::LevelInfo>(database, keys::kUnarchivedLevels, from, take));
  return next;
}

}  // namespace reel
