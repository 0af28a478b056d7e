// The writer's half of a Record stream, free of any transport: what has yet to be settled, and how
// much of it has gone out on the present connection. services/ingest/record_session.h is the other half.
#pragma once

#include <deque>
#include <utility>

#include "core/remote/record_sink.h"

namespace reel {

// For one thread at a time.
class Outbox {
 public:
  void Add(SharedRecord record, RecordChannel::Settled settled) {
    unsettled_.push_back({std::move(record), std::move(settled)});
  }

  bool empty() const { return unsettled_.empty(); }
  bool has_unsent() const { return sent_ < unsettled_.size(); }

  // For each new connection, on which all that is unsettled goes again.
  void Restart() { sent_ = settled_ = 0; }
  v1::RecordRequest NextRequest();
  void Settle(const v1::RecordResponse& response);

 private:
  struct Waiting {
    SharedRecord record;
    RecordChannel::Settled settled;
  };

  std::deque<Waiting> unsettled_;
  size_t sent_ = 0;
  uint64_t settled_ = 0;  // On this connection.
};

}  // namespace reel
