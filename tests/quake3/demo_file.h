// Reads a demo. One that a real client has recorded holds exactly what that client was sent.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "integrations/quake3/game/protocol.h"

namespace reel::quake3::test {

struct DemoFrame {
  int32_t time = 0;
  std::vector<std::string> commands;  // Those that are new.
  bool hides_areas = false;
  PlayerState view{};
  std::map<int, EntityState> entities;
};

std::vector<DemoFrame> ReadDemo(const std::string& path);

}  // namespace reel::quake3::test
