#include "reel/kill_cam.h"

#include <algorithm>
#include <utility>

#include "reel/limits.h"

namespace reel {

void KillCam::Start(KillCamRequest request) {
  if (!request.timeout) {
    // A large clip is fetched only as fast as it plays.
    const double seconds = request.seconds_before + request.seconds_after;
    const double allowed = 10 + (seconds > 0 ? std::min(seconds, 2 * kMaxKillCamSeconds) : 0);
    request.timeout = std::chrono::ceil<Duration>(std::chrono::duration<double>(allowed));
  }
  Start(source_.KillCam(request));
}

void KillCam::Start(std::unique_ptr<ChunkStream> stream) {
  Cancel();
  status_ = absl::OkStatus();
  player_ = std::make_unique<Player>(std::move(stream), build_);
}

void KillCam::Cancel() {
  if (player_ == nullptr) return;
  player_->Cancel();
  stopping_.push_back(std::move(player_));
}

const Player* KillCam::Update(double seconds) {
  std::erase_if(stopping_, [](const std::unique_ptr<Player>& player) { return player->stopped(); });
  if (player_ == nullptr) return nullptr;
  const Player::State state = player_->Advance(seconds);
  if (state == Player::State::kLoading) return nullptr;
  if (state == Player::State::kPlaying || state == Player::State::kBuffering) return player_.get();
  status_ = player_->status();
  Cancel();
  return nullptr;
}

}  // namespace reel
