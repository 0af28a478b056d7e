#include "arena/server/server.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "arena/shared/rules.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wall_clock.h"
#include "reel/highlights.h"
#include "reel/limits.h"

namespace arena {
namespace {

reel::MatchHeader StartingNow(reel::MatchHeader header) {
  header.start_ms = reel::UnixMilliseconds();
  return header;
}

}  // namespace

Server::Server(const ServerOptions& options, reel::engine::Socket& socket,
               std::unique_ptr<reel::ChunkSink> sink)
    : seats_(options.seats),
      frame_(Bridge().schema()),
      net_(socket, *this, Bridge().schema(),
           {.version = REEL_VERSION, .greeting = options.match, .seed = options.seed}),
      recorder_(StartingNow(Header(options.match)), std::move(sink)) {
  if (options.replays != nullptr) tickets_.emplace(*options.replays, options.match);
  world_.singleton<Past>().frames = &net_.history();
  world_.Create(Replica{Standings::kId}, Standings());
}

absl::Status Server::Step(Time now) {
  const Tick tick = frame_.tick() + 1;
  for (const auto& [avatar, input, ping] : net_.TakeInputs(tick)) {
    Command command = Command::Unpack(input);
    const double granted =
        reel::engine::GrantRewind(static_cast<double>(command.lag.units) / kUnitsPerTick, ping);
    command.lag.units = static_cast<int32_t>(std::lround(granted * kUnitsPerTick));
    world_.Put(avatars_.at(avatar), command);
    world_.Put(avatars_.at(avatar), command.lag);
  }
  RunRules(world_, tick);

  // One capture serves the network and the recording.
  reel::Delta& delta = recorder_.On(reel::kMainTrack);
  Bridge().Capture(world_, frame_, delta);
  delta.events() = std::exchange(world_.singleton<Events>(), {});
  absl::Status status = frame_.Apply(tick, delta);
  std::ranges::copy_if(frame_.events(), std::back_inserter(kills_),
                       [](const reel::Event& event) { return event.type == reel::kKill; });
  if (tickets_) tickets_->Deliver(tick, net_);
  net_.Send(frame_, now);
  status.Update(recorder_.Commit(tick));
  return status;
}

absl::Status Server::EndRecording() {
  const reel::MatchInfo match{.header = Header(""), .ticks = reel::TickRange{0, frame_.tick()}};
  absl::Status status;
  for (const reel::Highlight& play : reel::RankPlays(match, kills_, roster_, {.top = 1}))
    status = recorder_.Share({kPlayOfTheMatch, play.ticks, {"all"}, play.player, play.title});
  recorder_.End();
  return status;
}

absl::StatusOr<EntityId> Server::Join(const std::string& name) {
  if (avatars_.size() == seats_) return reel::ResourceExhausted("all {} seats are taken", seats_);
  if (roster_.size() == reel::kMaxPlayers)
    return reel::ResourceExhausted("the match has had too many players");
  if (name.empty() || name != reel::Printable(name))
    return reel::InvalidArgument("a name must be printable text");

  std::string player = name;
  for (int copy = 2; std::ranges::count(roster_, player, &reel::RosterEntry::player) > 0; ++copy)
    player = fmt::format("{}-{}", name, copy);
  int reds_ahead = 0;
  for (auto [entity, other] : world_.view<const Identity>())
    reds_ahead += other.team == kRed ? 1 : -1;
  const Identity identity{player, player, std::string(reds_ahead > 0 ? kBlue : kRed)};

  roster_.push_back({player, player, identity.team, frame_.tick() + 1});
  const EntityId id = roster_.size();
  if (tickets_) tickets_->Order(id, player);
  Body body;
  Aim aim;
  Health health;
  Spawn(identity, id, body, aim, health);
  avatars_[id] =
      world_.Create(Replica{id}, identity, body, aim, health, Abilities(), Score(), Footprints());
  return id;
}

void Server::Leave(EntityId avatar) {
  world_.Destroy(avatars_.extract(avatar).mapped());
  world_.EndTick();
}

bool Server::Valid(reel::engine::Input input) const { return Command::Valid(input); }

}  // namespace arena
