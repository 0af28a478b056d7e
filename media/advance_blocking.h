#pragma once

#include "absl/status/statusor.h"

#include "core/base/status.h"
#include "reel/player.h"

namespace reel {

// Waits until the player has what it needs, and then advances it. This suits a caller that has no
// display to keep up with. Gives whether there is a new frame to show.
inline absl::StatusOr<bool> AdvanceBlocking(Player& player, double seconds) {
  constexpr std::chrono::seconds kTimeout(60);
  if (!player.Wait(kTimeout, seconds)) {
    return DeadlineExceeded("no more of the match came for {} s", kTimeout.count());
  }
  const Player::State state = player.Advance(seconds);
  if (state == Player::State::kFailed) return player.status();
  return state != Player::State::kFinished;
}

}  // namespace reel
