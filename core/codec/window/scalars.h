// A number that has changed: which guess it is nearest to, and by how much that missed.
#pragma once

#include <array>

#include "core/codec/window/numbers.h"
#include "core/codec/window/state.h"

namespace reel::codec {

struct ScalarModel {
  std::array<Chance, 2>
      steady;  // Whether it moved about as it did last time, by whether it did then.
  std::array<NumberModel<3>, 2> miss;
};

template <class Coder>
void CodeScalar(Coder& coder, ScalarModel& model, FieldType type, Slot& slot, uint64_t wanted) {
  uint64_t word = slot.word ^ 1;
  if (type != FieldType::kBool) {
    const auto distance = [&](uint64_t guess) { return std::min(wanted - guess, guess - wanted); };
    const uint64_t onward = 2 * slot.word - slot.previous;
    slot.mode = CodeFlag(coder, model.steady[slot.mode], distance(onward) < distance(slot.word));
    const uint64_t guess = slot.mode == 1 ? onward : slot.word;
    word = guess + CodeSigned(coder, model.miss[slot.mode], wanted - guess);
  }
  slot.previous = slot.word;
  slot.word = type == FieldType::kFloat ? static_cast<uint32_t>(word) : word;
}

}  // namespace reel::codec
