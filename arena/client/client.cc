#include "arena/client/client.h"

#include <utility>

#include "arena/client/scene.h"
#include "arena/client/systems.h"
#include "arena/shared/components.h"

namespace arena {

Client::Client(std::string match, std::string player, reel::Source* replays)
    : match_(std::move(match)),
      player_(std::move(player)),
      timeline_(Ticks(1)),
      live_(Bridge(), ClientSystems()) {
  live().singleton<Viewpoint>().player = player_;
  if (replays != nullptr) kill_cam_.emplace(*replays, reel::Build(Bridge().schema()));
}

std::optional<reel::Event> Client::Receive(const reel::Frame& frame) {
  timeline_.Push(frame);
  live_.Step(timeline_, static_cast<double>(frame.tick()));
  for (const reel::Event& event : live().singleton<reel::engine::Events>()) {
    if (event.type != reel::kKill || event.target != player_) continue;
    SkipKillCam();
    if (kill_cam_)
      kill_cam_->Start({.match = match_, .victim = player_, .at = event.tick, .exact = true});
    return event;
  }
  return std::nullopt;
}

const reel::Player* Client::UpdateKillCam(double seconds) {
  const reel::Player* player = kill_cam_ ? kill_cam_->Update(seconds) : nullptr;
  if (player == nullptr) {
    replay_.reset();
    return nullptr;
  }
  if (!replay_) {
    const std::string killer = player->clip().subject.value_or(reel::Event()).actor;
    replay_.emplace(Bridge(), ClientSystems());
    replay()->singleton<Viewpoint>().player = killer.empty() ? player_ : killer;
  }
  replay_->Step(player->timeline(), player->tick());
  return player;
}

void Client::SkipKillCam() {
  if (kill_cam_) kill_cam_->Cancel();
  replay_.reset();
}

}  // namespace arena
