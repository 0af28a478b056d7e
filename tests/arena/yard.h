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
struct Puppet final : Pilot {
  Command Decide(const Situation& situation) override {
    last = situation;
    return script ? script(situation) : command;
  }

  Scene Live() const { return Scene::Of(client->live()); }
  Scene Replay() const { return Scene::Of(*client->replay()); }

  Command command;
  std::function<Command(const Situation&)> script;
  Situation last;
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
  Puppet& Enter(const std::string& name, float x, float y) {
    Puppet& puppet = puppets.emplace_back();
    puppet.client = &match->Join(name, puppet);
    RunUntil([&] { return puppet.last.health.alive(); });
    OnServer<Body>(puppet).position = Units({x, y, 0});
    puppet.command.aim = Aim();
    Run(1s);
    return puppet;
  }

  template <class Component>
  Component& OnServer(const Puppet& puppet) {
    for (auto [entity, replica, component] :
         match->server().world().view<const Replica, Component>()) {
      if (replica.id == puppet.client->net().avatar()) return component;
    }
    throw std::runtime_error("no such player");
  }

  Aim AimAt(const Puppet& from, const Puppet& to) {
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
  std::deque<Puppet> puppets;
  std::optional<Simulation> match;
};

}  // namespace arena
