// The game server: it simulates a match from its clients' inputs, and records each frame it sends.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "arena/shared/components.h"
#include "reel/net_server.h"
#include "reel/recorder.h"

namespace arena {

inline constexpr int kMostSeats = 24;

struct ServerOptions {
  std::string match;
  int seats = 12;
  uint64_t seed = 0;  // As for a NetServer. The rules themselves leave nothing to chance.
};

class Server final : reel::engine::Host {
 public:
  // The socket must outlive it.
  Server(const ServerOptions& options, reel::engine::Socket& socket,
         std::unique_ptr<reel::ChunkSink> sink);

  void Receive(Time now) { net_.Receive(now); }
  // Runs one 16 ms frame. The game goes on even if it fails, which means that recording has.
  absl::Status Step(Time now);
  // Sends the last frame again to those who lack it.
  void Resend(Time now) { net_.Send(frame_, now); }
  // Lets the clients go, and completes the recording without waiting for it.
  void End();

  const reel::Frame& frame() const { return frame_; }
  const reel::engine::NetServer& net() const { return net_; }
  reel::Recorder& recorder() { return recorder_; }
  World& world() { return world_; }

 private:
  absl::StatusOr<EntityId> Join(const std::string& name) override;
  void Leave(EntityId avatar) override;
  bool Valid(reel::engine::Input input) const override;

  size_t seats_;
  World world_;
  std::map<EntityId, Entity> avatars_;
  std::set<std::string>
      players_;  // All the ids that have been given, none of which is given again.
  reel::Frame frame_;
  reel::engine::NetServer net_;
  reel::Recorder recorder_;
};

}  // namespace arena
