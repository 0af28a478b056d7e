// The server's engine, as a game module reaches it. Only the engine's own thread may call it.
#pragma once

#include <cstdint>
#include <string>

#include "integrations/quake3/game/protocol.h"

namespace reel::quake3 {

using SystemCallFunction = intptr_t (*)(intptr_t call, ...);

enum class SystemCall : intptr_t {
  kPrint = 0,
  kError = 1,
  kRegisterCvar = 3,
  kGetCvar = 7,
  kGetArgument = 9,
  kOpenFile = 10,
  kReadFile = 11,
  kCloseFile = 13,
  kRunCommand = 14,
  kLocateGameData = 15,
  kSendCommand = 17,
  kSetConfigString = 18,
  kGetConfigString = 19,
  kGetUserInfo = 20,
  kOpenOrCloseDoor = 28,
  kAreasConnected = 29,
  kLinkEntity = 30,
  kUnlinkEntity = 31,
  kAddBot = 34,
  kGetUserCommand = 36,
};

// The start of each of the game's entities, which the engine reads too.
struct SharedEntity {
  EntityState state;
  EntityState unused;
  int32_t is_linked;  // It is in the world. No other entity is sent to anyone.
  int32_t link_count, send_flags, addressee, is_brush;
  Vector mins, maxs;
  int32_t contents;
  Vector absolute_mins, absolute_maxs, origin, angles;
  int32_t owner;
};

// Where the game keeps its entities and its players' states. It has room for all 1,024 entities,
// and has so far used the first `entity_count`.
struct GameData {
  char* entities = nullptr;
  int entity_count = 0;
  int entity_bytes = 0;
  char* players = nullptr;
  int player_bytes = 0;

  SharedEntity& entity(int number) const {
    return *reinterpret_cast<SharedEntity*>(entities + number * entity_bytes);
  }
  PlayerState& player(int client) const {
    return *reinterpret_cast<PlayerState*>(players + client * player_bytes);
  }
};

struct Input {
  int32_t time;
  bool is_firing;  // Or using an item, which the client says is how to stop following.
};

class Engine {
 public:
  explicit Engine(SystemCallFunction function) : function_(function) {}

  void Print(const std::string& line) const;  // After "Reel: ".
  // Stops the server. It leaves by longjmp, so the caller must hold nothing that needs destroying.
  void Fail(const char* message) const;
  void RunNext(const std::string& commands) const;  // As if they were typed at the console.
  std::string Argument(int index) const;            // Of the console's current command.

  void RegisterCvar(const char* name, const char* default_value) const;
  std::string Cvar(const char* name) const;
  std::string ReadFile(const std::string& path) const;  // From the game's folders and archives.

  std::string ConfigString(int index) const;
  std::string UserInfo(int client) const;
  Input LastInput(int client) const;
  // If the client has too many waiting, this drops it, which calls the module before it returns.
  void SendCommand(int client, const std::string& command) const;

  void Locate(const GameData& data) const;
  void Link(SharedEntity& entity) const;
  void Unlink(SharedEntity& entity) const;
  bool AreasConnected(int first, int second) const;

 private:
  intptr_t Call(SystemCall call, auto... arguments) const;
  std::string GetText(SystemCall call, auto key) const;

  SystemCallFunction function_;
};

}  // namespace reel::quake3
