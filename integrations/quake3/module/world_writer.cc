#include "integrations/quake3/module/world_writer.h"

#include <algorithm>
#include <utility>

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

// Players in a free-for-all have none.
const char* TeamName(std::string_view number) {
  if (number == "1") return "red";
  if (number == "2") return "blue";
  return number == "3" ? "spectators" : "";
}

}  // namespace

reel_result WorldWriter::Commit(const Capture& capture) {
  for (const Capture::Text& text : capture.texts) WriteText(text);
  WriteStates(capture);
  WriteEntities(capture);
  if (const auto& groups = capture.area_groups) {
    reel_set_ints(recorder_, kAreasId, schema_.area_groups, groups->data(), groups->size());
  }
  for (const GameEvent& event : capture.events) {
    reel_emit(recorder_, event.type, event.actor.c_str(), event.target.c_str());
    reel_with_text(recorder_, event.key, event.value.c_str());
    if (event.weight) reel_with_weight(recorder_, *event.weight);
  }
  return reel_commit(recorder_, capture.time);
}

void WorldWriter::WriteText(const Capture::Text& text) {
  const uint64_t id = kFirstTextId + text.index;
  if (!text.text.empty()) {
    SetText(id, schema_.text, ToAscii(text.text));
  } else if (has_text_[text.index]) {
    reel_remove(recorder_, id);
  }
  has_text_[text.index] = !text.text.empty();
  if (config::IsPlayer(text.index)) {
    WriteOwner(text.index - config::kPlayers, text.player_id, text.text);
  }
}

// A player's body and their state both have their id, name and team.
void WorldWriter::WriteOwner(int client, const std::string& id, const std::string& info) {
  const std::array<uint64_t, 2> both = {static_cast<uint64_t>(client), kFirstPlayerId + client};
  if (id != players_[client].id) {
    if (!players_[client].id.empty()) {
      for (const uint64_t entity : both) reel_remove(recorder_, entity);
    }
    players_[client] = {.id = id};
    entities_[client] = {};
  }
  if (id.empty()) return;
  for (const uint64_t entity : both) {
    SetText(entity, schema_.player_id, id);
    SetText(entity, schema_.player_name, PlainName(InfoValue(info, "n")));
    SetText(entity, schema_.player_team, TeamName(InfoValue(info, "t")));
  }
}

void WorldWriter::WriteStates(const Capture& capture) {
  std::array<const PlayerState*, kMaxClients> states{};
  for (const auto& [client, state] : capture.states) states[client] = &state;
  for (int client = 0; client < kMaxClients; ++client) {
    schema_.state.Write(recorder_, kFirstPlayerId + client, states[client], players_[client].state);
    if (states[client] != nullptr)
      WriteViewLag(client, capture.time - states[client]->command_time);
  }
}

// A client stamps each command with the time of the world that it was drawing.
void WorldWriter::WriteViewLag(int client, int32_t milliseconds) {
  constexpr int32_t kLongestLag = 1000;  // The game takes no older command at its word.
  const int32_t lag = std::clamp(milliseconds, 0, kLongestLag);
  if (std::exchange(players_[client].view_lag, lag) == lag) return;
  reel_set_int(recorder_, kFirstPlayerId + client, schema_.view_lag, lag);
}

void WorldWriter::WriteEntities(const Capture& capture) {
  std::bitset<kWorldEntity> is_present;
  for (const auto& [state, link] : capture.entities) {
    is_present.set(state.number);
    RecordedEntity& recorded = entities_[state.number];
    schema_.entity.Write(recorder_, state.number, &state, recorded.state);
    schema_.link.Write(recorder_, state.number, &link, recorded.link);
  }
  for (int number = 0; number < kWorldEntity; ++number) {
    RecordedEntity& recorded = entities_[number];
    if (is_present[number] || !recorded.link) continue;
    if (number < kMaxClients) {  // A spectator has no body, but is still in the match.
      schema_.entity.Write(recorder_, number, nullptr, recorded.state);
      schema_.link.Write(recorder_, number, nullptr, recorded.link);
    } else {
      reel_remove(recorder_, number);
      recorded = {};
    }
  }
}

void WorldWriter::SetText(uint64_t id, reel_field field, std::string_view text) {
  reel_set_bytes(recorder_, id, field, text.data(), text.size());
}

}  // namespace reel::quake3
