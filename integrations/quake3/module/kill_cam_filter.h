// Keeps a kill cam to what the killer's own client was sent: their state, the entities of their
// snapshot, and the config strings. If no one else caused the death, it is the victim's view.
#pragma once

#include <memory>
#include <string>
#include <utility>

#include "integrations/quake3/game/level.h"
#include "reel.h"

namespace reel::quake3 {

// Only the recorder's thread calls it.
class KillCamFilter {
 public:
  explicit KillCamFilter(std::shared_ptr<const Level> level) : level_(std::move(level)) {}

  // A reel_kill_cam_filter, whose context is this object.
  static int32_t Shows(void* context, const reel_frame* frame, const char* killer,
                       const char* victim, uint64_t entity) noexcept;

 private:
  void LookThrough(const reel_frame* frame, const char* viewer);

  std::shared_ptr<const Level> level_;

  // The recorder asks about each entity of a frame in turn, so the answers are worked out once.
  int64_t tick_ = REEL_NO_TICK;
  std::string viewer_;
  uint64_t viewers_state_ = 0;  // The id of its entity, or 0 if they were not in the game.
  EntitySet shown_;
};

}  // namespace reel::quake3
