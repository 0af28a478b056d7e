#include "arena/simulation.h"

#include <algorithm>

#include "arena/client/bot.h"
#include "arena/client/scene.h"
#include "arena/server/line_of_sight.h"
#include "core/base/status.h"

namespace arena {
namespace {

using reel::engine::kFrame;

constexpr Time kTimeStep = std::chrono::milliseconds(1);

// The part of the server's state that the kill cam of this death is to show.
State StateInSight(const reel::Frame& frame, const reel::Event& death) {
  std::optional<EntityId> killer;
  std::optional<EntityId> victim;
  for (const auto& [id, entity] : frame.entities()) {
    const std::string player = Replicator().Read<Identity>(frame, id).value_or(Identity()).player;
    if (!player.empty() && player == death.actor) killer = id;
    if (player == death.target) victim = id;
  }
  const std::optional<EntityId> viewer = killer ? killer : victim;
  State state;
  for (const auto& [id, entity] : frame.entities()) {
    if (id == killer || id == victim || (viewer && CouldSee(frame, *viewer, id))) {
      state.emplace_back(id, entity->components);
    }
  }
  return state;
}

bool ShotHits(World& replay, const reel::Event& death) {
  const Scene scene = Scene::Of(replay);
  const Scene::Character* killer = scene.Find(death.actor);
  const Scene::Character* victim = scene.Find(death.target);
  return killer != nullptr && victim != nullptr &&
         Ray{Eye(killer->pose.feet), killer->pose.facing}.Intersect(PlayerBox(victim->pose.feet));
}

}  // namespace

Simulation::Simulation(const SimulationOptions& options, std::unique_ptr<reel::ChunkSink> sink)
    : options_(options),
      network_(options.network, options.seed),
      socket_(network_.Open("server")),
      server_({.match = options.match,
               .seats = kMaxSeats,
               .seed = options.seed,
               .threads = options.threads,
               .debug_track = options.debug_track,
               .rules = options.rules},
              *socket_, std::move(sink)) {}

Client& Simulation::Join(const std::string& name, Controller& controller) {
  std::unique_ptr<reel::engine::Socket> socket =
      network_.Open(fmt::format("client {}", seats_.size()));
  absl::StatusOr<std::string> token = "";
  if (options_.replays != nullptr) {
    token = options_.replays->PlayerToken({options_.match, name, std::chrono::hours(24)});
  }
  token_status_.Update(token.status());
  const ClientOptions options{.server = socket_->address(),
                              .name = name,
                              .nonce = seats_.size(),
                              .replays = options_.replays,
                              .true_view = options_.true_view,
                              .sync_test = options_.sync_test,
                              .token = token.value_or("")};
  auto client = std::make_unique<Client>(options, *socket);
  return *seats_.emplace_back(Seat{&controller, std::move(socket), std::move(client)}).client;
}

void Simulation::AddBots(int count) {
  for (int i = 0; i < count; ++i) {
    const auto number = static_cast<int>(bots_.size());
    bots_.push_back(std::make_unique<Bot>(options_.seed * kMaxSeats + number));
    Join(BotName(number), *bots_.back());
  }
}

void Simulation::Leave(const Client& client) {
  for (Seat& seat : seats_) {
    if (seat.client.get() == &client) seat.client.reset();
  }
}

void Simulation::Stall(const Client& client, Time busy) {
  for (Seat& seat : seats_) {
    if (seat.client.get() == &client) seat.busy_until = std::max(seat.busy_until, now_) + busy;
  }
}

absl::Status Simulation::Run(Time duration) {
  REEL_RETURN_IF_ERROR(token_status_);
  for (const Time end = now_ + duration; now_ < end; now_ += kTimeStep) {
    network_.AdvanceTo(now_);
    server_.Receive(now_);
    clock_.Advance(now_);
    while (clock_.Take()) REEL_RETURN_IF_ERROR(StepServer());
    // Each display has a phase of its own, so that clients see the others between ticks.
    Time phase{};
    for (Seat& seat : seats_) {
      phase += 3 * kTimeStep;
      if (seat.client == nullptr || now_ < seat.busy_until) continue;
      seat.client->Update(now_, *seat.controller);
      if ((now_ + phase) % kFrame == Time()) REEL_RETURN_IF_ERROR(Draw(seat));
    }
  }
  return absl::OkStatus();
}

absl::Status Simulation::StepServer() {
  REEL_RETURN_IF_ERROR(server_.Step(now_));
  server_frames_.Push(server_.frame());
  report_.kills += std::ranges::count(server_.frame().events(), reel::kKill, &reel::Event::type);
  // A refused match shows at once, and one that is accepted is there for the first kill cam.
  if (server_.frame().tick() == 0) return server_.recorder().Flush();
  if (options_.replays != nullptr) REEL_RETURN_IF_ERROR(KeepKillCamsAlive());
  return server_.recorder().WaitForRoom();
}

// On a slow machine this clock falls behind the wall's, and so does the recorder's sending. The
// service would then take the game to have paused, and end its kill cams early.
absl::Status Simulation::KeepKillCamsAlive() {
  constexpr auto kFlushInterval = std::chrono::milliseconds(500);
  const auto wall_time = std::chrono::steady_clock::now();
  if (wall_time < next_flush_) return absl::OkStatus();
  next_flush_ = wall_time + kFlushInterval;
  return server_.recorder().Flush();
}

absl::Status Simulation::Draw(Seat& seat) {
  Client& client = *seat.client;
  const std::optional<reel::Event> death = client.Present(*seat.controller);
  report_.live_hash = HashOf(client.live(), report_.live_hash);
  if (death && client.kill_cam() != nullptr) {
    seat.due = std::max<Tick>(0, death->tick - Ticks(8));
    seat.watching = {*death, {seat.due, death->tick + Ticks(2)}};
  }
  if (!seat.watching) return absl::OkStatus();
  return WatchKillCam(seat);
}

absl::Status Simulation::WatchKillCam(Seat& seat) {
  Client& client = *seat.client;
  reel::KillCam& kill_cam = *client.kill_cam();
  if (!client.in_kill_cam()) {  // Its controller has skipped it.
    seat.watching.reset();
    return absl::OkStatus();
  }
  // This clock runs far ahead of the wall's, so it stops while the service catches up.
  if (!kill_cam.Wait(reel::Duration(100))) {
    REEL_RETURN_IF_ERROR(server_.recorder().Flush());
    if (!kill_cam.Wait(reel::Recorder::kPatience)) {
      return reel::DeadlineExceeded("a kill cam never came");
    }
  }
  PlayedKillCam& cam = *seat.watching;
  if (const reel::Player* player = client.PlayKillCam(kTickSeconds)) {
    if (seat.due == cam.death.tick && WeaponOf(cam.death) == kRifle) {
      cam.shot_hit = ShotHits(*client.replay(), cam.death);
    }
    const auto due = static_cast<double>(seat.due);
    ++seat.due;
    if (cam.faithful) {
      cam.faithful =
          player->tick() == due &&
          StateOf(*client.replay()) == StateInSight(server_frames_.At(due).frame(), cam.death);
    }
    return absl::OkStatus();
  }
  cam.ticks.to = std::min(cam.ticks.to, server_frames_.last_tick());
  if (seat.due != cam.ticks.to + 1) cam.faithful = false;
  report_.kill_cams.push_back(std::move(cam));
  seat.watching.reset();
  return reel::At("a kill cam failed", kill_cam.status());
}

absl::Status Simulation::WatchPlayOfTheMatch(Client& client) {
  client.StartPlayOfTheMatch();
  if (!client.in_kill_cam()) return absl::OkStatus();
  while (client.in_kill_cam()) {
    if (!client.kill_cam()->Wait(reel::Recorder::kPatience)) {
      return reel::DeadlineExceeded("the play of the match never came");
    }
    client.PlayKillCam(/*seconds=*/0.25);
  }
  const absl::Status& status = client.kill_cam()->status();
  if (absl::IsNotFound(status)) return absl::OkStatus();  // A match with no kills has none.
  if (status.ok()) ++report_.saw_play_of_the_match;
  return reel::At("the play of the match failed", status);
}

absl::StatusOr<SimulationReport> Simulation::Finish() {
  REEL_RETURN_IF_ERROR(server_.EndRecording());
  REEL_RETURN_IF_ERROR(server_.recorder().Flush());
  // The last frame is sent until everyone has it, so that those who died at the end hear of it.
  for (const Time end = now_ + std::chrono::seconds(3); now_ < end; now_ += kFrame) {
    network_.AdvanceTo(now_);
    server_.Receive(now_);
    server_.Resend(now_);
    for (Seat& seat : seats_) {
      if (seat.client == nullptr) continue;
      seat.client->Update(now_, *seat.controller);
      REEL_RETURN_IF_ERROR(Draw(seat));
    }
  }
  for (Seat& seat : seats_) {
    if (seat.client == nullptr) continue;
    REEL_RETURN_IF_ERROR(seat.client->net().status());
    while (seat.watching) REEL_RETURN_IF_ERROR(WatchKillCam(seat));
    REEL_RETURN_IF_ERROR(WatchPlayOfTheMatch(*seat.client));
    report_.mispredictions += seat.client->mispredictions();
    report_.desyncs += seat.client->desyncs();
  }
  std::ranges::stable_sort(report_.kill_cams, {},
                           [](const PlayedKillCam& cam) { return cam.death.tick; });
  return report_;
}

}  // namespace arena
