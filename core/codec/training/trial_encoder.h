// Encodes the history again with new parameters, only to gather statistics.
#pragma once

#include <functional>

#include "absl/container/flat_hash_map.h"

#include "core/codec/training/history.h"
#include "core/codec/window/model.h"

namespace reel::codec {

// A coder that writes nothing, but updates probabilities as RangeEncoder does.
struct TrialEncoder {
  static constexpr bool kEncodes = true;

  struct BitCounts {
    uint32_t zeros = 0;
    uint32_t ones = 0;
  };

  void Bit(Probability& probability, bool bit) {
    if (counting) {
      BitCounts& counts = bit_counts[&probability];
      if (bit) {
        ++counts.ones;
      } else {
        ++counts.zeros;
      }
    }
    probability.Update(bit);
  }
  void Raw(int /*count*/, uint64_t /*value*/) {}
  void AttributeTo(size_t /*category*/) {}
  void Observe(const PredictionContext& context, bool fresh, const CodedValue& coded,
               uint64_t target) const {
    if (on_value) on_value(context, fresh, coded, target);
  }
  void Observe(const Record& record, const Slot& hot, bool changed) const {
    if (on_flag) on_flag(record, hot, changed);
  }

  // Encodes the history as one long window. If `on_done` is given, it counts every decision except
  // those of the first keyframe, which has no earlier world to be predicted from. It then calls
  // `on_done` with the model, whose probabilities are the keys of `bit_counts`.
  void Run(const Layout& layout, const Baseline& baseline, const TrainingHistory& history,
           const std::function<void(Model&)>& on_done = nullptr);

  // Called for each number that is coded, before its slot is updated.
  std::function<void(const PredictionContext&, bool fresh, const CodedValue&, uint64_t target)>
      on_value;
  // Called for each flag that says whether a hot slot has changed.
  std::function<void(const Record&, const Slot&, bool changed)> on_flag;
  bool counting = false;
  absl::flat_hash_map<const Probability*, BitCounts> bit_counts;
};

}  // namespace reel::codec
