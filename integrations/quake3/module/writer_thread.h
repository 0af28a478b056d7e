// Feeds captured frames to a recorder, on a thread of its own.
//
// A server sleeps between frames, so each finds the processor's caches cold. Comparing and setting
// fields then takes several times as long as copying them, and waking a thread takes as long again.
// So the game's thread only leaves a copy here, and this thread comes for it on a timer.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "integrations/quake3/module/world_writer.h"

namespace reel::quake3 {

// Only the game's thread calls it.
class WriterThread {
 public:
  explicit WriterThread(reel_recorder* recorder)
      : writer_(recorder), thread_([this](const std::stop_token& stop) { Run(stop); }) {}

  // Takes the frame, and leaves a used capture in its place. It gives what has gone wrong with an
  // earlier frame, if anything has.
  std::optional<std::string> Submit(Capture& capture);
  // Others may use the recorder while they hold this.
  [[nodiscard]] std::unique_lock<std::mutex> Pause() { return std::unique_lock(recorder_mutex_); }
  // Writes what is waiting, and ends the thread.
  void Finish();

 private:
  void Run(const std::stop_token& stop);
  void WriteWaitingFrames();

  std::mutex recorder_mutex_;
  WorldWriter writer_;

  std::mutex queue_mutex_;  // For these three.
  std::vector<Capture> waiting_, used_;
  std::optional<std::string> problem_;

  std::jthread thread_;
};

}  // namespace reel::quake3
