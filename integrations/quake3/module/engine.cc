#include "integrations/quake3/module/engine.h"

#include <array>
#include <stdexcept>
#include <type_traits>

namespace reel::quake3 {
namespace {

template <class T>
intptr_t ToArgument(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<intptr_t>(value);
  } else {
    return static_cast<intptr_t>(value);
  }
}

}  // namespace

intptr_t Engine::Call(SystemCall call, auto... arguments) const {
  return function_(ToArgument(call), ToArgument(arguments)...);
}

std::string Engine::GetText(SystemCall call, auto key) const {
  std::array<char, 1024> text;  // The engine's limit on a command, and on an info string.
  Call(call, key, text.data(), text.size());
  return text.data();
}

void Engine::Print(const std::string& line) const {
  Call(SystemCall::kPrint, ("Reel: " + line + "\n").c_str());
}

void Engine::Fail(const char* message) const { Call(SystemCall::kError, message); }

void Engine::RunNext(const std::string& commands) const {
  constexpr int kAheadOfOthers = 1;
  Call(SystemCall::kRunCommand, kAheadOfOthers, commands.c_str());
}

std::string Engine::Argument(int index) const { return GetText(SystemCall::kGetArgument, index); }

// With no flags, a cvar is neither sent to clients nor saved in the server's own config file.
void Engine::RegisterCvar(const char* name, const char* default_value) const {
  Call(SystemCall::kRegisterCvar, /*copy=*/0, name, default_value, /*flags=*/0);
}

std::string Engine::Cvar(const char* name) const { return GetText(SystemCall::kGetCvar, name); }

std::string Engine::ReadFile(const std::string& path) const {
  constexpr int kForReading = 0;
  int file = 0;
  const intptr_t size = Call(SystemCall::kOpenFile, path.c_str(), &file, kForReading);
  if (file == 0) throw std::runtime_error("cannot read " + path);
  std::string bytes(size, '\0');
  Call(SystemCall::kReadFile, bytes.data(), size, file);
  Call(SystemCall::kCloseFile, file);
  return bytes;
}

std::string Engine::ConfigString(int index) const {
  return GetText(SystemCall::kGetConfigString, index);
}

std::string Engine::UserInfo(int client) const { return GetText(SystemCall::kGetUserInfo, client); }

Input Engine::LastInput(int client) const {
  constexpr int kFireButton = 1;
  constexpr int kUseItemButton = 4;
  struct {
    int32_t time, pitch, yaw, roll, buttons;
    int8_t weapon, forward, right, up;
  } input{};
  Call(SystemCall::kGetUserCommand, client, &input);
  return {input.time, (input.buttons & (kFireButton | kUseItemButton)) != 0};
}

void Engine::SendCommand(int client, const std::string& command) const {
  Call(SystemCall::kSendCommand, client, command.c_str());
}

void Engine::Locate(const GameData& data) const {
  Call(SystemCall::kLocateGameData, data.entities, data.entity_count, data.entity_bytes,
       data.players, data.player_bytes);
}

void Engine::Link(SharedEntity& entity) const { Call(SystemCall::kLinkEntity, &entity); }

void Engine::Unlink(SharedEntity& entity) const { Call(SystemCall::kUnlinkEntity, &entity); }

bool Engine::AreasConnected(int first, int second) const {
  return Call(SystemCall::kAreasConnected, first, second) != 0;
}

}  // namespace reel::quake3
