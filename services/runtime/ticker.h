// Wakes each listener once a second. They are spread evenly over the second, so that ten thousand
// delayed viewers are a steady trickle of work and never a burst.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "services/runtime/notifier.h"

namespace reel {

class Ticker {
 public:
  static constexpr int64_t kSlotMs = 50;

  // Any thread may call it. `wake` is as for Notifier::Watch.
  std::unique_ptr<Notifier::Watch> Listen(std::function<void()> wake) {
    const int64_t slot = listeners_++;
    return std::make_unique<Notifier::Watch>(slots_, TopicOf(slot), std::move(wake));
  }

  // Wakes the listeners whose slots have come. One thread must call it, about once a slot.
  void Advance(int64_t now_ms) {
    const int64_t now = now_ms / kSlotMs;
    for (int64_t slot = std::max(last_slot_, now - kSlots) + 1; slot <= now; ++slot) {
      slots_.Wake(TopicOf(slot));
    }
    last_slot_ = now;
  }

  void WakeAll() {
    for (int64_t slot = 0; slot < kSlots; ++slot) slots_.Wake(TopicOf(slot));
  }

 private:
  static constexpr int64_t kSlots = 1000 / kSlotMs;

  static std::string TopicOf(int64_t slot) { return std::to_string(slot % kSlots); }

  Notifier slots_;
  std::atomic<int64_t> listeners_ = 0;
  int64_t last_slot_ = 0;
};

}  // namespace reel
