// A simulated match whose players follow scripts, recorded over gRPC.
#pragma once

#include <chrono>
#include <deque>
#include <functional>

#include "arena/client/scene.h"
#include "arena/simulation.h"
#include "tests/support/checks.h"
#include "tests/support/network.h"

namespace arena {

using namespace std::chrono_literals;
using reel::test::Must;

// A player who gives one command until given another. Teams alternate, and red is first.
struct ScriptedPlayer final : Controller {
  Command NextCommand(const Observation& observation) override {
    last = observation;
    return script ? script(observation) : command;
  }

  Scene Live() const { return Scene::Of(client->live()); }
  Scene Replay() const { return Scene::Of(*client->replay()); }

  Command command;
  std::function<Command(const Observation&)> script;
  Observation last;
  Client* client = nullptr;
};

class Yard : public testing::Test {
 protected:
  void Open(Time round_trip) {
    match.emplace(
        SimulationOptions{.match = "yard", .network = {round_trip}, .replays = &service.client()},
        service.client().NewSink());
  }

  // It stands at x, y, facing along the x axis, once its client has settled.
  ScriptedPlayer& Enter(const std::string& name, float x, float y) {
    ScriptedPlayer& player = players.emplace_back();
    player.client = &match->Join(name, player);
    RunUntil([&] { return player.last.health.alive(); });
    OnServer<Body>(player).position = Units({x, y, 0});
    player.command.aim = Aim();
    Run(1s);
    return player;
  }

  template <class Component>
  Component& OnServer(const ScriptedPlayer& player) {
    for (auto [entity, replica, component] :
         match->server().world().view<const Replica, Component>()) {
      if (replica.id == player.client->net().avatar()) return component;
    }
    throw std::runtime_error("no such player");
  }

  Aim AimAt(const ScriptedPlayer& from, const ScriptedPlayer& to) {
    return AimAlong(Chest(Metres(OnServer<Body>(to).position)) -
                    Eye(Metres(OnServer<Body>(from).position)));
  }

  Tick tick() { return match->server().frame().tick(); }
  void Run(Time duration) { Must(match->Run(duration)); }
  void RunUntil(const std::function<bool()>& condition) {
    for (int frames = 0; !condition(); ++frames) {
      if (frames == Ticks(30)) throw std::runtime_error("it never happened");
      Run(reel::engine::kFrame);
    }
  }

  reel::test::TestService service;
  std::deque<ScriptedPlayer> players;
  std::optional<Simulation> match;
};

}  // namespace arena
