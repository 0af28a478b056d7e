#include "nlohmann/json.hpp"

#include "arena/commands/commands.h"
#include "arena/server/debugger.h"
#include "cli/sources/opened_source.h"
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

std::string DescribeCause(const std::string& system) {
  if (system.empty()) return "though every system's mark agrees";
  if (system == reel::engine::SystemChecksums::kOutside) return "outside any system";
  return "in the system " + reel::Quoted(system);
}

void PrintDebugReport(const DebugReport& report) {
  if (!report.mispredictions.empty()) {
    fmt::print("{:>7}  {:<12} {:>10}  {:<18} {:>10} {:>10}\n", "tick", "player", "entity", "field",
               "predicted", "actual");
  }
  for (const auto& [player, found] : report.mispredictions) {
    fmt::print("{:>7}  {:<12} {:>10}  {:<18} {:>10} {:>10}\n", found.tick, reel::Printable(player),
               found.entity, reel::Printable(found.what), found.ours, found.theirs);
  }
  fmt::print("{} misprediction{}.\n", report.mispredictions.size(),
             report.mispredictions.size() == 1 ? "" : "s");
  if (report.divergence) {
    const auto& [system, found] = *report.divergence;
    fmt::print(
        "This build departs from the recording on tick {}, {}: {} of entity {} is {}, and was "
        "{}.\n",
        found.tick, DescribeCause(system), found.what, found.entity, found.ours, found.theirs);
  } else if (report.ticks_agreed > 0) {
    fmt::print("This build plays ticks 0 to {} as they were recorded.\n", report.ticks_agreed - 1);
  }
}

void PrintDebugReportAsJson(const std::string& match, const DebugReport& report) {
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
               {"ticks_agreed", report.ticks_agreed},
               {"departure", nullptr}};
  for (const auto& [player, found] : report.mispredictions) {
    Json entry = describe(found, "predicted", "actual");
    entry["player"] = player;
    json["mispredictions"].push_back(std::move(entry));
  }
  if (report.divergence) {
    const auto& [system, found] = *report.divergence;
    json["departure"] = describe(found, "today", "recorded");
    json["departure"]["system"] = system.empty() ? Json() : Json(system);
  }
  fmt::print("{}\n", json.dump());
}

absl::Status Debug(const DebugFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const reel::OpenedSource opened,
                        reel::OpenedSource::Open(flags.service, flags.source));
  if (opened.info.header.game != Header("").game) {
    return reel::FailedPrecondition("match {} is not of Arena", reel::Quoted(opened.match()));
  }
  if (!flags.player.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(flags.player));
  REEL_ASSIGN_OR_RETURN(DebugReport report, DebugMatch(*opened.source, opened.info.header));
  std::erase_if(report.mispredictions, [&](const Misprediction& one) {
    return !flags.player.empty() && one.player != flags.player;
  });
  if (flags.json) {
    PrintDebugReportAsJson(opened.match(), report);
  } else {
    PrintDebugReport(report);
  }
  if (report.divergence) {
    return reel::DataLoss("this build does not play the match as it was recorded");
  }
  if (report.ticks_agreed <= report.last_tick) {
    report.damage.push_back(fmt::format(
        "tick {} is not here, and a match can be played again only from its start, without a break",
        report.ticks_agreed));
  }
  report.damage.insert(report.damage.begin(), opened.info.damage.begin(), opened.info.damage.end());
  return reel::ReportDamage(report.damage);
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
