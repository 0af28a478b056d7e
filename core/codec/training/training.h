// Learning a baseline from the last few windows. Nothing here is part of the format: a better
// learner makes smaller matches that today's decoders read.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/codec/window/baseline.h"

namespace reel::codec {

// Recent windows, kept as they were encoded, which is by far their smallest form.
class History {
 public:
  // Enough to learn from, and little enough that learning takes a fraction of a second.
  static constexpr size_t kChanges = 120'000;
  static constexpr size_t kWindows = 12;
  static constexpr size_t kBytes = 1 << 20;

  void StartWindow(std::shared_ptr<const Baseline> baseline);
  void Add(const std::string& payload, TickRange ticks, size_t changes);

  // Calls `visit` with each frame, and the delta that made it.
  void Replay(const Layout& layout,
              const std::function<void(const Frame&, const Delta&)>& visit) const;
  size_t windows() const { return windows_.size(); }

 private:
  struct Window {
    std::shared_ptr<const Baseline> baseline;
    std::vector<std::pair<std::string, TickRange>> chunks;
    size_t changes = 0;
    size_t bytes = 0;
  };

  std::deque<Window> windows_;
};

// Gives a plan and priors, and no world.
Baseline Learn(const Layout& layout, const History& history);

}  // namespace reel::codec
