// Encoding the history again under a new plan, only to watch what happens.
#pragma once

#include <functional>

#include "absl/container/flat_hash_map.h"

#include "core/codec/training/training.h"
#include "core/codec/window/model.h"

namespace reel::codec {

// A coder that writes nothing, and learns as a writer would.
struct Rehearsal {
  static constexpr bool kWrites = true;

  struct Tally {
    uint32_t zeros = 0;
    uint32_t ones = 0;
  };

  void Bit(Chance& chance, bool bit) {
    if (tallying) ++(bit ? tallies[&chance].ones : tallies[&chance].zeros);
    chance.Learn(bit);
  }
  void Raw(int /*count*/, uint64_t /*value*/) {}
  void Charge(size_t /*account*/) {}
  void Observe(const Sight& sight, bool fresh, const Telling& telling, uint64_t wanted) const {
    if (on_value) on_value(sight, fresh, telling, wanted);
  }
  void Observe(const Record& record, const Slot& hot, bool changed) const {
    if (on_flag) on_flag(record, hot, changed);
  }

  // Plays the history as one long window. With `then`, it tallies every decision but those of the
  // first keyframe, which has no earlier world to go by, and ends by handing over the model.
  void Run(const Layout& layout, const Baseline& baseline, const History& history,
           const std::function<void(Model&)>& then = nullptr);

  std::function<void(const Sight&, bool fresh, const Telling&, uint64_t wanted)> on_value;
  std::function<void(const Record&, const Slot&, bool changed)> on_flag;
  bool tallying = false;
  absl::flat_hash_map<const Chance*, Tally> tallies;
};

}  // namespace reel::codec
