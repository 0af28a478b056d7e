#include <cmath>

#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/codec/costs.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

struct InfoFlags {
  std::string source;
  bool fields = false;
};

std::string DescribeLength(const MatchInfo& match) {
  if (!match.ticks) return "no ticks yet";
  return fmt::format("{}, ticks {} to {} at {} a second", FormatMatchLength(match),
                     match.ticks->from, match.ticks->to, match.header.tick_rate);
}

std::string DescribePlayer(const RosterEntry& entry) {
  std::string text = entry.player;
  if (!entry.name.empty()) text += "  " + entry.name;
  if (!entry.team.empty()) text += "  team " + entry.team;
  return text;
}

std::string DescribeAxes(const Axes& axes) {
  return fmt::format("{} is up, {}-handed, yaw 0 faces {}, a positive pitch looks {}",
                     Spell(axes.up), Spell(axes.handedness), Spell(axes.forward),
                     axes.pitch_up ? "up" : "down");
}

void PrintMatch(const MatchInfo& match) {
  const MatchHeader& header = match.header;
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const std::string& label, const std::string& text) {
    if (!text.empty()) rows.push_back({label, text});
  };

  add("match", fmt::format("{} ({})", header.id, Spell(match.state)));
  add("game", header.game);
  add("build", header.build);
  add("map", header.map_version.empty() ? header.map
                                        : fmt::format("{} ({})", header.map, header.map_version));
  for (const std::string& map : match.maps) {
    if (map != header.map) add("map", map);
  }
  add("length", DescribeLength(match));
  add("size", fmt::format("{} in {} window{}", FormatBytes(match.bytes), match.windows,
                          match.windows == 1 ? "" : "s"));
  add("schema", fmt::format("{} components, {} fields at the start",
                            header.schema.components().size(), header.schema.field_count()));
  if (header.axes != Axes()) add("axes", DescribeAxes(header.axes));
  for (const auto& [key, value] : header.tags) add("tag", fmt::format("{} = {}", key, value));
  for (const auto& [key, value] : header.private_tags) {
    add("private tag", fmt::format("{} = {}", key, value));
  }
  if (match.link) add("link to", match.link->match);
  for (const Track& track : match.tracks) {
    if (track.id != kMainTrack) {
      add("track", fmt::format("{} ({}, for {})", track.name, Spell(track.kind), track.audience));
    }
  }
  for (const RosterEntry& entry : match.players) add("player", DescribePlayer(entry));
  const auto add_ranges = [&](const std::string& label, const std::vector<TickRange>& ranges) {
    for (const TickRange range : ranges) {
      add(label, fmt::format("{} to {}, ticks {} to {}", FormatMatchTime(match, range.from),
                             FormatMatchTime(match, range.to), range.from, range.to));
    }
  };
  add_ranges("gap", match.gaps);
  if (match.is_public) add("public", "anyone may watch it over HTTP");
  if (match.pinned) add("pinned", "the whole match");
  add_ranges("pinned", match.pinned_clips);
  PrintTable(rows);
}

void PrintCosts(const MatchInfo& match, const std::vector<Cost>& costs) {
  std::vector<std::vector<std::string>> rows = {{}, {"FIELD", "BYTES", "SHARE"}};
  for (const Cost& cost : costs) {
    rows.push_back({cost.name, fmt::format("{:.0f}", cost.bytes),
                    fmt::format("{:.1f}%", 100 * cost.bytes / static_cast<double>(match.bytes))});
  }
  PrintTable(rows);
}

absl::Status Info(const Context& context, const InfoFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const OpenedSource opened, context.OpenSource(flags.source));
  std::vector<Cost> costs;
  if (flags.fields && opened.info.ticks) {
    const ReadRequest all{.match = opened.match(), .to = opened.info.ticks->to};
    REEL_ASSIGN_OR_RETURN(costs, MeasureCosts(*opened.source->Read(all), opened.info));
  }
  if (context.json) {
    Json json = ToFullJson(opened.info);
    for (const Cost& cost : costs) {
      json[cost.is_field ? "fields" : "overheads"].push_back(
          {{"name", cost.name}, {"bytes", std::llround(cost.bytes)}});
    }
    PrintJson(json);
  } else {
    PrintMatch(opened.info);
    if (flags.fields) PrintCosts(opened.info, costs);
  }
  return ReportDamage(opened.info.damage);
}

}  // namespace

void AddInfo(Command& program, Context& context) {
  const auto flags = std::make_shared<InfoFlags>();
  Command verb =
      context.AddVerb(program, "info", "Show a match's header, players, length, size and gaps");
  verb.Add("SOURCE", "", flags->source, kSourceHelp).Required();
  verb.Flag("--fields", flags->fields, "Also decode it, and show which fields cost the bytes");
  verb.Examples({"reel info final-3 --fields", "reel info clip.reel --json"});
  verb.Run([&context, flags] { return Info(context, *flags); });
}

}  // namespace reel
