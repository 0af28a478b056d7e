// The format that the codec is measured against: protobuf deltas under zstd. See peer.proto.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "reel/frame.h"

namespace reel::bench {

// Gives each 10 s window's bytes, before compression.
std::vector<std::string> EncodePeer(const MatchHeader& header, std::span<const Step> steps);

// Applies every frame of these compressed windows to `frame`, reusing its memory as it goes.
absl::Status DecodePeer(std::span<const std::string> windows, Frame& frame);

}  // namespace reel::bench
