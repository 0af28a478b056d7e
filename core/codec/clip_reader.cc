#include "core/codec/clip_reader.h"

#include <utility>
#include <vector>

#include "core/match/status.h"

namespace reel {

absl::StatusOr<std::unique_ptr<ClipReader>> ClipReader::Open(std::shared_ptr<ChunkStream> stream) {
  REEL_ASSIGN_OR_RETURN(Clip clip, stream->Open());
  return std::unique_ptr<ClipReader>(new ClipReader(std::move(stream), std::move(clip)));
}

ClipReader::ClipReader(std::shared_ptr<ChunkStream> stream, Clip clip)
    : stream_(std::move(stream)), clip_(std::move(clip)), main_(clip_.header.schema) {}

absl::StatusOr<bool> ClipReader::Next(Step& step) {
  // The way from the keyframe to the clip's first tick is played into these, unseen.
  std::vector<Frame> run_up;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const bool decoded, Decode(step));
    if (!decoded) return false;
    if (last_tick_ || (run_up.empty() && step.tick >= clip_.ticks.from)) break;
    run_up.resize(std::max(run_up.size(), step.tracks.size()), Frame(header().schema));
    for (TrackId track = 0; track < run_up.size(); ++track) {
      REEL_RETURN_IF_ERROR(run_up[track].Apply(step.tick, step.on(track)));
    }
    if (step.tick < clip_.ticks.from) continue;
    step.Clear();
    for (TrackId track = 0; track < run_up.size(); ++track) run_up[track].Snapshot(step.on(track));
    break;
  }
  step.after_gap = step.after_gap && last_tick_ && step.tick > *last_tick_ + 1;
  last_tick_ = step.tick;
  return true;
}

absl::StatusOr<bool> ClipReader::Decode(Step& step) {
  while (true) {
    const absl::StatusOr<std::optional<Tick>> tick = main_.NextTick();
    REEL_RETURN_IF_ERROR(Tolerate(kMainTrack, tick.status()));
    if (!tick.ok()) continue;
    if (!*tick) {
      REEL_ASSIGN_OR_RETURN(const bool received, Receive());
      if (!received) return false;
      continue;
    }
    if (**tick > clip_.ticks.to) return false;
    step.Clear();
    step.tick = **tick;
    const absl::Status status = main_.Decode(step.on(kMainTrack));
    if (status.ok()) break;
    REEL_RETURN_IF_ERROR(Tolerate(kMainTrack, status));
  }
  step.after_gap = main_.TakeLoss();
  for (auto& [track, decoder] : others_)
    REEL_RETURN_IF_ERROR(DecodeSideTrack(track, decoder, step));
  return true;
}

absl::Status ClipReader::DecodeSideTrack(TrackId track, TrackDecoder& decoder, Step& step) {
  Delta& delta = step.on(track);
  while (true) {
    const absl::StatusOr<std::optional<Tick>> tick = decoder.NextTick();
    if (tick.ok() && (!*tick || **tick > step.tick)) break;
    const absl::Status status = tick.ok() ? decoder.Decode(delta) : tick.status();
    if (status.ok() && **tick == step.tick) break;
    REEL_RETURN_IF_ERROR(Tolerate(track, status));
    delta.Clear();  // It is damaged, or belongs to ticks that the main track has lost.
  }
  // State tracks share their window edges, so one that does not open here has nothing in this
  // window.
  if (step.on(kMainTrack).keyframe()) delta.MakeKeyframe();
  return absl::OkStatus();
}

absl::StatusOr<bool> ClipReader::Receive() {
  REEL_ASSIGN_OR_RETURN(std::optional<Delivery> delivery, stream_->Next());
  if (!delivery) return false;
  for (std::string& damage : delivery->damage) ReportDamage(std::move(damage));
  for (Chunk& chunk : delivery->chunks) {
    const TrackId track = chunk.envelope.track;
    if (track == kMainTrack) {
      main_.Push(std::move(chunk));
      continue;
    }
    if (!tracks().contains(track)) {
      const absl::StatusOr<Notes> notes = Notes::Parse(chunk.envelope);
      if (notes.ok() && notes->track) Declare(*notes->track);
    }
    const auto known = tracks().find(track);
    if (known != tracks().end() && known->second.kind != TrackKind::kState) continue;
    others_.try_emplace(track, header().schema).first->second.Push(std::move(chunk));
  }
  return true;
}

absl::Status ClipReader::Tolerate(TrackId track, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return status;
  ReportDamage(track == kMainTrack ? Message(status)
                                   : fmt::format("track {}, {}", track, Message(status)));
  return absl::OkStatus();
}

}  // namespace reel
