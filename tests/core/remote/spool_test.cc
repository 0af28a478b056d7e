// Outages and crashes of the game server.
#include "core/file/spool.h"

#include <fstream>

#include "tests/support/local_node.h"
#include "tests/support/silence.h"

namespace reel::test {
namespace {

namespace fs = std::filesystem;

class Spooling : public LocalNode {
 protected:
  static constexpr size_t kMemory = 256 << 10;

  RecorderOptions Options(WriterId writer, uint64_t spool_bytes = 1 << 30) {
    return {.memory_bytes = kMemory,
            .writer = writer,
            .spool_directory = dir / "spools",
            .spool_bytes = spool_bytes};
  }

  // No faster than the recorder's thread, as in a game.
  static void Play(Recorder& recorder, TickRange ticks, const std::vector<Event>& events = {}) {
    for (Tick tick = ticks.from; tick <= ticks.to; tick += 50) {
      duel.Play(recorder, {tick, std::min(tick + 49, ticks.to)}, events);
      recorder.Flush(Duration(0)).IgnoreError();
    }
  }

  void SetOutage(bool outage) {
    disk.SetFull(outage);
    ASSERT_TRUE(Soon([&] { return node->health().ok() != outage; }));
  }

  std::vector<fs::path> Spools() { return {fs::directory_iterator(dir / "spools"), {}}; }

  // Records up to 299, and then up to 799 into an outage. Gives the spool as a crash would leave
  // it.
  std::string Crash() {
    {
      Recorder heard(duel.Header(), service->NewSink(), {.writer = 1});
      duel.Play(heard, {0, 299});
      Must(heard.Flush());
    }
    Recorder unheard(duel.Header(), NewSilentSink(), Options(1));
    Play(unheard, {0, 799}, {Duel::Kill(500)});
    return dir.Write("crashed.spool", ReadFile(Spools().at(0)));
  }
};

TEST_F(Spooling, TenMinutesOfOutageStayUnderTheCapAndLoseNothing) {
  std::unique_ptr<ChunkSink> owned = service->NewSink();
  const ChunkSink& sink = *owned;
  Recorder recorder(duel.Header(), std::move(owned), Options(1));
  Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  SetOutage(true);
  for (Tick tick = 100; tick < 12'100; tick += 200) {
    Play(recorder, {tick, tick + 199});
    ASSERT_LE(sink.memory_bytes(), kMemory);
  }
  EXPECT_GT(recorder.pending_bytes(), 10 * kMemory);
  EXPECT_TRUE(Spool::IsInUse(Spools().at(0)));
  recorder.End();
  SetOutage(false);
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 12'099}}));
  EXPECT_EQ(recorder.dropped_windows(), 0);
  EXPECT_TRUE(Eventually([&] { return Spools().empty(); }));
}

TEST_F(Spooling, AGameCanEndWithoutBlockingAndPollWhatIsPending) {
  Recorder recorder(duel.Header(), service->NewSink(), Options(1));
  SetOutage(true);
  Play(recorder, {0, 599});
  recorder.End();
  EXPECT_GT(recorder.pending_bytes(), 0);
  SetOutage(false);
  EXPECT_TRUE(Eventually([&] { return recorder.pending_bytes() == 0; }));
  EXPECT_EQ(Info().state, MatchState::kComplete);
  EXPECT_TRUE(duel.Are(Stored(), {{0, 599}}));
}

TEST_F(Spooling, PastEveryCapWholeWindowsAreDroppedAndTheGapShows) {
  Recorder recorder(duel.Header(), service->NewSink(), Options(1, /*spool_bytes=*/50'000));
  SetOutage(true);
  Play(recorder, {0, 5999});
  EXPECT_LE(file_size(Spools().at(0)), 50'000);
  SetOutage(false);
  ASSERT_OK(recorder.Flush());
  Play(recorder, {6000, 6199});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  ASSERT_EQ(Info().gaps.size(), 1);
  const TickRange gap = Info().gaps.front();
  EXPECT_EQ(recorder.dropped_windows(), 30 - gap.from / 200);
  EXPECT_TRUE(duel.Are(Stored(), {{0, gap.from - 1}, {6000, 6199}}));
}

TEST_F(Spooling, AShortOutageReachesTheDiskToo) {
  Recorder recorder(duel.Header(), NewSilentSink(), Options(1));
  Play(recorder, {0, 9});
  ASSERT_TRUE(Eventually([&] {
    return !Spools().empty() && service->ImportSpool(Spools().at(0)).ok() &&
           Info().ticks == TickRange{0, 9};
  }));
  EXPECT_EQ(Info().state, MatchState::kAbandoned);
}

TEST_F(Spooling, ACrashedMatchClosesResumesAfterAGapAndItsSpoolFillsThat) {
  const std::string spool = Crash();
  ASSERT_TRUE(Soon([&] { return Info().state == MatchState::kAbandoned; }));
  EXPECT_TRUE(duel.Are(Stored(), {{0, 299}}));

  Recorder successor(duel.Header(), service->NewSink());
  duel.Play(successor, {900, 999});
  ASSERT_OK(successor.Flush());
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{300, 899}));
  for (int twice = 0; twice < 2; ++twice) {
    const ImportedSpool imported = Must(service->ImportSpool(spool));
    EXPECT_THAT(imported.damage, IsEmpty());
    EXPECT_THAT(Info().gaps, ElementsAre(TickRange{800, 899}));
  }
  duel.Play(successor, {1000, 1099});
  successor.End();
  ASSERT_OK(successor.Flush());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 799}, {900, 1099}}));
  EXPECT_TRUE(duel.Are(Frames(service->KillCam({.match = "duel", .victim = "bo"})), {{340, 540}}));
}

