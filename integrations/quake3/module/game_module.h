// The game's own module, which the engine would have loaded in place of this one.
#pragma once

#include <cstdint>
#include <string>

#include "integrations/quake3/module/engine.h"

namespace reel::quake3 {

// The engine's calls to a game module.
enum class GameCall : int {
  kInit = 0,
  kShutdown = 1,
  kConnect = 2,
  kDisconnect = 5,
  kInput = 7,
  kFrame = 8,
  kConsoleCommand = 9,
};

using GameFunction = intptr_t (*)(int call, ...);

class GameModule {
 public:
  // Loads it afresh, since a game counts on its globals being zero. It throws if there is none.
  void Load(const Engine& engine, SystemCallFunction system_call);

  GameFunction function() const { return function_; }  // Null unless it is loaded.

 private:
  void Unload();

  void* library_ = nullptr;
  GameFunction function_ = nullptr;
};

}  // namespace reel::quake3
