// What every source's streams share: turning ReadResponses into checked chunks.
#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "reel/source.h"
#include "reel/v1/read.pb.h"

namespace reel {

// The match's header, with the map that the clip starts on.
absl::StatusOr<MatchHeader> HeaderOf(const v1::Clip& clip);

class ResponseStream : public ChunkStream {
 public:
  absl::StatusOr<Clip> Open() final;
  absl::StatusOr<std::optional<Delivery>> Next() override;

 protected:
  // Blocks for the next response. Returns false at the end.
  virtual absl::StatusOr<bool> Receive(v1::ReadResponse& response) = 0;

 private:
  v1::ReadResponse response_;
  // The first response has runs as well as the clip. This is set until Next has returned them.
  bool has_unread_runs_ = false;
};

}  // namespace reel
