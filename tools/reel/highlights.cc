#include <algorithm>
#include <filesystem>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "cli/sources/match_filters.h"
#include "cli/sources/match_time.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "core/model/roster_history.h"
#include "reel/limits.h"
#include "services/config/config.h"
#include "tools/reel/clip_saver.h"
#include "tools/reel/print.h"
#include "tools/reel/safe_file_name.h"

namespace reel {
namespace {

struct HighlightsFlags {
  std::string source;
  std::string player;
  int64_t top = 5;
  std::string through;
  double timeout = 60;
  std::vector<std::string> weights;
  ClipFolder folder;
  bool montage = false;
  OutputOptions format;
};

struct Play {
  Highlight highlight;
  std::shared_ptr<ClipSaver> saver;  // Shared by all the plays of one match.
  std::shared_ptr<const RosterHistory> roster;
  std::string file;  // Where it has been saved, if it has.

  const MatchInfo& match() const { return saver->from().info; }
  std::string name() const {
    return roster->NameAt(highlight.player, highlight.events.front().tick);
  }
};

struct Ranking {
  std::vector<Play> best;
  std::set<std::string> left_out;  // The audiences of the tracks that did not count.
};

absl::StatusOr<HighlightQuery> QueryOf(const HighlightsFlags& flags,
                                       const std::string& config_file) {
  HighlightQuery query{
      .player = flags.player,
      .top = static_cast<size_t>(flags.top),
      .timeout = std::chrono::ceil<Duration>(std::chrono::duration<double>(flags.timeout)),
      .audience = flags.format.audience.value()};
  if (!config_file.empty()) {
    REEL_ASSIGN_OR_RETURN(const Config config, LoadConfig(config_file));
    query.weights = config.weights;
  }
  for (const std::string& given : flags.weights) {
    const size_t equals = given.rfind('=');
    double weight = 0;
    const bool has_type = equals != 0 && equals != std::string::npos;
    if (!has_type || !absl::SimpleAtod(given.substr(equals + 1), &weight)) {
      return WrongUsage(
          fmt::format("--weight: {} is not TYPE=NUMBER, as in goal=3", Quoted(given)));
    }
    query.weights[given.substr(0, equals)] = weight;
  }
  return query;
}

// Adds a match's plays to the best so far, which come first in a tie.
absl::Status RankPlaysOf(const OpenedSource& opened, const HighlightsFlags& flags,
                         HighlightQuery query, Ranking& ranking) {
  auto& [best, left_out] = ranking;
  query.match = opened.match();
  REEL_ASSIGN_OR_RETURN(const std::optional<MatchTime> through,
                        MatchTime::Parse("--through", flags.through));
  if (through) query.through = through->TickTo(opened.info);
  REEL_ASSIGN_OR_RETURN(std::vector<Highlight> found, opened.source->Highlights(query));
  // What was waited for may have brought new players, and the match's first tick.
  REEL_ASSIGN_OR_RETURN(MatchInfo info, through ? opened.source->Info(query.match) : opened.info);
  for (const Track& track : info.tracks) {
    const bool is_read = track.kind == TrackKind::kState || !flags.folder.path.empty();
    if (is_read && !AlwaysReads(query.audience, track.audience)) left_out.insert(track.audience);
  }
  OutputOptions format = flags.format;
  // Naming the audience stops each clip from warning of what it leaves out. That is reported once.
  format.audience.given = query.audience;
  const auto saver = std::make_shared<ClipSaver>(
      OpenedSource{.source = opened.source, .info = std::move(info), .file = opened.file},
      std::move(format));
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> changes,
                        opened.source->Roster({query.match, query.audience}));
  const auto roster = std::make_shared<RosterHistory>(changes);
  for (Highlight& highlight : found) best.push_back({std::move(highlight), saver, roster});
  std::ranges::stable_sort(best, std::greater(),
                           [](const Play& play) { return play.highlight.score; });
  best.resize(std::min(best.size(), query.top));
  return absl::OkStatus();
}

// The same for a player's own token, which may not ask about the match or its roster. What it needs
// to know of the match comes with any of its clips.
absl::Status ListOwnPlays(const OpenedSource& opened, const HighlightsFlags& flags,
                          HighlightQuery query, Ranking& ranking) {
  query.match = opened.match();
  REEL_ASSIGN_OR_RETURN(std::vector<Highlight> found, opened.source->Highlights(query));
  if (found.empty()) return absl::OkStatus();
  if (flags.montage) {
    return PermissionDenied("a montage needs a token that may read the whole match");
  }
  const TickRange ticks = found.front().ticks;
  REEL_ASSIGN_OR_RETURN(const Clip clip,
                        opened.source->Read({query.match, ticks.from, ticks.to})->Open());
  const auto saver = std::make_shared<ClipSaver>(
      OpenedSource{
          opened.source, {.header = clip.header, .ticks = clip.recorded}, /*clips_only=*/true},
      flags.format);
  const auto roster = std::make_shared<RosterHistory>();
  for (Highlight& highlight : found) ranking.best.push_back({std::move(highlight), saver, roster});
  return absl::OkStatus();
}

absl::StatusOr<Ranking> SearchMatches(const Context& context, const HighlightsFlags& flags,
                                      const HighlightQuery& query) {
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Service> service, context.service.Open());
  Ranking ranking;
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches,
                        ListAll(*service, MatchQuery{.player = flags.player}));
  if (matches.empty()) return NotFound("no match has player {}", Quoted(flags.player));
  for (const MatchInfo& listed : matches) {
    absl::StatusOr<MatchInfo> info = service->Info(listed.header.id);
    if (absl::IsNotFound(info.status())) continue;  // It has been deleted since it was listed.
    REEL_RETURN_IF_ERROR(info.status());
    REEL_RETURN_IF_ERROR(RankPlaysOf({service, *std::move(info)}, flags, query, ranking));
  }
  return ranking;
}

