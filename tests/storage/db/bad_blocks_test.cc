// A bad block that a compaction meets while the service runs.
#include "core/base/status.h"
#include "storage/repair/salvage.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

namespace fs = std::filesystem;

class BadBlocks : public LocalNode {
 protected:
  // Leaves one table, with "duel" between two small matches, and a copy of that store.
  BadBlocks() {
    duel.Record(service->NewSink(), {0, 99}, {Duel::Kill(50)}, "before");
    RecordWithNoCuts();
    duel.Record(service->NewSink(), {0, 99}, {}, "spare");
    Stop();
    Must(Must(Database::Open(dir / "store", {}))->Compact("A", "{"));
    fs::copy(dir / "store", dir / "sound", fs::copy_options::recursive);
  }

  // Kill cams that the recorder cut would take up most of the table.
  void RecordWithNoCuts() {
    MatchHeader header = duel.Header();
    header.kill_cams.show_everything = true;
    Recorder recorder(header, service->NewSink(), {.writer = 1});
    duel.Play(recorder, {0, 19'999}, kills);
    recorder.End();
    Must(recorder.Flush());
  }

  static std::vector<Event> Kills() {
    std::vector<Event> events;
    for (Tick tick = 10; tick < 20'000; tick += 50) events.push_back(Duel::Kill(tick));
    return events;
  }

  // The service starts again on the sound store, and these parts of its table then go bad.
  void RestartAndSpoil(const std::vector<double>& places) {
    Stop();
    fs::remove_all(dir / "store");
    fs::copy(dir / "sound", dir / "store", fs::copy_options::recursive);
    Restart();
    for (const auto& file : fs::directory_iterator(dir / "store/rocksdb")) {
      if (file.path().extension() != ".sst") continue;
      std::string bytes = ReadFile(file.path());
      for (const double place : places) {
        bytes.replace(static_cast<size_t>(place * static_cast<double>(bytes.size())), 4, "oops");
      }
      dir.Write("store/rocksdb/" + file.path().filename().string(), bytes);
    }
  }

  // Deleting a match starts a compaction. Gives whether recording works after that has failed.
  bool CompactAndRecover() {
    Must(service->Delete({"spare"}));
    return Soon([&] { return node->metrics().bad_tables.Value() > 0 && node->health().ok(); });
  }

  // Checks that every tick either plays or is in a gap. Returns how many play.
  size_t TicksLeft() {
    std::vector<TickRange> ranges = {{0, 19'999}};
    for (const TickRange gap : Info().gaps) {
      ranges.back().to = gap.from - 1;
      ranges.push_back({gap.to + 1, 19'999});
    }
    const std::vector<Frame> frames = Stored();
    EXPECT_TRUE(duel.Are(frames, ranges));
    return frames.size();
  }

  const std::vector<Event> kills = Kills();
};

TEST_F(BadBlocks, CostTheirOwnTicksAndRecordingGoesOnForGood) {
  RestartAndSpoil({0.3, 0.5});
  Recorder live(duel.Header("live"), service->NewSink());
  duel.Play(live, {0, 299});
  ASSERT_OK(live.Flush());
  ASSERT_TRUE(CompactAndRecover());
  EXPECT_TRUE(Logged("a bad block has been dropped"));
  EXPECT_TRUE(Logged("a match may have lost data"));

  duel.Play(live, {300, 599});
  ASSERT_OK(live.Flush());
  ASSERT_OK(node->StoreOf("")->database().failure());
  EXPECT_OK(service->Backup({dir / "backup"}));
  EXPECT_TRUE(duel.Are(Stored("live"), {{0, 599}}));
  EXPECT_TRUE(duel.Are(Stored("before"), {{0, 99}}));
  EXPECT_EQ(Info().gaps.size(), 2);
  EXPECT_THAT(TicksLeft(), testing::AllOf(testing::Ge(17'000), testing::Lt(20'000)));
  EXPECT_EQ(node->metrics().bad_tables.Value(), 1);
}

// A table's first block has the totals, the start of the journal, and the entries.
TEST_F(BadBlocks, OfEntriesHideTheirMatchesUntilASalvageAndStopNoRecording) {
  RestartAndSpoil({0.02, 0.3});
  ASSERT_TRUE(CompactAndRecover());
  EXPECT_TRUE(Logged("a match is missing until the store is recovered"));
  EXPECT_FALSE(Has("before"));
  duel.Record(service->NewSink(), {0, 299}, {}, "after");
  Restart();
  EXPECT_TRUE(duel.Are(Stored("after"), {{0, 299}}));

  Stop();
  ASSERT_OK(Salvage(dir / "store"));
  Restart();
  EXPECT_TRUE(duel.Are(Stored("before"), {{0, 99}}));
  EXPECT_TRUE(duel.Are(Stored("after"), {{0, 299}}));
}

TEST_F(BadBlocks, ThatDescribeTheWholeTableAskForASalvageAndReadsGoOn) {
  RestartAndSpoil({0.3, 0.99});
  Must(service->Delete({"spare"}));
  EXPECT_TRUE(
      Soon([&] { return Message(node->health()).find("reel recover") != std::string::npos; }));
  EXPECT_TRUE(duel.Are(Stored("before"), {{0, 99}}));
}

TEST_F(BadBlocks, OfEventsCostNothingSinceTheChunksHaveThemToo) {
  RestartAndSpoil({0.9});
  ASSERT_TRUE(CompactAndRecover());
  EXPECT_EQ(TicksLeft(), 20'000);
  EXPECT_EQ(Must(service->Events({"duel"})), kills);
  for (const Event& kill : kills) {
    ASSERT_OK(service->KillCam({"duel", "bo", kill.tick, /*exact=*/true})->Open());
  }
}

}  // namespace
}  // namespace reel::test
