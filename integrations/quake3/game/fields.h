// The fields of the engine's structs. These tables drive recording, reading and the demo format.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace reel::quake3 {

// Every member of those structs is one word of 32 bits, which holds an integer or a float.
template <class Struct>
using Words = std::array<uint32_t, sizeof(Struct) / sizeof(uint32_t)>;

template <class Struct>
Words<Struct> WordsOf(const Struct& value) {
  return std::bit_cast<Words<Struct>>(value);
}

inline constexpr int kFloat = 0;

struct Field {
  std::string name;
  size_t word;
  int bits;  // How many it has on the network, or kFloat.

  // As in reel_field_options.
  const char* role = nullptr;
  double step = 0;
};

// These are in the network's order.
const std::vector<Field>& EntityFields();
const std::vector<Field>& PlayerFields();
// A player's counters, which the network sends apart from those: four groups of sixteen.
const std::vector<Field>& CounterFields();

const std::vector<Field>& LinkFields();

}  // namespace reel::quake3
