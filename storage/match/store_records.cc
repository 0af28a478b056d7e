#include "storage/match/store_records.h"

#include <algorithm>
#include <string>

#include "core/base/status.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"
#include "storage/match/deletion.h"
#include "storage/match/levels.h"

namespace reel {
namespace {

absl::StatusOr<std::optional<uint64_t>> ReadNumberAt(const Database& database,
                                                     std::string_view key) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database.Get(key));
  if (!bytes) return std::nullopt;
  return keys::Number(*bytes);
}

void RaiseNumberAt(const Database& database, std::string_view key, uint64_t number, Batch& batch) {
  const uint64_t old = ReadNumberAt(database, key).value_or(std::nullopt).value_or(0);
  batch.Put(key, keys::Join("", std::max(old, number)));
}

}  // namespace

absl::Status ApplyStoreRecord(const Database& database, const internal::Record& record,
                              Batch& batch) {
  if (record.has_level()) return ApplyLevelChange(database, record.level(), batch);
  if (record.has_erasure()) {
    batch.Put(keys::Join(keys::kErasures, record.erasure().id()),
              record.erasure().SerializeAsString());
    ScheduleCatalogCompaction(batch);  // It may still have what has expired of the player.
  } else if (record.has_delivered()) {
    const internal::Record::Delivered& delivered = record.delivered();
    RaiseNumberAt(database, keys::Webhook(delivered.webhook()), delivered.through(), batch);
  } else {
    RaiseNumberAt(database, keys::kLastBackup, record.received_ms() + record.clock_step_ms(),
                  batch);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Erasure>> ReadErasures(const Database& database) {
  std::vector<v1::Erasure> erasures;
  const auto add = [&](std::string_view /*id*/, const v1::Erasure& erasure) {
    erasures.push_back(erasure);
    return true;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Erasure>(database, keys::kErasures, "", add));
  return erasures;
}

absl::StatusOr<std::optional<uint64_t>> DeliveredThrough(const Database& database,
                                                         std::string_view webhook) {
  return ReadNumberAt(database, keys::Webhook(webhook));
}

absl::StatusOr<std::optional<uint64_t>> LastBackupMs(const Database& database) {
  return ReadNumberAt(database, keys::kLastBackup);
}

}  // namespace reel
