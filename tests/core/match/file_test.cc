#include "reel/file.h"

#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

const Duel duel;

TEST(File, TellsOfItsMatchWithoutDecoding) {
  const std::string bytes = duel.File({10, 609}, {Duel::Kill(300), Duel::Kill(400, "ann")});
  const auto file = Must(OpenBytes(bytes, "duel.reel"));
  const MatchInfo info = Must(file->Info(""));
  EXPECT_EQ(info.header, duel.Header());
  EXPECT_EQ(info.state, MatchState::kComplete);
  EXPECT_EQ(info.ticks, (TickRange{10, 609}));
  EXPECT_EQ(info.windows, 3);
  EXPECT_EQ(info.bytes, bytes.size());
  EXPECT_THAT(info.players,
              ElementsAre(RosterEntry{"ann", "", "red", 10}, RosterEntry{"bo", "", "blue", 10}));
  EXPECT_THAT(info.damage, IsEmpty());
  EXPECT_THAT(Must(file->Events({.player = "bo"})), ElementsAre(Duel::Kill(300)));
}

TEST(File, GivesExactlyTheRangeAskedFor) {
  const auto file = Must(OpenBytes(duel.File({0, 999}), "duel.reel"));
  for (const TickRange range : {TickRange{0, 0}, {199, 200}, {200, 200}, {333, 777}, {999, 999}}) {
    EXPECT_TRUE(duel.Are(Frames(file->Read({.from = range.from, .to = range.to})), {range}));
  }
  EXPECT_TRUE(duel.Are(Frames(file->Read({.from = 990, .to = 5000})), {{990, 999}}));
  EXPECT_THAT(Failure(file->Read({.from = 1000})->Open()), HasSubstr("runs from tick 0 to 999"));
}

TEST(File, AppearsOnlyWhenItsMatchEnds) {
  const TempDir dir;
  Recorder recorder(duel.Header(), NewFileSink(dir / "duel.reel"));
  duel.Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(dir.Names(), ElementsAre("duel.reel.partial"));
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(dir.Names(), ElementsAre("duel.reel"));
  EXPECT_TRUE(duel.Are(FramesOfFile(dir / "duel.reel"), {{0, 99}}));
}

TEST(File, ThatWasNeverEndedPlaysAndIsNotOverwritten) {
  const TempDir dir;
  {
    Recorder recorder(duel.Header(), NewFileSink(dir / "duel.reel"));
    duel.Play(recorder, {0, 450});
  }
  EXPECT_THAT(Failure(Recorder(duel.Header(), NewFileSink(dir / "duel.reel")).status()),
              HasSubstr("left from an unfinished recording"));
  EXPECT_TRUE(duel.Are(FramesOfFile(dir / "duel.reel.partial"), {{0, 450}}));
}

}  // namespace
}  // namespace reel::test