OverviewClip OverviewClipOf(const Highlight& highlight) {
  return {highlight.ticks, highlight.player, highlight.title, "", highlight.events.front().tick};
}

std::string MontageHeading(size_t rank, const HighlightsFlags& flags) {
  if (rank > 1) return fmt::format("NUMBER {}", rank);
  return flags.player.empty() ? "PLAY OF THE MATCH" : "BEST PLAY";
}

// Joins the plays in one video, which counts down to the best.
absl::Status SaveMontage(std::vector<Play>& plays, const HighlightsFlags& flags,
                         const std::string& path, std::vector<std::string>& damage) {
  double seconds = 0;
  for (const Play& play : plays) {
    REEL_RETURN_IF_ERROR(CheckIsNotSource(path, play.saver->from().file));
    seconds += OverviewRenderer::kTitleCardSeconds +
               static_cast<double>(play.highlight.ticks.to - play.highlight.ticks.from) /
                   play.match().header.tick_rate;
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<VideoWriter> video,
                        flags.format.CreateVideo(path, seconds));
  for (size_t rank = plays.size(); rank > 0; --rank) {
    Play& play = plays[rank - 1];
    const std::string heading = MontageHeading(rank, flags);
    REEL_ASSIGN_OR_RETURN(OverviewRenderer * overview,
                          play.saver->RendererFor(play.highlight.ticks));
    REEL_RETURN_IF_ERROR(
        overview->RenderTitleCard(heading, OverviewClipOf(play.highlight), *video));
    REEL_ASSIGN_OR_RETURN(const RenderedClip rendered,
                          overview->Render(OverviewClipOf(play.highlight), *video));
    damage.insert(damage.end(), rendered.damage.begin(), rendered.damage.end());
    play.file = path;
  }
  return video->Commit();
}

absl::Status SavePlays(std::vector<Play>& plays, const HighlightsFlags& flags,
                       std::vector<std::string>& damage) {
  const ClipFolder& folder = flags.folder;
  REEL_RETURN_IF_ERROR(folder.Create());
  if (flags.montage) {
    return SaveMontage(plays, flags,
                       std::filesystem::path(folder.path) / ("montage" + folder.extension), damage);
  }
  for (size_t rank = 0; Play & play : plays) {
    const auto& [player, ticks, score, title, events] = play.highlight;
    const std::string name = SafeFileName(play.name()).empty() ? player : play.name();
    const std::string what = name + " " + title.substr(0, title.rfind(" in "));
    ++rank;
    play.file = folder.PathOf(rank, plays.size(), what);
    REEL_ASSIGN_OR_RETURN(const SavedClip saved,
                          play.saver->Save(play.saver->from().source->Read(
                                               {play.match().header.id, ticks.from, ticks.to}),
                                           play.file, {player, title, "", events.front().tick}));
    damage.insert(damage.end(), saved.damage.begin(), saved.damage.end());
  }
  return absl::OkStatus();
}

void PrintPlaysAsJson(const std::vector<Play>& plays) {
  Json json = Json::array();
  for (const Play& play : plays) {
    json.push_back(ToJson(play.match().header.id, play.highlight));
    json.back()["file"] = OrNull(play.file);
  }
  PrintJson(json);
}

