// A number that has changed. The encoder names the mode that tells it in the fewest bits: either a
// place where the very value is to be found, or a guess and by how much it missed. A decoder
// therefore works out one guess, however many the encoder weighed.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/codec/window/params.h"
#include "core/codec/window/quantiser.h"
#include "core/codec/window/residual.h"
#include "core/codec/window/state.h"

namespace reel::codec {

enum Mode : uint8_t {
  // Guesses.
  kStill,
  kSteady,
  kLearnt,  // And the next two: the plan's predictors.
  // The very value.
  kBack = kLearnt + FieldPlan::kPredictors,  // The one before the last.
  kSuccessor,                                // What followed this value the last time.
  kCopied,
  kRecent,
  kCommon,
  kModes,
};

struct ScalarModel {
  // A "fresh" value is one in a spawn, which has no past of its own to go by.
  static constexpr size_t kFresh = kModes;

  std::array<std::array<Chance, 4>, kModes> same_mode;
  std::array<std::array<Chance, 16>, kModes + 1> mode;  // By the last one.
  std::array<std::array<Chance, FieldPlan::kLattices - 1>, FieldPlan::kLattices + 1> finer;
  std::array<NumberModel<5>, 2> recent;
  NumberModel<8> common;
  std::array<MissModel, kBack + 1> misses;  // By mode, and then for fresh values.
};

// What a window remembers of a field across all its entities.
class FieldMemory {
 public:
  static constexpr uint32_t kRecent = 32;

  uint64_t recent(uint32_t age) const { return recent_[(newest_ + age) % kRecent]; }
  void Push(uint64_t word) { recent_[--newest_ % kRecent] = word; }
  // The word's age, or else kRecent.
  uint32_t Find(uint64_t word) const {
    if (std::ranges::find(recent_, word) == recent_.end()) return kRecent;
    uint32_t age = 0;
    while (recent(age) != word) ++age;
    return age;
  }
  void Promote(uint32_t age) {
    const uint64_t word = recent(age);
    for (; age > 0; --age) recent_[(newest_ + age) % kRecent] = recent(age - 1);
    recent_[newest_ % kRecent] = word;
  }

  int32_t peer_move = 0;
  Misses fresh_misses;

 private:
  uint32_t newest_ = 0;
  std::array<uint64_t, kRecent> recent_{};
};

// All that the guesses at one slot go by.
struct Sight {
  const State& state;
  const Record& record;
  const Slot& slot;
  const FieldPlan& plan;
  const FieldMemory& memory;
  FieldType type;

  int32_t Of(Term::Source source, FieldId field) const {
    using enum Term::Source;
    if (source <= kMove) {
      const Slot* other = record.Find(field);
      if (other == nullptr) return 0;
      if (source == kMove) return (other->history & 1) != 0 ? other->move : 0;
      return source == kLevel ? other->level : static_cast<int32_t>(other->level * state.tick_gap);
    }
    if (source == kOwnMove) return slot.move;
    if (source == kOwnMoveBefore) return slot.move_before;
    if (source == kOwnTimedMove) return static_cast<int32_t>(Scaled(slot.move, state.stretch, 8));
    return source == kOwnLevel ? slot.level : memory.peer_move;
  }

  // The place that a guessing mode expects.
  uint64_t Guess(uint8_t mode, const Lattice& lattice) const {
    uint32_t move = mode == kSteady ? slot.move : 0;
    if (mode >= kLearnt) {
      for (const Term& term : plan.predictors[mode - kLearnt])
        move += Scaled(Of(term.source, term.field), term.gain, term.shift);
    } else if (lattice.kind != Lattice::Kind::kSteps) {
      const uint64_t place = PlaceNear(lattice, type, slot.word);
      return mode == kStill ? place : 2 * place - PlaceNear(lattice, type, slot.previous);
    }
    const auto level = static_cast<int32_t>(slot.level + move);
    switch (lattice.kind) {
      case Lattice::Kind::kSteps:
        return Scaled(level, lattice.gain, lattice.shift);
      case Lattice::Kind::kFloats:
        return Float::PlaceOfLevel(level, plan.point);
      case Lattice::Kind::kDoubles:
        return Double::PlaceOfLevel(level, plan.point);
      default:
        return slot.word + static_cast<int32_t>(move);
    }
  }

  size_t SuccessorPlace() const {
    return (static_cast<uint32_t>(slot.level) + 0x632BE5ABU * slot.field) * 0x9E3779B1U >>
           (32 - State::kSuccessorBits);
  }

