// A whole match in one process, on a simulated clock and network, as fast as it will go. Each
// player has a client, which plays the kill cam of each of its deaths, and each of those is checked
// against the server's own frames. The same options give the same match.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "arena/client/client.h"
#include "arena/server/server.h"

namespace arena {

struct SimulationOptions {
  std::string match;
  uint64_t seed = 1;
  reel::engine::NetworkConditions network;
  // If it is null there are no kill cams. Each client is handed its token directly, not through the
  // server, so that the packets are the same with kill cams and without.
  reel::Service* replays = nullptr;
  bool true_view = true;
  bool sync_test = false;
  // As in ServerOptions.
  int threads = 1;
  bool debug_track = true;
  std::span<const System> rules = Rules();
};

struct PlayedKillCam {
  reel::Event death;
  reel::TickRange ticks;
  // On every tick from 8 s before the death to 2 s after, the replay world held what the server had
  // of the killer, the victim and all in the killer's sight, and nothing else.
  bool faithful = true;
  // For a death by the rifle: whether, on its tick, a ray from the killer's pose met the victim's.
  std::optional<bool> shot_hit;
};

struct SimulationReport {
  int kills = 0;
  std::vector<PlayedKillCam> kill_cams;
  int saw_play_of_the_match = 0;  // How many clients did.
  int64_t mispredictions = 0;
  int64_t desyncs = 0;
  uint64_t live_hash = 0;  // A hash of every client's live world on every frame that it drew.
};

class Simulation {
 public:
  Simulation(const SimulationOptions& options, std::unique_ptr<reel::ChunkSink> sink);

  // The controller must outlive the simulation.
  Client& Join(const std::string& name, Controller& controller);
  void AddBots(int count);
  void Leave(const Client& client);
  // Makes the client do nothing for this much longer, as if a frame were slow.
  void Stall(const Client& client, Time busy);

  absl::Status Run(Time duration);
  // Ends the match, lets the kill cams and the play of the match play out, and waits for the
  // recording to be stored.
  absl::StatusOr<SimulationReport> Finish();

  Server& server() { return server_; }
  reel::engine::SimulatedNetwork& network() { return network_; }

 private:
  struct Seat {
    Controller* controller;
    std::unique_ptr<reel::engine::Socket> socket;
    std::unique_ptr<Client> client;
    std::optional<PlayedKillCam> watching;
    Tick due = 0;  // The tick that the kill cam must show next.
    Time busy_until{};
  };

  absl::Status StepServer();
  absl::Status KeepKillCamsAlive();
  absl::Status Draw(Seat& seat);
  absl::Status WatchKillCam(Seat& seat);
  absl::Status WatchPlayOfTheMatch(Client& client);

  SimulationOptions options_;
  Time now_{};
  reel::engine::SimulatedNetwork network_;
  std::unique_ptr<reel::engine::Socket> socket_;
  Server server_;
  reel::engine::FrameClock clock_;
  reel::Timeline server_frames_{Ticks(14)};
  std::vector<std::unique_ptr<Controller>> bots_;
  std::deque<Seat> seats_;
  std::chrono::steady_clock::time_point next_flush_;
  SimulationReport report_;
  absl::Status token_status_;
};

}  // namespace arena
