#include "integrations/quake3/module/world_writer.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

// Players in a free-for-all have none.
const char* TeamName(std::string_view number) {
  if (number == "1") return "red";
  if (number == "2") return "blue";
  return number == "3" ? "spectators" : "";
}

// A replay has no use for the server's list of files, or for votes, in which players' text appears.
bool IsRecorded(int text_index) {
  const bool is_vote = text_index >= config::kFirstVote && text_index <= config::kLastVote;
  return text_index != config::kSystemInfo && !is_vote;
}

Link LinkOf(const SharedEntity& entity, bool is_client) {
  // The game links a player where others see them, and then puts a finer position in `origin`.
  return {.origin = is_client ? entity.state.position.base : entity.origin,
          .mins = entity.mins,
          .maxs = entity.maxs,
          .send_flags = entity.send_flags,
          .addressee = entity.addressee,
          .teleports = entity.state.flags & kTeleportFlag};
}

}  // namespace

WorldWriter::WorldWriter(reel_recorder* recorder, const Engine& engine, LiveGame& game,
                         PlayerIds& ids, int area_count)
    : recorder_(recorder), engine_(engine), game_(game), ids_(ids), area_count_(area_count) {
  game_.changed_texts.set();
  game_.doors_changed = true;
}

void WorldWriter::WriteFrame() {
  for (int client = 0; client < game_.max_clients; ++client) WritePlayer(client);

  entity_count_ = std::clamp(game_.data.entity_count, entity_count_, kWorldEntity);
  for (int number = 0; number < game_.max_clients; ++number) WriteEntity(number);
  for (int number = kMaxClients; number < entity_count_; ++number) WriteEntity(number);

  if (game_.changed_texts.any()) {
    for (int index = 0; index < kTextCount; ++index) {
      if (game_.changed_texts[index] && IsRecorded(index)) WriteText(index);
    }
    game_.changed_texts.reset();
  }
  if (std::exchange(game_.doors_changed, false)) WriteAreas();
}

// A player's body and their state both have their id, name and team.
void WorldWriter::WritePlayer(int client) {
  RecordedPlayer& recorded = players_[client];
  const std::array<uint64_t, 2> both = {static_cast<uint64_t>(client), kFirstPlayerId + client};
  const std::string_view id = game_.IsConnected(client) ? ids_.Of(client) : std::string_view();
  const bool has_new_owner = id != recorded.id;
  if (has_new_owner) {
    if (!recorded.id.empty()) {
      for (const uint64_t entity : both) reel_remove(recorder_, entity);
    }
    recorded = {.id = std::string(id)};
    entities_[client] = {};
  }
  if (id.empty()) return;

  if (has_new_owner || game_.changed_texts[config::kPlayers + client]) {
    const std::string& info = game_.PlayerInfo(client);
    for (const uint64_t entity : both) {
      SetText(entity, schema_.player_id, id);
      SetText(entity, schema_.player_name, PlainName(InfoValue(info, "n")));
      SetText(entity, schema_.player_team, TeamName(InfoValue(info, "t")));
    }
  }
  schema_.state.Write(recorder_, kFirstPlayerId + client, game_.StateOf(client), recorded.state);
}

void WorldWriter::WriteEntity(int number) {
  const bool is_client = number < kMaxClients;
  if (is_client && !game_.IsConnected(number)) return;
  RecordedEntity& recorded = entities_[number];
  const SharedEntity& live = game_.data.entity(number);
  if (number < game_.data.entity_count && live.is_linked != 0) {
    const Link link = LinkOf(live, is_client);
    schema_.entity.Write(recorder_, number, &live.state, recorded.state);
    schema_.link.Write(recorder_, number, &link, recorded.link);
  } else if (is_client) {  // A spectator has no body, but is still in the match.
    schema_.entity.Write(recorder_, number, nullptr, recorded.state);
    schema_.link.Write(recorder_, number, nullptr, recorded.link);
  } else if (recorded.link) {
    reel_remove(recorder_, number);
    recorded = {};
  }
}

void WorldWriter::WriteText(int index) {
  const bool has_text = !game_.texts[index].empty();
  if (has_text) {
    const std::string text =
        config::IsPlayer(index) ? WithoutSecrets(index - config::kPlayers) : game_.texts[index];
    SetText(kFirstTextId + index, schema_.text, ToAscii(text));
  } else if (has_text_[index]) {
    reel_remove(recorder_, kFirstTextId + index);
  }
  has_text_[index] = has_text;
}

// OpenArena puts neither a GUID nor an address in a player's config string, but some mods do.
std::string WorldWriter::WithoutSecrets(int client) const {
  const std::string user_info = engine_.UserInfo(client);
  const std::string guid = InfoValue(user_info, "cl_guid");
  const std::string address = InfoValue(user_info, "ip");
  InfoPairs pairs = ParseInfo(game_.PlayerInfo(client));
  std::erase_if(pairs, [&](const auto& pair) {
    const auto& [key, value] = pair;
    return key != "n" && !value.empty() && (value == guid || value == address);
  });
  return FormatInfo(pairs);
}

// Each area gets the number of the first that it is connected to.
void WorldWriter::WriteAreas() {
  std::vector<int64_t> groups;
  for (int area = 0; area < area_count_; ++area) {
    int first = 0;
    while (first < area && !engine_.AreasConnected(first, area)) ++first;
    groups.push_back(first);
  }
  reel_set_ints(recorder_, kAreasId, schema_.area_groups, groups.data(), groups.size());
}

void WorldWriter::SetText(uint64_t id, reel_field field, std::string_view text) {
  reel_set_bytes(recorder_, id, field, text.data(), text.size());
}

}  // namespace reel::quake3
