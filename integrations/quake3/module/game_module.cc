#include "integrations/quake3/module/game_module.h"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

#include "fmt/format.h"

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

constexpr const char* kModuleName = "qagamex86_64.so";
// For a game whose module is in the very place where Reel's must go.
constexpr const char* kMovedModuleName = "wrapped-qagamex86_64.so";

// Only Reel's module exports this. See entry.cc.
constexpr const char* kMarkerSymbol = "reel_module_marker";

// Gives null if that is Reel's module, or a copy of it.
void* OpenUnlessReel(const std::filesystem::path& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  if (dlsym(library, kMarkerSymbol) == nullptr) return library;
  dlclose(library);
  return nullptr;
}

// It looks where the engine does, and in the same order.
void* OpenGame(const Engine& engine) {
  std::string folder;
  for (const char* folder_cvar : {"fs_game", "fs_basegame", "com_basegame"}) {
    folder = engine.Cvar(folder_cvar);
    if (folder.empty()) continue;
    bool holds_reel = false;
    for (const char* root_cvar : {"fs_homepath", "fs_basepath"}) {
      for (const char* name : {kMovedModuleName, kModuleName}) {
        const auto path = std::filesystem::path(engine.Cvar(root_cvar)) / folder / name;
        if (!std::filesystem::exists(path)) continue;
        if (void* const library = OpenUnlessReel(path)) return library;
        holds_reel = true;
      }
    }
    // Reel was put here to stand for this folder's game. The next folder's is another game.
    if (holds_reel && engine.Cvar("vm_game") == "0") break;
  }
  throw std::runtime_error(fmt::format("{} has no native {} of its own, and Reel cannot run a .qvm",
                                       PlainName(folder), kModuleName));
}

}  // namespace

void GameModule::Load(const Engine& engine, SystemCallFunction system_call) {
  Unload();
  library_ = OpenGame(engine);
  const auto start = reinterpret_cast<void (*)(SystemCallFunction)>(dlsym(library_, "dllEntry"));
  const auto function = reinterpret_cast<GameFunction>(dlsym(library_, "vmMain"));
  if (start == nullptr || function == nullptr) {
    throw std::runtime_error(fmt::format("its {} is not a game module", kModuleName));
  }
  start(system_call);
  function_ = function;
}

void GameModule::Unload() {
  if (library_ != nullptr) dlclose(library_);
  library_ = nullptr;
  function_ = nullptr;
}

}  // namespace reel::quake3
