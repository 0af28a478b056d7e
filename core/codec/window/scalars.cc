#include "core/codec/window/scalars.h"

#include <algorithm>

#include "core/codec/window/price.h"

namespace reel::codec {

Telling ChooseTelling(ScalarModel& model, const Sight& sight, bool fresh, uint64_t wanted) {
  const Slot& slot = sight.slot;
  const FieldPlan& plan = sight.plan;
  Telling best;
  uint32_t lowest = UINT32_MAX;
  // Returns whether it is so cheap that there is no point in looking further.
  const auto weigh = [&](Telling telling) {
    Pricer pricer;
    Misses misses = fresh ? sight.memory.fresh_misses : slot.misses;
    CodeTelling(pricer, model, sight, fresh, misses, telling);
    if (pricer.total() < lowest) {
      lowest = pricer.total();
      best = telling;
    }
    return lowest < 2 * kPriceOfABit;
  };

  // Zero is on every lattice, so a slot stays on its own unless that is the last resort.
  uint8_t lattice = slot.lattice + 1U < plan.lattices.size() ? slot.lattice : 0;
  std::optional<uint64_t> place = PlaceOf(plan.lattices[lattice], sight.type, wanted);
  for (uint8_t next = 0; !place; ++next)
    place = PlaceOf(plan.lattices[lattice = next], sight.type, wanted);

  const auto consider = [&](uint8_t mode) {
    if (mode < kBack) {
      return mode < kLearnt + plan.predictors.size() &&
             weigh({mode, lattice, *place - sight.Guess(mode, plan.lattices[lattice])});
    }
    if (mode == kRecent) {
      for (uint32_t age = 0; age < FieldMemory::kRecent; ++age) {
        if (sight.memory.recent(age) == wanted) return weigh({mode, 0, age});
      }
      return false;
    }
    if (mode == kCommon) {
      const auto found = std::ranges::find(plan.common, wanted);
      return found != plan.common.end() &&
             weigh({mode, 0, static_cast<uint64_t>(found - plan.common.begin())});
    }
    return sight.Recall(mode) == wanted && weigh({mode});
  };
  if (consider(slot.mode)) return best;
  for (uint8_t mode = 0; mode < kModes; ++mode) {
    if (mode != slot.mode && consider(mode)) break;
  }
  return best;
}

}  // namespace reel::codec
