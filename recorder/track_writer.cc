#include "recorder/track_writer.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {

TrackWriter::TrackWriter(const WriterContext& context, Track track, uint32_t codec)
    : context_(context),
      track_(std::move(track)),
      envelope_{.writer = context.writer, .track = track_.id, .codec = codec} {}

void TrackWriter::OpenWindow(Tick tick) {
  envelope_.window = tick;
  envelope_.first_tick = tick;
  envelope_.last_tick = tick;
  if (track_.id != kMainTrack) notes_.track = track_;
}

absl::Status TrackWriter::SendBaseline(std::string_view payload) {
  Envelope envelope = envelope_;
  envelope.is_baseline = true;
  envelope.baseline.reset();
  envelope_.baseline = envelope_.number;
  return Send(std::move(envelope), payload);
}

void TrackWriter::AddToChunk(Tick tick) {
  if (chunk_ticks_ == 0) envelope_.first_tick = tick;
  ++chunk_ticks_;
  envelope_.last_tick = tick;
}

bool TrackWriter::chunk_is_full() const {
  return !notes_.events.empty() || chunk_ticks_ == kMaxFramesPerChunk ||
         chunk_bytes() >= kMaxChunkBytes / 2;
}

absl::Status TrackWriter::CloseChunk() {
  if (chunk_ticks_ == 0) return absl::OkStatus();
  chunk_ticks_ = 0;
  Envelope envelope = envelope_;
  envelope.notes = TakeNotes();
  return Send(std::move(envelope), FinishChunk());
}

// If the notes are too large, changes to the roster wait for the next chunk, and events are left
// out of the index. The payload still has them.
std::string TrackWriter::TakeNotes() {
  Notes notes = std::exchange(notes_, {});
  std::string bytes = notes.Serialize();
  const size_t events = notes.events.size();
  while (bytes.size() > kMaxNotesBytes) {
    const size_t event_bytes = Notes{.events = notes.events}.Serialize().size();
    if (event_bytes > kMaxNotesBytes / 4) {
      notes.events.resize(notes.events.size() / 2);
    } else {
      const auto later = notes.roster.begin() + std::ssize(notes.roster) / 2;
      notes_.roster.insert(notes_.roster.begin(), later, notes.roster.end());
      notes.roster.erase(later, notes.roster.end());
    }
    bytes = notes.Serialize();
  }
  if (notes.events.size() < events) {
    context_.left_out(ResourceExhausted(
        "tick {}: its indexed events are over the limit of {} MiB, so the index lacks {} of them",
        envelope_.last_tick, kMaxNotesBytes >> 20, events - notes.events.size()));
  }
  return bytes;
}

absl::Status TrackWriter::Send(Envelope envelope, std::string_view payload) {
  const size_t parts = std::max<size_t>(1, (payload.size() + kMaxChunkBytes - 1) / kMaxChunkBytes);
  if (parts > kMaxParts) {
    return ResourceExhausted("it encodes to more than {} MiB", kMaxParts * kMaxChunkBytes >> 20);
  }
  for (size_t part = 0; part < parts; ++part) {
    Chunk chunk{envelope, std::string(payload.substr(part * kMaxChunkBytes, kMaxChunkBytes))};
    envelope.notes.clear();  // Only the first part carries them.
    chunk.envelope.number = envelope_.number++;
    chunk.envelope.parts_before = part;
    chunk.envelope.parts_after = parts - 1 - part;
    chunk.envelope.checksum = chunk.Checksum();
    context_.output(track_, std::move(chunk));
  }
  return absl::OkStatus();
}

}  // namespace reel
