#include "core/model/notes.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {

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
    notes.events.push_back(FromWire(event));
    REEL_RETURN_IF_ERROR(Validate(notes.events.back()));
    if (event.tick() < envelope.first_tick || event.tick() > envelope.last_tick) {
      return InvalidArgument("chunk {} notes an event outside its ticks", envelope.number);
    }
  }
  for (const v1::Player& player : wire.roster()) {
    notes.roster.push_back(FromWire(player));
    REEL_RETURN_IF_ERROR(Validate(notes.roster.back()));
  }
  MergeTags(wire.tags(), notes.tags);
  if (wire.has_track()) {
    notes.track = FromWire(wire.track());
    REEL_RETURN_IF_ERROR(Validate(*notes.track));
    if (notes.track->id != envelope.track || envelope.track == kMainTrack) {
      return InvalidArgument("chunk {} declares a track that it may not", envelope.number);
    }
  }
  return notes;
}

}  // namespace reel
