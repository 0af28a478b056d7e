// Barriers, the way round them, and idle players.
#include "arena/client/bot.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

using Barriers = Yard;

TEST_F(Barriers, StopPlayersAndShotsUntilTheyFallAndArePredicted) {
  Open(100ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", -10, 14);
  const int64_t mispredictions = ann.client->mispredictions() + bo.client->mispredictions();
  ann.command.barrier = true;
  Run(48ms);
  EXPECT_EQ(ann.Live().level.barriers.size(), 1);
  ann.command = {.aim = Aim(), .rifle = true};
  bo.command = {.forward = -1, .aim = Aim()};
  Run(3s);
  EXPECT_EQ(OnServer<Health>(bo).points, Health::kFull);
  EXPECT_EQ(Metres(OnServer<Body>(bo).position).x, -15);
  ann.command = {};
  Run(3s);
  EXPECT_LT(Metres(OnServer<Body>(bo).position).x, -17);
  EXPECT_EQ(ann.client->mispredictions() + bo.client->mispredictions(), mispredictions);
}

TEST(Navigation, LeadsFromEveryLandmarkToEveryOtherAndRoundABarrier) {
  const Level walled{{BoxOf({.faces_x = true}, {Units({-11, 13.5F, 0})})}};
  for (const Level& level : {Level(), walled}) {
    const NavGrid grid(level);
    for (size_t from = 0; from < NavGrid::kLandmarks; ++from) {
      for (size_t to = 0; to < NavGrid::kLandmarks; ++to) {
        Body body{Units(NavGrid::Landmark(from))};
        for (int tick = 0; tick < Ticks(20); ++tick) {
          const std::optional<glm::vec3> next = grid.Waypoint(Metres(body.position), to);
          if (!next || glm::distance(Metres(body.position), NavGrid::Landmark(to)) < 0.5F) break;
          body.velocity =
              Units(Toward(*next - Metres(body.position)) * 0.1F) - glm::ivec3(0, 0, 50);
          level.Slide(PlayerBox({}), body);
        }
        EXPECT_LT(glm::distance(Metres(body.position), NavGrid::Landmark(to)), 1)
            << from << " to " << to;
      }
    }
  }
}

TEST_F(Barriers, ReachTheGridOnceTheServerHasThemAndTheWorkerHasHadItsTicks) {
  Open(200ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  Navigator navigator;
  std::optional<Tick> confirmed;
  std::optional<Tick> rebuilt;
  ann.script = [&](const Observation& own) {
    const NavGrid* grid = navigator.Update(own.tick, *own.seen);

    if (!confirmed && own.seen->view<const Barrier>().Count() > 0) confirmed = own.tick;
    if (!rebuilt && grid != nullptr && !grid->level().barriers.empty()) rebuilt = own.tick;
    return Command{.barrier = grid != nullptr};
  };
  RunUntil([&] { return rebuilt.has_value(); });
  EXPECT_EQ(*rebuilt, confirmed.value() + Navigator::kRebuildTicks);
}

using Idleness = Yard;

TEST_F(Idleness, IsWarnedOfAndThenDropsAPlayerUnlessTheyStir) {
  Open(40ms);
  ScriptedPlayer& ann = Enter("ann", -18, 14);
  ScriptedPlayer& bo = Enter("bo", 18, 14);
  Run(50s);
  // Neither dying nor coming back is a sign of life.
  ann.command = {.jump = true};
  OnServer<Body>(ann).position = Units({0, 10, -4});
  Run(4s);
  ASSERT_EQ(OnServer<Score>(ann).deaths, 1);
  EXPECT_EQ(ann.Live().hud.dropped_in, 0);
  Run(10s);
  EXPECT_NEAR(ann.Live().hud.dropped_in, 9, 1);
  EXPECT_GT(bo.Live().hud.dropped_in, 0);

  bo.command.left = 1;
  Run(12s);
  EXPECT_THAT(reel::test::Failure(ann.client->net().status()), testing::HasSubstr("idle"));
  EXPECT_TRUE(absl::IsAborted(ann.client->net().status()));
  EXPECT_EQ(bo.Live().hud.dropped_in, 0);
  EXPECT_EQ(bo.Live().Find("ann"), nullptr);
}

}  // namespace
}  // namespace arena
