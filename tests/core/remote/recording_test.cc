#include <deque>

#include "reel/client.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

class Recording : public testing::Test {
 protected:
  MatchInfo Info() { return Must(service.client().Info("duel")); }
  bool Reaches(Tick tick) {
    return Eventually([&] {
      const absl::StatusOr<MatchInfo> info = service.client().Info("duel");
      return info.ok() && info->ticks && info->ticks->to == tick;
    });
  }
  std::vector<Frame> Stored() { return Frames(service.client().Read({.match = "duel"})); }

  // Ends the match at tick 599, and checks that the store has just what a clean run would.
  void ExpectEachTickOnce() {
    recorder.End();
    ASSERT_OK(recorder.Flush());
    EXPECT_TRUE(duel.Are(Stored(), {{0, 599}}));
    EXPECT_THAT(Must(service.client().Events({"duel"})), ElementsAre(Duel::Kill(300)));
    duel.Record(service.client().NewSink(), {0, 599}, {Duel::Kill(300)}, "clean");
    EXPECT_EQ(Info().bytes, Must(service.client().Info("clean")).bytes);
    EXPECT_THAT(Info().gaps, IsEmpty());
  }

  TestService service;
  Relay relay{service.address()};
  Recorder recorder{duel.Header(), Connect(relay.address())->NewSink(), {.writer = 1}};
};

TEST_F(Recording, AConnectionThatDropsJustBeforeAnAcknowledgementStoresEachTickOnce) {
  duel.Play(recorder, {0, 199});
  ASSERT_OK(recorder.Flush());
  relay.LoseReplies();
  duel.Play(recorder, {200, 399}, {Duel::Kill(300)});
  ASSERT_TRUE(Reaches(399));
  ASSERT_TRUE(absl::IsDeadlineExceeded(recorder.Flush(Duration(20))));
  relay.Cut();
  duel.Play(recorder, {400, 599});
  ExpectEachTickOnce();
}

TEST_F(Recording, AConnectionThatDropsJustAfterAnAcknowledgementStoresEachTickOnce) {
  for (Tick tick = 0; tick < 600; tick += 150) {
    duel.Play(recorder, {tick, tick + 149}, {Duel::Kill(300)});
    ASSERT_OK(recorder.Flush());
    relay.Cut();
  }
  ExpectEachTickOnce();
}

TEST_F(Recording, ChunksThatNeverArrivedAreSentAgain) {
  duel.Play(recorder, {0, 199});
  ASSERT_OK(recorder.Flush());
  relay.LoseRequests();
  duel.Play(recorder, {200, 599}, {Duel::Kill(300)});
  ASSERT_TRUE(Eventually([&] { return relay.lost_bytes() > 1000; }));
  EXPECT_EQ(Info().ticks->to, 199);
  relay.Cut();
  ExpectEachTickOnce();
}

TEST_F(Recording, TheGameRunsOnWhileTheServiceIsDown) {
  duel.Play(recorder, {0, 199});
  service.Stop();
  duel.Play(recorder, {200, 599}, {Duel::Kill(300)});
  EXPECT_THAT(Failure(recorder.Flush(Duration(20))), HasSubstr("nothing was acknowledged"));
  EXPECT_OK(recorder.status());
  service.Start();
  ExpectEachTickOnce();
}

TEST_F(Recording, AFencedWriterThatReconnectsStaysFenced) {
  duel.Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  relay.LoseRequests();
  duel.Play(recorder, {100, 499});

  Recorder successor(duel.Header(), service.client().NewSink());
  duel.Play(successor, {150, 299});
  ASSERT_OK(successor.Flush());
  service.Stop();
  service.Start();
  relay.Cut();
  EXPECT_THAT(Failure(recorder.Flush()), HasSubstr("this one is fenced"));
  EXPECT_TRUE(Eventually([&] { return !recorder.status().ok(); }));

  // Nor can it come back with a fresh claim at a later tick.
  Recorder again(duel.Header(), Connect(service.address())->NewSink(), {.writer = 1});
  duel.Play(again, {900, 900});
  EXPECT_THAT(Failure(again.Flush()), HasSubstr("this one is fenced"));

  duel.Play(successor, {300, 399});
  ASSERT_OK(successor.Flush());
  ASSERT_TRUE(Reaches(399));
  EXPECT_TRUE(duel.Are(Stored(), {{0, 99}, {150, 399}}));
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{100, 149}));
}

TEST_F(Recording, ASilentMatchIsAbandonedUntilItsWriterIsHeardAgain) {
  duel.Play(recorder, {0, 99}, {Duel::Kill(90)});
  ASSERT_OK(recorder.Flush());
  relay.LoseRequests();
  const auto waiting = service.client().KillCam({.match = "duel", .victim = "bo"});
  ASSERT_OK(waiting->Open());
  ASSERT_TRUE(Must(waiting->Next()));
  ASSERT_TRUE(Eventually([&] {
    service.Pass(std::chrono::seconds(1));
    return Info().state == MatchState::kAbandoned;
  }));
  EXPECT_FALSE(Must(waiting->Next()));
  // The game is only paused, so a heartbeat is all that it sends.
  relay.Cut();
  EXPECT_TRUE(Eventually([&] { return Info().state == MatchState::kLive; }));
}

TEST_F(Recording, ManyMatchesShareAStreamAndARefusalStopsOnlyItsOwn) {
  duel.Record(service.client().NewSink(), {0, 9}, {}, "m3");
  std::deque<Recorder> recorders;
  for (int i = 0; i < 8; ++i) {
    recorders.emplace_back(duel.Header("m" + std::to_string(i)), service.client().NewSink());
  }
  for (int i = 0; i < 8; ++i) duel.Play(recorders[i], {0, i == 3 ? 0 : 299});
  for (int i = 0; i < 8; ++i) {
    EXPECT_EQ(recorders[i].Flush().ok(), i != 3);
    EXPECT_TRUE(duel.Are(Frames(service.client().Read({.match = "m" + std::to_string(i)})),
                         {{0, i == 3 ? 9 : 299}}));
  }
}

TEST_F(Recording, AClientMovesOnToTheNextAddress) {
  TestService gone;
  gone.Stop();
  const std::string addresses = gone.address() + "," + service.address();
  duel.Record(Connect(addresses)->NewSink(), {0, 9});
  EXPECT_OK(Connect(addresses)->Info("duel"));
  EXPECT_TRUE(duel.Are(Frames(Connect(addresses)->Read({.match = "duel"})), {{0, 9}}));
  EXPECT_THAT(Failure(Connect("nonsense")->Info("duel")),
              HasSubstr("\"nonsense\" is not HOST:PORT"));
}

}  // namespace
}  // namespace reel::test
