#include "arena/client/client.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "arena/client/replay.h"
#include "arena/shared/rules.h"
#include "core/port/mutex.h"

namespace arena {
namespace {

// The server's own rules, in a world that has one player.
void PredictTick(World& world, Tick tick, reel::engine::Input input) {
  for (auto [entity, identity] : world.view<const Identity>()) {
    world.Put(entity, Command::Unpack(input));
  }
  world.singleton<Clock>().tick = tick;
  RunTick(Rules(), world);
}

}  // namespace

// The game's thread stores the token, and a kill cam's thread reads it.
class Client::SharedToken {
 public:
  void Put(const std::string& token) {
    const reel::MutexLock lock(mutex_);
    if (!token.empty()) token_ = token;
  }
  std::string Get() const {
    const reel::MutexLock lock(mutex_);
    return token_;
  }

 private:
  mutable reel::Mutex mutex_;
  std::string token_ ABSL_GUARDED_BY(mutex_);
};

Client::Client(const ClientOptions& options, reel::engine::Socket& socket)
    : true_view_(options.true_view),
      net_(socket, Replicator().schema(),
           {options.server, REEL_VERSION, options.name, options.nonce}),
      prediction_({.replicator = &Replicator(),
                   .owns = [this](EntityId id) { return OwnerOf(id) == net_.avatar(); },
                   .collides_with = IsBarrier,
                   .unpredicted = {Replicator().id<Lag>(), Replicator().id<IdleTimer>(),
                                   Replicator().id<Score>()},
                   .step = PredictTick,
                   .sync_test = options.sync_test}),
      live_(Replicator(), ClientSystems()),
      shared_token_(std::make_shared<SharedToken>()) {
  if (options.replays == nullptr) return;
  shared_token_->Put(options.token);
  replays_ =
      options.replays->WithTokens([shared_token = shared_token_] { return shared_token->Get(); });
  kill_cam_.emplace(*replays_, reel::Build(Replicator().schema()));
}

void Client::Update(Time now, Controller& controller) {
  net_.Receive(now);
  shared_token_->Put(net_.note());
  ConfirmPrediction();
  std::vector<Tick> due;
  while (const std::optional<Tick> tick = net_.TakeCommandFrame()) due.push_back(*tick);
  for (const Tick tick : due) {
    if (tick + kMaxCommandsPerUpdate > due.back()) input_ = NextInput(controller, tick);
    net_.Add(tick, input_);
    std::ranges::move(prediction_.Predict(tick, input_), std::back_inserter(predicted_));
  }
  net_.Send(now);
}

void Client::ConfirmPrediction() {
  if (!net_.playing() || net_.timeline().last_tick() <= confirmed_) return;
  confirmed_ = net_.timeline().last_tick();
  std::optional<reel::engine::Difference> misprediction =
      prediction_.Confirm(net_.timeline().At(static_cast<double>(confirmed_)).frame());
  if (!misprediction) return;
  ++mispredictions_;
  net_.Report(*std::move(misprediction));
}

reel::engine::Input Client::NextInput(Controller& controller, Tick tick) {
  const Observation observation = Observe(tick);
  Command command = controller.NextCommand(observation);
  command.aim = command.aim.value_or(observation.aim);
  const double lag = static_cast<double>(tick) - shown_.value_or(net_.playhead());
  command.lag.units = static_cast<int32_t>(std::lround(lag * kUnitsPerTick));
  return command.Pack();
}

Observation Client::Observe(Tick tick) {
  for (auto [entity, identity, body, aim, health] :
       prediction_.world().view<const Identity, const Body, const Aim, const Health>()) {
    return {tick, identity, body, aim, health, &live()};
  }
  return {.tick = tick, .seen = &live()};
}

std::optional<reel::Event> Client::Present(const Controller& controller) {
  if (!net_.playing()) return std::nullopt;
  const Observation own = Observe(confirmed_);
  player_ = own.identity.player;
  live().singleton<Viewpoint>() = {.eyes = player_, .follow = player_};
  const Aim turned = controller.PendingTurn();
  for (auto [entity, replica] : live().view<const Replica>()) {
    if (replica.id != net_.avatar()) continue;
    // It is drawn a frame behind its clock, between the last two ticks that it has predicted.
    live().Put(
        entity,
        LocalPlayer{.predicted = &prediction_.states(),
                    .tick = net_.command_clock() - 1,
                    .aim = ClampAim({own.aim.yaw + turned.yaw, own.aim.pitch + turned.pitch}),
                    .events = std::move(predicted_),
                    .predicts_hits = net_.stats().ping <= reel::engine::kMaxCompensatedPing});
    predicted_.clear();
  }
  shown_ = net_.playhead();
  live_.Step(net_.timeline(), *shown_);

  std::optional<reel::Event> death;
  for (const reel::Event& event : live().singleton<Events>()) {
    if (event.type == reel::kKill && event.target == player_) death = event;
  }
  if (death && kill_cam_) {
    SkipKillCam();
    kill_cam_->Start({.match = net_.greeting(),
                      .victim = player_,
                      .at = death->tick,
                      .exact = true,
                      .prefer_cut = true});
  }
  return death;
}

const reel::Player* Client::PlayKillCam(double seconds) {
  const reel::Player* player = kill_cam_ ? kill_cam_->Update(seconds) : nullptr;
  if (player == nullptr) {
    replay_.reset();
    return nullptr;
  }
  const reel::Clip& clip = player->clip();
  Viewpoint viewpoint =
      clip.shared ? Viewpoint{.eyes = clip.shared->subject, .follow = clip.shared->subject}
                  : Viewpoint::OfDeath(clip.subject.value_or(reel::Event{.target = player_}));
  viewpoint.true_view = true_view_;
  StepReplay(replay_, *player, viewpoint);
  return player;
}

void Client::StartPlayOfTheMatch() {
  if (!kill_cam_ || !net_.playing()) return;
  SkipKillCam();
  kill_cam_->Start(
      replays_->ReadClip({net_.greeting(), kPlayOfTheMatch, std::chrono::seconds(30)}));
}

void Client::SkipKillCam() {
  if (kill_cam_) kill_cam_->Cancel();
  replay_.reset();
}

}  // namespace arena
