// Reel's cvars. They are read as each match starts.
#pragma once

#include <string>

#include "integrations/quake3/game/handles.h"
#include "integrations/quake3/module/engine.h"

namespace reel::quake3 {

struct Settings {
  static void Register(const Engine& engine);
  static Settings Read(const Engine& engine);  // It throws if one is missing or wrong.

  // It does not block.
  Handle<reel_source> Connect() const;

  std::string server;
  std::string token;
  bool kill_cams = false;
  double seconds_before = 0;
  double seconds_after = 0;
  bool play_of_the_match = false;
};

}  // namespace reel::quake3
