#include "arena/server/server.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "arena/server/line_of_sight.h"
#include "arena/shared/rules.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/wall_clock.h"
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
      server_world_(options.rules, options.threads),
      debug_track_(DebugTrack::SystemsOf(server_world_)),
      net_(socket, *this, Replicator().schema(),
           {.version = REEL_VERSION, .greeting = options.match, .seed = options.seed}),
      recorder_(StartingNow(debug_track_.Header(options.match)), std::move(sink),
                {.could_see = CouldSee}) {
  if (options.replays != nullptr) token_issuer_.emplace(*options.replays, options.match);
  if (!options.debug_track) return;
  // If the track is refused, every Commit fails too, which reports the error.
  const auto track = recorder_.AddTrack(DebugTrack::Track());
  if (track.ok()) debug_track_id_ = *track;
}

Events Server::TakeInputs(Tick tick) {
  Events reports;
  for (const auto& [avatar, input, ping, mispredictions] : net_.TakeInputs(tick)) {
    Command command = Command::Unpack(input);
    const double granted =
        reel::engine::GrantRewind(static_cast<double>(command.lag.units) / kUnitsPerTick, ping);
    command.lag.units = static_cast<int32_t>(std::lround(granted * kUnitsPerTick));
    LineupEntry& player = lineup_.at(avatar);
    player.input = command.Pack();
    for (const reel::engine::Difference& difference : mispredictions) {
      reports.push_back(DebugTrack::ToEvent({player.identity.player, difference}));
    }
  }
  return reports;
}

absl::Status Server::Step(Time now) {
  const Tick tick = frame().tick() + 1;
  Events reports = TakeInputs(tick);
  // One capture serves the network and the recording.
  absl::Status status = server_world_.Step(lineup_, recorder_.On(reel::kMainTrack));
  if (debug_track_id_) {
    debug_track_.Write(lineup_, server_world_, recorder_.On(*debug_track_id_));
    recorder_.On(*debug_track_id_).events() = std::move(reports);
  }
  std::ranges::copy_if(frame().events(), std::back_inserter(kills_),
                       [](const reel::Event& event) { return event.type == reel::kKill; });
  for (const EntityId avatar : server_world_.IdlePlayers()) {
    net_.Dismiss(avatar, "dropped for being idle");
  }
  if (token_issuer_) token_issuer_->Deliver(tick, net_);
  net_.Send(frame(), now);
  status.Update(recorder_.Commit(tick));
  return status;
}

absl::Status Server::EndRecording() {
  const reel::MatchInfo match{.header = Header(""), .ticks = reel::TickRange{0, frame().tick()}};
  absl::Status status;
  for (const reel::Highlight& play : reel::RankHighlights(match, kills_, roster_, {.top = 1})) {
    status = recorder_.Share({kPlayOfTheMatch, play.ticks, {"all"}, play.player, play.title});
  }
  recorder_.End();
  return status;
}

absl::StatusOr<EntityId> Server::Join(const std::string& name) {
  if (lineup_.size() == seats_) return reel::ResourceExhausted("all {} seats are taken", seats_);
  if (roster_.size() == reel::kMaxPlayers) {
    return reel::ResourceExhausted("the match has had too many players");
  }
  if (name.empty() || name != reel::Printable(name)) {
    return reel::InvalidArgument("a name must be printable text");
  }

  std::string player = name;
  for (int copy = 2; std::ranges::count(roster_, player, &reel::RosterEntry::player) > 0; ++copy) {
    player = fmt::format("{}-{}", name, copy);
  }
  int reds_ahead = 0;
  for (const auto& [id, other] : lineup_) reds_ahead += other.identity.team == kRed ? 1 : -1;
  const Identity identity{player, player, std::string(reds_ahead > 0 ? kBlue : kRed)};

  roster_.push_back({player, player, identity.team, frame().tick() + 1});
  const EntityId id = roster_.size();
  if (token_issuer_) token_issuer_->Request(id, player);
  lineup_[id] = {identity};
  return id;
}

void Server::Leave(EntityId avatar) { lineup_.erase(avatar); }

bool Server::Valid(reel::engine::Input input) const { return Command::Valid(input); }

}  // namespace arena
