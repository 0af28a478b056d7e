// The types and limits that engine/net_server.h and engine/net_client.h share.
#pragma once

#include <chrono>
#include <cstdint>

#include "engine/frame_clock.h"
#include "engine/socket.h"

namespace reel::engine {

// What a player wants on one tick, packed by the game. It is 0 until their first arrives.
using Input = uint64_t;

// A client runs at most this far ahead of the last snapshot that it has, which bounds the inputs
// in a packet and the ticks in a rollback. It is about a second and a half.
inline constexpr Tick kInputWindow = 96;
// How old a snapshot may be and still serve as a baseline. Events that are older are lost.
inline constexpr Tick kSnapshotWindow = 192;
// A side that has received nothing for this long disconnects.
inline constexpr Time kConnectionTimeout = std::chrono::seconds(10);

// The most frames by which packet loss can make a client send early, or show the others late.
inline constexpr double kMaxMargin = 8;
// The server does not rewind for the part of a round trip that is beyond this, so a client with a
// higher ping cannot predict what will hit.
inline constexpr Time kMaxCompensatedPing = std::chrono::milliseconds(220);
// No shot is ever tested against an older world.
inline constexpr Tick kMaxRewind = 31;
static_assert(FramesIn(kMaxCompensatedPing) + 2 * kMaxMargin + 1 <= kMaxRewind);

// These are in bytes.
inline constexpr size_t kMaxNameLength = 64;
inline constexpr size_t kMaxGreetingLength = 512;
inline constexpr size_t kMaxNoteLength = 1024;

}  // namespace reel::engine
