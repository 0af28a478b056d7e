#include "reel/chunk.h"

#include <array>

#include "xxhash.h"

#include "core/match/notes.h"
#include "core/match/status.h"
#include "core/match/wire.h"
#include "reel/limits.h"

namespace reel {

uint32_t Chunk::Checksum() const {
  const Envelope& e = envelope;
  const auto place = std::to_array<uint64_t>(
      {e.writer, e.track, e.number, static_cast<uint64_t>(e.window), e.is_baseline ? 1U : 0U,
       e.baseline ? *e.baseline + 1 : 0, e.codec, e.parts_before, e.parts_after,
       static_cast<uint64_t>(e.first_tick), static_cast<uint64_t>(e.last_tick)});
  uint32_t hash = XXH32(place.data(), sizeof(place), 0);
  hash = XXH32(e.notes.data(), e.notes.size(), hash);
  return XXH32(payload.data(), payload.size(), hash);
}

std::string Notes::Serialize() const {
  v1::Notes wire;
  for (const Event& event : events) *wire.add_events() = ToWire(event);
  for (const RosterEntry& entry : roster) *wire.add_roster() = ToWire(entry);
  SetTags(tags, *wire.mutable_tags());
  if (track) *wire.mutable_track() = ToWire(*track);
  return wire.SerializeAsString();
}

absl::StatusOr<Notes> Notes::Parse(const Envelope& envelope) {
  Notes notes;
  if (envelope.notes.empty()) return notes;
  v1::Notes wire;
  if (envelope.notes.size() > kMaxNotesBytes || !ParseQuietly(envelope.notes, wire)) {
    return InvalidArgument("the notes of chunk {} cannot be read", envelope.number);
  }
  for (const v1::Event& event : wire.events()) {
    REEL_RETURN_IF_ERROR(Validate(notes.events.emplace_back(FromWire(event))));
    if (event.tick() < envelope.first_tick || event.tick() > envelope.last_tick) {
      return InvalidArgument("chunk {} notes an event outside its ticks", envelope.number);
    }
  }
  for (const v1::Player& player : wire.roster()) {
    REEL_RETURN_IF_ERROR(Validate(notes.roster.emplace_back(FromWire(player))));
  }
  MergeTags(wire.tags(), notes.tags);
  if (wire.has_track()) {
    REEL_RETURN_IF_ERROR(Validate(notes.track.emplace(FromWire(wire.track()))));
    if (notes.track->id != envelope.track || envelope.track == kMainTrack) {
      return InvalidArgument("chunk {} declares a track that it may not", envelope.number);
    }
  }
  return notes;
}

}  // namespace reel
