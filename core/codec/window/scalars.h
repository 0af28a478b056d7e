// Codes a number that has changed.
//
// The encoder picks the mode that takes the fewest bits, and names it. A predictive mode gives a
// prediction, which is followed by the residual. A match mode says where the exact value is to be
// found. A decoder therefore computes one prediction, however many the encoder compared.
//
// A value is "fresh" if it is part of a spawn, and so has no past of its own to predict from.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/codec/window/params.h"
#include "core/codec/window/quantiser.h"
#include "core/codec/window/residual.h"
#include "core/codec/window/state.h"

namespace reel::codec {

// The numbers are part of the format.
enum Mode : uint8_t {
  // Predictive modes.
  kConstant,        // Predicts the old value.
  kLinear,          // Predicts the same move as last time.
  kFirstPredictor,  // This and the next two use FieldParams::predictors.
  // Match modes.
  kPrevious = kFirstPredictor + FieldParams::kMaxPredictors,  // The value before the old one.
  kSuccessor,  // The value that followed the old one the last time that it was seen.
  kCopy,       // The value of FieldParams::copy.
  kRecent,     // One of FieldMemory's recent values.
  kCommon,     // One of FieldParams::common.
  kModeCount,
};

inline constexpr size_t kPredictiveModeCount = kPrevious;

constexpr bool IsPredictive(uint8_t mode) { return mode < kPredictiveModeCount; }

struct ScalarModel {
  // The contexts that a fresh value has in place of its slot's.
  static constexpr size_t kFreshMode = kModeCount;
  static constexpr size_t kFreshQuantiser = FieldParams::kMaxQuantisers;
  static constexpr size_t kFreshResiduals = kPredictiveModeCount;

  // The context of these three is the slot's last mode or quantiser.
  std::array<std::array<Probability, 4>, kModeCount> same_mode;
  std::array<std::array<Probability, 16>, kFreshMode + 1> mode;
  std::array<std::array<Probability, FieldParams::kMaxQuantisers - 1>, kFreshQuantiser + 1> finer;
  std::array<NumberModel<5>, 2> recent;  // By whether the value is fresh.
  NumberModel<8> common;
  std::array<ResidualModel, kFreshResiduals + 1> residuals;  // By mode.
};

// What a window remembers of a field across all its entities. The recent values are a move-to-front
// list, in which the newest has the age 0.
class FieldMemory {
 public:
  static constexpr uint32_t kRecentValues = 32;

  uint64_t recent(uint32_t age) const { return recent_[(newest_ + age) % kRecentValues]; }

  void Push(uint64_t word) {
    --newest_;
    recent_[newest_ % kRecentValues] = word;
  }

  // Gives the word's age, or kRecentValues if it is not in the list.
  uint32_t Find(uint64_t word) const {
    if (std::ranges::find(recent_, word) == recent_.end()) return kRecentValues;
    uint32_t age = 0;
    while (recent(age) != word) ++age;
    return age;
  }

  void MoveToFront(uint32_t age) {
    const uint64_t word = recent(age);
    for (; age > 0; --age) recent_[(newest_ + age) % kRecentValues] = recent(age - 1);
    recent_[newest_ % kRecentValues] = word;
  }

  int32_t peer_move = 0;  // The field's last move, in any entity.
  ResidualHistory fresh_residuals;

 private:
  uint32_t newest_ = 0;
  std::array<uint64_t, kRecentValues> recent_{};
};

// Everything that the prediction of one slot may depend on.
struct PredictionContext {
  const State& state;
  const Record& record;
  const Slot& slot;
  const FieldParams& params;
  const FieldMemory& memory;
  FieldType type;

  // The input of one term of a predictor.
  int32_t SourceValue(Term::Source source, FieldId field) const {
    using enum Term::Source;
    if (source <= kMove) {
      const Slot* other = record.Find(field);
      if (other == nullptr) return 0;
      if (source == kMove) return other->just_changed() ? other->move : 0;
      return source == kLevel ? other->level : static_cast<int32_t>(other->level * state.tick_gap);
    }
    if (source == kOwnMove) return slot.move;
    if (source == kOwnMoveBefore) return slot.move_before;
    if (source == kOwnTimedMove) {
      return static_cast<int32_t>(Scaled(slot.move, state.gap_ratio, State::kGapRatioBits));
    }
    return source == kOwnLevel ? slot.level : memory.peer_move;
  }

  // Gives the index in `quantiser` that a predictive mode expects.
  uint64_t Predict(uint8_t mode, const Quantiser& quantiser) const {
    uint32_t move = mode == kLinear ? slot.move : 0;
    if (mode >= kFirstPredictor) {
      for (const Term& term : params.predictors[mode - kFirstPredictor]) {
        move += Scaled(SourceValue(term.source, term.field), term.gain, term.shift);
      }
    } else if (quantiser.kind != Quantiser::Kind::kSteps) {
      const uint64_t index = Quantise(quantiser, type, slot.word);
      return mode == kConstant ? index : 2 * index - Quantise(quantiser, type, slot.previous);
    }
    const auto level = static_cast<int32_t>(slot.level + move);
    switch (quantiser.kind) {
      case Quantiser::Kind::kSteps:
        return Scaled(level, quantiser.gain, quantiser.shift);
      case Quantiser::Kind::kFloats:
        return Float::IndexOfLevel(level, params.point);
      case Quantiser::Kind::kDoubles:
        return Double::IndexOfLevel(level, params.point);
      default:
        return slot.word + static_cast<int32_t>(move);
    }
  }

  // Hashes the field and its old level into State::successors.
  size_t SuccessorIndex() const {
    const uint32_t key = static_cast<uint32_t>(slot.level) + 0x632BE5ABU * slot.field;
    return key * 0x9E3779B1U >> (32 - State::kSuccessorBits);
  }

