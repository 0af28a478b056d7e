// What a kill cam shows, for each way of dying.
#include "arena/shared/level.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

class Death : public Yard {
 protected:
  Death() { Open(100ms); }

  // Runs until the victim's replay world is at this tick.
  Scene ReplayAt(const ScriptedPlayer& victim, Tick when) {
    RunUntil([&] {
      World* replay = victim.client->replay();
      return replay != nullptr &&
             replay->singleton<reel::engine::Playhead>().tick == static_cast<double>(when);
    });
    return victim.Replay();
  }

  Tick Dies(const ScriptedPlayer& victim) {
    RunUntil([&] { return !OnServer<Health>(victim).alive(); });
    return OnServer<Health>(victim).died;
  }

  // The camera is outside everyone, in the open, with the player near the middle of its view.
  static testing::AssertionResult Shows(const Scene& scene, const std::string& player) {
    const glm::vec3 chest = Chest(scene.Find(player)->pose.feet);
    const Camera& camera = scene.camera;
    if (camera.inside != 0) return testing::AssertionFailure() << "it is in first person";
    if (camera.position.z < 0 || !Level().InSight(camera.position, chest)) {
      return testing::AssertionFailure() << "the level is in the way";
    }
    const float centred = glm::dot(camera.facing, Toward(chest - camera.position));
    return testing::AssertionResult(centred > 0.9) << "the cosine is " << centred;
  }
};

TEST_F(Death, AFlickThatLastsOneTickIsInTheReplayExactly) {
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", -11, 17);
  OnServer<Health>(bo).points = 1;
  const Aim flick = AimAt(ann, bo);
  const Tick when = tick() + 30;
  ann.script = [&](const Observation& own) {
    return own.tick == when ? Command{.aim = flick, .rifle = true} : Command{.aim = Aim()};
  };
  ASSERT_EQ(Dies(bo), when);
  EXPECT_EQ(ReplayAt(bo, when - 1).camera.facing, Direction(Aim()));
  EXPECT_EQ(ReplayAt(bo, when).camera.facing, Direction(flick));
  EXPECT_EQ(ReplayAt(bo, when + 1).camera.facing, Direction(Aim()));
}

TEST_F(Death, InAMutualKillEachSeesTheOthersShotAndThenTheirOwnBody) {
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", -11, 17);
  const Tick when = tick() + 30;
  for (const auto& [self, other] : {std::pair(&ann, &bo), {&bo, &ann}}) {
    OnServer<Health>(*self).points = 1;
    self->script = [when, aim = AimAt(*self, *other)](const Observation& own) {
      return Command{.aim = aim, .rifle = own.tick == when};
    };
  }
  ASSERT_EQ(Dies(ann), Dies(bo));
  EXPECT_EQ(ReplayAt(ann, when).camera.inside, bo.client->net().avatar());
  EXPECT_EQ(bo.Replay().camera.inside, ann.client->net().avatar());
  EXPECT_TRUE(Shows(ReplayAt(ann, when + Ticks(1)), "ann"));
  for (const PlayedKillCam& cam : Must(match->Finish()).kill_cams) EXPECT_EQ(cam.shot_hit, true);
}

TEST_F(Death, AnEnemyBehindAWallIsNotInTheReplayUntilTheKillerCouldSeeThem) {
  ScriptedPlayer& ann = Enter("ann", -18, 5);
  ScriptedPlayer& bo = Enter("bo", -18, 12);
  ScriptedPlayer& cy =
      Enter("cy", -12, 5);  // Ann's team-mate, just the other side of their base's wall.
  OnServer<Health>(bo).points = 1;
  Run(8s);
  ann.command = {.aim = AimAt(ann, bo), .rifle = true};
  const Tick when = Dies(bo);
  ann.command.rifle = false;
  Run(500ms);
  OnServer<Body>(cy).position = Units({-16, 5, 0});

  EXPECT_NE(bo.Live().Find("cy"), nullptr);
  for (const Tick since : {-Ticks(7), -Ticks(1), 0}) {
    EXPECT_EQ(ReplayAt(bo, when + since).Find("cy"), nullptr) << since;
  }
  EXPECT_NE(ReplayAt(bo, when + Ticks(1)).Find("cy"), nullptr);
  const PlayedKillCam cam = Must(match->Finish()).kill_cams.at(0);
  EXPECT_TRUE(cam.faithful);
  EXPECT_EQ(cam.shot_hit, true);
}

