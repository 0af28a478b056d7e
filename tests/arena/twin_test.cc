// The twin test: an observer's live world, fed by snapshots, and a replay world fetched over gRPC,
// agree.
#include <map>

#include "arena/client/systems.h"
#include "reel/player.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

using reel::engine::ClientWorld;

// Both worlds are drawn twice a tick, so that posing has work to do.
constexpr double kStep = 0.5;
constexpr Tick kFirst = Ticks(13);  // In the middle of a window.
constexpr Tick kWarm = kFirst + Ticks(kLongestEffectSeconds) + 1;
constexpr Tick kLast = Ticks(40);

class Twin : public Yard {
 protected:
  static Viewpoint Watching() { return {.eyes = "alpha", .follow = "alpha", .true_view = true}; }

  void SetUp() override {
    Open(60ms);
    const reel::Timeline& network = Enter("observer", -19, 19).client->net().timeline();
    match->AddBots(12);
    ClientWorld observer(Replicator(), ClientSystems());
    observer.world().singleton<Viewpoint>() = Watching();
    for (double now = Ticks(2); now <= kLast; now += kStep) {
      RunUntil([&] { return static_cast<double>(network.last_tick()) >= now; });
      observer.Step(network, now);
      if (now >= kWarm) live[now] = {StateOf(observer.world()), Scene::Of(observer.world())};
    }
    Must(match->Finish());
  }

  // On how many steps after the warm-up a replay with these systems agrees with the live world.
  size_t Agreements(std::span<const System> systems) {
    reel::Player player(service.client().Read({.match = "yard", .from = kFirst, .to = kLast}));
    ClientWorld replay(Replicator(), systems);
    World& world = replay.world();
    world.singleton<Viewpoint>() = Watching();
    size_t agreements = 0;
    while (player.Wait(reel::test::kForever) &&
           player.Advance(kStep * kTickSeconds) == reel::Player::State::kPlaying) {
      replay.Step(player.timeline(), player.tick());
      if (player.tick() >= kWarm &&
          std::pair(StateOf(world), Scene::Of(world)) == live.at(player.tick())) {
        ++agreements;
      }
    }
    Must(player.status());
    return agreements;
  }

  std::map<double, std::pair<State, Scene>> live;
};

TEST_F(Twin, AReplayWorldAgreesWithTheLiveOneOnEveryStepAndNeedsEverySystem) {
  ASSERT_EQ(live.size(), (kLast - kWarm) / kStep + 1);
  EXPECT_EQ(Agreements(ClientSystems()), live.size());

  // The first chooses the moments, without which the rest cannot run at all.
  for (size_t i = 1; i < ClientSystems().size(); ++i) {
    const System& system = ClientSystems()[i];
    std::vector<System> rest(ClientSystems().begin(), ClientSystems().end());
    rest.erase(rest.begin() + i);
    const bool predicts =
        std::ranges::count(system.access, reel::engine::Access::To<const LocalPlayer>()) > 0;
    EXPECT_EQ(Agreements(rest) == live.size(), predicts) << "without " << system.name;
  }
}

}  // namespace
}  // namespace arena
