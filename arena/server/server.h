// The game server: it simulates a match, and records each frame that it sends.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "reel/frame.h"
#include "reel/recorder.h"
#include "reel/world.h"

namespace arena {

inline constexpr int kMaxPlayers = 24;

// The id of the player in this seat, counted from 0.
std::string PlayerId(int seat);

class Server {
 public:
  Server(const std::string& match, int players, uint64_t seed,
         std::unique_ptr<reel::ChunkSink> sink);

  // Runs one 16 ms frame. The game goes on even if it fails, which means that recording has.
  absl::Status Tick();

  const reel::Frame& frame() const { return frame_; }
  reel::Recorder& recorder() { return recorder_; }

 private:
  reel::engine::World world_;
  reel::Frame frame_;
  reel::Recorder recorder_;
};

}  // namespace arena