  // Requires: `mode` is kPrevious, kSuccessor or kCopy, each of which implies the value by itself.
  uint64_t ImpliedValue(uint8_t mode) const {
    if (mode == kPrevious) return slot.previous;
    if (mode == kSuccessor) return state.successors[SuccessorIndex()];
    const Slot* other = params.copy ? record.Find(params.copy->field) : nullptr;
    if (other == nullptr) return 0;
    return params.copy->previous ? other->previous : other->word;
  }
};

// The symbols that are coded for one new value.
struct CodedValue {
  uint8_t mode = kConstant;
  uint8_t quantiser = 0;  // An index into FieldParams::quantisers, for a predictive mode.
  uint64_t operand = 0;   // The residual, or an index into the recent or the common values.
};

// Writes or reads `coded`, and leaves the slot alone. Returns false if the input is corrupt.
template <class Coder>
bool CodeSymbols(Coder& coder, ScalarModel& model, const PredictionContext& context, bool fresh,
                 ResidualHistory& residuals, CodedValue& coded) {
  const Slot& slot = context.slot;
  const size_t stability = (slot.history & 1) + (slot.kept_mode ? 2 : 0);
  if (!fresh && CodeFlag(coder, model.same_mode[slot.mode][stability], coded.mode == slot.mode)) {
    coded.mode = slot.mode;
  } else {
    auto& modes = model.mode[fresh ? ScalarModel::kFreshMode : slot.mode];
    coded.mode = CodeTree(coder, modes.data(), 4, coded.mode);
  }

  if (IsPredictive(coded.mode)) {
    auto& finer = model.finer[fresh ? ScalarModel::kFreshQuantiser : slot.quantiser];
    uint8_t quantiser = 0;
    while (quantiser + 1U < context.params.quantisers.size() &&
           CodeFlag(coder, finer[quantiser], quantiser < coded.quantiser)) {
      ++quantiser;
    }
    coded.quantiser = quantiser;
    ResidualModel& residual_model =
        model.residuals[fresh ? ScalarModel::kFreshResiduals : coded.mode];
    coded.operand = CodeResidual(coder, residual_model, residuals, slot.move < 0, coded.operand);
    return coded.mode < kFirstPredictor + context.params.predictors.size();
  }
  if (coded.mode == kRecent) {
    coded.operand = CodeNumber(coder, model.recent[fresh], coded.operand);
    return coded.operand < FieldMemory::kRecentValues;
  }
  if (coded.mode == kCommon) {
    coded.operand = CodeNumber(coder, model.common, coded.operand);
    return coded.operand < context.params.common.size();
  }
  return coded.mode < kModeCount;
}

// The encoder's mode decision: the cheapest way to code `target`. It is not part of the format.
CodedValue ChooseCodedValue(ScalarModel& model, const PredictionContext& context, bool fresh,
                            uint64_t target);

// Gives the word that a predictive mode and its residual stand for.
inline uint64_t PredictedValue(const PredictionContext& context, const CodedValue& coded) {
  const Quantiser& quantiser = context.params.quantisers[coded.quantiser];
  const uint64_t index = context.Predict(coded.mode, quantiser) + coded.operand;
  return Dequantise(quantiser, context.type, index);
}

// Gives the word that a match mode stands for.
inline uint64_t MatchedValue(const PredictionContext& context, const CodedValue& coded) {
  if (coded.mode == kRecent) return context.memory.recent(coded.operand);
  if (coded.mode == kCommon) return context.params.common[coded.operand];
  return context.ImpliedValue(coded.mode);
}

// Gives `slot` its new value, which an encoder passes as `target`. Returns false if the input is
// corrupt. Requires: `context` refers to this `memory`, `state` and `slot`.
template <class Coder>
bool CodeScalar(Coder& coder, ScalarModel& model, FieldMemory& memory, State& state, Slot& slot,
                const PredictionContext& context, bool fresh, uint64_t target) {
  uint64_t word = slot.word ^ 1;  // A bool that changes can only flip, so nothing is coded for it.
  if (context.type != FieldType::kBool) {
    CodedValue coded;
    if constexpr (Coder::kEncodes) {
      coded = ChooseCodedValue(model, context, fresh, target);
      coder.Observe(context, fresh, coded, target);
    }
    ResidualHistory& residuals = fresh ? memory.fresh_residuals : slot.residuals;
    if (!CodeSymbols(coder, model, context, fresh, residuals, coded)) return false;

    if (IsPredictive(coded.mode)) {
      word = Coder::kEncodes ? target : PredictedValue(context, coded);
      slot.quantiser = coded.quantiser;
    } else {
      word = MatchedValue(context, coded);
      // After a hash collision, a successor may be the wider value of another field.
      if (context.type == FieldType::kFloat) word = static_cast<uint32_t>(word);
    }
    if (coded.mode == kRecent) {
      memory.MoveToFront(coded.operand);
    } else {
      memory.Push(word);
    }
    if (!fresh) {
      state.successors[context.SuccessorIndex()] = word;
      slot.kept_mode = coded.mode == slot.mode;
      slot.mode = coded.mode;
    }
  }

  const int32_t level = LevelOf(context.type, context.params.point, word);
  slot.previous = fresh ? word : slot.word;
  slot.word = word;
  slot.move_before = fresh ? 0 : slot.move;
  slot.move = fresh ? 0 : static_cast<int32_t>(static_cast<uint32_t>(level) - slot.level);
  slot.level = level;
  if (!fresh) memory.peer_move = slot.move;
  return true;
}

}  // namespace reel::codec
