#include "reel/file.h"

#include "core/file/file_source.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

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

TEST(File, OneDamagedByteAnywhereIsNoticedAndCostsAtMostOneWindow) {
  const std::string bytes = duel.File({0, 2399}, {Duel::Kill(300)});
  // Every byte near the two ends is tried, and a sample of those between.
  const auto stride = [&](size_t i) { return i < 64 || i + 64 > bytes.size() ? 1 : 53; };
  for (size_t i = 0; i < bytes.size(); i += stride(i)) {
    std::string damaged = bytes;
    damaged[i] ^= 1 << i % 8;
    const auto checked = Must(OpenInput(InputBytes::InMemory(damaged, "f"), Scan::kAlways));
    ASSERT_THAT(Must(checked->Info("")).damage, testing::Not(IsEmpty())) << i;
    // Whether or not the index is trusted.
    const std::vector<Frame> frames = Frames(checked->Read({}));
    ASSERT_TRUE(SameFrames(frames, Frames(Must(OpenBytes(damaged, "f"))->Read({})))) << i;
    Tick lost = 0;
    while (lost < std::ssize(frames) && frames[lost].tick() == lost) ++lost;
    ASSERT_EQ(lost % 200, 0) << i;
    ASSERT_TRUE(duel.Are(frames, {{0, lost - 1}, {lost + 200, 2399}})) << i;
  }
}

TEST(File, CutOffAnywhereKeepsItsWholeWindows) {
  const std::string bytes = duel.File({0, 799});
  Tick kept = 0;
  for (size_t size = 1; size < bytes.size(); ++size) {
    const auto file = OpenBytes(bytes.substr(0, size), "f");
    ASSERT_THAT(file.ok() ? Must((*file)->Info("")).damage.at(0) : Failure(file),
                HasSubstr("f: cut off "))
        << size;
    const std::optional<TickRange> ticks = file.ok() ? Must((*file)->Info("")).ticks : std::nullopt;
    if (!ticks || ticks->to + 1 == kept) continue;
    kept += 200;
    ASSERT_EQ(ticks->to + 1, kept);
    ASSERT_TRUE(duel.Are(Frames((*file)->Read({})), {*ticks}));
  }
  EXPECT_EQ(kept, 800);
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
