#include "tools/reel/clip_saver.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"

#include "cli/files/copy_steps.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "core/model/audience.h"
#include "core/model/roster_history.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "tools/reel/level_file.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

ClipDescription DescriptionOfDeath(const Event& death, const RosterHistory& roster) {
  if (death.actor.empty() || death.actor == death.target) {
    return {death.target, "Death", death.target, death.tick};
  }
  return {death.actor, "Kill cam of " + roster.NameAt(death.target, death.tick), death.target,
          death.tick};
}

}  // namespace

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
                                          const std::string& path,
                                          const ClipDescription& description) {
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(path));
  REEL_RETURN_IF_ERROR(CheckIsNotSource(path, from_.file));
  REEL_ASSIGN_OR_RETURN(SavedClip saved, IsVideo(format)
                                             ? SaveVideo(std::move(stream), path, description)
                                             : SaveData(std::move(stream), path, description));
  saved.damage = from_.DamageIn(saved.clip.ticks, std::move(saved.damage));
  return saved;
}

absl::StatusOr<ClipDescription> ClipSaver::DescriptionOf(const Clip& clip,
                                                         const ClipDescription& given) {
  if (!given.subject.empty()) return given;
  if (clip.shared) return ClipDescription{clip.shared->subject, clip.shared->title};
  if (!clip.subject) {
    return ClipDescription{from_.Tag(kSubjectTag), from_.Tag(kTitleTag), from_.Tag(kVictimTag)};
  }
  const Event& death = *clip.subject;
  if (from_.clips_only) return DescriptionOfDeath(death, RosterHistory());

  // The death itself may be on a private track, and so may the victim's name.
  if (HasHiddenState(from_.info)) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> shown,
                          EncodeForAudience({clip.ticks.from, death.tick}));
    REEL_ASSIGN_OR_RETURN(const std::vector<Event> events, shown->Events({.match = from_.match()}));
    if (std::ranges::find(events, death) == events.end()) return ClipDescription();
  }
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster,
                        from_.source->Roster({from_.match(), options_.audience.value()}));
  return DescriptionOfDeath(death, RosterHistory(roster));
}

absl::StatusOr<SavedClip> ClipSaver::SaveData(std::unique_ptr<ChunkStream> stream,
                                              const std::string& path,
                                              const ClipDescription& description, bool live) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                        ClipReader::Open(std::move(stream)));
  const Clip& clip = reader->clip();
  CopyOptions copy_options{
      .csv = {.changes_only = options_.changes_only, .first_tick = clip.recorded.from},
      .schema = options_.schema,
      .live = live,
      .is_private = options_.audience.is_private()};
  for (const std::string& list : options_.components) {
    for (const absl::string_view name : absl::StrSplit(list, ',')) {
      copy_options.csv.components.emplace_back(name);
    }
  }
  // A kill cam is a tick longer than a usual window, and much smaller as one window than as two.
  if (clip.ticks.to - clip.ticks.from < clip.header.TicksIn(kLongestWindowSeconds)) {
    copy_options.window_seconds = kLongestWindowSeconds;
  }
  REEL_ASSIGN_OR_RETURN(const ClipDescription about, DescriptionOf(clip, description));
  constexpr size_t kAddedTags = 3;
  if (!about.subject.empty() && clip.header.tags.size() + kAddedTags <= kMaxTags) {
    copy_options.tags = {{kSubjectTag, about.subject}, {kTitleTag, about.title}};
    if (!about.victim.empty()) copy_options.tags[kVictimTag] = about.victim;
  }
  AudienceReader allowed(*reader, options_.audience.value());
  REEL_ASSIGN_OR_RETURN(const CopyResult copied, WriteSteps(allowed, path, copy_options));
  WarnOnceOfLeftOut(allowed);
  SavedClip saved{clip, copied.ticks, copied.frames, reader->damage()};
  for (const TickRange gap : copied.gaps) saved.damage.push_back(DescribeGap(gap));
  return saved;
}

