#pragma once

#include <cstdint>

#include "absl/status/status.h"

#include "internal/journal.pb.h"
#include "storage/match/store.h"

namespace reel {

// Applies a salvage's records to the new store, many to a commit. Refusals are ignored: a record is
// refused only because damage has taken something that it depends on.
class RecordBatcher {
 public:
  explicit RecordBatcher(Store& store) : store_(store) {}

  // Adds a copy of the record, marked as late, and returns that for the caller to fill in. The
  // reference is valid until the next call.
  internal::Record& Add(const internal::Record& prototype) {
    constexpr int kRecordsPerCommit = 128;
    if (commit_.records_size() == kRecordsPerCommit) Flush().IgnoreError();
    internal::Record& record = *commit_.add_records();
    record = prototype;
    record.set_late(true);
    return record;
  }

  // Gives this serial to the next match that is created.
  void SetNextSerial(uint64_t serial) {
    Flush().IgnoreError();
    store_.SkipSerials(serial - 1);
  }

  // Returns the first failure since the batcher was made.
  absl::Status Flush() {
    status_.Update(store_.Apply(commit_).status());
    commit_ = {};
    status_.Update(store_.Checkpoint());
    return status_;
  }

 private:
  Store& store_;
  internal::Commit commit_;
  absl::Status status_;
};

}  // namespace reel
