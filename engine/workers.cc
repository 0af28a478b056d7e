#include "engine/workers.h"

#include <algorithm>

namespace reel::engine {

bool Conflict(const System& a, const System& b) {
  return std::ranges::any_of(a.access, [&](const Access& ours) {
    return std::ranges::any_of(b.access, [&](const Access& theirs) {
      return ours.type == theirs.type && (ours.writes || theirs.writes);
    });
  });
}

Workers::Workers(int threads) {
  for (int i = 1; i < threads; ++i) {
    threads_.emplace_back([this](const std::stop_token& stop) { WorkerLoop(stop); });
  }
}

void Workers::WorkerLoop(const std::stop_token& stop) {
  MutexLock lock(mutex_);
  const auto has_work = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !ready_.empty(); };
  while (changed_.wait(lock, stop, has_work)) RunOne(lock);
}

void Workers::RunTick(std::span<const System> systems, World& world) {
  if (threads_.empty()) {
    engine::RunTick(systems, world);
    return;
  }
  std::vector<Task> tasks;
  tasks.reserve(systems.size());
  for (const System& system : systems) {
    system.prepare(world);
    Task& task = tasks.emplace_back(Task{&system});
    for (Task& earlier : std::span(tasks).first(tasks.size() - 1)) {
      if (!Conflict(*earlier.system, system)) continue;
      earlier.dependents.push_back(&task);
      ++task.unfinished_dependencies;
    }
  }

  MutexLock lock(mutex_);
  world_ = &world;
  for (Task& task : tasks) {
    if (task.unfinished_dependencies == 0) ready_.push_back(&task);
  }
  unfinished_ = tasks.size();
  while (unfinished_ > 0) {
    if (ready_.empty()) {
      changed_.wait(lock);
    } else {
      RunOne(lock);
    }
  }
  world.EndTick();
}

// No thread is woken for a task that this one can go straight on to.
void Workers::RunOne(std::unique_lock<std::mutex>& lock) {
  const Task& task = *ready_.front();
  ready_.erase(ready_.begin());
  if (!ready_.empty()) changed_.notify_one();
  World& world = *world_;
  lock.unlock();
  task.system->run(world);
  lock.lock();
  for (Task* follower : task.dependents) {
    --follower->unfinished_dependencies;
    if (follower->unfinished_dependencies == 0) ready_.push_back(follower);
  }
  --unfinished_;
  if (unfinished_ == 0) changed_.notify_all();
}

}  // namespace reel::engine
