// The format that the codec is measured against: protobuf deltas under zstd. See peer.proto.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "reel/frame.h"

namespace reel::bench {

// What the peer writes for a number that has changed.
enum class PeerNumbers { kValues, kDifferences };

// Gives each 10 s window's bytes, before compression.
std::vector<std::string> EncodePeer(const MatchHeader& header, std::span<const Step> steps,
                                    PeerNumbers numbers);

// Applies every frame of these compressed windows to `frame`, reusing its memory as it goes, and
// calls `on_frame` after each.
absl::Status DecodePeer(std::span<const std::string> windows, PeerNumbers numbers, Frame& frame,
                        const std::function<void()>& on_frame);

}  // namespace reel::bench
