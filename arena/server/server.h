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
  uint64_t seed = 0;  // As for a NetServer. The rules themselves leave nothing to chance.
  reel::Service* replays = nullptr;  // If given, each player is sent a token for it.
  int threads = 1;                   // For its systems.
  bool logbook = true;
  std::span<const System> rules = Rules();
};

class Server final : reel::engine::Host {
 public:
  // The socket and the service must outlive it.
  Server(const ServerOptions& options, reel::engine::Socket& socket,
         std::unique_ptr<reel::ChunkSink> sink);

  void Receive(Time now) { net_.Receive(now); }
  // Runs one 16 ms frame. The game goes on even if it fails, which means that recording has.
  absl::Status Step(Time now);
  // Sends the last frame again to those who lack it.
  void Resend(Time now) { net_.Send(frame(), now); }
  // Shares the play of the match, and completes the recording without waiting for it.
  absl::Status EndRecording();
  void LetClientsGo() { net_.Close("the match is over"); }

  const reel::Frame& frame() const { return referee_.frame(); }
  const reel::engine::NetServer& net() const { return net_; }
  reel::Recorder& recorder() { return recorder_; }
  World& world() { return referee_.world(); }

 private:
  absl::StatusOr<EntityId> Join(const std::string& name) override;
  void Leave(EntityId avatar) override;
  bool Valid(reel::engine::Input input) const override;

  size_t seats_;
  Lineup lineup_;
  Referee referee_;
  Logbook logbook_;
  std::optional<reel::TrackId> logbook_track_;
  // All who have joined. No id is given twice.
  std::vector<reel::RosterEntry> roster_;
  std::vector<reel::Event> kills_;
  std::optional<Tickets> tickets_;

  reel::engine::NetServer net_;
  reel::Recorder recorder_;
};

}  // namespace arena
