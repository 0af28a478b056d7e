#include "tools/reel/clip_saver.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "core/model/audience.h"
#include "core/model/roster_history.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

Billing BillingOfDeath(const Event& death, const RosterHistory& roster) {
  if (death.actor.empty() || death.actor == death.target)
    return {death.target, "Death", death.target, death.tick};
  return {death.actor, "Kill cam of " + roster.NameAt(death.target, death.tick), death.target,
          death.tick};
}

}  // namespace

void AudienceOption::AddTo(Command& command) {
  command.Add("--audience", "WHO", given,
              "Keep what this reader is sent: all, which is the default, team:NAME, player:ID, or "
              "server for everything");
}

std::string AudienceOption::value() const { return given.empty() ? std::string(kEveryone) : given; }

bool AudienceOption::is_private() const { return value() != kEveryone; }

AudienceOption AudienceOption::ForWholeMatch(Format format) const {
  return given.empty() && format == Format::kReel ? AudienceOption{std::string(kServerOnly)}
                                                  : *this;
}

void AudienceOption::Report(const std::set<std::string>& left_out) const {
  if (!given.empty() || left_out.empty()) return;
  constexpr size_t kNamed = 4;
  std::vector<std::string> names;
  for (const std::string& audience : left_out) {
    if (names.size() < kNamed) names.push_back(Printable(audience));
  }
  Warn(fmt::format("left out the private tracks of {}{}; --audience says whose to keep",
                   absl::StrJoin(names, ", "), left_out.size() > kNamed ? " and others" : ""));
}

void FormatOptions::AddTo(Command& command) {
  audience.AddTo(command);
  command.Add("--components", "A,B", components, "For .csv: only these components' columns");
  command.Flag("--changes-only", changes_only,
               "For .csv: no row for an entity that has not changed");
  command.Add("--size", "WxH", size, "For video: 1280x720 unless given, or 640x360 for .gif");
}

absl::Status FormatOptions::Check(const Context& context, const std::string& path) const {
  if (context.json && path == "-")
    return WrongUsage("--json and -o - cannot share standard output");
  if (const absl::Status known = CheckAudience(audience.value()); !known.ok())
    return WrongUsage("--audience: " + Message(known));
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(path));
  if ((!components.empty() || changes_only) && format != Format::kCsv)
    return WrongUsage("--components and --changes-only are for .csv");
  if (size.empty()) return absl::OkStatus();
  return IsVideo(format) ? Size::Parse(size).status() : WrongUsage("--size is for .mp4 and .gif");
}

absl::StatusOr<std::unique_ptr<Video>> FormatOptions::CreateVideo(const std::string& path,
                                                                  double seconds) const {
  REEL_ASSIGN_OR_RETURN(const std::optional<Size> pixels, Size::ParseIfGiven(size));
  return Video::Create(path, pixels, seconds, audience.is_private());
}

void PrintSaved(const Context& context, const SavedClip& saved, const std::string& path) {
  if (context.json) {
    PrintJson({{"match", saved.clip.header.id},
               {"ticks", saved.frames ? Json(*saved.frames) : Json()},
               {"from_tick", saved.ticks.from},
               {"to_tick", saved.ticks.to}});
  } else if (path != "-") {
    fmt::print("Wrote ticks {} to {} to {}\n", saved.ticks.from, saved.ticks.to, Printable(path));
  }
}

absl::StatusOr<SavedClip> ClipSaver::Save(std::unique_ptr<ChunkStream> stream,
                                          const std::string& path, const Billing& billing) {
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(path));
  REEL_RETURN_IF_ERROR(CheckIsNotSource(path, from_.file));
  REEL_ASSIGN_OR_RETURN(SavedClip saved, IsVideo(format) ? Film(std::move(stream), path, billing)
                                                         : Copy(std::move(stream), path, billing));
  saved.damage = from_.DamageIn(saved.clip.ticks, std::move(saved.damage));
  return saved;
}

absl::StatusOr<Billing> ClipSaver::BillingOf(const Clip& clip) {
  if (clip.shared) return Billing{clip.shared->subject, clip.shared->title};
  if (!clip.subject)
    return Billing{from_.Tag(kSubjectTag), from_.Tag(kTitleTag), from_.Tag(kVictimTag)};
  const Event& death = *clip.subject;
  if (from_.clips_alone) return BillingOfDeath(death, RosterHistory());

  // The death itself may be on a private track, and so may the victim's name.
  if (HasHiddenState(from_.info)) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> shown,
                          EncodeForAudience({clip.ticks.from, death.tick}));
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, shown->Events({.match = from_.match()}));
    if (std::ranges::find(events, death) == events.end()) return Billing();
  }
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster,
                        from_.source->Roster({from_.match(), options_.audience.value()}));
  return BillingOfDeath(death, RosterHistory(roster));
}

