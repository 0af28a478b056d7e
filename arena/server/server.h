// The game server: it simulates a match from its clients' inputs, and records each frame it sends.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arena/server/debug_track.h"
#include "arena/server/token_issuer.h"
#include "engine/net_server.h"
#include "reel/recorder.h"

namespace arena {

struct ServerOptions {
  std::string match;
  int seats = 12;
  uint64_t seed = 0;                 // As for a NetServer. The rules themselves are deterministic.
  reel::Service* replays = nullptr;  // If given, each player is sent a token for it.
  int threads = 1;                   // How many run the systems.
  bool debug_track = true;           // Whether to record what `arena debug` needs.
  std::span<const System> rules = Rules();
};

class Server final : reel::engine::Host {
 public:
  // The socket and the service must outlive it.
  Server(const ServerOptions& options, reel::engine::Socket& socket,
         std::unique_ptr<reel::ChunkSink> sink);

  void Receive(Time now) { net_.Receive(now); }
  // Runs one 16 ms frame. An error means that recording has failed, and the game can go on.
  absl::Status Step(Time now);
  // Sends the last frame again to those who lack it.
  void Resend(Time now) { net_.Send(frame(), now); }
  // Shares the play of the match, and completes the recording without waiting for it.
  absl::Status EndRecording();
  void DisconnectClients() { net_.Close("the match is over"); }

  const reel::Frame& frame() const { return server_world_.frame(); }
  const reel::engine::NetServer& net() const { return net_; }
  reel::Recorder& recorder() { return recorder_; }
  World& world() { return server_world_.world(); }

 private:
  absl::StatusOr<EntityId> Join(const std::string& name) override;
  void Leave(EntityId avatar) override;
  bool Valid(reel::engine::Input input) const override;

  // Passes the tick's inputs to the lineup. Returns the mispredictions that clients have reported.
  Events TakeInputs(Tick tick);

  size_t seats_;
  Lineup lineup_;
  ServerWorld server_world_;
  DebugTrack debug_track_;
  std::optional<reel::TrackId> debug_track_id_;
  // All who have joined. No id is given twice.
  std::vector<reel::RosterEntry> roster_;
  std::vector<reel::Event> kills_;
  std::optional<TokenIssuer> token_issuer_;

  reel::engine::NetServer net_;
  reel::Recorder recorder_;
};

}  // namespace arena
