#include "recorder/match_writer.h"

#include <utility>

#include "core/match/status.h"

namespace reel {

MatchWriter::MatchWriter(MatchHeader header, WriterId writer, double window_seconds,
                         ChunkSink& sink)
    : recording_{std::move(header), writer, 0, sink}, grid_(recording_.header) {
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

bool MatchWriter::OpensWindow(const Step& step) const {
  return !window_ || step.tick - *window_ >= recording_.window_ticks || step.after_gap ||
         std::ranges::any_of(step.tracks, [](const Delta& delta) {
           return std::ranges::count(delta.events(), kSegment, &Event::type) > 0;
         });
}

absl::Status MatchWriter::Write(Step& step, bool shed) {
  if (!started()) recording_.sink.Claim(recording_.header, recording_.writer, step.tick);
  const bool opens = OpensWindow(step);
  if (opens || shed || grid_.Separates(*last_tick_, step.tick)) REEL_RETURN_IF_ERROR(CloseChunks());
  const bool starts_dropping = shed && (opens || !dropping_);
  if (started() && (step.after_gap || starts_dropping)) {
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

absl::Status MatchWriter::End() {
  if (!started()) recording_.sink.Claim(recording_.header, recording_.writer, 0);
  REEL_RETURN_IF_ERROR(CloseChunks());
  recording_.sink.End(last_tick_, tracks_[kMainTrack]->notes().tags);
  return absl::OkStatus();
}

}  // namespace reel
