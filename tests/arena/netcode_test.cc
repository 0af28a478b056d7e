#include "arena/shared/rules.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

using Netcode = Yard;

TEST_F(Netcode, AClientSeesItsOwnMovementAbilitiesAndRocketsBeforeTheServerHasThem) {
  Open(200ms);
  ScriptedPlayer& ann = Enter("ann", -18, -17);
  const int64_t mispredictions = ann.client->mispredictions();
  ann.command = {.aim = Aim(), .rifle = true, .rocket = true, .dash = true};
  Run(64ms);
  EXPECT_EQ(OnServer<Body>(ann).position, Units({-18, -17, 0}));
  EXPECT_GT(ann.Live().Find("ann")->pose.feet.x, -17.5);
  EXPECT_THAT(ann.Live().rockets.all, SizeIs(1));
  EXPECT_THAT(ann.Live().tracers, SizeIs(1));

  // The server's own rocket and shot, when they come, are the same ones.
  ann.command = {};
  for (int frame = 0; frame < Ticks(1); ++frame) {
    Run(16ms);
    ASSERT_THAT(ann.Live().rockets.all, SizeIs(1));
    ASSERT_THAT(ann.Live().decals, SizeIs(1));
  }
  EXPECT_EQ(ann.client->mispredictions(), mispredictions);
}

TEST_F(Netcode, OneWhoWasFrozenWithoutKnowingIsRolledBack) {
  Open(200ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", -14, 14);
  bo.command.forward = 1;
  Run(500ms);
  const int64_t mispredictions = bo.client->mispredictions();
  ann.command.freeze = true;
  RunUntil([&] { return OnServer<Health>(bo).frozen(tick()); });
  const float frozen_at = Metres(OnServer<Body>(bo).position).x;
  Run(80ms);
  EXPECT_GT(bo.Live().Find("bo")->pose.feet.x, frozen_at + 0.8);
  Run(400ms);
  EXPECT_TRUE(bo.Live().Find("bo")->pose.frozen);
  EXPECT_EQ(bo.Live().Find("bo")->pose.feet, Metres(OnServer<Body>(bo).position));
  Run(1500ms);
  EXPECT_GT(Metres(OnServer<Body>(bo).position).x, frozen_at + 3);
  EXPECT_EQ(bo.client->mispredictions(), mispredictions + 1);
}

TEST_F(Netcode, OthersAreExtrapolatedForATenthOfASecondAndNoMore) {
  Open(40ms);
  ScriptedPlayer& ann = Enter("ann", -18, 0);
  ScriptedPlayer& bo = Enter("bo", -18, 14);
  bo.command.forward = 1;
  Run(1s);
  match->network().Change({.loss = 1});
  Run(1s);
  const reel::Timeline& heard = ann.client->net().timeline();
  const glm::vec3 last =
      PositionIn(heard.At(static_cast<double>(heard.last_tick())), bo.client->net().avatar());
  EXPECT_NEAR(ann.Live().Find("bo")->pose.feet.x - last.x, 6 * 0.096, 0.01);
}

// Bo runs across Ann's sights, and she fires once, at the middle of where she sees him.
class Crossing : public Yard {
 protected:
  void Fire(Time round_trip) {
    Open(round_trip);
    ann = &Enter("ann", -10, 19);
    bo = &Enter("bo", -18, 14);
    Enter("cy", 18, 0);
    Enter("di", 18, 5);
    bo->command.forward = 1;
    Run(1200ms);
    ann->script = [](const Observation& own) {
      const glm::vec3 seen = Chest(Scene::Of(*own.seen).Find("bo")->pose.feet);
      return Command{.aim = AimAlong(seen - Eye(Metres(own.body.position))), .rifle = true};
    };
    Run(16ms);
    ann->script = nullptr;
    Run(32ms);
    foreseen = ann->Live().hud.hit > 0;
    Run(1s);
  }

  ScriptedPlayer* ann = nullptr;
  ScriptedPlayer* bo = nullptr;
  bool foreseen = false;
};

TEST_F(Crossing, AShotHitsWhatTheShooterSawAndOnlyThatTargetIsRewound) {
  Fire(200ms);
  EXPECT_TRUE(foreseen);
  EXPECT_EQ(OnServer<Health>(*bo).points, 80);
  EXPECT_EQ(match->server().world().singleton<FrameHistory>().rewinds, 1);
}

TEST_F(Crossing, Above220MillisecondsHitsAreNotPredictedAndTheRewindIsCapped) {
  Fire(400ms);
  EXPECT_FALSE(foreseen);
  EXPECT_EQ(OnServer<Health>(*bo).points, 100);
  EXPECT_NEAR(OnServer<Lag>(*ann).units, (13.75 + 3.75) * kUnitsPerTick, kUnitsPerTick);
}

TEST_F(Netcode, AHitThatWasNotPredictedShowsWhenTheServerConfirmsIt) {
  Open(300ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  Enter("bo", -14, 14);
  ann.command.rifle = true;
  Run(100ms);
  EXPECT_THAT(ann.Live().tracers, SizeIs(1));
  EXPECT_EQ(ann.Live().hud.hit, 0);
  Run(350ms);
  EXPECT_GT(ann.Live().hud.hit, 0);
}

TEST_F(Netcode, NamesAreMadeUniqueAndMustBePrintable) {
  Open(0ms);
  Enter("ann", -18, 0);
  EXPECT_EQ(Enter("ann", 18, 0).client->player(), "ann-2");
  ScriptedPlayer rude;
  const Client& client = match->Join("\x1b[2J", rude);
  Run(100ms);
  EXPECT_THAT(reel::test::Failure(client.net().status()), testing::HasSubstr("must be printable"));
  match.reset();
}

TEST(Command, SurvivesPackingAndOnlyWhatPackingMakesIsValid) {
  const Command command{.forward = -1,
                        .left = 1,
                        .aim = Aim{65'535, -16'000},
                        .jump = true,
                        .freeze = true,
                        .lag = {4095}};
  const Command back = Command::Unpack(command.Pack());
  EXPECT_EQ(std::tie(back.forward, back.left, back.aim, back.jump, back.rifle, back.freeze,
                     back.lag.units),
            std::tuple(-1, 1, command.aim, true, false, true, 4095));
  EXPECT_TRUE(Command::Valid(command.Pack()));
  EXPECT_FALSE(Command::Valid(command.Pack() | uint64_t{1} << 63));
  EXPECT_FALSE(Command::Valid(command.Pack() | uint64_t{3} << 32)) << "twice as fast";
  EXPECT_FALSE(Command::Valid(command.Pack() | uint64_t{0x7FFF} << 17)) << "past the vertical";
}

TEST(Geometry, AnglesAgreeWithTheLibrarysAndComeBackExactly) {
  for (int32_t yaw = 0; yaw < kUnitsPerTurn; yaw += 97) {
    const Aim aim{yaw, yaw / 3 - 11'000};
    ASSERT_EQ(AimAlong(Direction(aim)), aim);
    ASSERT_NEAR(Direction(yaw, 0).y, std::sin(yaw * 2 * std::numbers::pi / kUnitsPerTurn), 1e-7);
  }
}

}  // namespace
}  // namespace arena
