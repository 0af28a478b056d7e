// Lends replays the entity numbers and client numbers that the live game is not using.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "integrations/quake3/module/live_game.h"

namespace reel::quake3 {

class SpareSlots {
 public:
  explicit SpareSlots(const LiveGame& game) : game_(game) {}

  // The engine fills clients' slots from the lowest, so these are taken from the highest.
  std::optional<int> TakeClient() { return TakeFirst(kMaxClients - 1, -1, -1); }
  // A client number that has a bit in a mask.
  std::optional<int> TakeViewpoint() { return TakeFirst(kMaskClients - 1, -1, -1); }

  std::optional<int> TakeEntity() {
    constexpr int kRoomToGrow = 64;
    const int first = std::min(game_.data.entity_count + kRoomToGrow, kWorldEntity);
    return TakeFirst(first, kWorldEntity, 1);
  }

  // The game knows nothing of these loans, and may come to use a slot at any time.
  bool IsSpare(int slot) const {
    return slot < kMaxClients ? !game_.IsConnected(slot) : slot >= game_.data.entity_count;
  }

  void Release(int slot) {
    // A client takes an entity that comes back within 300 ms for the old one, and skips its event.
    constexpr int kRestMilliseconds = 400;
    free_from_[slot] = game_.time + kRestMilliseconds;
  }

 private:
  std::optional<int> TakeFirst(int first, int end, int step) {
    for (int slot = first; slot != end; slot += step) {
      if (free_from_[slot] > game_.time || !IsSpare(slot)) continue;
      free_from_[slot] = std::numeric_limits<int32_t>::max();
      return slot;
    }
    return std::nullopt;
  }

  const LiveGame& game_;
  std::array<int32_t, kWorldEntity> free_from_{};
};

}  // namespace reel::quake3
