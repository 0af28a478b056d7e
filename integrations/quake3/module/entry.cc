// The engine loads this module as the game. It passes every call on, unchanged, in both directions,
// and tells the Server of the few that matter.
//
// The engine ends a game that fails with a longjmp through these functions. So none of them holds
// anything that needs destroying while it calls the game, or the engine on the game's behalf.
#include <cstdlib>
#include <exception>
#include <mutex>

#include "fmt/format.h"

#include "integrations/quake3/module/game_module.h"
#include "integrations/quake3/module/server.h"
#include "integrations/quake3/module/threads.h"

namespace reel::quake3 {
namespace {

// The engine unloads its game at every map. This module is linked to stay, so this outlasts them.
struct Wrapper {
  explicit Wrapper(SystemCallFunction function) : system_call(function), engine(function) {}

  const SystemCallFunction system_call;
  const Engine engine;
  GameModule game;
  std::string load_error;
  Server server{engine};
};

Wrapper* wrapper = nullptr;

// Whatever goes wrong in Reel, the game goes on.
void Tell(auto method, auto... arguments) {
  const SignalBlock block;
  try {
    (wrapper->server.*method)(arguments...);
  } catch (const std::exception& error) {
    wrapper->server.GiveUp(error.what());
  }
}

template <class T>
T* AsPointer(intptr_t argument) {
  return reinterpret_cast<T*>(argument);  // NOLINT(performance-no-int-to-ptr)
}

// An int leaves the upper half of its argument undefined.
int AsInt(intptr_t argument) { return static_cast<int>(argument); }

void NoteSystemCall(SystemCall call, intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e) {
  Server& server = wrapper->server;
  switch (call) {
    case SystemCall::kPrint:
      server.events().OnLogLine(AsPointer<const char>(a));
      break;
    case SystemCall::kLocateGameData:
      server.game().data = {AsPointer<char>(a), AsInt(b), AsInt(c), AsPointer<char>(d), AsInt(e)};
      break;
    case SystemCall::kSendCommand:
      server.OnServerCommand(AsPointer<const char>(b));
      break;
    case SystemCall::kSetConfigString:
      if (AsInt(a) < 0 || AsInt(a) >= config::kCount) break;
      server.game().SetText(AsInt(a), b != 0 ? AsPointer<const char>(b) : "");
      break;
    case SystemCall::kOpenOrCloseDoor:
      server.game().doors_changed = true;
      break;
    case SystemCall::kLinkEntity:
      server.events().OnLink(*AsPointer<const SharedEntity>(a));
      break;
    default:
      break;
  }
}

// The game calls this as it would the engine, with as many arguments as each call has. The engine
// reads sixteen whatever the call, and so does this.
intptr_t OnSystemCall(intptr_t number, intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e,
                      intptr_t f, intptr_t g, intptr_t h, intptr_t i, intptr_t j, intptr_t k,
                      intptr_t l, intptr_t m, intptr_t n, intptr_t o) {
  const auto call = static_cast<SystemCall>(number);
  if (call > SystemCall::kAddBot) {  // Bots make thousands of these in a frame.
    return wrapper->system_call(number, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
  }
  NoteSystemCall(call, a, b, c, d, e);
  const intptr_t result = wrapper->system_call(number, a, b, c, d, e, f, g, h);
  if (call == SystemCall::kAddBot && result >= 0) {
    Tell(&Server::OnNewClient, AsInt(result), /*is_bot=*/true);
  }
  return result;
}

// The engine takes no calls yet.
void OnLoad(SystemCallFunction system_call) {
  if (wrapper == nullptr) wrapper = new Wrapper(system_call);
}

void LoadGame() {
  try {
    // The cast goes through a type that stands for any function.
    const auto any_function = reinterpret_cast<void (*)()>(OnSystemCall);
    wrapper->game.Load(wrapper->engine, reinterpret_cast<SystemCallFunction>(any_function));
  } catch (const std::exception& error) {
    wrapper->load_error = fmt::format("cannot wrap this mod: {}", error.what());
  }
}

// The engine needs a game until it has loaded the map again, with the mod's own .qvm.
void StandAside() {
  static std::array<SharedEntity, kMaxClients> entities;
  static std::array<PlayerState, kMaxClients> players;
  const Engine& engine = wrapper->engine;
  engine.Locate({reinterpret_cast<char*>(entities.data()), kMaxClients, sizeof(SharedEntity),
                 reinterpret_cast<char*>(players.data()), sizeof(PlayerState)});
  // Otherwise the engine has no other game to load either, and would only come back here.
  const bool chose_native_code = engine.Cvar("vm_game") == "0";
  if (!chose_native_code) {
    wrapper->load_error.insert(0, "Reel: ");
    engine.Fail(wrapper->load_error.c_str());
  }
  engine.Print(wrapper->load_error + ". The game goes on without Reel");
  engine.RunNext(fmt::format("set vm_game 2; map \"{}\"", engine.Cvar("mapname")));
}

// A match that has just ended is still being sent. A handler that is registered this late runs
// before the library's own.
void FinishAtExit() {
  static std::once_flag once;
  std::call_once(once, [] { std::atexit([] { wrapper->server.Finish(); }); });
}

bool IsStatusCommand() { return wrapper->engine.Argument(0) == "reel_status"; }

intptr_t OnGameCall(int number, int a, int b, int c, auto... rest) {
  const auto call = static_cast<GameCall>(number);
  if (call == GameCall::kInit) LoadGame();
  const GameFunction game = wrapper->game.function();
  if (game == nullptr) {
    if (call == GameCall::kInit) StandAside();
    return 0;
  }

  Server& server = wrapper->server;
  server.BeforeAnyCall();
  switch (call) {
    case GameCall::kInit:
      Tell(&Server::BeforeInit, /*is_restart=*/c != 0);
      break;
    case GameCall::kShutdown:
      Tell(&Server::BeforeShutdown, /*is_restart=*/a != 0);
      FinishAtExit();
      break;
    case GameCall::kConnect:  // The rest are clients that stay on from the last map.
      if (b != 0) Tell(&Server::OnNewClient, a, /*is_bot=*/c != 0);
      break;
    case GameCall::kDisconnect:
      Tell(&Server::OnLeave, a);
      break;
    case GameCall::kInput:
      server.OnInput(a);
      break;
    case GameCall::kConsoleCommand:
      if (!IsStatusCommand()) break;
      Tell(&Server::PrintStatus);
      return 1;
    default:
      break;
  }

  const intptr_t result = game(number, a, b, c, rest...);
  if (call == GameCall::kInit) Tell(&Server::AfterInit, /*is_restart=*/c != 0);
  if (call == GameCall::kFrame) Tell(&Server::AfterFrame, /*time=*/a);
  return result;
}

}  // namespace
}  // namespace reel::quake3

#pragma GCC visibility push(default)
extern "C" {

void reel_module_marker() {}

void dllEntry(reel::quake3::SystemCallFunction system_call) { reel::quake3::OnLoad(system_call); }

intptr_t vmMain(int call, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j,
                int k, int l) {
  return reel::quake3::OnGameCall(call, a, b, c, d, e, f, g, h, i, j, k, l);
}

}  // extern "C"
#pragma GCC visibility pop