absl::StatusOr<SavedClip> ClipSaver::Copy(std::unique_ptr<ChunkStream> stream,
                                          const std::string& path, const Billing& billing,
                                          bool live) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(std::move(stream)));
  const Clip& clip = reader->clip();
  Copying how{.csv = {.changes_only = options_.changes_only, .first_tick = clip.recorded.from},
              .live = live,
              .is_private = options_.audience.is_private()};
  for (const std::string& list : options_.components) {
    for (const absl::string_view name : absl::StrSplit(list, ','))
      how.csv.components.emplace_back(name);
  }
  // A kill cam is a tick longer than a usual window, and much smaller as one window than as two.
  if (clip.ticks.to - clip.ticks.from < clip.header.TicksIn(kLongestWindowSeconds))
    how.window_seconds = kLongestWindowSeconds;
  REEL_ASSIGN_OR_RETURN(const Billing about, billing.subject.empty() ? BillingOf(clip) : billing);
  if (!about.subject.empty() && clip.header.tags.size() + 3 <= kMaxTags) {
    how.tags = {{kSubjectTag, about.subject}, {kTitleTag, about.title}};
    if (!about.victim.empty()) how.tags[kVictimTag] = about.victim;
  }
  AudienceReader allowed(*reader, options_.audience.value());
  REEL_ASSIGN_OR_RETURN(const Copied copied, WriteSteps(allowed, path, how));
  Report(allowed);
  SavedClip saved{clip, copied.ticks, copied.frames, reader->damage()};
  for (const TickRange gap : copied.gaps) saved.damage.push_back(Lost(gap));
  return saved;
}

absl::StatusOr<SavedClip> ClipSaver::Film(std::unique_ptr<ChunkStream> stream,
                                          const std::string& path, const Billing& billing) {
  if (from_.clips_alone) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                          ClipReader::Open(std::move(stream)));
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> alone, EncodeForAudience(*reader));
    REEL_ASSIGN_OR_RETURN(Overview own, Overview::Open(*alone, from_.match()));
    return Film(own, reader->clip(), path, billing);
  }
  REEL_ASSIGN_OR_RETURN(const Clip clip, stream->Open());
  // A kill cam of a live match is filmed once all of it has come.
  for (bool more = clip.subject.has_value(); more;) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, stream->Next());
    more = delivery.has_value();
  }
  REEL_ASSIGN_OR_RETURN(Overview * whole, OverviewOf(clip.ticks));
  return Film(*whole, clip, path, billing);
}

absl::StatusOr<SavedClip> ClipSaver::Film(Overview& overview, const Clip& clip,
                                          const std::string& path, const Billing& billing) {
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Video> video,
      options_.CreateVideo(
          path, static_cast<double>(clip.ticks.to - clip.ticks.from) / clip.header.tick_rate));
  REEL_ASSIGN_OR_RETURN(const Billing about, billing.subject.empty() ? BillingOf(clip) : billing);
  REEL_ASSIGN_OR_RETURN(
      Filmed filmed,
      overview.Film({clip.ticks, about.subject, about.title, about.victim, about.moment}, *video));
  REEL_RETURN_IF_ERROR(video->Commit());
  return SavedClip{clip, filmed.ticks, std::nullopt, std::move(filmed.damage)};
}

absl::StatusOr<Overview*> ClipSaver::OverviewOf(TickRange ticks) {
  if (overview_ && filtered_ticks_.from <= ticks.from && ticks.to <= filtered_ticks_.to)
    return &*overview_;
  overview_.reset();
  // A live match may have gained a track since it was opened.
  REEL_ASSIGN_OR_RETURN(const MatchInfo match, from_.source->Info(from_.match()));
  if (!match.ticks || !HasHiddenState(match)) {
    filtered_ticks_ = {0, kMaxTick};
    REEL_ASSIGN_OR_RETURN(overview_, Overview::Open(*from_.source, from_.match()));
    return &*overview_;
  }

  const Tick around = match.header.TicksIn(Overview::kSurveySeconds);
  filtered_ticks_ = {std::max<Tick>(0, ticks.from - around), std::min(kMaxTick, ticks.to + around)};
  REEL_ASSIGN_OR_RETURN(filtered_, EncodeForAudience(filtered_ticks_));
  REEL_ASSIGN_OR_RETURN(overview_, Overview::Open(*filtered_, from_.match()));
  overview_->CountTimeFrom(match.ticks->from);
  return &*overview_;
}

bool ClipSaver::HasHiddenState(const MatchInfo& match) const {
  return std::ranges::any_of(match.tracks, [&](const Track& track) {
    return track.kind == TrackKind::kState &&
           !AlwaysReads(options_.audience.value(), track.audience);
  });
}

absl::StatusOr<std::unique_ptr<Source>> ClipSaver::EncodeForAudience(TickRange ticks) {
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<ClipReader> reader,
      ClipReader::Open(from_.source->Read({from_.match(), ticks.from, ticks.to})));
  return EncodeForAudience(*reader);
}

absl::StatusOr<std::unique_ptr<Source>> ClipSaver::EncodeForAudience(StepReader& reader) {
  AudienceReader allowed(reader, options_.audience.value());
  REEL_ASSIGN_OR_RETURN(std::string bytes, ToBytes(allowed));
  Report(allowed);
  return OpenBytes(std::move(bytes), "the clip");
}

void ClipSaver::Report(const AudienceReader& reader) {
  if (!reader.left_out().empty() && !std::exchange(reported_, true))
    options_.audience.Report(reader.left_out());
}

}  // namespace reel
