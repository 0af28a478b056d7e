// A player's client: a live world, and during a kill cam a replay world beside it.
//
//   each loop:  client.Update(now, pilot);
//   each draw:  client.Present(pilot);
//               client.PlayKillCam(seconds);
//               Draw(Scene::Of(client.replay() ? *client.replay() : client.live()));
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "arena/client/controller.h"
#include "engine/client_world.h"
#include "engine/net_client.h"
#include "engine/prediction.h"
#include "reel/kill_cam.h"

namespace arena {

struct ClientOptions {
  std::string server;  // The game server's address, as the socket spells it.
  std::string name;
  uint64_t nonce = 0;
  reel::Service* replays = nullptr;  // With none there are no kill cams.
  bool true_view = true;
  bool sync_test = false;
  std::string token;  // For the replays, until the game server sends one.
};

class Client {
 public:
  // In one Update. Older frames that are due repeat the last command, as the server would, so a
  // slow frame does not make the next one slower.
  static constexpr Tick kMostDecisions = 4;

  // The socket and the service must outlive it.
  Client(const ClientOptions& options, reel::engine::Socket& socket);

  // Takes snapshots, and predicts and sends the command frames that are due.
  void Update(Time now, Pilot& pilot);
  // Runs the live world, which goes on during a kill cam, unseen. Gives the player's death if it
  // has just been reached, having asked for its kill cam.
  std::optional<reel::Event> Present(const Pilot& pilot);
  // Moves the kill cam on. Gives its player if the replay world has a frame to show.
  const reel::Player* PlayKillCam(double seconds);
  void SkipKillCam();
  // For when the match is over. It plays as a kill cam does, in place of any.
  void StartPlayOfTheMatch();

  bool playing() const { return shown_.has_value(); }  // Whether the live world has anything in it.
  const std::string& player() const { return player_; }
  bool in_kill_cam() const { return kill_cam_ && kill_cam_->active(); }  // Loading or playing.
  const reel::engine::NetClient& net() const { return net_; }
  World& live() { return live_.world(); }
  World* replay() { return replay_ ? &replay_->world() : nullptr; }
  reel::KillCam* kill_cam() { return kill_cam_ ? &*kill_cam_ : nullptr; }

  int64_t mispredictions() const { return mispredictions_; }
  int64_t desyncs() const { return prediction_.desyncs(); }

 private:
  class Wallet;

  Situation SituationAt(Tick tick);
  reel::engine::Input Ask(Pilot& pilot, Tick tick);

  bool true_view_;
  reel::engine::NetClient net_;
  reel::engine::Prediction prediction_;
  Tick confirmed_ = -1;
  reel::engine::Input input_ = 0;
  int64_t mispredictions_ = 0;
  Events predicted_;             // Since the live world last ran.
  std::optional<double> shown_;  // The playhead when it did.
  std::string player_;

  reel::engine::ClientWorld live_;
  std::shared_ptr<Wallet> wallet_;
  std::unique_ptr<reel::Service> replays_;
  std::optional<reel::KillCam> kill_cam_;
  std::optional<reel::engine::ClientWorld> replay_;
};

}  // namespace arena
