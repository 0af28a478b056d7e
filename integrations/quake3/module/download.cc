#include "integrations/quake3/module/download.h"

#include <array>
#include <utility>

#include "integrations/quake3/game/text.h"
#include "integrations/quake3/game/world_reader.h"
#include "integrations/quake3/module/recording.h"

namespace reel::quake3 {
namespace {

// It asks with a player's own token, so the service sends no more than that player may see.
Handle<reel_player> OpenReplay(const DownloadRequest& request) {
  constexpr double kTokenSeconds = 120;
  const char* const match = request.match.c_str();
  const char* const reader = request.reader.c_str();
  std::array<char, REEL_TOKEN_SIZE> token{};
  Check(reel_player_token(request.settings.Connect().get(), match, reader, kTokenSeconds,
                          token.data()));
  Settings as_player = request.settings;
  as_player.token = token.data();
  const Handle<reel_source> service = as_player.Connect();

  reel_play_options options = WorldReader::PlayOptions();
  options.prefer_cut = 1;  // For a service that asks for no tokens.
  if (!request.death_time) {
    return Open<reel_player>(reel_play_clip, service.get(), match, kPlayOfTheMatch, &options);
  }
  return Open<reel_player>(reel_play_kill_cam, service.get(), match, reader, *request.death_time,
                           &options);
}

// A viewer goes on getting what the live game broadcasts, so that the kill messages and the
// announcer stay true. A replay adds only the broadcasts that are effects, such as a powerup's
// sound.
bool IsReplayed(const Entity& entity) {
  const int type = entity.state.type;
  if (type == entity_type::kObituary || type == entity_type::kGlobalSound ||
      type == entity_type::kAnnouncement) {
    return false;
  }
  return !entity.link.IsBroadcast() || type > entity_type::kEvent;
}

Snapshot MakeSnapshot(const Level& level, const World& world, const PlayerState& view) {
  // In Harvester, the client uses the number of a player's or a corpse's entity as an index into a
  // table of 64. The high number that a replay gives a corpse would have it write far past that.
  const bool shows_corpses = InfoValue(world.Text(config::kServerInfo), "g_gametype") != "7";

  Snapshot snapshot{.time = world.time, .view = view};
  snapshot.player_info[view.client] = world.Text(config::kPlayers + view.client);
  const EntitySet sent = level.Snapshot(world, view);
  for (const auto& [number, entity] : world.entities) {
    if (!sent[number] || !IsReplayed(entity)) continue;
    if (number < kMaxClients) {
      snapshot.player_info[number] = world.Text(config::kPlayers + number);
    } else if (entity.state.type == entity_type::kPlayer && !shows_corpses) {
      continue;
    }
    snapshot.entities.push_back(entity.state);
  }
  return snapshot;
}

}  // namespace

void Download::Run(const DownloadRequest& request) {
  std::optional<std::string> error;
  try {
    Fetch(request);
  } catch (const std::exception& problem) {
    error = problem.what();
  }
  const std::lock_guard lock(mutex_);
  error_ = std::move(error);
  is_complete_ = true;
}

void Download::Fetch(const DownloadRequest& request) {
  WorldReader reader(OpenReplay(request));
  while (reader.Next(stop_.get_token())) {
    const PlayerState* view = reader.world().StateOf(request.subject);
    if (view == nullptr) continue;
    Snapshot snapshot = MakeSnapshot(*request.level, reader.world(), *view);
    const std::lock_guard lock(mutex_);
    snapshots_.push_back(std::move(snapshot));
  }
}

bool Download::IsReady() const {
  constexpr int kEnoughMilliseconds = 1000;
  const std::lock_guard lock(mutex_);
  if (snapshots_.empty()) return false;
  return is_complete_ || snapshots_.back().time - snapshots_.front().time >= kEnoughMilliseconds;
}

bool Download::IsUsedUp() const {
  const std::lock_guard lock(mutex_);
  return is_complete_ && snapshots_.empty();
}

std::optional<int32_t> Download::NextTime() const {
  const std::lock_guard lock(mutex_);
  if (snapshots_.empty()) return std::nullopt;
  return snapshots_.front().time;
}

Snapshot Download::TakeNext() {
  const std::lock_guard lock(mutex_);
  Snapshot next = std::move(snapshots_.front());
  snapshots_.pop_front();
  return next;
}

std::optional<std::string> Download::TakeError() {
  const std::lock_guard lock(mutex_);
  return std::exchange(error_, std::nullopt);
}

}  // namespace reel::quake3
