#include "reel/kill_cam.h"

#include <algorithm>
#include <utility>

#include "playback/kill_cam_timeout.h"

namespace reel {

void KillCam::Start(KillCamRequest request) {
  Start(source_.KillCam(WithDefaultTimeout(std::move(request))));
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
