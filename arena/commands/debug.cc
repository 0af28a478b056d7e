#include "cli/sources/opened_source.h"
#include "nlohmann/json.hpp"

#include "arena/commands/commands.h"
#include "arena/server/debugger.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace arena {
namespace {

struct DebugFlags {
  reel::ServiceOptions service;
  std::string source;
  std::string player;
  bool json = false;
};

std::string Blame(const std::string& system) {
  if (system.empty()) return "though every system's mark agrees";
  if (system == reel::engine::Audit::kOutside) return "outside any system";
  return "in the system " + reel::Quoted(system);
}

void PrintFindings(const Findings& findings) {
  if (!findings.mispredictions.empty())
    fmt::print("{:>7}  {:<12} {:>10}  {:<18} {:>10} {:>10}\n", "tick", "player", "entity", "field",
               "predicted", "actual");
  for (const auto& [player, found] : findings.mispredictions)
    fmt::print("{:>7}  {:<12} {:>10}  {:<18} {:>10} {:>10}\n", found.tick, reel::Printable(player),
               found.entity, reel::Printable(found.what), found.ours, found.theirs);
  fmt::print("{} misprediction{}.\n", findings.mispredictions.size(),
             findings.mispredictions.size() == 1 ? "" : "s");
  if (findings.departure) {
    const auto& [system, found] = *findings.departure;
    fmt::print(
        "This build departs from the recording on tick {}, {}: {} of entity {} is {}, and was "
        "{}.\n",
        found.tick, Blame(system), found.what, found.entity, found.ours, found.theirs);
  } else if (findings.ticks_agreed > 0) {
    fmt::print("This build plays ticks 0 to {} as they were recorded.\n",
               findings.ticks_agreed - 1);
  }
}

void PrintFindingsAsJson(const std::string& match, const Findings& findings) {
  using Json = nlohmann::ordered_json;
  const auto describe = [](const reel::engine::Difference& found, const char* ours,
                           const char* theirs) {
    return Json{{"tick", found.tick},
                {"entity", found.entity},
                {"field", found.what},
                {ours, found.ours},
                {theirs, found.theirs}};
  };
  Json json = {{"match", match},
               {"mispredictions", Json::array()},
               {"ticks_agreed", findings.ticks_agreed},
               {"departure", nullptr}};
  for (const auto& [player, found] : findings.mispredictions)
    json["mispredictions"].emplace_back(describe(found, "predicted", "actual"))["player"] = player;
  if (findings.departure) {
    const auto& [system, found] = *findings.departure;
    json["departure"] = describe(found, "today", "recorded");
    json["departure"]["system"] = system.empty() ? Json() : Json(system);
  }
  fmt::print("{}\n", json.dump());
}

absl::Status Debug(const DebugFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const reel::OpenedSource opened,
                        reel::OpenedSource::Open(flags.service, flags.source));
  if (opened.info.header.game != Header("").game)
    return reel::FailedPrecondition("match {} is not of Arena", reel::Quoted(opened.match()));
  if (!flags.player.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(flags.player));
  REEL_ASSIGN_OR_RETURN(Findings findings, HoldInquest(*opened.source, opened.info.header));
  std::erase_if(findings.mispredictions, [&](const Misprediction& one) {
    return !flags.player.empty() && one.player != flags.player;
  });
  flags.json ? PrintFindingsAsJson(opened.match(), findings) : PrintFindings(findings);
  if (findings.departure)
    return reel::DataLoss("this build does not play the match as it was recorded");
  if (findings.ticks_agreed <= findings.last_tick)
    findings.damage.push_back(fmt::format(
        "tick {} is not here, and a match can be played again only from its start, without a break",
        findings.ticks_agreed));
  findings.damage.insert(findings.damage.begin(), opened.info.damage.begin(),
                         opened.info.damage.end());
  return reel::ReportDamage(findings.damage);
}

}  // namespace

void AddDebug(reel::Command& program) {
  const auto flags = std::make_shared<DebugFlags>();
  reel::Command verb = program.Subcommand(
      "debug", "List a match's mispredictions, and play it again from its commands");
  verb.Add("SOURCE", "", flags->source, reel::kSourceHelp).Required();
  verb.Add("--player", "PLAYER", flags->player, "List only this player's mispredictions");
  flags->service.AddTo(verb);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"arena debug final-3 --data replays", "arena debug final-3.reel --player alpha"},
                "It fails if this build departs from the recording.");
  verb.Run([flags] { return Debug(*flags); });
}

}  // namespace arena
