// Reads each recorded frame of a replay in turn, as fast as they come. It blocks, and it throws.
//
//   WorldReader reader(Open<reel_player>(reel_play_clip, source, match, name, &options));
//   while (reader.Next()) Show(reader.world());
#pragma once

#include <optional>
#include <stop_token>

#include "integrations/quake3/game/handles.h"
#include "integrations/quake3/game/world.h"

namespace reel::quake3 {

class WorldReader {
 public:
  // The player must have been opened with these.
  static reel_play_options PlayOptions();

  explicit WorldReader(Handle<reel_player> player);
  static WorldReader OfWholeFile(reel_source* file);

  // Gives false at the end, or soon after a stop is requested.
  bool Next(const std::stop_token& stop = {});
  const World& world() const { return world_; }
  reel_player* player() const { return player_.get(); }

 private:
  void ReadChanges(double tick);

  Handle<reel_player> player_;
  World world_;
  std::optional<double> tick_;
};

}  // namespace reel::quake3
