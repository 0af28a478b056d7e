// A wall clock that is set, and a service that stalls.
#include <csignal>

#include "services/access/delay_clock.h"
#include "services/node/node.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Clocks : public testing::Test {
 protected:
  // Ticks 0 to 99, and a minute later, 100 to 199.
  Clocks() {
    Play({0, 99});
    service.Pass(60s);
    Play({100, 199});
    service.Pass(1s);
  }

  void Play(TickRange ticks) {
    duel.Play(*recorder, ticks);
    Must(recorder->Flush());
  }
  Tick LastTickSeenWithDelay() {
    return Frames(service.As({.delay_seconds = 30})->Read({"duel"})).back().tick();
  }
  MatchState State() { return Must(service.client().Info("duel")).state; }

  TestService service{TestService::kWithTokens};
  std::optional<Recorder> recorder{std::in_place, duel.Header(), service.client().NewSink()};
};

TEST_F(Clocks, ADelayHoldsThroughAStepEitherWay) {
  for (const Duration step : {60s, -600s, 7200s}) {
    service.StepClock(step);
    EXPECT_EQ(LastTickSeenWithDelay(), 99);
  }
  service.Pass(30s);
  EXPECT_EQ(LastTickSeenWithDelay(), 199);
}

TEST_F(Clocks, ADelayHoldsThroughAStepAndThenARestart) {
  recorder.reset();
  service.StepClock(60s);
  service.Stop();
  service.Start();
  EXPECT_EQ(LastTickSeenWithDelay(), 99);
  service.Pass(31s);
  EXPECT_EQ(LastTickSeenWithDelay(), 199);
}

TEST_F(Clocks, AStallOrAStepAbandonsNoMatch) {
  recorder.reset();
  // Each look at the disk is part of a look for silent matches.
  prometheus::Gauge& free_bytes = service.node().metrics().free_bytes;
  for (int round = 0; round < 4; ++round) {
    free_bytes.Set(-1);
    service.StepClock(1h);
    service.Pass(35s);
    ASSERT_TRUE(Eventually([&] { return free_bytes.Value() >= 0; }));
  }
  EXPECT_EQ(State(), MatchState::kLive);
}

TEST_F(Clocks, ACrashedMatchIsAbandonedAfterAStepBackAndARestart) {
  recorder.reset();
  service.StepClock(-10min);
  service.Stop();
  service.Start();
  const int64_t restarted_ms = service.now_ms();
  ASSERT_TRUE(Eventually([&] { return service.client().Info("duel").ok(); }));
  // Slowly enough that the ten minutes are not made up.
  prometheus::Gauge& free_bytes = service.node().metrics().free_bytes;
  while (State() == MatchState::kLive && service.now_ms() - restarted_ms < 60'000) {
    free_bytes.Set(-1);
    service.Pass(1s);
    ASSERT_TRUE(Eventually([&] { return free_bytes.Value() >= 0; }));
  }
  EXPECT_EQ(State(), MatchState::kAbandoned);
}

TEST(AWatch, ThatEndedInASilenceFailsThoughTheMatchHasSinceBeenCompleted) {
  TestService service;
  const TempDir dir;
  const prometheus::Gauge& viewers = service.node().metrics().viewers;
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 65});
  ASSERT_OK(recorder.Flush());
  Process watch({"reel", "watch", "duel", "--server", service.address(), "-o", dir / "w.jsonl"});
  ASSERT_TRUE(Eventually([&] { return std::filesystem::exists(dir / "w.jsonl.partial"); }));
  watch.Send(SIGSTOP);
  service.AwaitAbandonment("duel");
  ASSERT_TRUE(Eventually([&] { return viewers.Value() == 0; }));
  duel.Play(recorder, {66, 179});
  recorder.End();
  ASSERT_OK(recorder.Flush());

  const Outcome outcome = watch.Signal(SIGCONT);
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("fell silent before the match ended"));
}

TEST(DelayClock, AllowsForANodeWhoseClockIsBehind) {
  int64_t now_ms = 1'000'000;
  const std::function<int64_t()> now = [&] { return now_ms; };
  DelayClock clock(now);
  clock.NoteArrival(now_ms - 60'000);
  clock.NoteArrival(now_ms - 5);
  EXPECT_EQ(clock.CutoffSecond(30, /*match_is_complete=*/false), 1000 - 60 - 30);
  for (int second = 0; second < 10; ++second) {
    now_ms += 1000;
    clock.NoteArrival(now_ms);
  }
  EXPECT_EQ(clock.CutoffSecond(30, /*match_is_complete=*/false), 1010 - 30);
}

}  // namespace
}  // namespace reel::test
