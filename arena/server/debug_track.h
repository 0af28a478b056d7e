// What the server records for `arena debug`, on a track that no player is sent: every command, each
// system's checksum, and each misprediction that a client reports. Correct predictions need no
// record, since they equal the main track. Users know this track by its name, "logbook".
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arena/server/server_world.h"
#include "engine/difference.h"

namespace arena {

struct Misprediction {
  std::string player;
  reel::engine::Difference difference;  // Ours is the client's, and theirs the server's.
};

class DebugTrack {
 public:
  // The component that holds the checksums, with a field for each system.
  static constexpr const char* kChecksumComponent = "marks";

  // Its schema is the replicator's, followed by its own components.
  explicit DebugTrack(std::span<const std::string> systems);
  static std::vector<std::string> SystemsOf(const ServerWorld& server_world);

  static reel::Track Track() { return {.name = "logbook", .audience = "server"}; }
  reel::MatchHeader Header(std::string match) const;
  const reel::Schema& schema() const { return schema_; }

  // Appends one tick. Requires: the world runs the systems that this was constructed with.
  void Write(const Lineup& lineup, const ServerWorld& server_world, reel::Delta& delta);
  static reel::Event ToEvent(const Misprediction& misprediction);

  // The frames that are given to these must have schema().
  bool IsIn(const reel::Frame& frame) const { return ChecksumIn(frame, 0).has_value(); }
  Lineup LineupIn(const reel::Frame& frame) const;
  std::optional<int64_t> ChecksumIn(const reel::Frame& frame, size_t system) const;
  static std::optional<Misprediction> FromEvent(const reel::Event& event);

 private:
  reel::Schema schema_ = Replicator().schema();
  std::vector<reel::Field<int64_t>> command_;  // As in Command::kLayout.
  std::vector<reel::Field<int64_t>> checksums_;
  std::vector<EntityId> written_;  // The players on the last tick that was written.
};

}  // namespace arena
