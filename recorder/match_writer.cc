#include "recorder/match_writer.h"

#include <utility>

#include "core/match/status.h"

namespace reel {

MatchWriter::MatchWriter(MatchHeader header, WriterId writer, double window_seconds,
                         ChunkSink& sink)
    : header_(std::move(header)),
      writer_(writer),
      window_ticks_(header_.TicksIn(window_seconds)),
      grid_(header_),
      sink_(sink) {
  AddTrack({.id = kMainTrack});
}

void MatchWriter::AddTrack(const Track& track) {
  tracks_.emplace_back(header_, track, writer_, window_ticks_, sink_);
  window_.reset();
}

void MatchWriter::SetTags(const Tags& tags) {
  for (const auto& [key, value] : tags) tracks_[kMainTrack].notes().tags[key] = value;
}

bool MatchWriter::OpensWindow(const Step& step) const {
  return !window_ || step.tick - *window_ >= window_ticks_ || step.after_gap ||
         std::ranges::any_of(step.tracks, [](const Delta& delta) {
           return std::ranges::count(delta.events(), kSegment, &Event::type) > 0;
         });
}

absl::Status MatchWriter::Write(const Step& step, bool shed) {
  if (!started()) sink_.Claim(header_, writer_, step.tick);
  const bool opens = OpensWindow(step);
  if (opens || shed || grid_.Separates(*last_tick_, step.tick)) REEL_RETURN_IF_ERROR(CloseChunks());
  const bool starts_dropping = shed && (opens || !dropping_);
  if (started() && (step.after_gap || starts_dropping)) {
    for (TrackWriter& track : tracks_) track.MarkGap();
  }
  dropped_windows_ += starts_dropping ? 1 : 0;
  dropping_ = shed || (dropping_ && !opens);
  if (opens) window_ = step.tick;
  last_tick_ = step.tick;

  static const Delta nothing;
  bool full = grid_.EndsChunk(step.tick);
  for (TrackId id = tracks_.size(); id-- > 0;) {
    const Delta& delta = id < step.tracks.size() ? step.tracks[id] : nothing;
    REEL_RETURN_IF_ERROR(tracks_[id].Apply(step.tick, delta));
    // The main track has every tick, and the others only those on which they have something to say.
    if (dropping_ || (id != kMainTrack && !opens && delta.empty())) continue;
    REEL_RETURN_IF_ERROR(tracks_[id].Encode(opens));
    full = full || tracks_[id].chunk_is_full();
  }
  return full ? CloseChunks() : absl::OkStatus();
}

// The main track goes last, so whoever has its chunk has all the others for the same ticks.
absl::Status MatchWriter::CloseChunks() {
  for (TrackId id = tracks_.size(); id-- > 0;) REEL_RETURN_IF_ERROR(tracks_[id].CloseChunk());
  return absl::OkStatus();
}

absl::Status MatchWriter::End() {
  if (!started()) sink_.Claim(header_, writer_, 0);
  REEL_RETURN_IF_ERROR(CloseChunks());
  sink_.End(last_tick_, tracks_[kMainTrack].notes().tags);
  return absl::OkStatus();
}

}  // namespace reel
