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
    threads_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (changed_.wait(lock, stop, [this] { return !ready_.empty(); })) RunOne(lock);
    });
  }
}

void Workers::RunTick(std::span<const System> systems, World& world) {
  if (threads_.empty()) return engine::RunTick(systems, world);
  std::vector<Task> tasks;
  tasks.reserve(systems.size());
  for (const System& system : systems) {
    system.prepare(world);
    Task& task = tasks.emplace_back(Task{&system});
    for (Task& earlier : std::span(tasks).first(tasks.size() - 1)) {
      if (!Conflict(*earlier.system, system)) continue;
      earlier.followers.push_back(&task);
      ++task.awaited;
    }
  }

  std::unique_lock lock(mutex_);
  world_ = &world;
  for (Task& task : tasks) {
    if (task.awaited == 0) ready_.push_back(&task);
  }
  for (unfinished_ = tasks.size(); unfinished_ > 0;)
    ready_.empty() ? changed_.wait(lock) : RunOne(lock);
  world.EndTick();
}

// No thread is woken for a task that this one can go straight on to.
void Workers::RunOne(std::unique_lock<std::mutex>& lock) {
  const Task& task = *ready_.front();
  ready_.erase(ready_.begin());
  if (!ready_.empty()) changed_.notify_one();
  lock.unlock();
  task.system->run(*world_);
  lock.lock();
  for (Task* follower : task.followers) {
    if (--follower->awaited == 0) ready_.push_back(follower);
  }
  if (--unfinished_ == 0) changed_.notify_all();
}

}  // namespace reel::engine
