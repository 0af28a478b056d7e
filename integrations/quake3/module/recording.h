// The recording of one match.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "integrations/quake3/module/events.h"
#include "integrations/quake3/module/kill_cam_filter.h"
#include "integrations/quake3/module/settings.h"
#include "integrations/quake3/module/writer_thread.h"

namespace reel::quake3 {

inline constexpr const char* kPlayOfTheMatch = "play-of-the-match";  // The shared clip's name.

struct Play {
  std::string player;
  std::string title;
};

// Its destructor blocks while the service takes what is left, and touches nothing of the game's.
class Recording {
 public:
  Recording(Settings settings, const Engine& engine, LiveGame& game, PlayerIds& ids,
            const std::shared_ptr<const Level>& level);

  // `time` must be later than last_time(). It gives what has gone wrong, if anything has.
  std::optional<std::string> RecordFrame(int32_t time, std::span<const GameEvent> events);
  // What happened before a restart of the map does not count towards the play of the match.
  void ForgetPlays() { log_.clear(); }
  // Shares the best play with everyone, if there has been one.
  std::optional<Play> SharePlayOfTheMatch();
  void End();

  const std::string& id() const { return id_; }
  const Settings& settings() const { return settings_; }
  int32_t last_time() const { return last_time_; }
  std::string Describe();

 private:
  struct LoggedEvent {
    int32_t time;
    GameEvent event;
  };

  Handle<reel_recorder> StartRecorder(const Engine& engine);

  const Settings settings_;
  const std::string id_;
  KillCamFilter filter_;  // The recorder's thread calls it, so it comes first and goes last.
  const Handle<reel_recorder> recorder_;
  WriterThread writer_;
  Capturer capturer_;
  Capture capture_;
  int32_t last_time_ = -1;
  std::deque<LoggedEvent> log_;
};

}  // namespace reel::quake3
