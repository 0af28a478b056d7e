#include "reel/chunk.h"

#include <array>

#include "xxhash.h"

namespace reel {

uint32_t Chunk::Checksum() const {
  const Envelope& e = envelope;
  const auto place = std::to_array<uint64_t>(
      {e.writer, e.track, e.number, static_cast<uint64_t>(e.window), e.is_baseline ? 1U : 0U,
       e.baseline ? *e.baseline + 1 : 0, e.codec, e.parts_before, e.parts_after,
       static_cast<uint64_t>(e.first_tick), static_cast<uint64_t>(e.last_tick)});
  uint32_t hash = XXH32(place.data(), sizeof(place), 0);
  hash = XXH32(e.notes.data(), e.notes.size(), hash);
  return XXH32(payload.data(), payload.size(), hash);
}

}  // namespace reel
