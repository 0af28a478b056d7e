// Retention, pins, deletion and backups.
#include "core/base/status.h"
#include "reel/embedded.h"
#include "services/node/request_context.h"
#include "storage/db/backup.h"
#include "storage/repair/restore.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Keeping : public LocalNode {
 protected:
  void Record(const std::string& id, const std::vector<Event>& events = {}) {
    duel.Record(service->NewSink(), {0, 999}, events, id);
    Pass(1h);
  }

  std::string Listed(const std::string& player = "") {
    std::string ids;
    for (const MatchInfo& match : Must(service->List({player})).matches) ids += match.header.id;
    return ids;
  }
};

TEST_F(Keeping, AgeTakesTheOldestButNeitherThePinnedNorTheLive) {
  Restart({.retention = {.days = 1}, .abandon_after_seconds = 1e6});
  Recorder live(duel.Header("l"), service->NewSink());
  duel.Play(live, {0, 9});
  ASSERT_OK(live.Flush());
  for (const char* id : {"p", "a", "b", "c"}) Record(id);
  ASSERT_OK(service->Pin({"p"}));
  Pass(22h + 30min);
  EXPECT_TRUE(Eventually([&] { return Listed() == "cpl"; })) << Listed();
  ASSERT_OK(service->Unpin({"p"}));
  EXPECT_TRUE(Eventually([&] { return Listed() == "cl"; })) << Listed();
  EXPECT_EQ(Listed("bo"), "cl");
}

TEST_F(Keeping, ABudgetTakesTheOldestUntilTheRestFit) {
  for (const char* id : {"a", "b", "c", "d", "e"}) Record(id);
  const auto each = static_cast<double>(store()->stored_bytes()) / 5;
  Restart({.retention = {.gb = 2.5 * each / 1e9}});
  EXPECT_TRUE(Eventually([&] { return Listed() == "ed"; })) << Listed();
  Record("f");
  EXPECT_TRUE(Eventually([&] { return Listed() == "fe"; })) << Listed();
  for (const char* id : {"e", "f"}) ASSERT_OK(service->Delete({id}));
  EXPECT_EQ(store()->stored_bytes(), 0);
}

TEST_F(Keeping, AListingLeavesOutAMatchThatIsDeletedWhileItIsRead) {
  for (const char* id : {"a", "b", "c"}) Record(id);
  std::string listed;
  const auto list = [&](const CatalogHit& hit, AuthorisedView& match) -> absl::StatusOr<bool> {
    if (hit.listing.id() == "b") Must(service->Delete({"b"}));
    REEL_RETURN_IF_ERROR(match.Summary().status());
    listed += hit.listing.id();
    return true;
  };
  RequestContext context(*node, {.scope = Scope::kAdmin}, /*wake=*/[] {});
  EXPECT_OK(context.SearchMatches(/*shard=*/0, {Permission::kBrowse}, CatalogQuery(), list));
  EXPECT_EQ(listed, "ca");
}

TEST_F(Keeping, NeitherPinsNorALiveMatchUseUpTheBudget) {
  Record("p");
  const auto each = static_cast<double>(store()->stored_bytes());
  ASSERT_OK(service->Pin({"p"}));
  for (const char* id : {"q", "r"}) {
    Record(id);
    ASSERT_OK(service->Pin({id}));
  }
  Restart({.retention = {.gb = 2.5 * each / 1e9}, .abandon_after_seconds = 1e6});
  Recorder live(duel.Header("l"), service->NewSink());
  duel.Play(live, {0, 4999});
  ASSERT_OK(live.Flush());
  for (const char* id : {"a", "b", "c"}) Record(id);
  EXPECT_TRUE(Eventually([&] { return Logged("a match has expired"); }));
  EXPECT_EQ(Listed(), "cblrqp");
  EXPECT_LT(store()->expirable_bytes(), 2.5 * each);
}

TEST_F(Keeping, AMatchsAgeIsByTheWallClockEvenIfThatWasWrongAtTheStart) {
  Restart({.retention = {.days = 1}});
  clock_step_ms = Duration(std::chrono::years(50)).count();
  Record("old");
  Pass(24h);
  Record("new");
  EXPECT_TRUE(Eventually([&] { return Listed() == "new"; })) << Listed();
  now_ms += clock_step_ms.exchange(0);
  Restart({.retention = {.days = 1}});
  const auto closed = Must(store()->Oldest(Store::Queue::kClosed));
  EXPECT_EQ(closed->since_second, now_ms / 1000 - 3600);
}

TEST_F(Keeping, APinnedClipKeepsAllThatItNeedsToPlayAndNoMore) {
  Restart({.retention = {.days = 1}});
  Record("duel", {Duel::Kill(100), Duel::Kill(610), Duel::Kill(950)});
  const uint64_t whole = store()->stored_bytes();
  ASSERT_OK(service->Pin({"duel", {{450, 650}}}));
  ASSERT_OK(service->Pin({"duel", {{10, 20}}}));
  EXPECT_THAT(Failure(service->Pin({"duel", {{2000, 2010}}})), HasSubstr("none of the ticks"));
  Pass(24h);
  ASSERT_TRUE(Eventually([&] { return !Info().gaps.empty(); }));
  EXPECT_TRUE(duel.Are(Stored(), {{0, 199}, {400, 799}}));
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{200, 399}));
  EXPECT_TRUE(duel.Are(Frames(service->KillCam({.match = "duel", .victim = "bo"})), {{450, 650}}));
  EXPECT_LT(store()->stored_bytes(), whole * 3 / 4);

  ASSERT_OK(service->Unpin({"duel", {{0, 100}}}));
  ASSERT_TRUE(Eventually([&] { return Info().ticks->from == 400; }));
  EXPECT_TRUE(duel.Are(Stored(), {{400, 799}}));
  EXPECT_THAT(Failure(service->Delete({"duel"})), HasSubstr("it has pins"));
  ASSERT_OK(service->Unpin({"duel"}));
  EXPECT_TRUE(Eventually([&] { return !Has("duel"); }));
}

