#include "core/codec/window/scalars.h"

#include <algorithm>
#include <span>

#include "core/codec/window/cost_estimator.h"

namespace reel::codec {
namespace {

// A change of mode must save at least this much. It makes the next value dearer too, and a decoder
// is faster for every change that is not made.
constexpr uint32_t kModeSwitchPenalty = 3 * kCostPerBit / 2;

struct QuantisedValue {
  uint8_t quantiser;
  uint64_t index;
};

uint64_t ResidualMagnitude(const CodedValue& coded) {
  return std::min(coded.operand, 0 - coded.operand);
}

// Prefers the slot's last quantiser, unless that is the finest, and then the coarsest that holds
// the value. Every quantiser holds zero, so a zero must not make a slot switch.
QuantisedValue QuantiseForSlot(const PredictionContext& context, uint64_t word) {
  const std::vector<Quantiser>& quantisers = context.params.quantisers;
  const uint8_t last = context.slot.quantiser;
  uint8_t chosen = last + 1U < quantisers.size() ? last : 0;
  std::optional<uint64_t> index = QuantiseExactly(quantisers[chosen], context.type, word);
  for (uint8_t next = 0; !index; ++next) {
    chosen = next;
    index = QuantiseExactly(quantisers[chosen], context.type, word);
  }
  return {chosen, *index};
}

CodedValue CheapestCandidate(ScalarModel& model, const PredictionContext& context, bool fresh,
                             std::span<CodedValue> candidates) {
  if (candidates.size() == 1) return candidates[0];
  size_t best = 0;
  uint32_t lowest_cost = UINT32_MAX;
  for (size_t i = 0; i < candidates.size(); ++i) {
    CostEstimator estimator;
    ResidualHistory residuals = fresh ? context.memory.fresh_residuals : context.slot.residuals;
    CodeSymbols(estimator, model, context, fresh, residuals, candidates[i]);
    const bool switches_mode = !fresh && candidates[i].mode != context.slot.mode;
    const uint32_t cost = estimator.total() + (switches_mode ? kModeSwitchPenalty : 0);
    if (cost < lowest_cost) {
      best = i;
      lowest_cost = cost;
    }
  }
  return candidates[best];
}

}  // namespace

[[gnu::flatten]] CodedValue ChooseCodedValue(ScalarModel& model, const PredictionContext& context,
                                             bool fresh, uint64_t target) {
  const Slot& slot = context.slot;
  const FieldParams& params = context.params;
  const bool was_implied = !fresh && slot.mode >= kPrevious && slot.mode < kRecent;
  if (was_implied && context.ImpliedValue(slot.mode) == target) return {slot.mode};

  // Estimating a cost is slow, so only two predictive modes can be candidates: the slot's own, and
  // the one with the smallest residual.
  const QuantisedValue quantised = QuantiseForSlot(context, target);
  const auto predict = [&](uint8_t mode) {
    const uint64_t prediction = context.Predict(mode, params.quantisers[quantised.quantiser]);
    return CodedValue{mode, quantised.quantiser, quantised.index - prediction};
  };
  const CodedValue own =
      predict(IsPredictive(slot.mode) && !fresh ? slot.mode : uint8_t{kConstant});
  const bool own_is_last_mode = own.mode == slot.mode;
  if (own.operand == 0 && own_is_last_mode && !fresh) return own;

  CodedValue nearest = own;
  for (size_t mode = 0; mode < kFirstPredictor + params.predictors.size(); ++mode) {
    if (mode == own.mode) continue;
    const CodedValue other = predict(mode);
    if (ResidualMagnitude(other) < ResidualMagnitude(nearest)) nearest = other;
  }
  // Costs reflect only the past, and would never let a slot try a mode that it has not yet used. A
  // slot that has moved by the same amount three times running will go on doing so.
  const bool moves_steadily = !fresh && slot.move == slot.move_before && (slot.history & 3) == 3;
  if (nearest.operand == 0 && moves_steadily) return nearest;

  std::array<CodedValue, kModeCount> candidates;
  size_t count = 0;
  const auto add = [&](const CodedValue& candidate) {
    candidates[count] = candidate;
    ++count;
  };
  add(own);
  const bool much_nearer = ResidualMagnitude(nearest) <= ResidualMagnitude(own) / 2;
  if (nearest.mode != own.mode && (!own_is_last_mode || much_nearer)) add(nearest);
  for (const uint8_t mode : {kPrevious, kSuccessor, kCopy}) {
    if (context.ImpliedValue(mode) == target) add({mode});
  }
  const uint32_t age = context.memory.Find(target);
  if (age < FieldMemory::kRecentValues) add({.mode = kRecent, .operand = age});
  const auto common = std::ranges::find(params.common, target);
  if (common != params.common.end()) {
    add({.mode = kCommon, .operand = static_cast<uint64_t>(common - params.common.begin())});
  }
  return CheapestCandidate(model, context, fresh, std::span(candidates).first(count));
}

}  // namespace reel::codec
