// Fetches a replay from the service and makes snapshots of it, off the game's thread.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "integrations/quake3/game/level.h"
#include "integrations/quake3/module/settings.h"

namespace reel::quake3 {

// What one player's client was sent on one frame.
struct Snapshot {
  int32_t time = 0;
  PlayerState view{};
  std::vector<EntityState> entities;
  std::map<int, std::string> player_info;  // The config strings of the players who are in it.
};

struct DownloadRequest {
  Settings settings;
  std::shared_ptr<const Level> level;
  std::string match;
  std::string subject;                // Whose view it is.
  std::string reader;                 // Whose token fetches it. For a kill cam, that is the victim.
  std::optional<int32_t> death_time;  // Without one, it is the play of the match.
};

// One thread calls Run, and another the rest.
class Download {
 public:
  void Run(const DownloadRequest& request);
  void Cancel() { stop_.request_stop(); }

  // Whether there is enough to start on, with little danger of running out.
  bool IsReady() const;
  bool IsUsedUp() const;                    // Every snapshot has come, and has been taken.
  std::optional<int32_t> NextTime() const;  // Nothing, if no snapshot is waiting.
  Snapshot TakeNext();
  std::optional<std::string> TakeError();

 private:
  void Fetch(const DownloadRequest& request);

  std::stop_source stop_;
  mutable std::mutex mutex_;
  std::deque<Snapshot> snapshots_;
  bool is_complete_ = false;
  std::optional<std::string> error_;
};

}  // namespace reel::quake3
