// OpenArena's own server and client, each run from its console, and a reeld for them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nlohmann/json.hpp"

#include "tests/quake3/demo_file.h"
#include "tests/support/checks.h"
#include "tests/support/display.h"
#include "tests/support/system.h"

namespace reel::quake3::test {

using nlohmann::json;
using reel::test::Eventually;
using reel::test::Execute;
using reel::test::Outcome;
using reel::test::ReadFile;
using reel::test::TempDir;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline constexpr const char* kModule = REEL_BIN_DIR "/../lib/qagamex86_64.so";

// After `devmap`, this runs one frame every millisecond, each as if 50 had passed.
inline constexpr const char* kFastForward = "set fixedtime 50; set timedemo 1";

// The first group of each match.
std::vector<std::string> FindAll(const std::string& text, const std::string& pattern);

// A function that waits throws if the wait is in vain, with all that the game has said.
class Game {
 public:
  ~Game();

  void Do(const std::string& commands);
  // Gives what it prints while it runs them.
  std::string Ask(const std::string& commands);
  void Await(const std::string& text, size_t times = 1);
  std::string Log() const { return process_.Errors(); }
  Outcome Wait();
  Outcome Quit();

 protected:
  Game(std::vector<std::string> command_line, std::string folder);

  const std::string folder_;  // The mod's, in its home.

 private:
  reel::test::Process process_;
  int question_count_ = 0;
};

class GameServer : public Game {
 public:
  // It runs `config` once it has started. Reel's module is put in the mod's folder, unless that
  // has a module already.
  GameServer(const std::string& home, const std::string& config, const std::string& mod = "baseoa");

  std::string Address();
  std::string Match(size_t index = 0);  // Waits for it to start.
  void AwaitViewers(const std::vector<std::string>& names);
  std::string GamesLog() const { return ReadFile(folder_ + "/games.log"); }
};

class GameClient : public Game {
 public:
  // Unless `config` says otherwise, it draws nothing, so that several can share two cores.
  GameClient(const reel::test::Display& display, const std::string& home,
             const std::string& config);

  // Waits until it is in the game.
  void Join(GameServer& server);
  // Teleports it, and waits until it stands still.
  void MoveTo(const std::string& position_and_yaw);
  void StartDemo();
  std::vector<DemoFrame> StopDemo();

 private:
  size_t join_count_ = 0;
};

// A reeld that asks for tokens.
class OpenArenaTest : public testing::Test {
 protected:
  // Starts a server that records to the service, after the first of these commands set it up.
  void StartServer(const std::string& config, const std::string& mod = "baseoa");
  GameClient& NewClient(const std::string& name, const std::string& config = "");

  // These run `reel` against the service, by default as an admin.
  std::string Token(std::vector<std::string> arguments);
  std::string Reel(std::vector<std::string> arguments);
  json ReelJson(std::vector<std::string> arguments);
  std::string IdOf(const std::string& match, const std::string& name);

  TempDir dir;
  const std::string key = dir.Write("key", "a secret for tests, of more than 32 bytes");
  reel::test::Daemon service{dir / "store", "127.0.0.1:0", {"--auth-key", key}};
  std::string token = Token({"--scope", "admin"});
  std::optional<reel::test::Display> display;
  std::optional<GameServer> server;
  std::vector<std::unique_ptr<GameClient>> clients;
};

}  // namespace reel::quake3::test
