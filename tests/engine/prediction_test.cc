#include "engine/prediction.h"

#include "tests/support/checks.h"

namespace reel::engine {
namespace {

struct Odometer {
  int64_t total = 0;
  int64_t secret = 0;  // Not replicated.
};

// A player, whose input is added up, beside a stranger who is not predicted.
class Predicting : public testing::Test {
 protected:
  Predicting() { replicator.Replicate<Odometer>("odometer").Field("total", &Odometer::total); }

  PredictionRules Rules(bool leaky, bool sync_test) {
    const auto step = [this, leaky](World& world, Tick /*tick*/, Input input) {
      ++steps;
      for (auto [entity, odometer] : world.view<Odometer>()) {
        odometer.total += static_cast<int64_t>(input);
        if (!leaky) continue;
        odometer.total += odometer.secret;
        ++odometer.secret;
      }
      world.singleton<Events>().push_back({.type = "step"});
    };
    return {.replicator = &replicator,
            .owns = [](EntityId id) { return id == 1; },
            .step = step,
            .sync_test = sync_test};
  }

  Frame Server(Tick tick, int64_t total) const {
    Frame frame(replicator.schema());
    Delta delta;
    delta.SetWord(1, {}, total);
    delta.SetWord(2, {}, tick * 77);
    test::Must(frame.Apply(tick, delta));
    return frame;
  }

  int64_t TotalAt(const Prediction& prediction, double tick) const {
    return replicator.Read<Odometer>(prediction.states().At(tick).frame(), 1)->total;
  }

  Replicator replicator;
  int steps = 0;
};

TEST_F(Predicting, RollsBackOnlyOnAMismatchAndReplaysItsInputs) {
  Prediction prediction(Rules(/*leaky=*/false, /*sync_test=*/false));
  EXPECT_FALSE(prediction.Confirm(Server(10, 0)));
  for (const Tick tick : {11, 12, 13, 14}) EXPECT_EQ(prediction.Predict(tick, tick).size(), 1);
  EXPECT_FALSE(prediction.Confirm(Server(11, 11)));
  EXPECT_EQ(steps, 4);

  const std::optional<Difference> mistake = prediction.Confirm(Server(12, 1000));
  ASSERT_TRUE(mistake);
  EXPECT_EQ(std::tie(mistake->tick, mistake->entity, mistake->what),
            std::tuple(12, 1, "odometer.total"));
  EXPECT_EQ(TotalAt(prediction, 14), 1000 + 13 + 14);
  EXPECT_EQ(prediction.Predict(15, 1).size(), 1)
      << "the replayed ticks' events are not given again";
}

TEST_F(Predicting, RepeatsTheLastInputOverSkippedTicksAndFollowsAServerThatIsAhead) {
  Prediction prediction(Rules(/*leaky=*/false, /*sync_test=*/false));
  prediction.Confirm(Server(0, 0));
  prediction.Predict(1, 5);
  prediction.Predict(4, 100);
  EXPECT_EQ(TotalAt(prediction, 4), 115);
  EXPECT_FALSE(prediction.Confirm(Server(50, 9)));
  prediction.Predict(51, 1);
  EXPECT_EQ(TotalAt(prediction, 51), 10);
}

TEST_F(Predicting, ASyncTestFindsStateThatIsNotReplicated) {
  for (const bool leaky : {false, true}) {
    Prediction prediction(Rules(leaky, /*sync_test=*/true));
    prediction.Confirm(Server(0, 0));
    prediction.Predict(1, 1);
    prediction.Confirm(Server(1, 1));
    prediction.Predict(2, 1);
    EXPECT_EQ(prediction.desyncs(), leaky ? 1 : 0);
  }
}

}  // namespace
}  // namespace reel::engine