void PrintPlays(const std::vector<Play>& plays, bool several_matches) {
  for (size_t rank = 0; const Play& play : plays) {
    const auto& [player, ticks, score, title, events] = play.highlight;
    const MatchInfo& match = play.match();
    ++rank;
    fmt::print("{}. {}: {}, score {:.2f}, {} to {}{}\n", rank, Printable(play.name()),
               Printable(title), score, FormatMatchTime(match, ticks.from),
               FormatMatchTime(match, ticks.to),
               several_matches ? " of match " + Quoted(match.header.id) : "");
    for (const Event& event : events) {
      fmt::print("   {:>8}  {:+g}  {} {}\n", FormatMatchTime(match, event.tick), *event.weight,
                 Printable(event.type), Printable(play.roster->NameAt(event.target, event.tick)));
    }
    if (!play.file.empty()) fmt::print("   Wrote {}\n", Printable(play.file));
  }
}

// Fails as wrong usage. It also completes `flags.folder`.
absl::Status CheckFlags(const Context& context, HighlightsFlags& flags) {
  if (flags.source.empty() && flags.player.empty()) {
    return WrongUsage("give a SOURCE, or --player to search that player's matches");
  }
  if (flags.source.empty() && !flags.through.empty()) return WrongUsage("--through needs a SOURCE");
  if (flags.folder.path.empty() && flags.montage) return WrongUsage("--montage needs -o DIR");
  REEL_RETURN_IF_ERROR(flags.folder.Check(flags.montage ? "mp4" : "reel"));
  if (flags.montage && !IsVideo(FormatOf(flags.folder.extension).value())) {
    return WrongUsage("--montage needs --format mp4 or gif");
  }
  REEL_RETURN_IF_ERROR(MatchTime::Parse("--through", flags.through).status());
  return flags.format.Check(context, flags.folder.extension);
}

absl::Status Highlights(const Context& context, HighlightsFlags flags) {
  REEL_RETURN_IF_ERROR(CheckFlags(context, flags));
  REEL_ASSIGN_OR_RETURN(const HighlightQuery query, QueryOf(flags, context.service.config));
  Ranking ranking;
  std::vector<std::string> damage;
  if (flags.source.empty()) {
    REEL_ASSIGN_OR_RETURN(ranking, SearchMatches(context, flags, query));
  } else {
    REEL_ASSIGN_OR_RETURN(const OpenedSource opened,
                          OpenedSource::OpenForClips(context.service, flags.source));
    REEL_RETURN_IF_ERROR(
        (opened.clips_only ? ListOwnPlays : RankPlaysOf)(opened, flags, query, ranking));
    damage = opened.info.damage;
    for (const auto& [type, weight] : query.weights) {
      if (!opened.info.header.Indexes(type)) {
        Warn(fmt::format("events of type {} count for nothing, since the match does not index them",
                         Quoted(type)));
      }
    }
  }
  flags.format.audience.WarnOfLeftOut(ranking.left_out);
  std::vector<Play>& plays = ranking.best;
  if (!flags.folder.path.empty() && !plays.empty()) {
    REEL_RETURN_IF_ERROR(SavePlays(plays, flags, damage));
  }
  if (context.json) {
    PrintPlaysAsJson(plays);
  } else {
    PrintPlays(plays, /*several_matches=*/flags.source.empty());
  }
  if (plays.empty() && !context.json) {
    Warn("there are no plays: only kills of enemies count, unless --weight says otherwise");
  }
  std::ranges::sort(damage);
  damage.erase(std::unique(damage.begin(), damage.end()), damage.end());
  return ReportDamage(damage);
}

}  // namespace

void AddHighlights(Command& program, Context& context) {
  const auto flags = std::make_shared<HighlightsFlags>();
  Command verb = context.AddVerb(program, "highlights",
                                 "Find the best plays, and save them as clips or video");
  verb.Add("SOURCE", "", flags->source,
           std::string(kSourceHelp) + "; with none, all of --player's matches");
  verb.Add("--top", "N", flags->top, "How many plays").Between(1, kMaxHighlights);
  verb.Add("--player", "PLAYER", flags->player, "Only this player's plays");
  verb.Add("--weight", "TYPE=N", flags->weights,
           "What an event of this type is worth; a kill is worth 1");
  verb.Add("--through", "TIME", flags->through, "Wait until a live match has got this far");
  verb.Add("--timeout", "SECONDS", flags->timeout, "Give up waiting after this long")
      .Between(0.001, 1e6);
  flags->folder.AddTo(verb);
  verb.Flag("--montage", flags->montage, "Join the plays in one video, with title cards");
  flags->format.AddTo(verb);
  verb.Examples({"reel highlights final-3",
                 "reel highlights final-3.reel --top 5 -o best --format mp4 --montage",
                 "reel highlights --player ann --weight capture=3"});
  verb.Run([&context, flags] { return Highlights(context, *flags); });
}

}  // namespace reel
