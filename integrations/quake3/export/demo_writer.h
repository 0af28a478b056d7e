// Writes a demo: the messages that a server would have sent to one player's client.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "integrations/quake3/export/message.h"
#include "integrations/quake3/game/world.h"

namespace reel::quake3 {

inline constexpr const char* kDemoExtension = ".dm_71";  // 71 is OpenArena's protocol.

class DemoWriter {
 public:
  explicit DemoWriter(std::ostream& out) : out_(out) {}

  // Adds a frame, as seen from `view`. It throws if the client could not take it.
  void Add(const World& world, const PlayerState& view);
  void Finish();

  int frame_count() const { return frame_count_; }

 private:
  using Entities = std::map<int, EntityState>;

  void WriteGameState(const World& world, int client);
  std::vector<std::string> CommandsToCatchUp(const World& world);
  void WriteSnapshot(Message& message, const World& world, const PlayerState& view);
  void WriteEntities(Message& message, Entities entities);
  void Append(Message message);
  void AppendInt(int32_t value);

  std::ostream& out_;
  int frame_count_ = 0;
  int message_count_ = 0;
  int command_count_ = 0;

  // What the client has been sent.
  std::map<int, std::string> texts_;
  std::string scores_;
  PlayerState view_{};
  Entities entities_;
};

}  // namespace reel::quake3
