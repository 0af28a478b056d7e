// What every codec's decoder does: payloads in, and a delta for each tick out.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"

#include "reel/delta.h"

namespace reel {

// What Envelope::codec may say. A better codec takes a new number, and those here stay readable.
inline constexpr uint32_t kStateCodec = 1;
inline constexpr uint32_t kPacketCodec = 2;

// A window's chunks share what the codec learns, so they decode only in order.
class PayloadDecoder {
 public:
  virtual ~PayloadDecoder() = default;

  virtual absl::Status SetBaseline(std::string_view payload) = 0;
  // With `from_baseline`, the last call of SetBaseline must have succeeded.
  virtual void StartWindow(bool from_baseline) = 0;
  virtual void StartChunk(std::string payload, TickRange ticks) = 0;
  // The next tick on which the chunk has something to say, if there is one.
  virtual std::optional<Tick> next_tick() const = 0;
  // Appends what it says. After a failure, the rest of the window is lost.
  virtual absl::Status Decode(Delta& delta) = 0;
};

}  // namespace reel
