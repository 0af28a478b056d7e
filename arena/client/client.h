// A player's client: a live world, and during a kill cam a replay world beside it.
#pragma once

#include <optional>
#include <string>

#include "reel/client_world.h"
#include "reel/kill_cam.h"

namespace arena {

class Client {
 public:
  // With no source of replays there are no kill cams.
  Client(std::string match, std::string player, reel::Source* replays);

  // Takes the server's next frame and runs the live world, which goes on during a kill cam, unseen.
  // Returns the player's death if this frame has it, having asked for its kill cam.
  std::optional<reel::Event> Receive(const reel::Frame& frame);
  // Moves the kill cam on. Gives its player if the replay world has a new frame to show.
  const reel::Player* UpdateKillCam(double seconds);
  void SkipKillCam();

  reel::engine::World& live() { return live_.world(); }
  reel::engine::World* replay() { return replay_ ? &replay_->world() : nullptr; }
  reel::KillCam* kill_cam() { return kill_cam_ ? &*kill_cam_ : nullptr; }

 private:
  std::string match_;
  std::string player_;
  reel::Timeline timeline_;
  reel::engine::ClientWorld live_;
  std::optional<reel::KillCam> kill_cam_;
  std::optional<reel::engine::ClientWorld> replay_;
};

}  // namespace arena
