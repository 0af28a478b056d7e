// Reel's part of a game server. It is told what the engine and the game say to each other, and
// decides when matches start and end, and who is shown what.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "integrations/quake3/module/recording.h"
#include "integrations/quake3/module/viewers.h"

namespace reel::quake3 {

class Server {
 public:
  explicit Server(const Engine& engine) : engine_(engine) {}

  // The engine's calls to the game. A restart plays the same map again without loading it.
  void BeforeAnyCall() {
    if (viewers_) viewers_->RestoreGame();
  }
  void BeforeInit(bool is_restart);
  void AfterInit(bool is_restart);
  void AfterFrame(int32_t time);
  void BeforeShutdown(bool is_restart);
  void OnNewClient(int client, bool is_bot);
  void OnLeave(int client);
  void OnInput(int client);
  void PrintStatus();

  // The game's calls to the engine.
  LiveGame& game() { return game_; }
  EventWatcher& events() { return events_; }
  void OnServerCommand(std::string_view command);

  // Says why, and leaves the game alone until the next map.
  void GiveUp(const std::string& reason);
  // Blocks until the work in the background is done.
  void Finish() { tasks_.clear(); }

 private:
  void Idle(const std::string& reason);
  std::optional<Settings> ReadSettings();
  void LoadLevel();
  void StartMatchIfDue(int32_t time);
  void EndMatch();
  void RecordFrame(int32_t time);
  void ShowKillCam(const GameEvent& kill, int32_t time);
  void ShowPlayOfTheMatch(int32_t time);
  std::shared_ptr<Replay> StartReplay(DownloadRequest request, int32_t start_time,
                                      std::string caption);
  bool IsAtIntermission() const;
  void RunInBackground(auto task);
  void PrintOnce(const std::string& line);

  const Engine& engine_;
  LiveGame game_;
  PlayerIds ids_{engine_, game_};
  EventWatcher events_{game_, ids_};
  std::vector<std::future<void>> tasks_;

  // These last for a map.
  bool has_given_up_ = false;
  std::string why_idle_;  // Why it is not recording, if it is not.
  std::shared_ptr<const Level> level_;
  std::optional<Vector> void_point_;
  std::set<std::string> printed_;
  std::optional<Viewers> viewers_;

  // These last for a match.
  std::unique_ptr<Recording> recording_;
  int32_t next_try_time_ = 0;
  int restart_count_ = 0;
  bool is_over_ = false;
};

}  // namespace reel::quake3
