#include "reel/player.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

// A tick is 50 ms, so the live delay of 0.3 s is six of them.
class LivePlayer : public testing::Test {
 protected:
  static constexpr double kOneTick = 0.05;

  LivePlayer() {
    Broadcast(449);
    player.emplace(Player::Spectate(service.client(), {"duel"}));
    Show();
  }

  void Broadcast(Tick through) {
    duel.Play(recorder, {next, through});
    next = through + 1;
    Must(recorder.Flush());
  }
  // Advances by one tick, checks the frame, and returns the playhead.
  double Show() {
    EXPECT_TRUE(player->Wait(kForever, 2 * kOneTick));
    player->Advance(kOneTick);
    const Frame& frame = player->timeline().At(player->tick()).frame();
    EXPECT_EQ(frame.Find(Duel::kAnn)->Get(duel.x), Duel::XAt(frame.tick()));
    return player->tick();
  }
  bool Knows(Tick tick) {
    return Eventually([&] {
      player->Advance(0);
      return player->ticks().to >= tick;
    });
  }

  TestService service;
  Recorder recorder{duel.Header(), service.client().NewSink()};
  Tick next = 0;
  std::optional<Player> player;
};

TEST_F(LivePlayer, JoinsACushionBehindTheEdgeAndKeepsPace) {
  EXPECT_EQ(player->tick(), 443);
  EXPECT_EQ(player->ticks(), (TickRange{0, 449}));
  for (Tick tick = 451; tick < 700; tick += 2) {
    Broadcast(tick);
    ASSERT_EQ(Show(), tick - 7);
    ASSERT_EQ(Show(), tick - 6);
  }
  EXPECT_TRUE(player->live());
}

TEST_F(LivePlayer, HavingRunDryWaitsForAWholeCushion) {
  ASSERT_TRUE(Eventually([&] {
    return player->Advance(kOneTick) == Player::State::kBuffering && player->tick() == 449;
  }));
  Broadcast(453);
  ASSERT_TRUE(Knows(453));
  EXPECT_EQ(player->Advance(kOneTick), Player::State::kBuffering);
  EXPECT_EQ(player->tick(), 449);
  Broadcast(455);
  EXPECT_EQ(Show(), 450);
}

TEST_F(LivePlayer, AfterAStallCatchesUpWithoutSkipping) {
  Broadcast(549);
  ASSERT_TRUE(Knows(540));
  EXPECT_EQ(Show(), 445);
  for (int frame = 0; frame < 200; ++frame) {
    Broadcast(next);
    ASSERT_TRUE(Knows(std::min<Tick>(next - 1, static_cast<Tick>(player->tick()) + 90)));
    const double before = player->tick();
    ASSERT_THAT(Show() - before, testing::AllOf(testing::Ge(0.99), testing::Le(2.01)));
  }
  EXPECT_NEAR(player->tick(), static_cast<double>(next - 8), 1);
}

TEST_F(LivePlayer, RewindsToTheStartAndReturnsToAnEdgeThatHasMovedOn) {
  player->Seek(-100);
  EXPECT_EQ(Show(), 0);
  EXPECT_FALSE(player->live());
  Broadcast(1999);
  EXPECT_EQ(Show(), 1);
  player->GoLive();
  EXPECT_EQ(Show(), 1993);
  EXPECT_TRUE(player->live());
  player->Seek(1e9);
  EXPECT_EQ(Show(), 1999);

  player->GoLive();
  recorder.End();
  ASSERT_TRUE(Eventually([&] { return player->Advance(kOneTick) == Player::State::kFinished; }));
  EXPECT_EQ(player->tick(), 1999);
}

TEST_F(LivePlayer, PlaysAMatchThatIsOverFromItsStart) {
  recorder.End();
  ASSERT_OK(recorder.Flush());
  player.emplace(Player::Spectate(service.client(), {"duel"}));
  EXPECT_EQ(Show(), 0);
  EXPECT_FALSE(player->live());
}

}  // namespace
}  // namespace reel::test
