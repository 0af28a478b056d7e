// The decoders, each fed any bytes at all. libFuzzer and the seeded tests share these.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace reel::test {

struct FuzzTarget {
  std::string_view name;
  // Gives how many ticks it could read. It must never crash, hang or allocate past the limits.
  size_t (*read)(std::string_view input);
  // A valid input to start from.
  std::string (*example)(uint64_t seed);
};

// The window decoder, the file reader and the trace reader.
extern const std::array<FuzzTarget, 3> kFuzzTargets;

}  // namespace reel::test
