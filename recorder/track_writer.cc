#include "recorder/track_writer.h"

#include <algorithm>
#include <utility>

#include "core/match/status.h"
#include "reel/limits.h"

namespace reel {

TrackWriter::TrackWriter(const MatchHeader& header, Track track, WriterId writer, Tick window_ticks,
                         ChunkSink& sink)
    : header_(header),
      track_(std::move(track)),
      sink_(sink),
      frame_(header.schema),
      roster_(header.schema),
      encoder_(header.schema, window_ticks),
      place_{.writer = writer, .track = track_.id, .codec = kStateCodec} {}

absl::Status TrackWriter::Apply(Tick tick, const Delta& delta) {
  REEL_RETURN_IF_ERROR(frame_.Apply(tick, delta));
  roster_.Watch(frame_, notes_.roster);
  return absl::OkStatus();
}

absl::Status TrackWriter::Encode(bool opens_window) {
  const Tick tick = frame_.tick();
  if (frames_++ == 0) place_.first_tick = tick;
  place_.last_tick = tick;
  if (opens_window) {
    place_.window = tick;
    if (track_.id != kMainTrack) notes_.track = track_;
    if (const std::optional<std::string> baseline = encoder_.StartWindow(frame_)) {
      Envelope envelope = place_;
      envelope.is_baseline = true;
      envelope.baseline.reset();
      place_.baseline = place_.number;
      REEL_RETURN_IF_ERROR(Send(std::move(envelope), *baseline));
    }
  }
  encoder_.Encode(frame_);
  for (const Event& event : frame_.events()) {
    if (header_.Indexes(event.type)) notes_.events.push_back(event);
  }
  return absl::OkStatus();
}

bool TrackWriter::chunk_is_full() const {
  return !notes_.events.empty() || frames_ == kMaxFramesPerChunk ||
         encoder_.chunk_bytes() >= kMaxChunkBytes / 2;
}

absl::Status TrackWriter::CloseChunk() {
  if (std::exchange(frames_, 0) == 0) return absl::OkStatus();
  Envelope envelope = place_;
  envelope.notes = std::exchange(notes_, {}).Serialize();
  if (envelope.notes.size() > kMaxNotesBytes) {
    return ResourceExhausted("its indexed events and roster changes are over the limit of {} MiB",
                             kMaxNotesBytes >> 20);
  }
  return Send(std::move(envelope), encoder_.FinishChunk());
}

absl::Status TrackWriter::Send(Envelope envelope, std::string_view payload) {
  const size_t parts = std::max<size_t>(1, (payload.size() + kMaxChunkBytes - 1) / kMaxChunkBytes);
  if (parts > kMaxParts) {
    return ResourceExhausted("it encodes to more than {} MiB", kMaxParts * kMaxChunkBytes >> 20);
  }
  for (size_t part = 0; part < parts; ++part) {
    Chunk chunk{envelope, std::string(payload.substr(part * kMaxChunkBytes, kMaxChunkBytes))};
    envelope.notes.clear();
    chunk.envelope.number = place_.number++;
    chunk.envelope.parts_before = part;
    chunk.envelope.parts_after = parts - 1 - part;
    chunk.envelope.checksum = chunk.Checksum();
    sink_.Write(std::move(chunk));
  }
  return absl::OkStatus();
}

}  // namespace reel
