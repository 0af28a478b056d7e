// The sink of any service, near or far: it turns a recorder's calls into records, and keeps count
// of those that are not yet settled.
#pragma once

#include <functional>
#include <memory>

#include "absl/status/status.h"

#include "reel/sink.h"
#include "reel/v1/record.pb.h"

namespace reel {

// Carries records to a store, in order. Safe to use from any thread.
class RecordChannel {
 public:
  // Called once: with OK when the record is durable, or with the reason why it never will be.
  using Settled = std::function<void(const absl::Status&)>;

  virtual ~RecordChannel() = default;

  virtual void Send(v1::Record record, Settled settled) = 0;  // Never blocks.
  // Why records are not getting through, if that is known.
  virtual absl::Status trouble() const { return absl::OkStatus(); }
};

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel);

}  // namespace reel
