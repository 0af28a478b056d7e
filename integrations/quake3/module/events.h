// Notices kills, captures and the starts of rounds, and keeps them until the frame is recorded.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "integrations/quake3/module/live_game.h"
#include "integrations/quake3/module/player_ids.h"

namespace reel::quake3 {

struct GameEvent {
  const char* type;
  std::string actor, target;
  const char* key;  // Each has one item of data.
  std::string value;
  std::optional<double> weight;  // In place of what Reel gives the type.
  std::optional<int> victim;     // The client who was killed, if another player did it.
};

class EventWatcher {
 public:
  EventWatcher(const LiveGame& game, PlayerIds& ids) : game_(game), ids_(ids) {}

  // The game announces a kill with an entity, which it links first and fills in afterwards.
  void OnLink(const SharedEntity& entity) {
    if (entity.state.type == entity_type::kObituary) obituaries_.push_back(&entity.state);
  }
  // Call it before a client's slot changes hands, since an obituary names only slots.
  void ReadObituaries();

  void OnLogLine(std::string_view line);
  void StartSegment(std::string name);

  // Gives all that has happened since the last call, in order.
  std::vector<GameEvent> Take();
  void Discard();

 private:
  struct Carrier {
    const char* flag = nullptr;
    int captures = 0;
  };

  void FindCaptures();

  const LiveGame& game_;
  PlayerIds& ids_;
  std::vector<const EntityState*> obituaries_;
  std::array<Carrier, kMaxClients> carriers_;
  std::vector<GameEvent> events_;
};

}  // namespace reel::quake3
