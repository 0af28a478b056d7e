#include "core/codec/window/scalars.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/codec/window/cost_estimator.h"

namespace reel::codec {

namespace {

// A change of mode must save this much more. It costs the next change something too, and a decoder
// is faster for every one that is not made.
constexpr uint32_t kReluctance = 3 * kPriceOfABit / 2;

uint64_t Size(uint64_t miss) { return std::min(miss, 0 - miss); }

// The place of the value on the slot's own lattice, or else on the coarsest that has it. Zero is on
// every one, and must not draw a slot away.
std::pair<uint8_t, uint64_t> Locate(const Sight& sight, uint64_t word) {
  const std::vector<Lattice>& lattices = sight.plan.lattices;
  uint8_t lattice = sight.slot.lattice + 1U < lattices.size() ? sight.slot.lattice : 0;
  std::optional<uint64_t> place = PlaceOf(lattices[lattice], sight.type, word);
  for (uint8_t next = 0; !place; ++next)
    place = PlaceOf(lattices[lattice = next], sight.type, word);
  return {lattice, *place};
}

}  // namespace

[[gnu::flatten]] Telling ChooseTelling(ScalarModel& model, const Sight& sight, bool fresh,
                                       uint64_t wanted) {
  const Slot& slot = sight.slot;
  const FieldPlan& plan = sight.plan;
  if (!fresh && slot.mode >= kBack && slot.mode < kRecent && sight.Recall(slot.mode) == wanted)
    return {slot.mode};

  // Pricing is slow, so of the guesses only the slot's own and the nearest are put forward.
  std::array<Telling, kModes> offers;
  size_t count = 0;
  const auto [lattice, place] = Locate(sight, wanted);
  const auto guess = [&, lattice = lattice, place = place](uint8_t mode) {
    return Telling{mode, lattice, place - sight.Guess(mode, plan.lattices[lattice])};
  };
  const uint8_t own = slot.mode < kBack && !fresh ? slot.mode : uint8_t{kStill};
  Telling nearest = offers[count++] = guess(own);
  if (nearest.detail == 0 && own == slot.mode && !fresh) return nearest;
  for (size_t mode = 0; mode < kLearnt + plan.predictors.size(); ++mode) {
    const Telling other = mode != own ? guess(mode) : nearest;
    if (Size(other.detail) < Size(nearest.detail)) nearest = other;
  }
  // Prices know only the past, and would never let a slot try a mode that it has not yet used. One
  // that has moved by the same amount three times running will go on doing so.
  if (nearest.detail == 0 && !fresh && slot.move == slot.move_before && (slot.history & 3) == 3)
    return nearest;
  if (nearest.mode != own &&
      (own != slot.mode || Size(nearest.detail) <= Size(offers[0].detail) / 2))
    offers[count++] = nearest;

  for (const uint8_t mode : {kBack, kSuccessor, kCopied}) {
    if (sight.Recall(mode) == wanted) offers[count++] = {mode};
  }
  if (const uint32_t age = sight.memory.Find(wanted); age < FieldMemory::kRecent)
    offers[count++] = {kRecent, 0, age};
  if (const auto found = std::ranges::find(plan.common, wanted); found != plan.common.end()) {
    offers[count++] = {kCommon, 0, static_cast<uint64_t>(found - plan.common.begin())};
  }

  size_t best = 0;
  uint32_t lowest = UINT32_MAX;
  for (size_t i = 0; i < count && count > 1; ++i) {
    Pricer pricer;
    Misses misses = fresh ? sight.memory.fresh_misses : slot.misses;
    CodeTelling(pricer, model, sight, fresh, misses, offers[i]);
    const uint32_t price =
        pricer.total() + (offers[i].mode == slot.mode || fresh ? 0 : kReluctance);
    if (price < lowest) std::tie(best, lowest) = std::pair(i, price);
  }
  return offers[best];
}

}  // namespace reel::codec
