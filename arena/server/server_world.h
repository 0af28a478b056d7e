// The server's authoritative simulation. Its state depends only on who plays on each tick and on
// their inputs, which is what lets `arena debug` play a match again.
#pragma once

#include <map>
#include <span>

#include "arena/shared/rules.h"
#include "engine/system_checksums.h"
#include "engine/workers.h"

namespace arena {

struct LineupEntry {
  Identity identity;
  reel::engine::Input input = 0;  // Its lag is what the server granted, not what was claimed.
};
// Who plays on one tick, by the id of their entity.
using Lineup = std::map<EntityId, LineupEntry>;

// It belongs to one thread at a time.
class ServerWorld {
 public:
  explicit ServerWorld(std::span<const System> rules = Rules(), int threads = 1);

  // Adds and removes players to match the lineup, runs the next tick, and appends what changed to
  // `delta`.
  absl::Status Step(const Lineup& lineup, reel::Delta& delta);

  const reel::Frame& frame() const { return frame_; }
  std::span<const reel::engine::SystemChecksums::Checksum> checksums() const {
    return checksums_.values();
  }
  // The players who were warned for being idle, and whose time has run out.
  std::vector<EntityId> IdlePlayers();
  World& world() { return world_; }

 private:
  void SyncPlayers(const Lineup& lineup, Tick tick);

  World world_;
  std::map<EntityId, Entity> avatars_;
  reel::Frame frame_{Replicator().schema()};
  reel::Timeline history_{reel::engine::kMaxRewind + 1};
  reel::engine::SystemChecksums checksums_;
  reel::engine::Workers workers_;
};

}  // namespace arena
