// A frame for the network: its differences from one that the client is known to have, and the
// events since then. Unlike a window, it needs no snapshot but that one, and so survives any loss.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reel/frame.h"

namespace reel::engine {

// The baseline may be an empty frame. An id must never be used for a second entity.
std::string EncodeSnapshot(const Frame& baseline, const Frame& frame, std::vector<Event> events);

// The frame gets only the events later than `after`. Returns nothing if the bytes are malformed.
std::optional<Frame> DecodeSnapshot(const Frame& baseline, Tick tick, std::string_view bytes,
                                    Tick after);

}  // namespace reel::engine