absl::StatusOr<SavedClip> ClipSaver::SaveVideo(std::unique_ptr<ChunkStream> stream,
                                               const std::string& path,
                                               const ClipDescription& description) {
  if (from_.clips_only) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader,
                          ClipReader::Open(std::move(stream)));
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> alone, EncodeForAudience(*reader));
    REEL_ASSIGN_OR_RETURN(OverviewRenderer own,
                          OverviewRenderer::Open(*alone, from_.match(), NewLevelReader()));
    return SaveVideo(own, reader->clip(), path, description);
  }
  REEL_ASSIGN_OR_RETURN(const Clip clip, stream->Open());
  // A kill cam of a live match is rendered once all of it has come.
  for (bool more = clip.subject.has_value(); more;) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, stream->Next());
    more = delivery.has_value();
  }
  REEL_ASSIGN_OR_RETURN(OverviewRenderer * whole, RendererFor(clip.ticks));
  return SaveVideo(*whole, clip, path, description);
}

absl::StatusOr<SavedClip> ClipSaver::SaveVideo(OverviewRenderer& overview, const Clip& clip,
                                               const std::string& path,
                                               const ClipDescription& description) {
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<VideoWriter> video,
      options_.CreateVideo(
          path, static_cast<double>(clip.ticks.to - clip.ticks.from) / clip.header.tick_rate));
  REEL_ASSIGN_OR_RETURN(const ClipDescription about, DescriptionOf(clip, description));
  REEL_ASSIGN_OR_RETURN(
      RenderedClip rendered,
      overview.Render({clip.ticks, about.subject, about.title, about.victim, about.moment},
                      *video));
  REEL_RETURN_IF_ERROR(video->Commit());
  return SavedClip{clip, rendered.ticks, std::nullopt, std::move(rendered.damage)};
}

absl::StatusOr<OverviewRenderer*> ClipSaver::RendererFor(TickRange ticks) {
  if (overview_ && filtered_ticks_.from <= ticks.from && ticks.to <= filtered_ticks_.to) {
    return &*overview_;
  }
  overview_.reset();
  // A live match may have gained a track since it was opened.
  REEL_ASSIGN_OR_RETURN(const MatchInfo match, from_.source->Info(from_.match()));
  if (!match.ticks || !HasHiddenState(match)) {
    filtered_ticks_ = {0, kMaxTick};
    REEL_ASSIGN_OR_RETURN(overview_,
                          OverviewRenderer::Open(*from_.source, from_.match(), NewLevelReader()));
    return &*overview_;
  }

  const Tick around = match.header.TicksIn(OverviewRenderer::kSurveySeconds);
  filtered_ticks_ = {std::max<Tick>(0, ticks.from - around), std::min(kMaxTick, ticks.to + around)};
  REEL_ASSIGN_OR_RETURN(filtered_, EncodeForAudience(filtered_ticks_));
  REEL_ASSIGN_OR_RETURN(overview_,
                        OverviewRenderer::Open(*filtered_, from_.match(), NewLevelReader()));
  overview_->CountTimeFrom(match.ticks->from);
  return &*overview_;
}

LevelReader ClipSaver::NewLevelReader() const {
  return [source = from_.source, match = from_.match(),
          file = options_.level](Tick tick) -> absl::StatusOr<std::vector<Triangle>> {
    const absl::StatusOr<std::string> glb =
        file.empty() ? source->ReadLevel({match, tick}) : ReadLevelFile(file);
    const bool has_none = absl::IsNotFound(glb.status()) || absl::IsUnimplemented(glb.status());
    if (has_none && file.empty()) return std::vector<Triangle>();
    REEL_RETURN_IF_ERROR(glb.status());
    return ReadTriangles(*glb);
  };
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
  REEL_ASSIGN_OR_RETURN(std::string bytes, EncodeAsReel(allowed));
  WarnOnceOfLeftOut(allowed);
  return OpenBytes(std::move(bytes), "the clip");
}

void ClipSaver::WarnOnceOfLeftOut(const AudienceReader& reader) {
  if (has_warned_ || reader.left_out().empty()) return;
  has_warned_ = true;
  options_.audience.WarnOfLeftOut(reader.left_out());
}

}  // namespace reel
