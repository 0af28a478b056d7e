// A full disk, too much of anything, and matches as large as games bring.
#include <deque>

#include "services/ingest/record_session.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

using Overload = LocalNode;

TEST_F(Overload, AFullDiskRefusesWritesServesReadsAndResumesByItself) {
  Recorder recorder(duel.Header(), service->NewSink());
  duel.Play(recorder, {0, 249}, {Duel::Kill(200)});
  ASSERT_OK(recorder.Flush());
  disk.SetFull(true);  // With no warning, so that a write meets it.
  duel.Play(recorder, {250, 499});
  ASSERT_TRUE(Eventually([&] { return !node->health().ok(); }));
  EXPECT_TRUE(Eventually([&] {
    return Failure(recorder.Flush(Duration(20))).find("No space left") != std::string::npos;
  }));
  ASSERT_TRUE(
      Soon([&] { return Failure(node->health()).find("disk is full") != std::string::npos; }));

  Pass(std::chrono::minutes(10));
  EXPECT_TRUE(duel.Are(Frames(service->KillCam({.match = "duel", .victim = "bo"})), {{40, 240}}));
  EXPECT_EQ(Info().state, MatchState::kLive);
  disk.SetFull(false);
  ASSERT_TRUE(Soon([&] { return node->health().ok(); }));
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 499}}));
}

TEST_F(Overload, BelowTheReserveMatchesCanStillBeDeleted) {
  duel.Record(service->NewSink(), {0, 9});
  Restart({.reserve_mb = 1 << 30});
  EXPECT_THAT(Failure(node->health()), HasSubstr("disk is full"));
  EXPECT_OK(service->Delete({"duel"}));
}

TEST_F(Overload, OneLiveMatchTooManyWaitsForRoomAndTheRestGoOn) {
  const Config config{.memory_mb = 1};
  Restart(config);
  std::deque<Recorder> recorders;
  for (size_t i = 0; i <= config.budget().live_matches(); ++i) {
    duel.Play(recorders.emplace_back(duel.Header(std::to_string(i)), service->NewSink()), {0, 0});
    EXPECT_EQ(recorders.back().Flush().ok(), i < config.budget().live_matches());
  }
  EXPECT_THAT(Failure(recorders.back().Flush()), HasSubstr("has memory for 4 live matches"));
  EXPECT_GE(node->metrics().overloads.Value(), 1);
  duel.Play(recorders.back(), {1, 99});
  duel.Play(recorders.front(), {1, 999});
  recorders.front().End();
  ASSERT_OK(recorders.front().Flush());
  EXPECT_TRUE(duel.Are(Stored("0"), {{0, 999}}));
  ASSERT_TRUE(Eventually([&] { return recorders.back().Flush().ok(); }));
  EXPECT_TRUE(duel.Are(Stored("4"), {{0, 99}}));
}

TEST_F(Overload, OneCallTooManyIsRefusedAndThePublicGetsHalf) {
  const Config config{.memory_mb = 1};
  Restart(config);
  std::vector<Node::CallSlot> slots;
  for (const bool anonymous : {true, false}) {
    while (true) {
      const absl::StatusOr<Node::CallSlot> slot = node->ReserveCall(anonymous);
      if (!slot.ok()) break;
      slots.push_back(*slot);
    }
    EXPECT_EQ(slots.size(), config.budget().calls() / (anonymous ? 2 : 1));
  }
  EXPECT_THAT(Failure(node->ReserveCall()), HasSubstr("has memory for 10 open calls"));
  slots.pop_back();
  EXPECT_OK(node->ReserveCall());
}

TEST(Overloaded, ByRecordsItTellsTheStreamToTryAgain) {
  const TempDir dir;
  const std::unique_ptr<Node> node =
      Must(Node::Open(dir / "store", {.config = {.memory_mb = 1}, .threads = false}));
  v1::RecordRequest request;
  v1::Record& record = *request.add_records();
  record.mutable_heartbeat();
  const std::string small = request.SerializeAsString();
  record.mutable_chunks()->set_payloads(std::string(1 << 20, 'x'));
  const std::unique_ptr<RecordSession> first = node->NewRecordSession({Scope::kAdmin});
  const std::unique_ptr<RecordSession> second = node->NewRecordSession({Scope::kAdmin});
  first->HandleRequest(request.SerializeAsString(), [] {});
  second->HandleRequest(small, [] {});
  node->Step();
  EXPECT_EQ(first->NextResponse()->settled(), 1);
  EXPECT_FALSE(second->NextResponse());
  EXPECT_THAT(Failure(*second->outcome()), HasSubstr("overloaded"));
}

// Each limit at once would be a day of encoding, so the match is sparse: its first and last second.
TEST_F(Overload, AMatchMayHave50000EntitiesAnd200PlayersAt240HertzForADay) {
  constexpr Tick kDay = 24 * 3600 * 240;
  MatchHeader header = duel.Header();
  header.tick_rate = 240;
  Recorder recorder(header, service->NewSink());
  for (EntityId id = 1; id <= 50'000; ++id) {
    recorder.Set(id, duel.x, static_cast<int64_t>(id));
    if (id <= 200) recorder.Set(id, duel.player, "p" + std::to_string(id));
  }
  for (Tick tick = 0; tick <= kDay; tick = tick == 239 ? kDay - 239 : tick + 1) {
    recorder.Set(50'000, duel.x, tick);
    if (tick == kDay) recorder.Emit(Duel::Kill(tick, "p200"));
    ASSERT_OK(recorder.Commit(tick));
  }
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(Info().players.size(), 200);
  const std::vector<Frame> frames =
      Frames(service->KillCam({.match = "duel", .victim = "p200", .seconds_before = 0}));
  EXPECT_EQ(frames.back().entities().size(), 50'000);
  EXPECT_EQ(frames.back().Find(50'000)->Get(duel.x), kDay);
}

}  // namespace
}  // namespace reel::test
