#include "arena/simulation.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "arena/client/client.h"
#include "arena/client/scene.h"
#include "arena/server/server.h"
#include "arena/shared/components.h"
#include "core/match/status.h"

namespace arena {
namespace {

class Simulation {
 public:
  Simulation(const SimulationOptions& options, reel::Service& service, reel::Source& replays)
      : last_tick_(std::max(1, Ticks(options.seconds)) - 1),
        server_(options.match, options.players, options.seed, service.NewSink()) {
    for (int seat = 0; seat < options.players; ++seat) {
      seats_.emplace_back(options.match, PlayerId(seat), options.kill_cams ? &replays : nullptr);
    }
  }

  absl::StatusOr<SimulationReport> Run() {
    while (server_.frame().tick() < last_tick_) {
      REEL_RETURN_IF_ERROR(server_.Tick());
      // A refused match shows at once, and one that is accepted is there for the first kill cam.
      reel::Recorder& recorder = server_.recorder();
      REEL_RETURN_IF_ERROR(server_.frame().tick() == 0 ? recorder.Flush() : recorder.WaitForRoom());
      truth_.Push(server_.frame());
      for (Seat& seat : seats_) {
        PlayLive(seat);
        if (seat.watching) REEL_RETURN_IF_ERROR(PlayKillCam(seat));
      }
    }
    server_.recorder().End();
    REEL_RETURN_IF_ERROR(server_.recorder().Flush());
    for (Seat& seat : seats_) {
      while (seat.watching) REEL_RETURN_IF_ERROR(PlayKillCam(seat));
    }
    std::ranges::stable_sort(report_.kill_cams, {},
                             [](const PlayedKillCam& cam) { return cam.death.tick; });
    return report_;
  }

 private:
  struct Seat {
    Seat(const std::string& match, const std::string& player, reel::Source* replays)
        : client(match, player, replays) {}

    Client client;
    std::optional<PlayedKillCam> watching;
    reel::Tick due = 0;  // The tick that the kill cam must show next.
  };

  void PlayLive(Seat& seat) {
    const std::optional<reel::Event> death = seat.client.Receive(server_.frame());
    report_.live_hash = Scene::Of(seat.client.live()).Hash(report_.live_hash);
    if (!death) return;
    ++report_.kills;
    if (seat.client.kill_cam() == nullptr) return;
    seat.due = std::max<reel::Tick>(0, death->tick - Ticks(8));
    seat.watching = {*death, {seat.due, std::min(last_tick_, death->tick + Ticks(2))}};
  }

  absl::Status PlayKillCam(Seat& seat) {
    // This clock runs far ahead of the wall's, so it stops while the service catches up.
    reel::KillCam& kill_cam = *seat.client.kill_cam();
    if (!kill_cam.Wait(reel::Duration(100))) {
      REEL_RETURN_IF_ERROR(server_.recorder().Flush());
      if (!kill_cam.Wait(reel::Recorder::kPatience))
        return reel::DeadlineExceeded("a kill cam never came");
    }
    bool& faithful = seat.watching->faithful;
    if (const reel::Player* player = seat.client.UpdateKillCam(kTickSeconds)) {
      const auto due = static_cast<double>(seat.due++);
      faithful = faithful && player->tick() == due &&
                 Scene::Of(*seat.client.replay()).replicated == StateOf(truth_.At(due).frame());
      return absl::OkStatus();
    }
    faithful = faithful && seat.due == seat.watching->ticks.to + 1;
    report_.kill_cams.push_back(*std::exchange(seat.watching, std::nullopt));
    return reel::At("a kill cam failed", kill_cam.status());
  }

  reel::Tick last_tick_;
  Server server_;
  reel::Timeline truth_{Ticks(12)};
  std::deque<Seat> seats_;
  SimulationReport report_;
};

}  // namespace

absl::StatusOr<SimulationReport> Simulate(const SimulationOptions& options, reel::Service& service,
                                          reel::Source& replays) {
  return Simulation(options, service, replays).Run();
}

}  // namespace arena
