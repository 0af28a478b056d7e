#include "reel/timeline.h"

#include <cmath>

#include "tests/support/checks.h"

namespace reel::test {
namespace {

using testing::DoubleNear;

class TimelineTest : public testing::Test {
 protected:
  void Commit(Tick tick, bool after_gap = false) {
    Must(frame.Apply(tick, delta));
    delta.Clear();
    timeline.Push(frame, after_gap);
  }

  Schema schema;
  Field<float> x = schema.Add<float>("body", "x", {.role = Role::kPositionX});
  Field<int64_t> hp = schema.Add<int64_t>("body", "hp");
  Field<int64_t> jumps = schema.Add<int64_t>("body", "jumps", {.role = Role::kTeleports});
  Field<int64_t> yaw = schema.Add<int64_t>("aim", "yaw", {.role = Role::kYaw, .wrap = 256});
  Field<float> pitch = schema.Add<float>("aim", "pitch", {.role = Role::kPitch});
  Field<std::vector<double>> pose =
      schema.Add<std::vector<double>>("rig", "pose", {.blend = Blend::kRotation});
  Frame frame{schema};
  Delta delta;
  Timeline timeline{100};
};

TEST_F(TimelineTest, BlendsPositionsAndStepsTheRest) {
  delta.Set(1, x, 10);
  delta.Set(1, hp, 100);
  Commit(0);
  delta.Set(1, x, 20);
  delta.Set(1, hp, 0);
  Commit(4);
  EXPECT_EQ(timeline.At(1).Number(1, x), 12.5);
  EXPECT_EQ(timeline.At(3.9).Number(1, hp), 100);
  EXPECT_EQ(timeline.At(-5).Number(1, x), 10);
  EXPECT_EQ(timeline.At(9).Number(1, x), 20);
  EXPECT_EQ(timeline.At(1).Number(2, x), std::nullopt);
  EXPECT_EQ(timeline.At(1).Number(1, yaw), std::nullopt);
}

TEST_F(TimelineTest, TurnsTheShortWayRound) {
  delta.Set(1, yaw, 250);
  delta.Set(1, pitch, 179);
  delta.Set(1, pose, {0.0, 0.0, 0.0, 1.0});
  Commit(0);
  delta.Set(1, yaw, 2);
  delta.Set(1, pitch, -177);
  delta.Set(1, pose, {0.0, 0.0, -std::sin(0.4), -std::cos(0.4)});
  Commit(1);
  EXPECT_EQ(timeline.At(0.5).Number(1, yaw), 254);
  EXPECT_EQ(timeline.At(0.5).Number(1, pitch), 181);
  EXPECT_THAT(timeline.At(0.5).Numbers(1, pose),
              ElementsAre(0, 0, DoubleNear(std::sin(0.2), 1e-9), DoubleNear(std::cos(0.2), 1e-9)));
}

TEST_F(TimelineTest, NothingSlidesAcrossATeleportAReusedIdOrAGap) {
  delta.Set(1, x, 0);
  Commit(0);
  delta.Set(1, x, 100);
  delta.Set(1, jumps, 1);
  Commit(1);
  delta.Remove(1);
  delta.Set(1, x, 200);
  delta.Set(1, jumps, 1);
  Commit(2);
  delta.Set(1, x, 300);
  Commit(50, /*after_gap=*/true);
  EXPECT_EQ(timeline.At(0.5).Number(1, x), 0);
  EXPECT_EQ(timeline.At(1.5).Number(1, x), 100);
  EXPECT_EQ(timeline.At(25).Number(1, x), 200);
}

TEST_F(TimelineTest, ReportsWhatAppearedChangedAndEnded) {
  for (const EntityId id : {1, 2, 3, 4}) delta.Set(id, hp, 1);
  Commit(0);
  delta.Set(1, hp, 1);
  delta.Set(2, hp, 2);
  delta.Remove(3);
  delta.Remove(4);
  delta.Set(4, hp, 1);
  Commit(1);
  delta.Set(5, hp, 1);
  Commit(2);
  const Differences forward = Compare(timeline.At(0).frame(), timeline.At(2).frame());
  EXPECT_THAT(forward.appeared, ElementsAre(4, 5));
  EXPECT_THAT(forward.changed, ElementsAre(2));
  EXPECT_THAT(forward.ended, ElementsAre(3, 4));
  EXPECT_EQ(Compare(timeline.At(2).frame(), timeline.At(0).frame()).appeared, forward.ended);
}

TEST_F(TimelineTest, GivesEachEventOnceAndKeepsOnlyItsSpan) {
  for (Tick tick = 0; tick < 500; ++tick) {
    delta.Emit({.type = "tick"});
    Commit(tick);
  }
  EXPECT_THAT(timeline.Events(450, 451.5), ElementsAre(Event{.tick = 451, .type = "tick"}));
  EXPECT_THAT(timeline.Events(451.5, 451.9), IsEmpty());
  EXPECT_EQ(timeline.first_tick(), 398);
}

}  // namespace
}  // namespace reel::test
