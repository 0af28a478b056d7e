// Copies a frame out of the live game. This is all of recording that the game's thread does.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "integrations/quake3/module/events.h"

namespace reel::quake3 {

struct Capture {
  int32_t time = 0;
  std::vector<Entity> entities;                     // All that are in the world.
  std::vector<std::pair<int, PlayerState>> states;  // Of all clients who are in the game.
  std::vector<GameEvent> events;

  // These are only what has changed.
  struct Text {
    int index;
    std::string text;
    std::string player_id;  // If it is a player's config string, and not empty.
  };
  std::vector<Text> texts;
  std::optional<std::vector<int64_t>> area_groups;
};

class Capturer {
 public:
  // The first capture counts everything as changed.
  Capturer(const Engine& engine, LiveGame& game, PlayerIds& ids, int area_count);

  // Fills in all but the time and the events. A capture that is used again keeps its memory.
  void Fill(Capture& capture);

 private:
  void CopyEntity(int number, std::vector<Entity>& entities) const;
  Capture::Text CopyText(int index);
  std::string WithoutSecrets(int client) const;
  std::vector<int64_t> AreaGroups() const;

  const Engine& engine_;
  LiveGame& game_;
  PlayerIds& ids_;
  const int area_count_;
};

}  // namespace reel::quake3
