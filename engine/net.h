// What the two ends of the netcode agree on. engine/net_server.h and engine/net_client.h are the
// ends.
#pragma once

#include <chrono>
#include <cstdint>

#include "engine/frame_clock.h"
#include "engine/socket.h"

namespace reel::engine {

// What a player wants on one tick, packed by the game. A player who has yet to say has 0.
using Input = uint64_t;

// A client runs at most this far ahead of the last snapshot that it has, which bounds the inputs
// in a packet and the ticks in a rollback. It is about a second and a half.
inline constexpr Tick kInputWindow = 96;
// How old a snapshot may be and still serve as a baseline. Events that are older are lost.
inline constexpr Tick kSnapshotWindow = 192;
// A side that has heard nothing for this long takes the other to be gone.
inline constexpr Time kSilenceLimit = std::chrono::seconds(10);

// The most frames by which loss can make a client send early, and show the others late.
inline constexpr double kMostCushion = 8;
// The part of a round trip beyond this is the shooter's own problem: the server does not rewind
// for it, so the client cannot tell what will hit.
inline constexpr Time kMostCompensated = std::chrono::milliseconds(220);
// No shot is ever tested against an older world.
inline constexpr Tick kMostRewind = 31;
static_assert(FramesIn(kMostCompensated) + 2 * kMostCushion + 1 <= kMostRewind);

inline constexpr size_t kMaxNameLength = 64;       // Of a client, in bytes.
inline constexpr size_t kMaxGreetingLength = 512;  // Likewise.
inline constexpr size_t kMaxNoteLength = 1024;     // Likewise.

}  // namespace reel::engine
