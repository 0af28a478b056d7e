// A player's client: a live world, and during a kill cam a replay world beside it.
//
//   each loop:  client.Update(now, controller);
//   each draw:  client.Present(controller);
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
  reel::Service* replays = nullptr;  // If it is null there are no kill cams.
  bool true_view = true;
  bool sync_test = false;
  std::string token;  // For the replays, until the game server sends one.
};

class Client {
 public:
  // The most commands that one Update asks the controller for. Older frames that are due repeat the
  // last command, as the server would, so a slow frame does not make the next one slower.
  static constexpr Tick kMaxCommandsPerUpdate = 4;

  // The socket and the service must outlive it.
  Client(const ClientOptions& options, reel::engine::Socket& socket);

  // Takes snapshots, and predicts and sends the command frames that are due.
  void Update(Time now, Controller& controller);
  // Runs the live world, which goes on during a kill cam, unseen. Returns the player's death if it
  // has just been reached, having asked for its kill cam.
  std::optional<reel::Event> Present(const Controller& controller);
  // Advances the kill cam. Returns its player if the replay world has a frame to show.
  const reel::Player* PlayKillCam(double seconds);
  void SkipKillCam();
  // Call it when the match is over. It plays as a kill cam does, and replaces any that is playing.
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
  class SharedToken;

  // Checks the prediction against the newest snapshot, and reports any misprediction.
  void ConfirmPrediction();
  Observation Observe(Tick tick);
  reel::engine::Input NextInput(Controller& controller, Tick tick);

  bool true_view_;
  reel::engine::NetClient net_;
  reel::engine::Prediction prediction_;
  Tick confirmed_ = -1;
  reel::engine::Input input_ = 0;
  int64_t mispredictions_ = 0;
  Events predicted_;             // The events predicted since the live world last ran.
  std::optional<double> shown_;  // The playhead when the live world last ran.
  std::string player_;

  reel::engine::ClientWorld live_;
  std::shared_ptr<SharedToken> shared_token_;
  std::unique_ptr<reel::Service> replays_;
  std::optional<reel::KillCam> kill_cam_;
  std::optional<reel::engine::ClientWorld> replay_;
};

}  // namespace arena
