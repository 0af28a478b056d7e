// What the server records for `arena debug`, on a track that no player is sent: every command, a
// mark for each system, and each prediction that a client has found to be wrong. One that is right
// is the recording itself.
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

class Logbook {
 public:
  static constexpr const char* kMarks = "marks";  // A component, with a field for each system.

  // Its schema is the bridge's, and then its own components.
  explicit Logbook(std::span<const std::string> systems);
  static std::vector<std::string> SystemsOf(const Referee& referee);

  static reel::Track Track() { return {.name = "logbook", .audience = "server"}; }
  reel::MatchHeader Header(std::string match) const;
  const reel::Schema& schema() const { return schema_; }

  // The referee has the systems that this was made with.
  void Write(const Lineup& lineup, const Referee& referee, reel::Delta& delta);
  static reel::Event ToEvent(const Misprediction& misprediction);

  // These take frames with its schema.
  bool IsIn(const reel::Frame& frame) const { return Mark(frame, 0).has_value(); }
  Lineup LineupIn(const reel::Frame& frame) const;
  std::optional<int64_t> Mark(const reel::Frame& frame, size_t system) const;
  static std::optional<Misprediction> FromEvent(const reel::Event& event);

 private:
  reel::Schema schema_ = Bridge().schema();
  std::vector<reel::Field<int64_t>> command_;  // As in Command::kLayout.
  std::vector<reel::Field<int64_t>> marks_;
  std::vector<EntityId> written_;
};

}  // namespace arena
