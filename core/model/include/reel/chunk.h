// A chunk is about 100 ms of one track. It is the unit that is sent, acknowledged and forwarded.
// Its payload is the encoded ticks. Its envelope has all that the service needs to know, so the
// service never decodes a payload.
//
// Chunks are grouped into windows of 8 to 12 s, each of which opens with a keyframe. A window may
// need a baseline in order to be decoded: an earlier state of the world that many windows share.
//
// You need this header only to write a sink or a source of your own. These are plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "reel/match.h"

namespace reel {

// Identifies one recorder. It is chosen at random, and stays the same across reconnections.
using WriterId = uint64_t;

struct Envelope {
  // These three identify a chunk. Numbers count up from 0, and a jump marks lost chunks.
  WriterId writer = 0;
  TrackId track = kMainTrack;
  uint64_t number = 0;

  Tick window = 0;  // The first tick of its window, or of the first window to use this baseline.
  bool is_baseline = false;
  std::optional<uint64_t> baseline;  // The number of the first chunk of the window's baseline.
  uint32_t codec = 0;

  // A large payload is split over consecutive chunks, which all have the same ticks.
  uint32_t parts_before = 0;
  uint32_t parts_after = 0;

  Tick first_tick = 0;
  Tick last_tick = 0;
  std::string notes;  // Serialised: its indexed events, and changes to the roster and the tags.

  uint32_t checksum = 0;    // Covers all the fields above, and the payload.
  int64_t received_ms = 0;  // When a service received it, in Unix time; 0 if none has.

  bool opens_window() const { return !is_baseline && first_tick == window && parts_before == 0; }
  bool operator==(const Envelope&) const = default;
};

struct Chunk {
  Envelope envelope;
  std::string payload;

  uint32_t Checksum() const;  // What `envelope.checksum` must be.
  bool operator==(const Chunk&) const = default;
};

}  // namespace reel
