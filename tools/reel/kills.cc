#include <algorithm>
#include <optional>
#include <ranges>

#include "cli/progress.h"
#include "cli/sources/match_filters.h"
#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct KillsFlags {
  std::string source;
  MatchFilters filters;
  ClipFolder folder;
  OutputOptions format;
  KillCamLength length;
};

struct Kill {
  std::shared_ptr<const OpenedSource> match;
  Event event;
  std::string file;  // Where it has been saved, if it has.
};

absl::Status AddKillsIn(OpenedSource source, const std::string& player, std::vector<Kill>& kills) {
  const auto match = std::make_shared<const OpenedSource>(std::move(source));
  REEL_ASSIGN_OR_RETURN(const std::vector<Event> events,
                        match->source->Events({match->match(), std::string(kKill), player}));
  for (const Event& event : events) {
    if (event.actor == player && event.target != player && !event.target.empty()) {
      kills.push_back({match, event});
    }
  }
  return absl::OkStatus();
}

// They are in the order in which they happened.
absl::StatusOr<std::vector<Kill>> FindKills(const Context& context, const KillsFlags& flags) {
  const std::string& player = flags.filters.player;
  std::vector<Kill> kills;
  if (!flags.source.empty()) {
    REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(flags.source));
    REEL_RETURN_IF_ERROR(AddKillsIn(opened, player, kills));
    if (kills.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(player));
    return kills;
  }
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches, ListAll(*service, flags.filters));
  if (matches.empty() && !flags.filters.given()) {
    return NotFound("no match has player {}", Quoted(player));
  }
  for (const MatchInfo& listed : std::views::reverse(matches)) {
    const absl::StatusOr<MatchInfo> info = service->Info(listed.header.id);
    if (absl::IsNotFound(info.status())) continue;  // It has been deleted since it was listed.
    REEL_RETURN_IF_ERROR(info.status());
    REEL_RETURN_IF_ERROR(AddKillsIn({service, *info}, player, kills));
  }
  return kills;
}

absl::Status SaveKills(std::vector<Kill>& kills, const KillsFlags& flags,
                       std::vector<std::string>& damage) {
  REEL_RETURN_IF_ERROR(flags.folder.Create());
  Progress progress("clips saved", kills.size());
  std::optional<ClipSaver> saver;
  for (size_t number = 0; Kill & kill : kills) {
    const OpenedSource& match = *kill.match;
    if (!saver || saver->from().match() != match.match()) saver.emplace(match, flags.format);
    KillCamRequest request{
        .match = match.match(), .victim = kill.event.target, .at = kill.event.tick, .exact = true};
    flags.length.ApplyTo(request);
    ++number;
    kill.file = flags.folder.PathOf(number, kills.size(), match.match() + " " + kill.event.target);
    REEL_ASSIGN_OR_RETURN(const SavedClip saved,
                          saver->Save(match.source->KillCam(request), kill.file));
    for (const std::string& lost : saved.damage) {
      damage.push_back(fmt::format("{}: {}", kill.file, lost));
    }
    progress.Advance();
  }
  return absl::OkStatus();
}

void PrintKills(const Context& context, const std::vector<Kill>& kills) {
  Json json = Json::array();
  std::vector<std::vector<std::string>> rows = {
      {"MATCH", "TIME", "TICK", "VICTIM", "DATA", "FILE"}};
  for (const auto& [match, event, file] : kills) {
    const Json data = ToJson(event)["data"];
    json.push_back({{"match", match->match()},
                    {"tick", event.tick},
                    {"killer", event.actor},
                    {"victim", event.target},
                    {"data", data},
                    {"file", OrNull(file)}});
    rows.push_back({match->match(), FormatMatchTime(match->info, event.tick),
                    std::to_string(event.tick), event.target, data.empty() ? "" : Dump(data),
                    file});
  }
  if (context.json) {
    PrintJson(json);
  } else if (kills.empty()) {
    Warn("the player has no kills there");
  } else {
    PrintTable(rows);
  }
}

absl::Status Kills(const Context& context, KillsFlags flags) {
  if (flags.filters.player.empty()) return WrongUsage("--player is empty");
  if (!flags.source.empty() && flags.filters.given()) {
    return WrongUsage("give a SOURCE, or filters that choose matches, not both");
  }
  REEL_RETURN_IF_ERROR(flags.filters.Query().status());
  REEL_RETURN_IF_ERROR(flags.folder.Check("reel"));
  REEL_RETURN_IF_ERROR(flags.format.Check(context, flags.folder.extension));

  REEL_ASSIGN_OR_RETURN(std::vector<Kill> kills, FindKills(context, flags));
  std::vector<std::string> damage;
  if (!flags.folder.path.empty() && !kills.empty()) {
    REEL_RETURN_IF_ERROR(SaveKills(kills, flags, damage));
  }
  PrintKills(context, kills);
  return ReportDamage(damage);
}

}  // namespace

void AddKills(Command& program, Context& context) {
  const auto flags = std::make_shared<KillsFlags>();
  Command verb =
      context.AddVerb(program, "kills", "List all of a player's kills, and save each as a clip");
  verb.Add("SOURCE", "", flags->source,
           std::string(kSourceHelp) + "; with none, all of --player's matches");
  verb.Add("--player", "PLAYER", flags->filters.player, "The killer").Required();
  flags->filters.AddTo(verb);
  flags->length.AddTo(verb);
  flags->folder.AddTo(verb);
  flags->format.AddTo(verb);
  verb.Examples({"reel kills --player ann --since 7d -o report --audience server",
                 "reel kills final-3 --player ann -o report --format mp4"});
  verb.Run([&context, flags] { return Kills(context, *flags); });
}

}  // namespace reel
