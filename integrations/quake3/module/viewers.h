// Who is watching which replay. A viewer's input reaches the game untouched, so they respawn just
// as they would have, and that ends their replay.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "integrations/quake3/module/replay.h"
#include "integrations/quake3/module/stage.h"

namespace reel::quake3 {

class Viewers {
 public:
  Viewers(const Engine& engine, const LiveGame& game)
      : engine_(engine), game_(game), slots_(game), stage_(engine, game) {}

  std::shared_ptr<Replay> NewReplay(std::shared_ptr<Download> download, int32_t start_time,
                                    std::string caption);
  // It replaces any replay that the client has. Several may watch the same one.
  void Show(int client, std::shared_ptr<Replay> replay);
  void OnInput(int client);  // A press of fire skips the replay.
  void OnLeave(int client) { viewers_[client] = {}; }

  // Call it once the game has run a frame. It gives what has kept any replay from being shown.
  std::vector<std::string> Advance(int32_t now, const std::optional<Vector>& void_point);
  // Call it before the game runs at all.
  void RestoreGame() { stage_.Undo(); }
  void StopAll();

  bool IsWatching(int client) const { return viewers_[client].is_watching; }

 private:
  struct Viewer {
    std::shared_ptr<Replay> replay;
    bool is_watching = false;  // Otherwise the replay has yet to start.
    bool is_holding_fire = false;
    bool has_skipped = false;
    std::map<int, std::string> stand_in_info;  // As the client has been told.
    int32_t spawn_count = 0;                   // When the replay started.
    int32_t returning_until = 0;
  };

  void Update(int client, int32_t now);
  void Stop(int client);
  void TellOfStandIns(int client, const std::map<int, std::string>& wanted);
  void SendCommands();
  void SetStage(int32_t now, const std::optional<Vector>& void_point);

  const Engine& engine_;
  const LiveGame& game_;
  SpareSlots slots_;
  Stage stage_;
  std::array<Viewer, kMaxClients> viewers_;
  std::vector<std::weak_ptr<Replay>> replays_;
  int32_t busy_until_ = 0;  // From then on, with no replays, there is nothing to do.
  std::vector<std::pair<int, std::string>> commands_;
};

}  // namespace reel::quake3
