// Tells a recorder how the live game has changed since the last frame.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "integrations/quake3/game/schema.h"
#include "integrations/quake3/module/live_game.h"
#include "integrations/quake3/module/player_ids.h"

namespace reel::quake3 {

class WorldWriter {
 public:
  WorldWriter(reel_recorder* recorder, const Engine& engine, LiveGame& game, PlayerIds& ids,
              int area_count);

  void WriteFrame();

 private:
  struct RecordedEntity {
    std::optional<EntityState> state;
    std::optional<Link> link;
  };
  struct RecordedPlayer {
    std::string id;  // Empty while the slot is.
    std::optional<PlayerState> state;
  };

  void WritePlayer(int client);
  void WriteEntity(int number);
  void WriteText(int index);
  void WriteAreas();
  std::string WithoutSecrets(int client) const;
  void SetText(uint64_t id, reel_field field, std::string_view text);

  reel_recorder* const recorder_;
  const Engine& engine_;
  LiveGame& game_;
  PlayerIds& ids_;
  const int area_count_;
  const MatchSchema& schema_ = MatchSchema::Get();
  int entity_count_ = 0;  // The most that there have been. A restart lowers the game's count.
  std::array<RecordedEntity, kWorldEntity> entities_;
  std::array<RecordedPlayer, kMaxClients> players_;
  std::bitset<kTextCount> has_text_;
};

}  // namespace reel::quake3