TEST_F(Keeping, ClosingLeavesNoFileWaitingToBeDeleted) {
  RecordNoise(*service, "noise", 2000);
  Stop();
  ASSERT_OK(Must(OpenStore(dir / "store"))->Delete({"noise"}));
  EXPECT_LT(BytesUnder(dir / "store"), 100'000);
}

TEST_F(Keeping, HighlightsCanBePinnedAutomatically) {
  Restart({.retention = {.days = 1, .pin_highlights = 1}});
  Record("dull");
  Record("duel", {Duel::Kill(100), Duel::Kill(690), Duel::Kill(700)});
  const Highlight best = Must(service->Highlights({"duel"})).front();
  Pass(24h);
  ASSERT_TRUE(Eventually([&] { return !Info().pinned_clips.empty(); }));
  EXPECT_THAT(Info().pinned_clips, ElementsAre(best.ticks));
  EXPECT_TRUE(duel.Are(Stored(), {{600, 799}}));
  EXPECT_FALSE(Has("dull"));
}

TEST_F(Keeping, ADeletedMatchGivesBackItsSpaceAndStaysDeleted) {
  RecordNoise(*service, "big", 500);
  Record("small");
  Restart();
  ASSERT_GT(BytesUnder(dir / "store"), 5'000'000);
  ASSERT_OK(service->Delete({"big"}));
  EXPECT_TRUE(Soon([&] { return BytesUnder(dir / "store") < 500'000; }))
      << BytesUnder(dir / "store");
  EXPECT_TRUE(duel.Are(Stored("small"), {{0, 999}}));

  Restart();
  Recorder again(duel.Header("big"), service->NewSink());
  duel.Play(again, {0, 9});
  EXPECT_THAT(Failure(again.Flush()), HasSubstr("it has been deleted"));
  ASSERT_OK(again.SavePending(dir / "late"));
  EXPECT_THAT(Failure(service->ImportSpool(dir / "late")), HasSubstr("it has been deleted"));
  EXPECT_EQ(Listed(), "small");
}

TEST_F(Keeping, DeletingALiveMatchEndsItsViewersAndItsRecorder) {
  Recorder recorder(duel.Header(), service->NewSink());
  duel.Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  const auto stream = service->Spectate({"duel"});
  ASSERT_OK(stream->Open());
  ASSERT_TRUE(Must(stream->Next()));
  auto next = std::async(std::launch::async, [&] { return stream->Next(); });
  ASSERT_OK(service->Delete({"duel"}));
  EXPECT_THAT(Failure(next.get()), HasSubstr("has been deleted"));
  duel.Play(recorder, {100, 109});
  EXPECT_THAT(Failure(recorder.Flush()), HasSubstr("it has been deleted"));
}

TEST_F(Keeping, ABackupOfARunningStoreHasAllThatWasAcknowledged) {
  RecordNoise(*service, "big", 300);
  Record("gone");
  ASSERT_OK(service->Pin({"big"}));
  ASSERT_OK(service->Delete({"gone"}));
  {
    Recorder recorder(duel.Header(), service->NewSink());
    duel.Play(recorder, {0, 299}, {Duel::Kill(250)});
    ASSERT_OK(recorder.Flush());
    ASSERT_OK(service->Backup({dir / "backup"}));
    duel.Play(recorder, {300, 399});
    ASSERT_OK(recorder.Flush());
  }
  const MatchInfo big = Info("big");
  Stop();
  EXPECT_THAT(Failure(Restore(dir / "backup", dir / "store")), HasSubstr("has a store already"));
  std::filesystem::remove_all(dir / "store");

  const std::string bytes = ReadFile(dir / "backup");
  EXPECT_THAT(Failure(Restore(dir.Write("cut", bytes.substr(0, bytes.size() - 1)), dir / "store")),
              HasSubstr("is cut off"));
  EXPECT_THAT(
      Failure(Restore(dir.Write("bad", std::string(bytes).replace(bytes.size() / 2, 4, "oops")),
                      dir / "store")),
      HasSubstr("is damaged at byte"));
  EXPECT_THAT(Failure(Restore(dir.Write("clip", duel.File({0, 9})), dir / "store")),
              HasSubstr("it is a .reel file"));
  EXPECT_TRUE(std::filesystem::is_empty(dir / "store"));

  ASSERT_OK(Restore(dir / "backup", dir / "store"));
  Restart();
  EXPECT_EQ(Listed(), "duelbig");
  EXPECT_TRUE(duel.Are(Stored(), {{0, 299}}));
  EXPECT_THAT(Must(service->Events({"duel"})), ElementsAre(Duel::Kill(250)));
  EXPECT_TRUE(Info("big").pinned);
  EXPECT_EQ(Info("big").bytes, big.bytes);
}

TEST_F(Keeping, TheLongestPatienceIsNotNone) {
  Recorder recorder(duel.Header(), service->NewSink());
  duel.Play(recorder, {0, 999});
  EXPECT_OK(recorder.Flush(Duration::max()));
}

}  // namespace
}  // namespace reel::test
