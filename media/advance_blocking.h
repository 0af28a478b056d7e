#pragma once

#include "absl/status/statusor.h"

#include "core/base/status.h"
#include "reel/player.h"

namespace reel {

// Advances a player that has no display to keep up with, and so can wait for all that it needs.
// Gives whether there is a new frame to show.
inline absl::StatusOr<bool> PlayOn(Player& player, double seconds) {
  constexpr std::chrono::seconds kPatience(60);
  if (!player.Wait(kPatience, seconds))
    return DeadlineExceeded("no more of the match came for {} s", kPatience.count());
  const Player::State state = player.Advance(seconds);
  if (state == Player::State::kFailed) return player.status();
  return state != Player::State::kFinished;
}

}  // namespace reel
