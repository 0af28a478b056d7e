// Writes one message of the Quake III protocol, as a server sends it and as a demo holds it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "integrations/quake3/game/protocol.h"

namespace reel::quake3 {

// Each part of a message starts with one of these.
enum class Part : uint8_t {
  kGameState = 2,
  kConfigString = 3,
  kCommand = 5,
  kSnapshot = 7,
  kEnd = 8,
};

// A float that is a whole number in this many bits, after half their range is added, is sent so.
inline constexpr int kSmallFloatBits = 13;
inline constexpr int kSmallFloatBias = 1 << (kSmallFloatBits - 1);

class Message {
 public:
  void WriteBits(uint32_t value, int count);  // The lowest `count` of them.
  void WriteFlag(bool flag) { WriteRawBits(flag ? 1 : 0, 1); }
  void WritePart(Part part) { WriteBits(static_cast<uint32_t>(part), 8); }
  void WriteText(std::string_view text);

  // These write how `to` differs from `from`, which the client has.
  void WritePlayerDelta(const PlayerState& from, const PlayerState& to);
  void WriteEntityDelta(const EntityState& from, const EntityState& to);
  void WriteEntityRemoval(int number);

  const std::string& bytes() const { return bytes_; }

 private:
  void WriteRawBits(uint32_t value, int count);
  void WriteValue(uint32_t word, int bits);
  void WriteCounterDeltas(const PlayerState& from, const PlayerState& to);

  // The engine takes a message that ends exactly on its last bit to have been overrun.
  std::string bytes_ = std::string(1, '\0');
  size_t bit_count_ = 0;
};

}  // namespace reel::quake3
