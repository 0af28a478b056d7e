// What a release left on users' disks, other than .reel files. make.cc says how each was made.
#include "core/level/level.h"
#include "reel/embedded.h"
#include "services/embedded/local_records.h"
#include "storage/db/backup.h"
#include "storage/match/store.h"
#include "storage/repair/erasure_folder.h"
#include "storage/repair/restore.h"
#include "tests/support/checks.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

// Its parameter is the format.
class GoldenStore : public testing::TestWithParam<std::string> {
 protected:
  static std::string Golden(const std::string& name) {
    return REEL_SOURCE_DIR "/tests/golden/" + name;
  }

  static bool HasCuts() { return GetParam() >= "v2"; }
  static bool HasNoise() { return GetParam() >= "v4"; }
  static bool HasFeedAndLink() { return GetParam() >= "v5"; }
  static bool HasLevels() { return GetParam() >= "v6"; }

  void ExpectWhole() {
    const std::unique_ptr<Service> store = Must(OpenStore(dir / "store"));
    EXPECT_TRUE(duel.Are(Frames(store->Read({.match = "done"})), {{0, 499}}));
    EXPECT_TRUE(duel.Are(Frames(store->KillCam({"done", "bo"})), {{140, 340}}));
    EXPECT_TRUE(duel.Are(Frames(store->ReadClip({"done", "best"})), {{10, 20}}));
    const MatchInfo done = Must(store->Info("done"));
    EXPECT_EQ(done.state, MatchState::kComplete);
    EXPECT_THAT(done.players,
                ElementsAre(RosterEntry{"ann", "", "red"}, RosterEntry{"bo", "", "blue"}));
    EXPECT_EQ(done.header.tags.at("winner"), "ann");
    EXPECT_THAT(done.pinned_clips, ElementsAre(TickRange{200, 300}));
    EXPECT_TRUE(done.is_public);
    EXPECT_EQ(Must(store->List({.player = "bo"})).matches.size(), 2 + HasCuts() + HasNoise());
    const MatchQuery filters = {
        .search = "DON yar", .tags = {{"winner", "ann"}}, .game = "duel", .map = "yard"};
    EXPECT_EQ(Must(store->List(filters)).matches.size(), 1);
    if (HasFeedAndLink()) {
      EXPECT_EQ(done.header.private_tags.at("host"), "eu-7");
      EXPECT_EQ(Must(store->Changes({})).at(0).match, "done");
    }
    if (HasLevels()) {
      EXPECT_EQ(Must(CheckLevel(Must(store->ReadLevel({"done"})))), 2);
      EXPECT_EQ(Must(store->Levels()).size(), 2);
    }
    if (HasNoise()) {
      EXPECT_TRUE(duel.Are(Frames(store->Read({.match = "noise"})), {{0, 6}}));
    }

    if (HasCuts()) {
      const std::vector<Frame> cut =
          Frames(store->KillCam({.match = "lurking", .victim = "bo", .prefer_cut = true}));
      EXPECT_EQ(cut.size(), 201);
      EXPECT_EQ(cut.back().entities().size(), 5);
    }

    Recorder again(duel.Header("deleted"), store->NewSink());
    duel.Play(again, {0, 9});
    EXPECT_THAT(Failure(again.Flush()), HasSubstr("it has been deleted"));

    EXPECT_TRUE(duel.Are(Frames(store->Read({.match = "duel"})), {{0, 299}}));
    EXPECT_THAT(Must(store->ImportSpool(Golden("v1.spool"))).damage, IsEmpty());
    EXPECT_TRUE(duel.Are(Frames(store->Read({.match = "duel"})), {{0, 599}}));
    EXPECT_EQ(Must(store->Info("duel")).state, MatchState::kComplete);
  }

  TempDir dir;
};

INSTANTIATE_TEST_SUITE_P(Formats, GoldenStore, testing::Values("v1", "v2", "v3", "v4", "v5", "v6"),
                         [](const auto& run) { return run.param; });

TEST_P(GoldenStore, OpensWholeAndTakesItsSpool) {
  std::filesystem::copy(Golden(GetParam() + "-store"), dir / "store",
                        std::filesystem::copy_options::recursive);
  ExpectWhole();
}

// It is opened on the day on which it was made, when its link had not expired.
TEST(GoldenLink, Plays) {
  const TempDir dir;
  std::filesystem::copy(REEL_SOURCE_DIR "/tests/golden/v5-store", dir / "store",
                        std::filesystem::copy_options::recursive);
  const auto made_ms = [] { return int64_t{1'798'750'000'000}; };
  const std::unique_ptr<Service> store =
      NewLocalService(Must(Node::Open(dir / "store", {.now_ms = made_ms, .wall_ms = made_ms})));
  const std::string link = Must(store->List({.links_of = "done"})).matches.at(0).header.id;
  EXPECT_TRUE(duel.Are(Frames(store->Read({link})), {{30, 40}}));
  EXPECT_EQ(Must(LoadErasures(ErasureFolderOf(dir / "store"))).at(0).id(), 1);
}

TEST_P(GoldenStore, KnowsWhatRetentionMayTakeAndKeepsOutAnOlderReel) {
  std::filesystem::copy(Golden(GetParam() + "-store"), dir / "store",
                        std::filesystem::copy_options::recursive);
  const std::unique_ptr<Store> store = Must(Store::Open(dir / "store"));
  const auto bytes_of = [&](const char* id) {
    return Must(store->View(id))->entry().stored_bytes();
  };
  EXPECT_EQ(store->expirable_bytes(), bytes_of("done") + (HasNoise() ? bytes_of("noise") : 0));
  EXPECT_EQ(ReadFile(dir / "store/rocksdb/FORMAT"), "reel store 6\n");
}

// It is killed at each change to the disk in turn, until one opening gets to its end.
TEST_P(GoldenStore, IsWholeWhereverItsUpgradeIsInterrupted) {
  std::mt19937_64 random(1);
  bool has_opened = false;
  for (int changes = 0; !has_opened; ++changes) {
    SCOPED_TRACE(changes);
    std::filesystem::remove_all(dir / "store");
    std::filesystem::copy(Golden(GetParam() + "-store"), dir / "store",
                          std::filesystem::copy_options::recursive);
    FaultyDisk disk;
    disk.FreezeAfter(changes);
    has_opened = Store::Open(dir / "store", {.database = {.env = disk.env()}}).ok();
    EXPECT_TRUE(changes > 10 || !has_opened);
    disk.LoseUnsynced(random);
    ExpectWhole();
  }
}

TEST_P(GoldenStore, IsRestoredWholeFromItsBackup) {
  ASSERT_OK(Restore(Golden(GetParam() + ".backup"), dir / "store"));
  ExpectWhole();
}

}  // namespace
}  // namespace reel::test
