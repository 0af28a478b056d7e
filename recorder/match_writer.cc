#include "recorder/match_writer.h"

#include <utility>

#include "core/match/notes.h"
#include "core/match/status.h"

namespace reel {

MatchWriter::MatchWriter(MatchHeader header, WriterId writer, double window_seconds,
                         ChunkOutput output)
    : recording_{std::move(header), writer, 0, std::move(output)}, grid_(recording_.header) {
  recording_.window_ticks = recording_.header.TicksIn(window_seconds);
  AddTrack({.id = kMainTrack});
}

void MatchWriter::AddTrack(const Track& track) {
  const bool is_state = track.kind == TrackKind::kState;
  tracks_.push_back((is_state ? NewStateWriter : NewPacketWriter)(recording_, track));
  if (is_state) window_.reset();
}

void MatchWriter::SetTags(const Tags& tags) {
  for (const auto& [key, value] : tags) tracks_[kMainTrack]->notes().tags[key] = value;
}

absl::StatusOr<std::vector<TrackWriter*>> MatchWriter::Apply(Step& step) {
  std::set<std::string> audiences;
  for (TrackId id = tracks_.size(); id-- > 0;) {
    REEL_ASSIGN_OR_RETURN(const auto changes, tracks_[id]->Apply(step.tick, step.on(id)));
    for (const RosterEntry& entry : changes) {
      std::string& team = teams_[entry.player];
      if (SaysTeam(id, entry) && team != entry.team)
        audiences.insert({"team:" + std::exchange(team, entry.team), "team:" + entry.team});
    }
  }
  std::vector<TrackWriter*> changed;
  for (const auto& writer : tracks_) {
    if (writer->track().kind == TrackKind::kState && audiences.contains(writer->track().audience))
      changed.push_back(writer.get());
  }
  return changed;
}

bool MatchWriter::OpensWindow(const Step& step) const {
  return !window_ || step.tick - *window_ >= recording_.window_ticks || step.after_gap ||
         std::ranges::any_of(step.tracks, [](const Delta& delta) {
           return std::ranges::count(delta.events(), kSegment, &Event::type) > 0;
         });
}

absl::Status MatchWriter::Write(Step& step, bool shed) {
  REEL_ASSIGN_OR_RETURN(const std::vector<TrackWriter*> new_audiences, Apply(step));
  const bool opens = !new_audiences.empty() || OpensWindow(step);
  if (opens || shed || grid_.Separates(*last_tick_, step.tick)) REEL_RETURN_IF_ERROR(CloseChunks());
  // A baseline holds what was learnt from earlier windows, which a newcomer may not see.
  for (TrackWriter* track : new_audiences) track->Forget();
  const bool starts_dropping = shed && (opens || !dropping_);
  if (last_tick_ && (step.after_gap || starts_dropping)) {
    for (const auto& track : tracks_) track->MarkGap();
  }
  dropped_windows_ += starts_dropping ? 1 : 0;
  dropping_ = shed || (dropping_ && !opens);
  if (opens) window_ = step.tick;
  last_tick_ = step.tick;

  const Edge edge = dropping_ ? Edge::kDropped : opens ? Edge::kOpens : Edge::kWithin;
  bool full = grid_.EndsChunk(step.tick);
  for (TrackId id = tracks_.size(); id-- > 0;) {
    REEL_RETURN_IF_ERROR(tracks_[id]->Write(step.tick, step.on(id), edge));
    full = full || tracks_[id]->chunk_is_full();
  }
  return full ? CloseChunks() : absl::OkStatus();
}

// The main track goes last, so whoever has its chunk has all the others for the same ticks.
absl::Status MatchWriter::CloseChunks() {
  for (TrackId id = tracks_.size(); id-- > 0;) REEL_RETURN_IF_ERROR(tracks_[id]->CloseChunk());
  return absl::OkStatus();
}

}  // namespace reel
