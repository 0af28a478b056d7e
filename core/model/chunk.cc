#include "reel/chunk.h"

#include <array>

#include "xxhash.h"

namespace reel {

uint32_t Chunk::Checksum() const {
  // The order and width of these fields are part of the format.
  const auto fields = std::to_array<uint64_t>({
      envelope.writer,
      envelope.track,
      envelope.number,
      static_cast<uint64_t>(envelope.window),
      envelope.is_baseline ? 1U : 0U,
      envelope.baseline ? *envelope.baseline + 1 : 0,
      envelope.codec,
      envelope.parts_before,
      envelope.parts_after,
      static_cast<uint64_t>(envelope.first_tick),
      static_cast<uint64_t>(envelope.last_tick),
  });
  uint32_t hash = XXH32(fields.data(), sizeof(fields), 0);
  hash = XXH32(envelope.notes.data(), envelope.notes.size(), hash);
  return XXH32(payload.data(), payload.size(), hash);
}

}  // namespace reel
