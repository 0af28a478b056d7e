// How the service's memory is shared out. What is left over is for the program itself.
#pragma once

#include <cstddef>

namespace reel {

struct MemoryBudget {
  static constexpr size_t kBytesPerCall = 48 << 10;
  static constexpr size_t kBytesPerLiveMatch = 16 << 10;  // For its entry.

  size_t bytes;

  size_t database_bytes() const { return bytes / 8; }    // Write buffers and the cache.
  size_t hot_bytes() const { return bytes / 16 * 3; }    // What is newest in live matches.
  size_t unsettled_bytes() const { return bytes / 32; }  // Records on their way to the disk.
  size_t connection_bytes() const { return bytes / 2; }
  size_t calls() const { return connection_bytes() / kBytesPerCall; }
  size_t live_matches() const { return bytes / 16 / kBytesPerLiveMatch; }
};

}  // namespace reel
