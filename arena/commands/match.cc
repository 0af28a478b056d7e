#include <algorithm>
#include <random>

#include "nlohmann/json.hpp"

#include "arena/commands/commands.h"
#include "arena/server/server.h"
#include "arena/shared/components.h"
#include "arena/simulation.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "tools/cli/service_options.h"

namespace arena {
namespace {

struct Options {
  reel::ServiceOptions service;
  std::string match;
  int64_t players = 12;
  double seconds = 120;
  int64_t seed = 1;
  bool no_kill_cams = false;
  bool json = false;
};

void PrintText(const std::string& match, const SimulationReport& report, size_t faithful) {
  for (const PlayedKillCam& cam : report.kill_cams) {
    fmt::print("{:>6}  {:<8} killed {:<8}  replayed ticks {:>5} to {:>5}: {}\n",
               reel::ClockTime(static_cast<double>(cam.death.tick) / kTickRate), cam.death.actor,
               cam.death.target, cam.ticks.from, cam.ticks.to,
               cam.faithful ? "as on the server" : "DIFFERENT from the server");
  }
  fmt::print("Match {}: {} kills, {} kill cams played, {} of them faithful.\n", reel::Quoted(match),
             report.kills, report.kill_cams.size(), faithful);
}

absl::Status Match(const Options& options) {
  const std::string match =
      options.match.empty() ? fmt::format("arena-{:08x}", std::random_device()()) : options.match;
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::Service> service,
                        options.service.Open(/*create=*/true));
  absl::Status known = service->Info(match).status();
  if (known.ok())
    return reel::AlreadyExists("there is already a match {}; choose another id with --match",
                               reel::Quoted(match));
  if (!absl::IsNotFound(known)) return known;

  const SimulationOptions simulation{match, static_cast<int>(options.players), options.seconds,
                                     static_cast<uint64_t>(options.seed), !options.no_kill_cams};
  REEL_ASSIGN_OR_RETURN(const SimulationReport report, Simulate(simulation, *service, *service));
  const size_t faithful = std::ranges::count_if(report.kill_cams, &PlayedKillCam::faithful);
  if (options.json) {
    const nlohmann::ordered_json json = {{"match", match},
                                         {"kills", report.kills},
                                         {"killcams_played", report.kill_cams.size()},
                                         {"killcams_faithful", faithful},
                                         {"live_hash", fmt::format("{:016x}", report.live_hash)}};
    fmt::print("{}\n", json.dump());
  } else {
    PrintText(match, report, faithful);
  }
  if (faithful == report.kill_cams.size()) return absl::OkStatus();
  return reel::DataLoss("{} kill cams differed from what the server had",
                        report.kill_cams.size() - faithful);
}

}  // namespace

void AddMatch(reel::Command& program) {
  const auto options = std::make_shared<Options>();
  reel::Command verb =
      program.Subcommand("match", "Play and record a match of bots, and check every kill cam");
  verb.Add("--players", "N", options->players, "How many bots").Between(2, kMaxPlayers);
  verb.Add("--seconds", "S", options->seconds, "How long the match lasts, in game time")
      .Between(0.1, 86'400);
  verb.Add("--seed", "N", options->seed, "The same seed gives the same match");
  verb.Add("--match", "ID", options->match, "The match's id; by default, a new one");
  verb.Flag("--no-killcams", options->no_kill_cams, "Record the match, but play no kill cams");
  options->service.AddTo(verb);
  verb.Flag("--json", options->json, "Print one JSON value");
  verb.Examples(
      {"arena match --data replays", "arena match --server 127.0.0.1:7420 --seconds 600 --json"});
  verb.Run([options] { return Match(*options); });
}

}  // namespace arena
