#include "arena/server/server.h"

#include <cmath>
#include <utility>

#include "arena/shared/rules.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wall_clock.h"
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
  net_.Send(frame_, now);
  status.Update(recorder_.Commit(tick));
  return status;
}

void Server::End() {
  net_.Close("the match is over");
  recorder_.End();
}

absl::StatusOr<EntityId> Server::Join(const std::string& name) {
  if (avatars_.size() == seats_) return reel::ResourceExhausted("all {} seats are taken", seats_);
  if (players_.size() == reel::kMaxPlayers)
    return reel::ResourceExhausted("the match has had too many players");
  if (name.empty() || name != reel::Printable(name))
    return reel::InvalidArgument("a name must be printable text");

  std::string player = name;
  for (int copy = 2; !players_.insert(player).second; ++copy)
    player = fmt::format("{}-{}", name, copy);
  int reds_ahead = 0;
  for (auto [entity, other] : world_.view<const Identity>())
    reds_ahead += other.team == kRed ? 1 : -1;
  const Identity identity{player, player, std::string(reds_ahead > 0 ? kBlue : kRed)};

  const EntityId id = players_.size();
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