TEST_F(Death, ASuicideIsSeenFromBehindAndIsPredicted) {
  ScriptedPlayer& ann = Enter("ann", -10, 16);
  const int64_t mispredictions = ann.client->mispredictions();
  ann.command = {.aim = Aim{0, 16'000}, .rocket = true};
  const Tick when = Dies(ann);
  EXPECT_TRUE(Shows(ReplayAt(ann, when), "ann"));
  EXPECT_EQ(ann.Replay().feed.lines.at(0).killer.player, "");
  EXPECT_EQ(OnServer<Score>(ann).kills, 0);
  ann.command = {};
  RunUntil([&] { return ann.last.health.alive(); });
  Run(1s);
  EXPECT_EQ(ann.client->mispredictions(), mispredictions);
}

TEST_F(Death, AFallIsSeenFromAboveThePit) {
  ScriptedPlayer& ann = Enter("ann", -5, 10);
  ann.script = [](const Observation& own) {
    return Command{.forward = Metres(own.body.position).x < -2 ? 1 : 0};
  };
  const Tick when = Dies(ann);
  for (const Tick since : {-60, -20, 0, 60}) {
    EXPECT_TRUE(Shows(ReplayAt(ann, when + since), "ann")) << since;
  }
  EXPECT_EQ(ann.Replay().feed.lines.at(0).weapon, kFall);
}

TEST_F(Death, ATurretsKillIsSeenAlongItsBarrelOnceTheVictimIsInRange) {
  Enter("bo", 18, 14);
  ScriptedPlayer& ann = Enter("ann", -18, 1.5F);
  ann.script = [](const Observation& own) {
    return Command{.forward = Metres(own.body.position).x < -6 ? 1 : 0, .aim = Aim()};
  };
  const Tick when = Dies(ann);

  EXPECT_TRUE(Shows(ReplayAt(ann, when - Ticks(5.5)), "ann"));
  const Scene scene = ReplayAt(ann, when);
  EXPECT_EQ(scene.camera.inside, TurretId(1));
  EXPECT_TRUE((Ray{scene.camera.position, scene.camera.facing}.Intersect(
      PlayerBox(scene.Find("ann")->pose.feet))));
  EXPECT_EQ(scene.feed.lines.at(0).weapon, kTurret);
  EXPECT_EQ(scene.standings.red, 1);
  EXPECT_TRUE(Shows(ReplayAt(ann, when + Ticks(1)), "ann"));
  EXPECT_EQ(Must(match->Finish()).kill_cams.at(0).death.actor, "");
}

TEST_F(Death, AKillerWhoHasLeftIsLookedThroughUntilThen) {
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", 0, 14);
  OnServer<Health>(bo).points = 1;
  const EntityId killer = ann.client->net().avatar();
  ann.command.rocket = true;
  Run(300ms);
  const Tick left = tick();
  match->Leave(*ann.client);
  const Tick when = Dies(bo);
  EXPECT_EQ(ReplayAt(bo, left).camera.inside, killer);
  EXPECT_TRUE(Shows(ReplayAt(bo, when), "bo"));
  EXPECT_EQ(bo.Replay().Find("ann"), nullptr);
  EXPECT_EQ(bo.Replay().feed.lines.at(0).killer.name, "ann");
}

TEST_F(Death, AKillCamCanBeSkippedAndASecondDeathReplacesIt) {
  ScriptedPlayer& ann = Enter("ann", -10, 16);
  Run(8s);
  const auto fall = [&] {
    OnServer<Body>(ann).position = Units({0, 10, -4});
    return Dies(ann);
  };
  ReplayAt(ann, fall() - Ticks(8));
  ann.command.jump = true;
  RunUntil([&] { return OnServer<Health>(ann).alive(); });
  ASSERT_TRUE(ann.client->in_kill_cam());
  const Tick second = fall();
  Run(300ms);
  EXPECT_EQ(ann.client->PlayKillCam(0)->clip().subject->tick, second);
  ann.client->SkipKillCam();
  EXPECT_EQ(ann.client->replay(), nullptr);
  EXPECT_EQ(ann.client->PlayKillCam(kTickSeconds), nullptr);
}

}  // namespace
}  // namespace arena
