#include "storage/db/index_writer.h"

#include "core/model/topics.h"
#include "core/model/wire.h"

namespace reel {

void IndexWriter::Write(const Envelope& envelope, const Notes& notes) {
  const auto suffix_of = [&](Tick tick, size_t position) {
    return keys::Join("", tick, envelope.track, envelope.number, position);
  };
  for (size_t i = 0; i < notes.events.size(); ++i) {
    const Event& event = notes.events[i];
    const std::string suffix = suffix_of(event.tick, i);
    const std::string value = ToWire(event).SerializeAsString();
    Put(keys::Events(data_), suffix, value);
    IndexByTopic(suffix, event, value);
  }
  for (size_t i = 0; i < notes.roster.size(); ++i) {
    const RosterEntry& change = notes.roster[i];
    const std::string suffix = suffix_of(change.since, i);
    const std::string value = ToWire(change).SerializeAsString();
    Put(keys::Roster(data_), suffix, value);
    IndexByPlayer(suffix, change.player, value);
  }
}

void IndexWriter::WriteEmptyRoster(Tick tick) {
  const std::string suffix = keys::Join("", tick);
  const std::string nobody = ToWire(RosterEntry{.since = tick}).SerializeAsString();
  Put(keys::Roster(data_), suffix, nobody);
  IndexByPlayer(suffix, "", nobody);
}

void IndexWriter::WriteSecondaryKeys(std::string_view key, std::string_view value) {
  if (key.starts_with(keys::Events(""))) {
    v1::Event event;
    if (ParseQuietly(value, event)) IndexByTopic(key.substr(1), FromWire(event), value);
  } else if (key.starts_with(keys::Roster(""))) {
    v1::Player change;
    if (ParseQuietly(value, change)) IndexByPlayer(key.substr(1), change.id(), value);
  }
}

void IndexWriter::IndexByTopic(std::string_view suffix, const Event& event,
                               std::string_view value) {
  for (const std::string& topic : topics::Of(event)) Put(keys::Topic(data_, topic), suffix, value);
}

void IndexWriter::IndexByPlayer(std::string_view suffix, std::string_view player,
                                std::string_view value) {
  Put(keys::RosterOf(data_, player), suffix, value);
}

void IndexWriter::Put(std::string prefix, std::string_view suffix, std::string_view value) {
  const std::string& key = prefix.append(suffix);
  batch_.Put(key, std::string(value));
  const std::string_view own_key = std::string_view(key).substr(data_.size());
  if (cache_ != nullptr && IsSecondaryIndexKey(own_key)) cache_->Add(own_key, value);
  bytes_ += key.size() + value.size();
}

}  // namespace reel
