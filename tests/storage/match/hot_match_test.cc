// What a live match keeps in memory must be what the database would have said.
#include "core/model/run.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "storage/match/store.h"
#include "tests/support/local_node.h"
#include "tests/support/skirmish.h"

namespace reel::test {
namespace {

constexpr Tick kPieceDeath = 50;

// It has one chunk, of the same number.
internal::Record PieceRecord(uint32_t number, bool last) {
  Chunk chunk{.envelope = {.number = number}, .payload = std::string(20'000, 'x')};
  chunk.envelope.checksum = chunk.Checksum();
  const KillCamPiece piece{
      .death = kPieceDeath, .victim = "bo", .number = number, .chunks = {chunk}, .last = last};
  internal::Record record;
  record.set_match("duel");
  EXPECT_TRUE(record.mutable_kill_cam()->ParseFromString(ToWire(piece).SerializeAsString()));
  return record;
}

void ApplyOne(Store& store, const internal::Record& record) {
  internal::Commit commit;
  *commit.add_records() = record;
  Must(Must(store.Apply(commit)).front().verdict);
}

// Adds the pieces that are new to `numbers`, as a viewer would.
void ReadNewPieces(const Store& store, std::vector<uint64_t>& numbers) {
  const auto pieces =
      Must(Must(store.View("duel"))->ReadKillCam(kPieceDeath, "bo", numbers.size()));
  if (!pieces) return;
  numbers.resize(pieces->first_number);
  for (const v1::Run& run : pieces->joined.runs()) numbers.push_back(run.first_number());
}

TEST(HotKillCam, HasEachPieceOnceThroughSealsRestartsAndRepeats) {
  constexpr uint32_t kPieces = 40;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937_64 random(seed);
    const TempDir dir;
    const StoreSettings settings{.hot_bytes = seed % 2 == 0 ? 100'000U : 100'000'000U};
    std::unique_ptr<Store> store = Must(Store::Open(dir / "store", settings));
    internal::Record claim;
    claim.set_match("duel");
    claim.mutable_claim()->set_packed_header(PackHeader(duel.Header()));
    ApplyOne(*store, claim);

    std::vector<uint64_t> sent;
    std::vector<uint64_t> watched;
    for (uint32_t number = 0; number < kPieces; ++number) {
      ApplyOne(*store, PieceRecord(number, /*last=*/number + 1 == kPieces));
      sent.push_back(number);
      if (random() % 4 == 0) Must(store->Checkpoint());
      if (random() % 20 == 0) {
        store.reset();
        store = Must(Store::Open(dir / "store", settings));
      }
      if (random() % 3 == 0) ApplyOne(*store, PieceRecord(random() % (number + 1), /*last=*/false));
      if (random() % 9 == 0) ApplyOne(*store, PieceRecord(number + 2, /*last=*/false));
      if (random() % 2 == 0) continue;
      ReadNewPieces(*store, watched);
      ASSERT_EQ(watched, sent);
    }
    std::vector<uint64_t> all;
    ReadNewPieces(*store, all);
    EXPECT_EQ(all, sent);
  }
}

using HotMatchOfNode = LocalNode;

TEST_F(HotMatchOfNode, GivesARecentKillCamWithoutItsDatabase) {
  const Skirmish skirmish;
  Recorder recorder(skirmish.Header(), service->NewSink());
  skirmish.Play(recorder, {0, Skirmish::kDeath + 50});
  ASSERT_OK(recorder.Flush());
  skirmish.Play(recorder, {Skirmish::kDeath + 51, Skirmish::kDeath + 51});
  ASSERT_OK(recorder.Flush());  // This acknowledgement follows those of the kill cam.
  EXPECT_TRUE(store()->IsCheapToRead("duel", Skirmish::kDeath));
  EXPECT_FALSE(store()->IsCheapToRead("duel", 0));

  const_cast<Database&>(store()->database()).Close();
  for (const bool cut : {true, false}) {
    const std::vector<Frame> frames = Frames(service->KillCam(
        {.match = "duel", .victim = "bo", .at = Skirmish::kDeath, .prefer_cut = cut}));
    ASSERT_EQ(frames.size(), 201);
    EXPECT_EQ(frames.back().entities().size(), cut ? 5 : 8);
  }
  Pass(Duration(1000));  // The store is then opened again, and the recorder can end.
}

TEST_F(HotMatchOfNode, FindsTheSameEventsAsOnceItHasEnded) {
  std::vector<Event> events;
  for (Tick tick = 5; tick < 900; tick += 70) {
    events.push_back(Duel::Kill(tick, tick % 3 == 0 ? "bo" : "ann"));
    if (tick % 4 == 1) events.push_back({.tick = tick, .type = "segment", .data = {{"map", tick}}});
  }
  const auto lookups = [&] {
    const std::unique_ptr<StoredView> view = Must(store()->View("duel"));
    std::vector<std::optional<Event>> found;
    for (const std::string& topic : {topics::DeathsOf("bo"), std::string(topics::kMaps)}) {
      for (Tick tick = 0; tick < 900; tick += 5) {
        found.push_back(Must(view->Nearest(topic, tick, Direction::kForward)));
        found.push_back(Must(view->Nearest(topic, tick, Direction::kBackward)));
      }
    }
    return found;
  };
  Recorder recorder(duel.Header(), service->NewSink());
  duel.Play(recorder, {0, 899}, events);
  ASSERT_OK(recorder.Flush());
  const std::vector<std::optional<Event>> while_live = lookups();
  EXPECT_THAT(while_live, testing::Contains(Duel::Kill(75)));
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(while_live, lookups());
}

}  // namespace
}  // namespace reel::test