TEST_F(Spooling, ASpoolFillsACompleteMatchButOverwritesNoLaterWriter) {
  const std::string spool = Crash();
  Recorder successor(duel.Header(), service->NewSink());
  duel.Play(successor, {700, 899});
  successor.End();
  ASSERT_OK(successor.Flush());
  EXPECT_THAT(Must(service->ImportSpool(spool)).damage,
              ElementsAre(HasSubstr("a later writer has the ticks from 700 on")));
  EXPECT_TRUE(duel.Are(Stored(), {{0, 899}}));
  EXPECT_THAT(Info().gaps, IsEmpty());
  EXPECT_EQ(Info().state, MatchState::kComplete);
}

TEST_F(Spooling, AWriterThatWasNeverHeardFillsWhatCameBeforeTheMatch) {
  {
    Recorder unheard(duel.Header(), NewSilentSink(), Options(7));
    duel.Play(unheard, {0, 19});
  }
  duel.Record(service->NewSink(), {100, 199});
  EXPECT_THAT(Must(service->ImportSpool(Spools().at(0))).damage, IsEmpty());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 19}, {100, 199}}));
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{20, 99}));
}

TEST_F(Spooling, DamageInASpoolCostsTheRestOfThatWindowOnly) {
  const std::string bytes = ReadFile(Crash());
  const std::string damaged =
      std::string(bytes, 0, bytes.size() - 3).replace(bytes.size() * 5 / 8, 4, "oops");
  EXPECT_THAT(Must(service->ImportSpool(dir.Write("damaged", damaged))).damage,
              ElementsAre(HasSubstr("damaged at byte"), HasSubstr("cut off at byte"),
                          HasSubstr("lacks the chunk before it")));
  ASSERT_EQ(Info().gaps.size(), 1);
  EXPECT_TRUE(duel.Are(Stored(), {{0, Info().gaps[0].from - 1}, {600, 797}}));
  EXPECT_GT(Info().gaps[0].from, 400);
  EXPECT_THAT(Failure(service->ImportSpool(dir.Write("short", bytes.substr(0, 40)))),
              HasSubstr("which match it is of"));
}

