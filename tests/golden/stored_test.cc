// What a release left on users' disks, other than .reel files. make.cc says how each was made.
#include "reel/embedded.h"
#include "storage/db/backup.h"
#include "storage/match/store.h"
#include "storage/repair/restore.h"
#include "tests/support/checks.h"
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
    EXPECT_EQ(Must(store->List({.player = "bo"})).matches.size(), GetParam() == "v1" ? 2 : 3);

    if (GetParam() != "v1") {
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

INSTANTIATE_TEST_SUITE_P(Formats, GoldenStore, testing::Values("v1", "v2", "v3"),
                         [](const auto& run) { return run.param; });

TEST_P(GoldenStore, OpensWholeAndTakesItsSpool) {
  std::filesystem::copy(Golden(GetParam() + "-store"), dir / "store",
                        std::filesystem::copy_options::recursive);
  ExpectWhole();
}

TEST_P(GoldenStore, KnowsWhatRetentionMayTakeAndKeepsOutAnOlderReel) {
  std::filesystem::copy(Golden(GetParam() + "-store"), dir / "store",
                        std::filesystem::copy_options::recursive);
  const std::unique_ptr<Store> store = Must(Store::Open(dir / "store"));
  EXPECT_EQ(store->expirable_bytes(), Must(store->View("done"))->entry().stored_bytes());
  EXPECT_EQ(ReadFile(dir / "store/rocksdb/FORMAT"), "reel store 3\n");
}

TEST_P(GoldenStore, IsRestoredWholeFromItsBackup) {
  ASSERT_OK(Restore(Golden(GetParam() + ".backup"), dir / "store"));
  ExpectWhole();
}

}  // namespace
}  // namespace reel::test
