#include "recorder/track_writer.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {

TrackWriter::TrackWriter(const Recording& recording, Track track, uint32_t codec)
    : recording_(recording),
      track_(std::move(track)),
      place_{.writer = recording.writer, .track = track_.id, .codec = codec} {}

void TrackWriter::OpenWindow(Tick tick) {
  place_.window = place_.first_tick = place_.last_tick = tick;
  if (track_.id != kMainTrack) notes_.track = track_;
}

absl::Status TrackWriter::SendBaseline(std::string_view payload) {
  Envelope envelope = place_;
  envelope.is_baseline = true;
  envelope.baseline.reset();
  place_.baseline = place_.number;
  return Send(std::move(envelope), payload);
}

void TrackWriter::AddToChunk(Tick tick) {
  if (ticks_++ == 0) place_.first_tick = tick;
  place_.last_tick = tick;
}

bool TrackWriter::chunk_is_full() const {
  return !notes_.events.empty() || ticks_ == kMaxFramesPerChunk ||
         chunk_bytes() >= kMaxChunkBytes / 2;
}

absl::Status TrackWriter::CloseChunk() {
  if (std::exchange(ticks_, 0) == 0) return absl::OkStatus();
  Envelope envelope = place_;
  envelope.notes = TakeNotes();
  return Send(std::move(envelope), FinishChunk());
}

// If they are too large, changes to the roster wait for the next chunk, and events are left out of
// the index. The payload still has them.
std::string TrackWriter::TakeNotes() {
  Notes notes = std::exchange(notes_, {});
  std::string bytes = notes.Serialize();
  const size_t events = notes.events.size();
  for (; bytes.size() > kMaxNotesBytes; bytes = notes.Serialize()) {
    if (Notes{.events = notes.events}.Serialize().size() > kMaxNotesBytes / 4) {
      notes.events.resize(notes.events.size() / 2);
      continue;
    }
    const auto later = notes.roster.begin() + std::ssize(notes.roster) / 2;
    notes_.roster.insert(notes_.roster.begin(), later, notes.roster.end());
    notes.roster.erase(later, notes.roster.end());
  }
  if (notes.events.size() < events) {
    recording_.left_out(ResourceExhausted(
        "tick {}: its indexed events are over the limit of {} MiB, so the index lacks {} of them",
        place_.last_tick, kMaxNotesBytes >> 20, events - notes.events.size()));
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
    envelope.notes.clear();
    chunk.envelope.number = place_.number++;
    chunk.envelope.parts_before = part;
    chunk.envelope.parts_after = parts - 1 - part;
    chunk.envelope.checksum = chunk.Checksum();
    recording_.output(track_, std::move(chunk));
  }
  return absl::OkStatus();
}

}  // namespace reel
