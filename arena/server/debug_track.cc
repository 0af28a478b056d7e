#include "arena/server/debug_track.h"

namespace arena {
namespace {

constexpr std::string_view kMispredicted = "mispredicted";

template <class T>
T DatumOf(const reel::Event& event, std::string_view key) {
  const T* datum = std::get_if<T>(event.Find(key));
  return datum != nullptr ? *datum : T();
}

}  // namespace

DebugTrack::DebugTrack(std::span<const std::string> systems) {
  for (const Command::Part& part : Command::kLayout) {
    command_.push_back(schema_.Add<int64_t>("command", part.name));
  }
  for (const std::string& system : systems) {
    checksums_.push_back(schema_.Add<int64_t>(kChecksumComponent, system));
  }
}

std::vector<std::string> DebugTrack::SystemsOf(const ServerWorld& server_world) {
  std::vector<std::string> systems;
  for (const auto& checksum : server_world.checksums()) systems.emplace_back(checksum.system);
  return systems;
}

reel::MatchHeader DebugTrack::Header(std::string match) const {
  reel::MatchHeader header = arena::Header(std::move(match));
  header.schema = schema_;
  header.unindexed.emplace_back(kMispredicted);
  return header;
}

void DebugTrack::Write(const Lineup& lineup, const ServerWorld& server_world, reel::Delta& delta) {
  for (const EntityId id : written_) {
    if (!lineup.contains(id)) delta.Remove(id);
  }
  written_.clear();
  for (const auto& [id, player] : lineup) {
    const Command::Parts parts = Command::Split(player.input);
    for (size_t i = 0; i < parts.size(); ++i) delta.Set(id, command_[i], parts[i]);
    written_.push_back(id);
  }
  for (size_t i = 0; i < checksums_.size(); ++i) {
    delta.Set(Standings::kId, checksums_[i], server_world.checksums()[i].value);
  }
}

Lineup DebugTrack::LineupIn(const reel::Frame& frame) const {
  Lineup lineup;
  for (const auto& [id, entity] : frame.entities()) {
    const std::optional<Identity> identity = Replicator().Read<Identity>(frame, id);
    if (!identity) continue;
    Command::Parts parts;
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = entity->Get(command_[i]).value_or(0);
    lineup[id] = {*identity, Command::Join(parts)};
  }
  return lineup;
}

std::optional<int64_t> DebugTrack::ChecksumIn(const reel::Frame& frame, size_t system) const {
  const reel::Entity* match = frame.Find(Standings::kId);
  return match != nullptr ? match->Get(checksums_[system]) : std::nullopt;
}

reel::Event DebugTrack::ToEvent(const Misprediction& misprediction) {
  const auto& [tick, entity, what, predicted, actual] = misprediction.difference;
  return {.type = std::string(kMispredicted),
          .actor = misprediction.player,
          .data = {{"tick", tick},
                   {"entity", static_cast<int64_t>(entity)},
                   {"field", what},
                   {"predicted", predicted},
                   {"actual", actual}}};
}

std::optional<Misprediction> DebugTrack::FromEvent(const reel::Event& event) {
  if (event.type != kMispredicted) return std::nullopt;
  const auto number = [&](std::string_view key) { return DatumOf<int64_t>(event, key); };
  return Misprediction{
      event.actor,
      {number("tick"), static_cast<EntityId>(number("entity")),
       DatumOf<std::string>(event, "field"), number("predicted"), number("actual")}};
}

}  // namespace arena
