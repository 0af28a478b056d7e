#include "integrations/quake3/module/capture.h"

#include <algorithm>

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

// A replay has no use for the server's list of files, or for votes, in which players' text appears.
bool IsRecorded(int text_index) {
  const bool is_vote = text_index >= config::kFirstVote && text_index <= config::kLastVote;
  return text_index != config::kSystemInfo && !is_vote;
}

}  // namespace

Capturer::Capturer(const Engine& engine, LiveGame& game, PlayerIds& ids, int area_count)
    : engine_(engine), game_(game), ids_(ids), area_count_(area_count) {
  game_.changed_texts.set();
  game_.doors_changed = true;
}

void Capturer::Fill(Capture& capture) {
  capture.entities.clear();
  capture.states.clear();
  for (int client = 0; client < game_.max_clients; ++client) {
    if (game_.IsConnected(client)) CopyEntity(client, capture.entities);
    if (const PlayerState* state = game_.StateOf(client)) {
      capture.states.emplace_back(client, *state);
    }
  }
  const int count = std::min(game_.data.entity_count, kWorldEntity);
  for (int number = kMaxClients; number < count; ++number) CopyEntity(number, capture.entities);

  capture.texts.clear();
  if (game_.changed_texts.any()) {
    for (int index = 0; index < kTextCount; ++index) {
      if (game_.changed_texts[index] && IsRecorded(index)) capture.texts.push_back(CopyText(index));
    }
    game_.changed_texts.reset();
  }
  capture.area_groups.reset();
  if (std::exchange(game_.doors_changed, false)) capture.area_groups = AreaGroups();
}

void Capturer::CopyEntity(int number, std::vector<Entity>& entities) const {
  const SharedEntity& live = game_.data.entity(number);
  if (live.is_linked == 0) return;
  // The game links a player where others see them, and then puts a finer position in `origin`.
  const Vector& origin = number < kMaxClients ? live.state.position.base : live.origin;
  entities.push_back({live.state,
                      {origin, live.mins, live.maxs, live.send_flags, live.addressee,
                       live.state.flags & kTeleportFlag}});
  entities.back().state.number = number;
}

Capture::Text Capturer::CopyText(int index) {
  if (!config::IsPlayer(index) || game_.texts[index].empty()) return {index, game_.texts[index]};
  const int client = index - config::kPlayers;
  return {index, WithoutSecrets(client), ids_.Of(client)};
}

// OpenArena puts neither a GUID nor an address in a player's config string, but some mods do.
std::string Capturer::WithoutSecrets(int client) const {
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
std::vector<int64_t> Capturer::AreaGroups() const {
  std::vector<int64_t> groups;
  for (int area = 0; area < area_count_; ++area) {
    int first = 0;
    while (first < area && !engine_.AreasConnected(first, area)) ++first;
    groups.push_back(first);
  }
  return groups;
}

}  // namespace reel::quake3