TEST_F(Spooling, AGameThatCannotWaitTakesWhatIsLeftAsOneFile) {
  for (const uint64_t spool_bytes : {0, 20'000, 1 << 30}) {
    const std::string id = std::to_string(spool_bytes);
    Recorder recorder(duel.Header(id), NewSilentSink(), Options(1, spool_bytes));
    Play(recorder, {0, 699});
    ASSERT_OK(recorder.SetTag("winner", "ann"));
    recorder.End();
    EXPECT_GT(recorder.pending_bytes(), 0);
    ASSERT_OK(recorder.SavePending(dir / "left"));
    EXPECT_EQ(Must(service->ImportSpool(dir / "left")).ticks, (TickRange{0, 699}));
    EXPECT_TRUE(duel.Are(Stored(id), {{0, 699}}));
    EXPECT_EQ(Info(id).state, MatchState::kComplete);
    EXPECT_EQ(Info(id).header.tags.at("winner"), "ann");
  }
}

TEST_F(Spooling, ADirectoryThatCannotBeUsedIsToldOfAtOnceAndStopsNothing) {
  Recorder recorder(duel.Header(), service->NewSink(), {.spool_directory = dir.Write("file", "")});
  EXPECT_THAT(Failure(recorder.warning()), HasSubstr("cannot spool to"));
  duel.Play(recorder, {0, 179});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 179}}));
}

TEST_F(Spooling, ADirectoryThatGoesAwayIsMadeAgainWithAllThatWasInIt) {
  {
    Recorder recorder(duel.Header(), NewSilentSink(), Options(1));
    Play(recorder, {0, 1999});
    ASSERT_EQ(Spools().size(), 1);
    fs::remove_all(dir / "spools");
    EXPECT_TRUE(
        Eventually([&] { return Failure(recorder.warning()).ends_with("has been deleted"); }));
    Play(recorder, {2000, 2099});
    fs::remove_all(dir / "spools");
    recorder.End();
  }
  EXPECT_THAT(Must(service->ImportSpool(Spools().at(0))).damage, IsEmpty());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 2099}}));
  EXPECT_EQ(Info().state, MatchState::kComplete);
}

TEST_F(Spooling, HoweverSmallItsLimitASpoolTakesAllThatIsPendingAtTheEnd) {
  for (const uint64_t spool_bytes : {1, 2000, 20'000}) {
    const std::string id = std::to_string(spool_bytes);
    {
      Recorder recorder(duel.Header(id), NewSilentSink(), Options(1, spool_bytes));
      Play(recorder, {0, 599});
      recorder.End();
      ASSERT_EQ(recorder.dropped_windows(), 0);
    }
    EXPECT_THAT(Must(service->ImportSpool(Spools().at(0))).damage, IsEmpty());
    EXPECT_TRUE(duel.Are(Stored(id), {{0, 599}}));
    EXPECT_EQ(Info(id).state, MatchState::kComplete);
    fs::remove(Spools().at(0));
  }
}

TEST_F(Spooling, DamageInASpoolThatIsBeingSentCostsAWindowAndNotTheMatch) {
  Recorder recorder(duel.Header(), service->NewSink(), Options(1));
  SetOutage(true);
  Play(recorder, {0, 1199});
  std::fstream(Spools().at(0))
      .seekp(static_cast<std::streamoff>(file_size(Spools().at(0)) / 12 * 9))
      .write("oops", 4);
  SetOutage(false);
  recorder.End();
  ASSERT_OK(recorder.Flush());
  ASSERT_EQ(Info().gaps.size(), 1);
  EXPECT_TRUE(duel.Are(Stored(), {{0, Info().gaps[0].from - 1}, {1000, 1199}}));
  EXPECT_FALSE(recorder.warning().ok());
}

}  // namespace
}  // namespace reel::test
