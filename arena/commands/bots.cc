#include <algorithm>
#include <cstdio>
#include <thread>

#include "nlohmann/json.hpp"

#include "arena/commands/commands.h"
#include "arena/real_time.h"
#include "cli/sources/service_options.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace arena {
namespace {

struct BotsFlags {
  reel::ServiceOptions service;
  std::string connect = kDefaultGameServer;
  int64_t count = 11;
  int64_t seed = 1;
  bool no_kill_cams = false;
  bool json = false;
};

void ReportReplay(const Bots::Member& member, const absl::Status& status) {
  const std::string name = reel::Quoted(member.connection.client->player());
  const std::string what = member.match_over ? "the play of the match" : "a kill cam";
  if (status.ok()) {
    reel::Warn(name + " watched " + what);
  } else {
    reel::Warn(name + " could not watch " + what + ": " + reel::Message(status));
  }
}

// After the server has ended the match, bots go on until they have watched their replays.
bool AreBusy(const Bots& bots) {
  const absl::Status status = bots.status();
  return status.ok() || (absl::IsCancelled(status) && !bots.done());
}

void PrintBotTotals(const BotsFlags& flags, const std::vector<Bots::Member>& members) {
  int deaths = 0;
  int kill_cams = 0;
  int64_t mispredictions = 0;
  for (const Bots::Member& member : members) {
    deaths += member.deaths;
    kill_cams += member.kill_cams;
    mispredictions += member.connection.client->mispredictions();
  }
  if (!flags.json) {
    fmt::print("{} bots: {} deaths, {} kill cams played, {} mispredictions.\n", flags.count, deaths,
               kill_cams, mispredictions);
    return;
  }
  const nlohmann::ordered_json json = {
      {"bots", flags.count},
      {"deaths", deaths},
      {"killcams_played", kill_cams},
      {"saw_play_of_the_match",
       std::ranges::count(members, true, &Bots::Member::saw_play_of_the_match)},
      {"mispredictions", mispredictions}};
  fmt::print("{}\n", json.dump());
}

absl::Status RunBots(const BotsFlags& flags) {
  REEL_RETURN_IF_ERROR(CheckAddress("--connect", flags.connect));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::Service> service, flags.service.Open());
  const ClientOptions options{.server = flags.connect,
                              .replays = flags.no_kill_cams ? nullptr : service.get()};
  REEL_ASSIGN_OR_RETURN(Bots bots,
                        Bots::Connect(options, static_cast<int>(flags.count), flags.seed));
  while (!Interrupted() && AreBusy(bots)) {
    bots.Update(reel::engine::Now(), ReportReplay);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (!absl::IsCancelled(bots.status())) REEL_RETURN_IF_ERROR(bots.status());
  PrintBotTotals(flags, bots.members());
  return absl::OkStatus();
}

}  // namespace

void AddBots(reel::Command& program) {
  const auto flags = std::make_shared<BotsFlags>();
  reel::Command verb =
      program.Subcommand("bots", "Join a game server with bots, until its match ends");
  verb.Add("--connect", "HOST:PORT", flags->connect, "The game server");
  verb.Add("--count", "N", flags->count, "How many bots").Between(1, kMaxSeats);
  verb.Add("--seed", "N", flags->seed, "For their decisions");
  verb.Flag("--no-killcams", flags->no_kill_cams, "Play no kill cams");
  flags->service.AddTo(verb);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples(
      {"arena bots", "arena bots --connect 10.0.0.5:7430 --server 10.0.0.5:7420 --count 5"});
  verb.Run([flags] { return RunBots(*flags); });
}

}  // namespace arena
