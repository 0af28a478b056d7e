// Impacts, debris and budgets, in a client world that is fed by hand.
#include "arena/client/systems.h"
#include "arena/shared/level.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

using testing::SizeIs;

class ClientEffects : public testing::Test {
 protected:
  // At the floor, along a line.
  static Events Shots(int count, float apart) {
    Events events;
    for (int i = 0; i < count; ++i) {
      const glm::ivec3 end = Units({-18 + apart * static_cast<float>(i), 14, 0});
      events.push_back(
          {.type = std::string(kShot),
           .data = {{"weapon", std::string(kRifle)}, {"x", end.x}, {"y", end.y}, {"z", 0}}});
    }
    return events;
  }

  Scene Step(Events events = {}) {
    for (auto [entity, body] : server.view<Body>()) {
      body.position.x = static_cast<int32_t>(frame.tick() + 1);
    }
    reel::Delta delta;
    Replicator().Capture(server, frame, delta);
    delta.events() = std::move(events);
    Must(frame.Apply(frame.tick() + 1, delta));
    timeline.Push(frame);
    client.Step(timeline, static_cast<double>(frame.tick()));
    return Scene::Of(client.world());
  }

  World server;
  reel::Frame frame{Replicator().schema()};
  reel::Timeline timeline{4};
  reel::engine::ClientWorld client{Replicator(), ClientSystems()};
};

TEST_F(ClientEffects, ABurstOfContactsIsSpreadOverFramesAndNoneIsLost) {
  EXPECT_THAT(Step(Shots(10, 0.5F)).decals, SizeIs(4));
  EXPECT_THAT(Step().decals, SizeIs(8));
  EXPECT_THAT(Step().decals, SizeIs(10));
}

TEST_F(ClientEffects, DecalsThatOverlapBecomeOneThatCoversThem) {
  const float single = Step(Shots(1, 0)).decals.at(0).radius;
  const Scene scene = Step(Shots(2, single));
  ASSERT_THAT(scene.decals, SizeIs(1));
  EXPECT_NEAR(scene.decals[0].radius, 2 * single, 0.002);
  while (frame.tick() < Ticks(kLongestEffectSeconds)) Step();
  EXPECT_THAT(Step().decals, SizeIs(0));
}

TEST_F(ClientEffects, DebrisBouncesOnTheLevelAndIsNoPartOfTheRules) {
  Scene scene = Step(Shots(4, 1));
  ASSERT_THAT(scene.debris, SizeIs(8));
  float highest = 0;
  while (frame.tick() < Ticks(1.4)) {
    scene = Step();
    for (const glm::vec3 piece : scene.debris) {
      ASSERT_GE(piece.z, Debris::kSize);
      highest = std::max(highest, piece.z);
    }
  }
  EXPECT_GT(highest, 0.15);
  for (const glm::vec3 piece : scene.debris) EXPECT_EQ(piece.z, Debris::kSize);

  using reel::engine::Access;
  for (const System& system : ClientSystems()) {
    for (const auto& [type, replication] : Replicator().replications()) {
      EXPECT_THAT(system.access, testing::Not(testing::Contains(Access{type, true})))
          << system.name;
    }
  }
}

TEST_F(ClientEffects, ACrowdIsPosedInTurnsAndTheSubjectOnEveryFrame) {
  constexpr EntityId kCrowd = 3000;
  for (EntityId id = 1; id <= kCrowd; ++id) {
    server.Create(Replica{id}, Identity{std::to_string(id)}, Body(), Aim(), Health{1}, Score());
  }
  client.world().singleton<Viewpoint>().eyes = std::to_string(kCrowd);
  for (int32_t tick = 0; tick < 12; ++tick) {
    const Scene scene = Step();
    const auto age = [&](const Scene::Character& character) {
      return tick - Units(character.pose.feet).x;
    };
    EXPECT_EQ(age(*scene.Find(kCrowd)), 0);
    EXPECT_LT(std::ranges::count(scene.characters, 0, age), kCrowd / 2);
    EXPECT_LT(client.world().singleton<Budget>().spent(), Budget::kDefaultAllowance + 100);
    if (tick < 8) continue;
    EXPECT_THAT(scene.characters, SizeIs(kCrowd));
    EXPECT_LT(age(std::ranges::max(scene.characters, {}, age)), 8);
  }
}

using SlowClient = Yard;

TEST_F(SlowClient, DoesNotSpiralWhenACommandTakesLongerThanAFrame) {
  Open(40ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  int decisions = 0;
  ann.script = [&](const Observation& /*own*/) {
    ++decisions;
    match->Stall(*ann.client, 20ms);
    return Command{.forward = 1, .aim = Aim()};
  };
  int most = 0;
  for (int ms = 0; ms < 3000; ++ms) {
    Run(1ms);
    most = std::max(most, decisions);
    decisions = 0;
  }
  EXPECT_EQ(most, Client::kMaxCommandsPerUpdate);
  EXPECT_GT(Metres(OnServer<Body>(ann).position).x, -18 + 15);
}

}  // namespace
}  // namespace arena