  // The value of a mode that needs no more said.
  uint64_t Recall(uint8_t mode) const {
    if (mode == kBack) return slot.previous;
    if (mode == kSuccessor) return state.successors[SuccessorPlace()];
    const Slot* other = plan.copy ? record.Find(plan.copy->field) : nullptr;
    return other == nullptr ? 0 : plan.copy->previous ? other->previous : other->word;
  }
};

// What is said of one change.
struct Telling {
  uint8_t mode = kStill;
  uint8_t lattice = 0;
  uint64_t detail = 0;  // The miss, or a place among the recent or the common values.
};

// Codes a telling, and leaves the slot alone. Fails on what no writer would write.
template <class Coder>
bool CodeTelling(Coder& coder, ScalarModel& model, const Sight& sight, bool fresh, Misses& misses,
                 Telling& telling) {
  const Slot& slot = sight.slot;
  const size_t steadiness = (slot.history & 1) + (slot.kept_mode ? 2 : 0);
  if (!fresh &&
      CodeFlag(coder, model.same_mode[slot.mode][steadiness], telling.mode == slot.mode)) {
    telling.mode = slot.mode;
  } else {
    telling.mode = CodeTree(coder, model.mode[fresh ? ScalarModel::kFresh : slot.mode].data(), 4,
                            telling.mode);
  }

  if (telling.mode < kBack) {
    auto& finer = model.finer[fresh ? FieldPlan::kLattices : slot.lattice];
    uint8_t lattice = 0;
    while (lattice + 1U < sight.plan.lattices.size() &&
           CodeFlag(coder, finer[lattice], lattice < telling.lattice))
      ++lattice;
    telling.lattice = lattice;
    telling.detail = CodeMiss(coder, model.misses[fresh ? size_t{kBack} : telling.mode], misses,
                              slot.move < 0, telling.detail);
    return telling.mode < kLearnt + sight.plan.predictors.size();
  }
  if (telling.mode == kRecent) {
    telling.detail = CodeNumber(coder, model.recent[fresh], telling.detail);
    return telling.detail < FieldMemory::kRecent;
  }
  if (telling.mode == kCommon) {
    telling.detail = CodeNumber(coder, model.common, telling.detail);
    return telling.detail < sight.plan.common.size();
  }
  return telling.mode < kModes;
}

// The cheapest way to tell `wanted`. This is the encoder's business alone.
Telling ChooseTelling(ScalarModel& model, const Sight& sight, bool fresh, uint64_t wanted);

template <class Coder>
bool CodeScalar(Coder& coder, ScalarModel& model, FieldMemory& memory, State& state, Slot& slot,
                const Sight& sight, bool fresh, uint64_t wanted) {
  uint64_t word = slot.word ^ 1;
  if (sight.type != FieldType::kBool) {
    Telling telling;
    if constexpr (Coder::kWrites) {
      telling = ChooseTelling(model, sight, fresh, wanted);
      coder.Observe(sight, fresh, telling, wanted);
    }
    if (!CodeTelling(coder, model, sight, fresh, fresh ? memory.fresh_misses : slot.misses,
                     telling))
      return false;

    if (telling.mode < kBack) {
      const Lattice& lattice = sight.plan.lattices[telling.lattice];
      word = Coder::kWrites ? wanted
                            : ValueAt(lattice, sight.type,
                                      sight.Guess(telling.mode, lattice) + telling.detail);
      slot.lattice = telling.lattice;
    } else {
      word = telling.mode == kRecent   ? memory.recent(telling.detail)
             : telling.mode == kCommon ? sight.plan.common[telling.detail]
                                       : sight.Recall(telling.mode);
      if (sight.type == FieldType::kFloat)
        word = static_cast<uint32_t>(word);  // A successor may be another field's.
    }
    telling.mode == kRecent ? memory.Promote(telling.detail) : memory.Push(word);
    if (!fresh) {
      state.successors[sight.SuccessorPlace()] = word;
      slot.kept_mode = telling.mode == slot.mode;
      slot.mode = telling.mode;
    }
  }

  const int32_t level = LevelOf(sight.type, sight.plan.point, word);
  slot.previous = fresh ? word : slot.word;
  slot.word = word;
  slot.move_before = fresh ? 0 : slot.move;
  slot.move = fresh ? 0 : static_cast<int32_t>(static_cast<uint32_t>(level) - slot.level);
  slot.level = level;
  if (!fresh) memory.peer_move = slot.move;
  return true;
}

}  // namespace reel::codec
