#pragma once

#include <cstdint>
#include <string>

#include "internal/journal.pb.h"
#include "storage/db/database.h"
#include "storage/db/keys.h"
#include "storage/match/hot_match.h"

namespace reel {

// All that a record may read and change as it is applied. The caller holds the match's mutex.
//
// Unless the record is chunks, a heartbeat or a kill cam, the match has just been sealed, so the
// database has all of it.
struct ApplyContext {
  const Database& database;
  Batch& batch;  // Written once the record has been applied, even if it is refused.
  internal::Totals& totals;
  HotMatch& match;

  internal::StoredMatch& entry() const { return match.entry(); }
  const v1::Summary& summary() const { return entry().ledger().summary(); }
  v1::Summary& mutable_summary() const { return *entry().mutable_ledger()->mutable_summary(); }
  bool is_complete() const { return summary().state() == v1::Summary::STATE_COMPLETE; }
  std::string data_prefix() const { return keys::Data(entry().serial()); }
  CatalogWriter catalog() const { return {batch, CatalogPlaceOf(entry())}; }
};

// A writer that the match no longer belongs to. It can only fill its own gaps, from a spool.
using FormerWriter = internal::StoredMatch::FormerWriter;

}  // namespace reel
