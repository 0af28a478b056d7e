#include "reel/recorder.h"

#include <cmath>

#include "core/file/file_sink.h"
#include "core/model/ledger.h"
#include "core/model/notes.h"
#include "core/model/wire.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

class RecorderTest : public testing::Test {
 protected:
  std::unique_ptr<Source> Finish() {
    recorder.End();
    Must(recorder.Flush());
    return Must(OpenBytes(bytes, "duel"));
  }

  std::string bytes;
  Recorder recorder{duel.Header(), NewMemorySink(bytes)};
};

TEST(Recorder, CutsChunksAtATenthOfASecondAndAtOnceForAnIndexedEvent) {
  Tape tape;
  MatchHeader header = duel.Header();
  header.tick_rate = 100;
  header.unindexed = {"step"};
  Recorder recorder(header, tape.NewSink(), {.writer = 1});
  duel.Play(recorder, {0, 34},
            {{.tick = 4, .type = "step"}, Duel::Kill(13), {.tick = 25, .type = "segment"}});
  ASSERT_OK(recorder.Flush());
  std::vector<std::tuple<Tick, Tick, Tick, size_t>> chunks;
  for (const Chunk& chunk : tape.chunks) {
    const Envelope& e = chunk.envelope;
    if (!e.is_baseline) {
      chunks.emplace_back(e.window, e.first_tick, e.last_tick, Must(Notes::Parse(e)).events.size());
    }
  }
  EXPECT_EQ(chunks, (decltype(chunks){{0, 0, 9, 0},
                                      {0, 10, 13, 1},
                                      {0, 14, 19, 0},
                                      {0, 20, 24, 0},
                                      {25, 25, 25, 1},
                                      {25, 26, 29, 0},
                                      {25, 30, 34, 0}}));
}

TEST_F(RecorderTest, ATickThatGoesBackwardsIsRefusedAndKeepsItsChanges) {
  duel.Play(recorder, {0, 9});
  recorder.Emit(Duel::Kill(0));
  EXPECT_EQ(Failure(recorder.Commit(9)), "tick 9 comes after tick 9; ticks must rise");
  duel.Play(recorder, {10, 19});
  const auto file = Finish();
  EXPECT_TRUE(duel.Are(Frames(file->Read({})), {{0, 19}}));
  EXPECT_THAT(Must(file->Events({})), ElementsAre(Duel::Kill(10)));
}

TEST_F(RecorderTest, ABadChangeIsNamedAndCostsNothingElse) {
  duel.Play(recorder, {0, 0});
  recorder.Set(Duel::kAnn, duel.team, "\xFF");
  recorder.Set(Duel::kAnn, duel.x, 5);
  EXPECT_EQ(Failure(recorder.Commit(1)),
            "tick 1: entity 1, field \"player.team\": the string is not UTF-8");
  recorder.Set(Duel::kAnn, Field<bool>{{9, 9}}, true);
  EXPECT_THAT(Failure(recorder.Commit(2)), HasSubstr("the schema has no such field"));
  recorder.On(3).Remove(Duel::kAnn);
  EXPECT_THAT(Failure(recorder.Commit(3)), HasSubstr("a track that was never added"));
  const Frame last = Frames(Finish()->Read({})).back();
  EXPECT_EQ(last.Find(Duel::kAnn)->Get(duel.team), "red");
  EXPECT_EQ(last.Find(Duel::kAnn)->Get(duel.x), 5);
  EXPECT_EQ(Failure(recorder.Commit(4)), "the match has ended");
}

TEST(Recorder, ABadHeaderShowsInEveryCall) {
  Recorder recorder({.id = "m"}, NewCheckingSink());
  recorder.Set(1, duel.x, 1);
  EXPECT_THAT(Failure(recorder.Commit(0)), HasSubstr("the tick rate is 0"));
  recorder.End();
  EXPECT_THAT(Failure(recorder.Flush()), HasSubstr("the tick rate is 0"));
}

TEST_F(RecorderTest, KeepsTagsSetAtAnyTime) {
  ASSERT_OK(recorder.SetTag("mode", "ctf"));
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.SetTag("winner", "red"));
  EXPECT_EQ(Must(Finish()->Info("")).header.tags, (Tags{{"mode", "ctf"}, {"winner", "red"}}));
}

