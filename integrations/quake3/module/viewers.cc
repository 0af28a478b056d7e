#include "integrations/quake3/module/viewers.h"

#include "fmt/format.h"

#include "integrations/quake3/game/text.h"

namespace reel::quake3 {
namespace {

// A client picks its weapon when it sees its own spawn count change, but not in the snapshot that
// returns it to its own view. So it is shown the old count for this long first.
constexpr int kReturnMilliseconds = 100;

bool IsInPlay(const PlayerState& state) {
  const int type = state.move_type;
  const bool is_idle =
      type == move_type::kDead || type == move_type::kSpectator || type == move_type::kIntermission;
  return !is_idle && !IsFollowing(state);
}

// The blank lines move the text from the middle of the screen to below the crosshair.
std::string CaptionCommand(const std::string& caption) {
  return fmt::format("cp \"{}{}\n^3Fire to skip\"", std::string(12, '\n'), caption);
}

}  // namespace

std::shared_ptr<Replay> Viewers::NewReplay(std::shared_ptr<Download> download, int32_t start_time,
                                           std::string caption) {
  auto replay =
      std::make_shared<Replay>(std::move(download), slots_, start_time, std::move(caption));
  replays_.push_back(replay);
  return replay;
}

void Viewers::Show(int client, std::shared_ptr<Replay> replay) {
  Stop(client);
  viewers_[client].replay = std::move(replay);
}

void Viewers::OnInput(int client) {
  Viewer& viewer = viewers_[client];
  if (!viewer.is_watching) return;
  const bool was_holding_fire = viewer.is_holding_fire;
  viewer.is_holding_fire = engine_.LastInput(client).is_firing;
  if (viewer.is_holding_fire && !was_holding_fire) viewer.has_skipped = true;
}

std::vector<std::string> Viewers::Advance(int32_t now, const std::optional<Vector>& void_point) {
  std::vector<std::string> errors;
  std::erase_if(replays_, [](const std::weak_ptr<Replay>& replay) { return replay.expired(); });
  if (!replays_.empty()) busy_until_ = now + kReturnMilliseconds;
  if (now > busy_until_ && commands_.empty()) return errors;

  for (const std::weak_ptr<Replay>& held : replays_) {
    const std::shared_ptr<Replay> replay = held.lock();
    replay->Advance(now);
    if (std::optional<std::string> error = replay->TakeError()) errors.push_back(*error);
  }
  if (!replays_.empty() && !stage_.AllClientsFitInAMask()) {
    errors.emplace_back("a client is in slot 32 or higher, where the engine cannot hide entities");
  }
  for (int client = 0; client < game_.max_clients; ++client) {
    if (viewers_[client].replay) Update(client, now);
  }
  SendCommands();
  SetStage(now, void_point);
  return errors;
}

void Viewers::StopAll() {
  for (int client = 0; client < kMaxClients; ++client) Stop(client);
  SendCommands();
}

void Viewers::Update(int client, int32_t now) {
  Viewer& viewer = viewers_[client];
  const PlayerState* live = game_.StateOf(client);
  const Replay::State state = viewer.replay->state();
  if (live == nullptr || IsInPlay(*live) || viewer.has_skipped || state == Replay::State::kOver ||
      !stage_.AllClientsFitInAMask()) {
    if (viewer.is_watching) viewer.returning_until = now + kReturnMilliseconds;
    Stop(client);
    return;
  }
  if (state == Replay::State::kWaiting) return;

  if (!viewer.is_watching) {
    viewer.is_watching = true;
    viewer.is_holding_fire = engine_.LastInput(client).is_firing;
    viewer.spawn_count = live->persistent[persistent::kSpawnCount];
    commands_.emplace_back(client, CaptionCommand(viewer.replay->caption()));
  }
  TellOfStandIns(client, viewer.replay->stand_in_info());
}

void Viewers::Stop(int client) {
  Viewer& viewer = viewers_[client];
  if (viewer.is_watching) commands_.emplace_back(client, "cp \"\"");
  TellOfStandIns(client, {});
  viewer.replay.reset();
  viewer.is_watching = false;
  viewer.has_skipped = false;
}

// Only this client is told. Its copy of the config strings then differs from the server's, until
// the stand-in goes and it is sent the real one again.
void Viewers::TellOfStandIns(int client, const std::map<int, std::string>& wanted) {
  std::map<int, std::string>& told = viewers_[client].stand_in_info;
  if (told == wanted) return;
  const auto tell = [&](int slot, const std::string& info) {
    for (std::string& command : ConfigStringCommands(config::kPlayers + slot, info)) {
      commands_.emplace_back(client, std::move(command));
    }
  };
  for (const auto& [slot, info] : told) {
    if (!wanted.contains(slot)) tell(slot, game_.PlayerInfo(slot));
  }
  for (const auto& [slot, info] : wanted) {
    if (told[slot] != info) tell(slot, info);
  }
  told = wanted;
}

// Sending can drop a client, which runs the game and calls OnLeave. So it is done when nothing is
// half changed, and before the stage is set.
void Viewers::SendCommands() {
  for (const auto& [client, command] : std::exchange(commands_, {})) {
    if (game_.IsConnected(client)) engine_.SendCommand(client, command);
  }
}

void Viewers::SetStage(int32_t now, const std::optional<Vector>& void_point) {
  std::map<int, const Replay*> by_viewpoint;
  uint32_t viewpoints = 0;
  for (int client = 0; client < game_.max_clients; ++client) {
    const Viewer& viewer = viewers_[client];
    if (viewer.is_watching) {
      PlayerState& view = stage_.EditView(client);
      const PlayerState live = std::exchange(view, viewer.replay->view());
      // A client that is told of no recent input thinks that it has been cut off.
      view.command_time = engine_.LastInput(client).time;
      view.ping = live.ping;
      view.persistent[persistent::kScore] = live.persistent[persistent::kScore];
      view.persistent[persistent::kRank] = live.persistent[persistent::kRank];
      by_viewpoint[view.client] = viewer.replay.get();
      viewpoints |= 1U << view.client;
    } else if (now < viewer.returning_until) {
      stage_.EditView(client).persistent[persistent::kSpawnCount] = viewer.spawn_count;
    }
  }
  if (viewpoints == 0) return;

  stage_.HideLiveEntities(viewpoints);
  for (const auto& [viewpoint, replay] : by_viewpoint) {
    for (const EntityState& entity : replay->entities()) stage_.Add(entity, viewpoint);
    if (void_point) stage_.OpenDoors(replay->view(), replay->portal_slot(), *void_point);
  }
  stage_.Publish();
}

}  // namespace reel::quake3
