// The twin test: an observer's live world, and a replay world fetched over gRPC, agree.
#include <map>

#include "arena/client/scene.h"
#include "arena/client/systems.h"
#include "arena/server/server.h"
#include "arena/shared/components.h"
#include "reel/client_world.h"
#include "reel/player.h"
#include "tests/support/checks.h"
#include "tests/support/network.h"

namespace arena {
namespace {

using reel::engine::ClientWorld;
using reel::engine::System;
using reel::test::Must;

// Both worlds are drawn twice a tick, so that posing has work to do.
constexpr double kStep = 0.5;
constexpr reel::Tick kFirst = Ticks(13);  // In the middle of a window.
constexpr reel::Tick kWarm = kFirst + Ticks(kLongestEffectSeconds) + 1;
constexpr reel::Tick kLast = Ticks(45);

class Twin : public testing::Test {
 protected:
  void SetUp() override {
    Server server("twin", 12, /*seed=*/3, service.client().NewSink());
    reel::Timeline network(Ticks(1));
    ClientWorld observer(Bridge(), ClientSystems());
    observer.world().singleton<Viewpoint>().player = PlayerId(0);
    for (double now = 0; now <= kLast; now += kStep) {
      while (static_cast<double>(server.frame().tick()) < now) {
        ASSERT_OK(server.Tick());
        network.Push(server.frame());
      }
      observer.Step(network, now);
      if (now >= kWarm) live[now] = Scene::Of(observer.world());
    }
    server.recorder().End();
    ASSERT_OK(server.recorder().Flush());
  }

  // On how many steps after the warm-up a replay with these systems agrees with the live world.
  size_t Agreements(std::span<const System> systems) {
    reel::Player player(service.client().Read({.match = "twin", .from = kFirst}));
    ClientWorld replay(Bridge(), systems);
    replay.world().singleton<Viewpoint>().player = PlayerId(0);
    size_t agreements = 0;
    while (player.Wait(reel::test::kForever) &&
           player.Advance(kStep * kTickSeconds) == reel::Player::State::kPlaying) {
      replay.Step(player.timeline(), player.tick());
      if (player.tick() >= kWarm && Scene::Of(replay.world()) == live.at(player.tick()))
        ++agreements;
    }
    Must(player.status());
    return agreements;
  }

  reel::test::TestService service;
  std::map<double, Scene> live;
};

TEST_F(Twin, AReplayWorldAgreesWithTheLiveOneOnEveryTick) {
  ASSERT_EQ(live.size(), (kLast - kWarm) / kStep + 1);
  EXPECT_EQ(Agreements(ClientSystems()), live.size());
}

TEST_F(Twin, FailsWithAnySystemTakenOut) {
  for (size_t i = 0; i < ClientSystems().size(); ++i) {
    std::vector<System> systems(ClientSystems().begin(), ClientSystems().end());
    systems.erase(systems.begin() + i);
    EXPECT_LT(Agreements(systems), live.size()) << "without " << ClientSystems()[i].name;
  }
}

}  // namespace
}  // namespace arena
