#include "storage/match/changes.h"

#include <algorithm>

#include "core/base/status.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {

std::optional<v1::Summary::State> StateInFeed(const internal::StoredMatch& entry) {
  if (entry.serial() == 0 || IsLink(entry)) return std::nullopt;
  return entry.ledger().summary().state();
}

void AddChanges(const ApplyContext& context, const internal::Record& record,
                std::optional<v1::Summary::State> before) {
  const std::optional<v1::Summary::State> after = StateInFeed(context.entry());
  // What comes back from the archive has been in the feed already.
  if (after == before || record.has_adopt()) return;

  const auto add = [&](v1::Change::Kind kind) {
    internal::StoredChange stored;
    stored.set_number(
        std::max<uint64_t>(context.totals.last_change() + 1, 1000 * record.received_ms()));
    stored.mutable_change()->set_match(context.match.id());
    stored.mutable_change()->set_kind(kind);
    stored.mutable_change()->set_time_ms(record.received_ms() + record.clock_step_ms());
    context.totals.set_last_change(stored.number());
    context.batch.Put(keys::Join(keys::kChanges, stored.number()), stored.SerializeAsString());
  };
  if (!before || after == v1::Summary::STATE_LIVE) add(v1::Change::KIND_STARTED);
  if (after == v1::Summary::STATE_COMPLETE) add(v1::Change::KIND_COMPLETED);
  if (after == v1::Summary::STATE_ABANDONED) add(v1::Change::KIND_ABANDONED);
  if (!after) add(v1::Change::KIND_DELETED);
}

absl::StatusOr<std::vector<internal::StoredChange>> ReadChanges(const Database& database,
                                                                uint64_t after, size_t limit) {
  std::vector<internal::StoredChange> changes;
  const auto add = [&](std::string_view /*number*/, const internal::StoredChange& stored) {
    if (stored.number() > after) changes.push_back(stored);
    return changes.size() < limit;
  };
  REEL_RETURN_IF_ERROR(
      ScanMessages<internal::StoredChange>(database, keys::kChanges, keys::Join("", after), add));
  return changes;
}

}  // namespace reel
