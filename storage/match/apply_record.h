// What each kind of record does to its match. It depends on the store and the record alone.
#pragma once

#include "absl/status/status.h"

#include "internal/journal.pb.h"
#include "storage/match/hot_match.h"

namespace reel {

// All that a record may look at and alter. Unless the record is only chunks or a heartbeat, the
// match has just been sealed.
struct Workbench {
  const Database& database;
  Batch& batch;
  internal::Totals& totals;
  HotMatch& match;
};

// Gives the record's verdict, or else Unavailable if the database has failed.
absl::Status ApplyChange(const Workbench& bench, const internal::Record& record);

// In removal.cc, for a match that exists.
absl::Status PinTicks(const Workbench& bench, const internal::Record::Pin& pin);
absl::Status UnpinTicks(const Workbench& bench, const internal::Record::Pin& pin);
absl::Status DeleteMatch(const Workbench& bench, bool force);
absl::Status ExpireMatch(const Workbench& bench, const internal::Record::Expire& expire);
// Has the space of what the batch deletes given back.
void MarkWaste(const Workbench& bench);

// In kill_cams.cc.
absl::Status KeepKillCamPiece(const Workbench& bench, const v1::KillCamPiece& piece);
// For a match that has just stopped being live. Its kill cams stay for a while, for those who are
// part way through one.
void RetireKillCams(const Workbench& bench, int64_t second);
void DeleteKillCams(Batch& batch, uint64_t serial);
// Those of every match that has not been live since before this second.
absl::Status DeleteRetiredKillCams(const Database& database, int64_t before_second, Batch& batch);

// In archiving.cc.
void ArchiveMatch(const Workbench& bench, const internal::Record::Archive& archive);
absl::Status AdoptMatch(const Workbench& bench, const internal::Card& card);

}  // namespace reel