TEST_F(RecorderTest, TracksMergeIntoOneFrame) {
  duel.Play(recorder, {0, 49});
  EXPECT_THAT(Failure(recorder.AddTrack({.name = "red", .audience = "red"})),
              HasSubstr("team:NAME"));
  const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
  recorder.On(red).Set(9, duel.x, 99);
  recorder.On(red).Set(Duel::kAnn, duel.team, "spy");
  recorder.On(red).Emit({.type = "ping"});
  duel.Play(recorder, {50, 499});
  recorder.On(red).Remove(Duel::kAnn);
  recorder.Remove(9);
  duel.Play(recorder, {500, 699});

  const auto file = Finish();
  EXPECT_EQ(Must(file->Info("")).tracks.back(), (Track{red, "red", TrackKind::kState, "team:red"}));
  const std::vector<Frame> frames = Frames(file->Read({}));
  for (const Frame& frame : frames) {
    const bool secret = frame.tick() >= 50 && frame.tick() < 500;
    ASSERT_EQ(frame.Find(9) != nullptr, secret) << frame.tick();
    ASSERT_EQ(frame.Find(Duel::kAnn)->Get(duel.team), secret ? "spy" : "red") << frame.tick();
    ASSERT_EQ(frame.Find(Duel::kAnn)->Get(duel.x), Duel::XAt(frame.tick()));
    ASSERT_EQ(frame.Find(Duel::kAnn)->born, 0);
    ASSERT_EQ(frame.events().size(), frame.tick() == 50 ? 1 : 0);
  }
  EXPECT_TRUE(SameFrames(std::span(frames).subspan(470), Frames(file->Read({.from = 470}))));
}

TEST(Recorder, QuantisesToWithinHalfAStep) {
  for (const double step : {1.0 / 1024, 0.01, 3.0}) {
    Schema schema;
    const auto x = schema.Add<float>("body", "x", {.step = step});
    const auto bones = schema.Add<std::vector<double>>("body", "bones", {.step = step});
    std::string bytes;
    Recorder recorder({.id = "m", .tick_rate = 60, .schema = schema}, NewMemorySink(bytes));
    std::vector<float> values = {0, 1e-30F, -1e30F, INFINITY, NAN};
    for (int i = 0; i < 2000; ++i) values.push_back(std::sin(i * 0.37F) * std::exp(i * 0.01F));
    for (Tick tick = 0; tick < std::ssize(values); ++tick) {
      recorder.Set(1, x, values[tick]);
      recorder.Set(1, bones, {1.0, values[tick]});
      ASSERT_OK(recorder.Commit(tick));
    }
    recorder.End();
    ASSERT_OK(recorder.Flush());

    const std::vector<Frame> frames = Frames(Must(OpenBytes(bytes, "m"))->Read({}));
    ASSERT_EQ(frames.size(), values.size());
    for (const Frame& frame : frames) {
      const double given = values[frame.tick()];
      for (const double kept : {double{*frame.Find(1)->Get(x)}, frame.Find(1)->Get(bones)->at(1)}) {
        ASSERT_THAT(kept, testing::NanSensitiveDoubleNear(given, step / 2));
        ASSERT_TRUE(!(std::abs(given) < 1) || std::abs(std::remainder(kept, step)) < 1e-7) << kept;
      }
    }
  }
}

TEST(Recorder, DropsWindowsRatherThanGrowWithoutBound) {
  Tape tape;
  Recorder recorder(duel.Header(), tape.NewSink(), {.memory_bytes = 1 << 20});
  for (const TickRange ticks : {TickRange{0, 299}, {300, 499}, {500, 799}}) {
    tape.pending_bytes = ticks.from == 300 ? 2 << 20 : 0;
    duel.Play(recorder, ticks);
    ASSERT_OK(recorder.Flush());
  }
  EXPECT_EQ(recorder.dropped_windows(), 2);
  v1::Ledger ledger = NewLedger();
  for (const Chunk& chunk : tape.chunks) Must(AddToLedger(ledger, chunk));
  EXPECT_THAT(FromWire({}, ledger.summary()).gaps, ElementsAre(TickRange{300, 599}));
}

TEST(AnEndedRecorder, RefusesTagsAndTracksThatItCouldNeverSend) {
  Tape tape;
  Recorder recorder(duel.Header(), tape.NewSink());
  recorder.End();
  EXPECT_THAT(Failure(recorder.SetTag("winner", "ann")), HasSubstr("has ended"));
  EXPECT_THAT(Failure(recorder.AddTrack({.name = "late"})), HasSubstr("has ended"));
}

}  // namespace
}  // namespace reel::test
