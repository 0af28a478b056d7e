// What a client may spend, each frame, on the upkeep of entities that are not its player's. It is
// counted in units of work and never by a clock, so the same run does the same work on any machine.
//
//   void Animate(View<Puppet> puppets, Singleton<Budget> budget) {
//     for (auto [entity, puppet] : puppets) chores.push_back({puppet.frame, puppet.id, entity});
//     budget->Spread(chores, [&](Entity entity) { return Pose(entity); });
//   }
//
// A ClientWorld renews its budget on every step. Systems that come earlier have first call on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "engine/world.h"

namespace reel::engine {

class Budget {
 public:
  // A unit is about a tenth of a microsecond, so this is about 1.5 ms.
  static constexpr int64_t kUsualAllowance = 15'000;

  struct Chore {
    int64_t last_done = 0;  // On any scale that rises.
    uint64_t order = 0;     // Settles ties, in a way that does not depend on the world's history.
    Entity entity;
  };

  explicit Budget(int64_t allowance = kUsualAllowance) : allowance_(allowance) {}

  void Renew() {
    ++frame_;
    spent_ = 0;
  }
  void Spend(int64_t units) { spent_ += units; }

  // Does the chores that have waited longest, while the budget lasts, and always one, so that no
  // system starves. `work` gives what it cost.
  void Spread(std::vector<Chore> chores, const auto& work) {
    const auto later = [](const Chore& a, const Chore& b) {
      return std::tie(a.last_done, a.order) > std::tie(b.last_done, b.order);
    };
    std::ranges::make_heap(chores, later);
    for (bool first = true; !chores.empty() && (first || !exhausted()); first = false) {
      std::ranges::pop_heap(chores, later);
      Spend(work(chores.back().entity));
      chores.pop_back();
    }
  }

  bool exhausted() const { return spent_ >= allowance_; }
  int64_t spent() const { return spent_; }
  int64_t frame() const { return frame_; }

 private:
  int64_t allowance_;
  int64_t spent_ = 0;
  int64_t frame_ = 0;
};

}  // namespace reel::engine
