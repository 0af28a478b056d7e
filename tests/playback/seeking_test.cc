// Moving a player's playhead: seeking, stepping, speed and reverse.
#include <malloc.h>

#include <random>
#include <ranges>

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/file/file_sink.h"
#include "reel/file.h"
#include "reel/player.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using enum Player::State;

Player::State WaitAndAdvance(Player& player, double seconds = 0) {
  if (!player.Wait(kForever, seconds)) throw std::runtime_error("the player is stuck");
  return player.Advance(seconds);
}

const Frame& Shown(const Player& player) { return player.timeline().At(player.tick()).frame(); }

std::vector<Tick> TicksOf(const std::vector<Event>& events) {
  std::vector<Tick> ticks(events.size());
  std::ranges::transform(events, ticks.begin(), &Event::tick);
  return ticks;
}

testing::AssertionResult SameState(const Frame& expected, const Frame& actual) {
  const auto same = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second->components == b.second->components;
  };
  return testing::AssertionResult(expected.tick() == actual.tick() &&
                                  std::ranges::equal(expected.entities(), actual.entities(), same))
         << "tick " << actual.tick() << " is not tick " << expected.tick();
}

class Seeking : public testing::Test {
 protected:
  void Open(TickRange ticks, const std::vector<Event>& events = {}, const ReadRequest& range = {}) {
    file = Must(OpenBytes(duel.File(ticks, events), "duel"));
    WaitAndAdvance(player.emplace(*file, range));
  }

  std::unique_ptr<Source> file;
  std::optional<Player> player;
};

