// Tells a recorder how each captured frame differs from the one before.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "integrations/quake3/game/schema.h"
#include "integrations/quake3/module/capture.h"

namespace reel::quake3 {

class WorldWriter {
 public:
  explicit WorldWriter(reel_recorder* recorder) : recorder_(recorder) {}

  reel_result Commit(const Capture& capture);

 private:
  struct RecordedEntity {
    std::optional<EntityState> state;
    std::optional<Link> link;
  };
  struct RecordedPlayer {
    std::string id;  // Empty while the slot is.
    std::optional<PlayerState> state;
    std::optional<int32_t> view_lag;
  };

  void WriteText(const Capture::Text& text);
  void WriteOwner(int client, const std::string& id, const std::string& info);
  void WriteStates(const Capture& capture);
  void WriteViewLag(int client, int32_t milliseconds);
  void WriteEntities(const Capture& capture);
  void SetText(uint64_t id, reel_field field, std::string_view text);

  reel_recorder* const recorder_;
  const MatchSchema& schema_ = MatchSchema::Get();
  std::array<RecordedEntity, kWorldEntity> entities_;
  std::array<RecordedPlayer, kMaxClients> players_;
  std::bitset<kTextCount> has_text_;
};

}  // namespace reel::quake3
