// What every source's streams share: turning ReadResponses into checked chunks.
#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "reel/source.h"
#include "reel/v1/read.pb.h"

namespace reel {

class ResponseStream : public ChunkStream {
 public:
  absl::StatusOr<Clip> Open() final;
  absl::StatusOr<std::optional<Delivery>> Next() final;

 protected:
  // Blocks for the next response. Returns false at the end.
  virtual absl::StatusOr<bool> Receive(v1::ReadResponse& response) = 0;

 private:
  v1::ReadResponse response_;
  bool holding_ = false;  // The first response has runs too, which Next() has yet to give.
};

inline absl::Status ClipTimedOut() {
  return absl::DeadlineExceededError(
      "time ran out before all the ticks that were asked for had come");
}

v1::ReadRequest ToWire(const ReadRequest& request);
v1::KillCamRequest ToWire(const KillCamRequest& request);
ReadRequest FromWire(const v1::ReadRequest& wire);
KillCamRequest FromWire(const v1::KillCamRequest& wire);

// Whether the event is one that the query asks for.
bool Matches(const EventQuery& query, const Event& event);

}  // namespace reel
