// Limits the cosmetic work that a client does each frame for entities other than the local player.
// Work is counted in units and never timed, so a run does the same work on any machine.
//
//   void Animate(View<Puppet> puppets, Singleton<Budget> budget) {
//     for (auto [entity, puppet] : puppets) jobs.push_back({puppet.frame, puppet.id, entity});
//     budget->RunJobs(jobs, [&](Entity entity) { return Pose(entity); });
//   }
//
// A ClientWorld renews its budget on every step. Systems spend it in the order in which they run.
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
  static constexpr int64_t kDefaultAllowance = 15'000;

  struct Job {
    int64_t last_done = 0;  // A tick, a frame number, or anything else that rises with time.
    uint64_t order = 0;     // Breaks ties. It must not depend on the world's history.
    Entity entity;
  };

  explicit Budget(int64_t allowance = kDefaultAllowance) : allowance_(allowance) {}

  void Renew() {
    ++frame_;
    spent_ = 0;
  }
  void Spend(int64_t units) { spent_ += units; }

  // Runs the jobs that have waited longest until the budget is spent. It always runs at least one,
  // so that no system starves. `work` takes a job's entity and returns what the job cost.
  void RunJobs(std::vector<Job> jobs, const auto& work) {
    const auto later = [](const Job& a, const Job& b) {
      return std::tie(a.last_done, a.order) > std::tie(b.last_done, b.order);
    };
    std::ranges::make_heap(jobs, later);
    while (!jobs.empty()) {
      std::ranges::pop_heap(jobs, later);
      const int64_t cost = work(jobs.back().entity);
      jobs.pop_back();
      Spend(cost);
      if (exhausted()) break;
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
