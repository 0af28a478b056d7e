// The recent windows that a baseline is trained on.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/codec/window/baseline.h"

namespace reel::codec {

// The windows are kept as they were encoded, which is by far their smallest form.
class TrainingHistory {
 public:
  // These are enough to train on, and small enough that training takes a fraction of a second.
  static constexpr size_t kMaxChanges = 120'000;
  static constexpr size_t kMaxWindows = 12;
  static constexpr size_t kMaxWindowBytes = 1 << 20;

  void StartWindow(std::shared_ptr<const Baseline> baseline);
  // Adds a chunk that codes `changes` values. Requires: a window has been started.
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

}  // namespace reel::codec
