// The sink of any service, near or far: it turns a recorder's calls into records.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"

#include "core/model/record.h"
#include "reel/sink.h"

namespace reel {

// Carries records to a store, in order. Safe to use from any thread.
class RecordChannel {
 public:
  // Called once: with OK when the record is durable, or with the reason why it never will be.
  using Settled = std::function<void(const absl::Status&)>;

  virtual ~RecordChannel() = default;

  virtual void Send(SharedRecord record, Settled settled) = 0;  // Never blocks.
  // Why records are not getting through, if that is known. It is Unavailable if that may pass with
  // no one's help.
  virtual absl::Status trouble() const { return absl::OkStatus(); }
  // The same for every channel to one service, in any process. Empty if it has no lasting name.
  virtual std::string service_name() const { return ""; }
};

std::unique_ptr<ChunkSink> NewRecordSink(std::shared_ptr<RecordChannel> channel);

}  // namespace reel