// Over gRPC, on a match with every kind of change, against what playing straight through gave.
TEST(AnyWayToATick, GivesTheStateThatPlayingToItDoes) {
  TestService service;
  for (const uint64_t seed : {1, 2, 3}) {
    RandomMatch match(seed, 3000);
    MatchHeader header = match.header();
    header.id = std::to_string(seed);
    Must(RecordSteps(match, header, service.client().NewSink()));
    // With one more field, every frame has to be translated to today's schema.
    Schema today = header.schema;
    if (seed == 3) today.Add<int64_t>("added", "field");
    const std::vector<Frame> frames = Frames(service.client().Read({.match = header.id}));
    const auto first = static_cast<double>(frames.front().tick());
    const auto last = static_cast<double>(frames.back().tick());
    ASSERT_GT(Must(service.client().Info(header.id)).windows, 4);

    Player player(service.client(), {.match = header.id}, Build(today));
    WaitAndAdvance(player);
    std::mt19937_64 random(seed);
    for (int move = 0; move < 1500; ++move) {
      const auto place = [&] {
        return std::ranges::upper_bound(
                   frames, player.tick(), {},
                   [](const Frame& frame) { return static_cast<double>(frame.tick()); }) -
               1;
      };
      const uint64_t dice = random() % 20;
      if (dice == 0) {
        const double goal = first + static_cast<double>(random() % 10'000) * (last - first) / 9999;
        player.Seek(goal);
        WaitAndAdvance(player);
        ASSERT_NEAR(player.tick(), goal, 1e-6);
      } else if (dice < 5) {
        const int by = static_cast<int>(random() % 9) - 4;
        const bool between = static_cast<double>(place()->tick()) < player.tick();
        const auto goal = std::clamp<ptrdiff_t>(
            place() - frames.begin() + by + (between && by < 0 ? 1 : 0), 0, std::ssize(frames) - 1);
        player.Step(by);
        WaitAndAdvance(player);
        ASSERT_EQ(place() - frames.begin(), goal);
      } else {
        if (dice == 5) {
          player.SetSpeed((random() % 2 == 0 ? 1 : -1) *
                          std::exp2(static_cast<double>(random() % 9) - 4));
        }
        player.Play();
        WaitAndAdvance(player, static_cast<double>(random() % 200) / 1000);
      }
      ASSERT_OK(player.status());
      ASSERT_TRUE(SameState(*place(), Shown(player))) << "seed " << seed << ", move " << move;
    }
  }
}

TEST_F(Seeking, FastPlaySkipsNoEventEvenInOneLongFrame) {
  std::vector<Event> kills;
  for (Tick tick = 3; tick < 2000; tick += 7) kills.push_back(Duel::Kill(tick));
  Open({0, 1999}, kills);
  player->SetSpeed(1000);
  EXPECT_EQ(player->speed(), 16);
  std::vector<Event> reached;
  for (double seconds = 0.01; WaitAndAdvance(*player, seconds) == kPlaying; seconds *= 2) {
    EXPECT_TRUE(player->catching_up());
    EXPECT_FALSE(player->jumped());
    reached.insert(reached.end(), player->events().begin(), player->events().end());
  }
  EXPECT_EQ(TicksOf(reached), TicksOf(kills));
  EXPECT_EQ(player->state(), kFinished);
}

TEST_F(Seeking, PastAnEventDoesNotFireItAndNorDoesReverse) {
  Open({0, 999}, {Duel::Kill(100), Duel::Kill(500), Duel::Kill(510)});
  player->Seek(505);
  EXPECT_EQ(player->destination(), 505);
  WaitAndAdvance(*player, 1);
  EXPECT_EQ(player->tick(), 505);
  EXPECT_THAT(player->events(), IsEmpty());
  EXPECT_TRUE(player->jumped() && player->catching_up());

  WaitAndAdvance(*player, 0.3);
  EXPECT_THAT(TicksOf(player->events()), ElementsAre(510));
  EXPECT_FALSE(player->catching_up());

  player->SetSpeed(-4);
  while (WaitAndAdvance(*player, 0.1) == kPlaying) {
    ASSERT_TRUE(player->events().empty() && player->catching_up());
  }
  EXPECT_EQ(std::pair(player->state(), player->tick()), std::pair(kFinished, 0.0));

  player->SetSpeed(1);
  player->JumpTo(Must(file->Events({})).at(1), /*seconds_before=*/2);
  WaitAndAdvance(*player);
  EXPECT_EQ(player->tick(), 460);
  WaitAndAdvance(*player, 2);
  EXPECT_THAT(TicksOf(player->events()), ElementsAre(500));
}

TEST_F(Seeking, SlowPlaySamplesBetweenTicksAndPauseHolds) {
  Open({0, 99});
  player->SetSpeed(0);
  WaitAndAdvance(*player, 0.2);
  EXPECT_EQ(player->timeline().At(player->tick()).Number(Duel::kBo, duel.x), -0.25);
  player->Pause();
  EXPECT_EQ(WaitAndAdvance(*player, 5), kPaused);
  EXPECT_EQ(player->tick(), 0.25);
}

TEST_F(Seeking, StaysWithinItsRangeAndKeepsASecondBehindThePlayhead) {
  Open({0, 999}, {}, {.from = 250, .to = 700});
  EXPECT_EQ(player->tick(), 250);
  for (const auto& [goal, reached] : {std::pair(1e300, 700.0), {-5.0, 250.0}, {601.0, 601.0}}) {
    player->Seek(goal);
    WaitAndAdvance(*player);
    EXPECT_EQ(player->tick(), reached);
  }
  WaitAndAdvance(*player);
  EXPECT_LE(player->timeline().first_tick(), 581) << "from the window before";
  player->SetSpeed(-16);
  while (WaitAndAdvance(*player, 0.1) == kPlaying) ASSERT_GE(player->tick(), 250);
}

TEST_F(Seeking, CrossesAGapEitherWayWithoutBlending) {
  std::string bytes;
  Recorder recorder(duel.Header(), NewMemorySink(bytes));
  duel.Play(recorder, {0, 10});
  recorder.MarkGap();
  duel.Play(recorder, {900, 910});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  file = Must(OpenBytes(bytes, "duel"));
  player.emplace(*file, ReadRequest()).Seek(901);
  WaitAndAdvance(*player);
  player->SetSpeed(-1);
  std::vector<double> ticks(4);
  for (double& tick : ticks) {
    const Player::State state = WaitAndAdvance(*player, 0.025);
    tick = state == kPlaying ? player->tick() : -1;
  }
  EXPECT_THAT(ticks, ElementsAre(900.5, 900, 10, 9.5));
  EXPECT_EQ(player->timeline().At(500).Number(Duel::kBo, duel.x), -10);
  player->Step(2);
  WaitAndAdvance(*player);
  EXPECT_EQ(player->tick(), 900);
}

TEST_F(Seeking, GoesRoundADamagedWindowAndReportsItOnce) {
  std::string bytes = duel.File({0, 1999});
  bytes[bytes.size() / 2] ^= 1;
  file = Must(OpenBytes(bytes, "duel"));
  const std::vector<Frame> sound = Frames(file->Read({}));
  ASSERT_EQ(sound.size(), 1800);
  player.emplace(*file, ReadRequest()).Seek(1999);
  WaitAndAdvance(*player);
  for (const Frame& frame : sound | std::views::reverse) {
    ASSERT_TRUE(SameState(frame, Shown(*player)));
    player->Step(-1);
    WaitAndAdvance(*player);
  }
  EXPECT_THAT(player->damage(), testing::SizeIs(1));
}

TEST_F(Seeking, TriesAgainAfterTheServiceHasBeenDown) {
  TestService service;
  duel.Record(service.client().NewSink(), {0, 1999});
  Player remote(service.client(), {.match = "duel"});
  WaitAndAdvance(remote);
  service.Stop();
  remote.Seek(1500);
  EXPECT_EQ(WaitAndAdvance(remote), kFailed);
  EXPECT_THAT(Failure(remote.status()), HasSubstr("cannot reach reeld"));
  EXPECT_EQ(Shown(remote).tick(), 0);
  service.Start();
  ASSERT_TRUE(Eventually([&] {
    remote.Seek(1500);
    return WaitAndAdvance(remote) == kPlaying;
  }));
  EXPECT_EQ(Shown(remote).tick(), 1500);
}

TEST_F(Seeking, HoldsNoMoreForALongerMatchEitherWay) {
  constexpr Tick kLast = 19'999;
  std::string bytes;
  Recorder recorder(duel.Header(), NewMemorySink(bytes));
  for (Tick tick = 0; tick <= kLast; ++tick) {
    for (EntityId id = 0; id < 200; ++id) recorder.Set(id, duel.x, tick * id);
    ASSERT_OK(recorder.Commit(tick));
    ASSERT_OK(recorder.WaitForRoom());
  }
  recorder.End();
  ASSERT_OK(recorder.Flush());
  file = Must(OpenBytes(bytes, "crowd"));
  const size_t before = mallinfo2().uordblks;
  size_t peak = before;
  player.emplace(*file, ReadRequest());
  for (const double speed : {16, -16, 16}) {
    player->SetSpeed(speed);
    while (WaitAndAdvance(*player, 0.5) == kPlaying) {
      ASSERT_EQ(Shown(*player).Find(3)->Get(duel.x), 3 * Shown(*player).tick());
      peak = std::max(peak, mallinfo2().uordblks);
    }
    EXPECT_EQ(player->tick(), speed > 0 ? kLast : 0);
  }
  EXPECT_LT(peak - before, 64 << 20) << "where its steps alone come to 130 MB";
}

TEST(Sampling, NothingSlidesAcrossARespawnInAGameWithNoTeleportCounter) {
  Schema schema;
  const auto x = schema.Add<float>("body", "x", {.role = Role::kPositionX});
  const auto health = schema.Add<int64_t>("body", "hp", {.role = Role::kHealth});
  Timeline timeline(10);
  Frame frame(schema);
  for (const auto& [place, points] : {std::pair(0.0F, 10), {2.0F, 0}, {100.0F, 10}}) {
    Delta delta;
    delta.Set(1, x, place);
    delta.Set(1, health, points);
    ASSERT_OK(frame.Apply(frame.tick() + 1, delta));
    timeline.Push(frame);
  }
  EXPECT_EQ(timeline.At(0.5).Number(1, x), 1);
  EXPECT_EQ(timeline.At(1.5).Number(1, x), 2);
}

}  // namespace
}  // namespace reel::test
