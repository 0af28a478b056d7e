#include <algorithm>

#include "nlohmann/json.hpp"

#include "arena/commands/commands.h"
#include "arena/shared/level_file.h"
#include "arena/simulation.h"
#include "cli/sources/service_options.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace arena {
namespace {

struct MatchFlags {
  reel::ServiceOptions service;
  std::string match;
  int64_t players = 12;
  int64_t threads = 1;
  double seconds = 120;
  int64_t seed = 1;
  double rtt = 0;
  double jitter = 0;
  double loss = 0;
  bool no_kill_cams = false;
  bool no_true_view = false;
  bool sync_test = false;
  bool json = false;
};

Time Milliseconds(double count) {
  return std::chrono::round<Time>(std::chrono::duration<double, std::milli>(count));
}

struct Tally {
  explicit Tally(const std::vector<PlayedKillCam>& cams) {
    for (const PlayedKillCam& cam : cams) {
      if (cam.faithful) ++faithful;
      if (!cam.shot_hit.has_value()) continue;
      ++shots;
      if (*cam.shot_hit) ++hits;
    }
  }

  size_t faithful = 0;
  size_t shots = 0;
  size_t hits = 0;
};

std::string_view DescribeShot(std::optional<bool> hit) {
  if (!hit.has_value()) return "";
  return *hit ? ", and the shot hits" : ", and the shot MISSES";
}

void PrintText(const std::string& match, const SimulationReport& report, const Tally& tally) {
  for (const auto& [death, ticks, faithful, shot_hit] : report.kill_cams) {
    fmt::print("{:>6}  {:<8} {:<6} {:<8}  ticks {:>5} to {:>5} replayed {}{}\n",
               reel::ClockTime(static_cast<double>(death.tick) / kTickRate), death.actor,
               WeaponOf(death), death.target, ticks.from, ticks.to,
               faithful ? "as on the server" : "DIFFERENTLY from the server",
               DescribeShot(shot_hit));
  }
  fmt::print(
      "Match {}: {} kills, {} kill cams played, {} of them faithful. {} of {} replayed shots hit. "
      "{} mispredictions.\n",
      reel::Quoted(match), report.kills, report.kill_cams.size(), tally.faithful, tally.hits,
      tally.shots, report.mispredictions);
}

void PrintJson(const std::string& match, const SimulationReport& report, const Tally& tally) {
  const nlohmann::ordered_json json = {{"match", match},
                                       {"kills", report.kills},
                                       {"killcams_played", report.kill_cams.size()},
                                       {"killcams_faithful", tally.faithful},
                                       {"shots_replayed", tally.shots},
                                       {"shots_replayed_hit", tally.hits},
                                       {"saw_play_of_the_match", report.saw_play_of_the_match},
                                       {"mispredictions", report.mispredictions},
                                       {"live_hash", fmt::format("{:016x}", report.live_hash)}};
  fmt::print("{}\n", json.dump());
}

absl::Status Match(const MatchFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::Service> service,
                        flags.service.Open(/*create=*/true));

  REEL_ASSIGN_OR_RETURN(const std::string match, NewMatchId(*service, flags.match));
  // A simulation outruns the clock, so it cannot wait for a service that is down.
  REEL_RETURN_IF_ERROR(CheckService(*service, match));
  if (const absl::Status added = service->AddLevel(LevelFile()).status(); !added.ok()) {
    reel::Warn("the level was not stored: " + reel::Message(added));
  }
  Simulation simulation(
      {.match = match,
       .seed = static_cast<uint64_t>(flags.seed),
       .network = {Milliseconds(flags.rtt), Milliseconds(flags.jitter), flags.loss},
       .replays = flags.no_kill_cams ? nullptr : service.get(),
       .true_view = !flags.no_true_view,
       .sync_test = flags.sync_test,
       .threads = static_cast<int>(flags.threads)},
      service->NewSink());
  simulation.AddBots(static_cast<int>(flags.players));
  REEL_RETURN_IF_ERROR(simulation.Run(reel::engine::kFrame * Ticks(flags.seconds)));
  REEL_ASSIGN_OR_RETURN(const SimulationReport report, simulation.Finish());

  const Tally tally(report.kill_cams);
  if (flags.json) {
    PrintJson(match, report, tally);
  } else {
    PrintText(match, report, tally);
  }
  if (tally.faithful < report.kill_cams.size()) {
    return reel::DataLoss("{} kill cams differed from what the server had",
                          report.kill_cams.size() - tally.faithful);
  }
  if (tally.hits < tally.shots && !flags.no_true_view) {
    return reel::DataLoss("{} replayed shots missed", tally.shots - tally.hits);
  }
  if (report.desyncs > 0) {
    return reel::DataLoss("{} rollbacks came out differently the second time", report.desyncs);
  }
  return absl::OkStatus();
}

}  // namespace

void AddMatch(reel::Command& program) {
  const auto flags = std::make_shared<MatchFlags>();
  reel::Command verb =
      program.Subcommand("match", "Simulate and record a match of bots, and check every kill cam");
  verb.Add("--players", "N", flags->players, "How many bots").Between(1, kMaxSeats);
  verb.Add("--seconds", "S", flags->seconds, "How long the match lasts, in game time")
      .Between(0.1, 86'400);
  verb.Add("--seed", "N", flags->seed, "The same seed gives the same match");
  verb.Add("--rtt", "MS", flags->rtt, "The network's round trip").Between(0, 1000);
  verb.Add("--jitter", "MS", flags->jitter, "By how much a packet's delay varies").Between(0, 250);
  verb.Add("--loss", "FRACTION", flags->loss, "How many packets are lost, each way")
      .Between(0, 0.9);
  verb.Add("--threads", "N", flags->threads, "How many run the server's systems").Between(1, 64);
  verb.Add("--match", "ID", flags->match, "The match's id; by default, a new one");
  verb.Flag("--no-killcams", flags->no_kill_cams, "Record the match, but play no kill cams");
  verb.Flag("--no-true-view", flags->no_true_view,
            "Show everyone at the same tick in a kill cam, as most games do");
  verb.Flag("--sync-test", flags->sync_test,
            "Roll back on every frame, and fail if that changes anything");
  flags->service.AddTo(verb);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"arena match --data replays",
                 "arena match --server 127.0.0.1:7420 --rtt 200 --loss 0.1 --json"});
  verb.Run([flags] { return Match(*flags); });
}

}  // namespace arena
