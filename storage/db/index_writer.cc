#include "storage/db/index_writer.h"

#include "core/model/topics.h"
#include "core/model/wire.h"

namespace reel {

void NoteWriter::Write(const Envelope& envelope, const Notes& notes) {
  const auto place_of = [&](Tick tick, size_t position) {
    return keys::Join("", tick, envelope.track, envelope.number, position);
  };
  for (size_t position = 0; const Event& event : notes.events) {
    const std::string place = place_of(event.tick, position++);
    const std::string value = ToWire(event).SerializeAsString();
    Put(keys::Events(data_), place, value);
    CopyEvent(place, event, value);
    WritePlayer(event.actor);
    WritePlayer(event.target);
  }
  for (size_t position = 0; const RosterEntry& change : notes.roster) {
    const std::string place = place_of(change.since, position++);
    const std::string value = ToWire(change).SerializeAsString();
    Put(keys::Roster(data_), place, value);
    CopyChange(place, change.player, value);
    WritePlayer(change.player);
  }
}

void NoteWriter::WriteEmptyRoster(Tick tick) {
  const std::string place = keys::Join("", tick);
  const std::string nobody = ToWire(RosterEntry{.since = tick}).SerializeAsString();
  Put(keys::Roster(data_), place, nobody);
  CopyChange(place, "", nobody);
}

void NoteWriter::WriteCopies(std::string_view key, std::string_view value) {
  if (v1::Event event; key.starts_with(keys::Events("")) && ParseQuietly(value, event))
    CopyEvent(key.substr(1), FromWire(event), value);
  if (v1::Player change; key.starts_with(keys::Roster("")) && ParseQuietly(value, change))
    CopyChange(key.substr(1), change.id(), value);
}

void NoteWriter::WritePlayer(std::string_view player) {
  if (!player.empty()) batch_.Put(keys::Join(keys::MatchesOf(player), serial_), "");
}

void NoteWriter::CopyEvent(std::string_view place, const Event& event, std::string_view value) {
  for (const std::string& topic : topics::Of(event)) Put(keys::Topic(data_, topic), place, value);
}

void NoteWriter::CopyChange(std::string_view place, std::string_view player,
                            std::string_view value) {
  Put(keys::RosterOf(data_, player), place, value);
}

void NoteWriter::Put(std::string prefix, std::string_view place, std::string_view value) {
  const std::string& key = prefix.append(place);
  batch_.Put(key, value);
  bytes_ += key.size() + value.size();
}

}  // namespace reel
