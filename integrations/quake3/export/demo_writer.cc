#include "integrations/quake3/export/demo_writer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "fmt/format.h"

#include "integrations/quake3/export/scoreboard.h"
#include "integrations/quake3/game/fields.h"
#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

constexpr size_t kMaxMessageBytes = 16384;

// Every message starts with the last of the client's commands that the server has had.
Message NewMessage() {
  Message message;
  message.WriteBits(0, 32);
  return message;
}

// The server would also have left out what walls hide. That takes the map, and the client draws the
// same picture either way. If there are more than a snapshot holds, the farthest are left out.
std::map<int, EntityState> EntitiesFor(const World& world, const PlayerState& view) {
  std::multimap<float, const EntityState*> by_distance;
  for (const auto& [number, entity] : world.entities) {
    if (number == view.client || !entity.link.IsFor(view.client)) continue;
    const Vector& at = entity.link.origin;
    const float distance = std::hypot(at.x - view.origin.x, at.y - view.origin.y);
    const bool is_anywhere = entity.link.IsBroadcast() || std::isnan(distance);
    by_distance.emplace(is_anywhere ? 0 : distance, &entity.state);
  }
  std::map<int, EntityState> entities;
  for (const auto& [distance, state] : by_distance) {
    if (entities.size() == kMaxSnapshotEntities) break;
    entities[state->number] = *state;
  }
  return entities;
}

}  // namespace

void DemoWriter::Add(const World& world, const PlayerState& view) {
  if (frame_count_ == 0) WriteGameState(world, view.client);
  Message message = NewMessage();
  for (const std::string& command : CommandsToCatchUp(world)) {
    ++command_count_;
    message.WritePart(Part::kCommand);
    message.WriteBits(command_count_, 32);
    message.WriteText(command);
  }
  WriteSnapshot(message, world, view);
  Append(std::move(message));
  ++frame_count_;
}

void DemoWriter::Finish() {
  AppendInt(-1);  // In place of a message's number and its length.
  AppendInt(-1);
}

void DemoWriter::WriteGameState(const World& world, int client) {
  Message message = NewMessage();
  message.WritePart(Part::kGameState);
  message.WriteBits(command_count_, 32);
  for (const auto& [index, text] : world.texts) {
    if (index >= config::kCount) break;
    message.WritePart(Part::kConfigString);
    message.WriteBits(index, 16);
    message.WriteText(text);
    texts_[index] = text;
  }
  message.WritePart(Part::kEnd);
  message.WriteBits(client, 32);
  message.WriteBits(0, 32);  // The seed of a pure server's checksums.
  Append(std::move(message));
}

std::vector<std::string> DemoWriter::CommandsToCatchUp(const World& world) {
  std::vector<std::string> commands;
  std::map<int, std::string> texts = world.texts;
  for (const auto& [index, text] : texts_) texts.try_emplace(index);
  for (const auto& [index, text] : texts) {
    if (texts_[index] == text) continue;
    texts_[index] = text;
    if (index < config::kCount) {
      std::ranges::copy(ConfigStringCommands(index, text), std::back_inserter(commands));
    } else if (!text.empty()) {
      commands.push_back(fmt::format("{} {}", kStatusCommands[index - config::kCount], text));
    }
  }
  const std::string scores = ScoresCommand(world);
  if (scores != scores_) commands.push_back(scores);
  scores_ = scores;
  return commands;
}

void DemoWriter::WriteSnapshot(Message& message, const World& world, const PlayerState& view) {
  message.WritePart(Part::kSnapshot);
  message.WriteBits(world.time, 32);
  message.WriteBits(frame_count_ == 0 ? 0 : 1, 8);  // How many messages back its basis is.
  message.WriteBits(0, 8);                          // Flags.
  message.WriteBits(0, 8);  // The length of a mask of areas that are not to be drawn.
  message.WritePlayerDelta(view_, view);
  view_ = view;
  WriteEntities(message, EntitiesFor(world, view));
}

// The client expects them in order of number, and keeps those that are not mentioned.
void DemoWriter::WriteEntities(Message& message, Entities entities) {
  Entities either = entities;
  either.insert(entities_.begin(), entities_.end());
  for (const auto& [number, state] : either) {
    const auto before = entities_.find(number);
    if (!entities.contains(number)) {
      message.WriteEntityRemoval(number);
    } else if (before == entities_.end()) {
      message.WriteEntityDelta({}, state);
    } else if (WordsOf(before->second) != WordsOf(state)) {
      message.WriteEntityDelta(before->second, state);
    }
  }
  message.WriteBits(kNoEntity, kEntityNumberBits);
  entities_ = std::move(entities);
}

void DemoWriter::Append(Message message) {
  message.WritePart(Part::kEnd);
  const std::string& bytes = message.bytes();
  if (bytes.size() > kMaxMessageBytes) {
    throw std::runtime_error(fmt::format("a frame takes {} bytes, and the game reads at most {}",
                                         bytes.size(), kMaxMessageBytes));
  }
  ++message_count_;
  AppendInt(message_count_);
  AppendInt(static_cast<int32_t>(bytes.size()));
  out_ << bytes;
}

void DemoWriter::AppendInt(int32_t value) {
  static_assert(std::endian::native == std::endian::little);
  out_.write(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace reel::quake3
