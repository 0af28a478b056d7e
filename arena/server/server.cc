#include "arena/server/server.h"

#include <array>
#include <chrono>
#include <utility>

#include "arena/server/bots.h"
#include "arena/server/rules.h"

namespace arena {
namespace {

using reel::engine::System;

constexpr std::array<const char*, kMaxPlayers> kBots = {
    "alpha",  "bravo",   "charlie", "delta", "echo",    "foxtrot",  "golf",    "hotel",
    "india",  "juliett", "kilo",    "lima",  "mike",    "november", "oscar",   "papa",
    "quebec", "romeo",   "sierra",  "tango", "uniform", "victor",   "whiskey", "xray"};

std::span<const System> ServerSystems() {
  static const std::array systems = {
      System::Of<RespawnPlayers>("respawn"), System::Of<ThinkBots>("bots"),
      System::Of<MovePlayers>("move"),       System::Of<FireRifles>("rifles"),
      System::Of<ResolveDamage>("damage"),
  };
  return systems;
}

reel::MatchHeader StartingNow(reel::MatchHeader header) {
  header.start_ms =
      std::chrono::floor<reel::Duration>(std::chrono::system_clock::now().time_since_epoch())
          .count();
  return header;
}

}  // namespace

std::string PlayerId(int seat) { return kBots.at(seat); }

Server::Server(const std::string& match, int players, uint64_t seed,
               std::unique_ptr<reel::ChunkSink> sink)
    : frame_(Bridge().schema()), recorder_(StartingNow(Header(match)), std::move(sink)) {
  world_.singleton<Dice>().engine.seed(seed);
  for (int seat = 0; seat < players; ++seat) {
    const Identity identity{PlayerId(seat), "Bot " + std::to_string(seat + 1),
                            seat % 2 == 0 ? "red" : "blue"};
    world_.Create(identity, Body(), Aim(), Health(), Score(), Command(), Rifle(), Respawn(),
                  Brain());
  }
}

absl::Status Server::Tick() {
  RunTick(ServerSystems(), world_);
  reel::Delta& delta = recorder_.On(reel::kMainTrack);
  Bridge().Capture(world_, frame_, delta);
  for (reel::Event& event : std::exchange(world_.singleton<Events>(), {}))
    delta.Emit(std::move(event));
  absl::Status status = frame_.Apply(frame_.tick() + 1, delta);
  status.Update(recorder_.Commit(frame_.tick()));
  return status;
}

}  // namespace arena
