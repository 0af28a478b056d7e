#include "storage/match/store.h"

#include "core/model/run.h"
#include "core/model/wire.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

class StoreTest : public testing::Test {
 protected:
  void SetUp() override {
    duel.Record(tape.NewSink(), {0, 19}, {Duel::Kill(3), Duel::Kill(5), Duel::Kill(9)});
  }

  static internal::Record Blank(WriterId writer, const std::string& id = "duel") {
    internal::Record record;
    record.set_match(id);
    record.set_writer(writer);
    return record;
  }
  static internal::Record Claim(WriterId writer, Tick first_tick = 0,
                                const MatchHeader& header = duel.Header()) {
    internal::Record record = Blank(writer, header.id);
    record.mutable_claim()->set_packed_header(PackHeader(header));
    record.mutable_claim()->set_first_tick(first_tick);
    return record;
  }
  static internal::Record Write(const Chunk& chunk) {
    internal::Record record = Blank(chunk.envelope.writer);
    *record.mutable_chunks() = RunOf(chunk);
    return record;
  }

  std::vector<Store::Outcome> Outcomes(const std::vector<internal::Record>& records) {
    internal::Commit commit;
    commit.mutable_records()->Add(records.begin(), records.end());
    return Must(store->Apply(commit));
  }
  // The first refusal.
  std::string Apply(const std::vector<internal::Record>& records) {
    absl::Status first;
    for (const Store::Outcome& outcome : Outcomes(records)) first.Update(outcome.verdict);
    return Failure(first);
  }
  std::string WriteAll() {
    std::vector<internal::Record> records = {Claim(1)};
    for (const Chunk& chunk : tape.chunks) records.push_back(Write(chunk));
    return Apply(records);
  }
  v1::Summary Summary() { return Must(Must(store->View("duel"))->Summary()); }

  TempDir dir;
  std::unique_ptr<Store> store = Must(Store::Open(dir / "store"));
  Tape tape;
};

TEST_F(StoreTest, AChunkSentTwiceIsStoredOnce) {
  ASSERT_EQ(Apply({Claim(1), Write(tape.chunks[0]), Write(tape.chunks[0])}), "");
  ASSERT_EQ(WriteAll(), "");
  const std::string once = Summary().SerializeAsString();
  ASSERT_EQ(WriteAll(), "");
  EXPECT_EQ(Summary().SerializeAsString(), once);
  std::vector<v1::Run> runs;
  ASSERT_OK(Must(store->View("duel"))->ReadWindow(kMainTrack, 0, {}, runs));
  std::vector<Chunk> stored;
  for (const v1::Run& run : runs) ASSERT_OK(UnpackRun(run, stored));
  EXPECT_EQ(stored, tape.chunks);
}

TEST_F(StoreTest, AChunkSentAgainWithOtherBytesIsAnError) {
  ASSERT_EQ(WriteAll(), "");
  Chunk other = tape.chunks[1];
  other.payload += "!";
  EXPECT_THAT(Apply({Write(other)}), HasSubstr("fail their checksum"));
  other.envelope.checksum = other.Checksum();
  EXPECT_EQ(Apply({Write(other)}),
            "match \"duel\": chunk 1 of track 0 was sent before, with other bytes");
}

TEST_F(StoreTest, AClaimThatCannotGoOnFencesNoOne) {
  ASSERT_EQ(WriteAll(), "");
  MatchHeader other = duel.Header();
  other.schema.Add<bool>("body", "crouched");
  EXPECT_THAT(Apply({Claim(2, 19)}),
              HasSubstr("has reached tick 19, so a new writer cannot start at tick 19"));
  EXPECT_THAT(Apply({Claim(2, 20, other)}), HasSubstr("another schema"));
  internal::Record end = Blank(1);
  end.mutable_end();
  EXPECT_EQ(Apply({end}), "");
  EXPECT_THAT(Apply({Claim(2, 20)}), HasSubstr("a match that is complete"));
}

TEST_F(StoreTest, ARefusalHarmsNoOtherRecordOfItsBatch) {
  internal::Record junk = Blank(7, "junk");
  junk.mutable_claim()->set_packed_header("no header");
  const std::vector<internal::Record> records = {Write(tape.chunks[0]), Claim(1), junk, Blank(1),
                                                 Write(tape.chunks[0])};
  std::vector<bool> accepted;
  for (const Store::Outcome& outcome : Outcomes(records)) accepted.push_back(outcome.verdict.ok());
  EXPECT_THAT(accepted, ElementsAre(false, true, false, false, true));
  EXPECT_EQ(Summary().ticks().to(), 1);
  EXPECT_THAT(Must(store->LiveMatches()), ElementsAre("duel"));
}

TEST_F(StoreTest, RefusesToOpenWhatItShouldNot) {
  EXPECT_THAT(Failure(Store::Open(dir / "store")), HasSubstr("is in use"));
  EXPECT_THAT(Failure(Store::Open(dir / "none", {{.create = false}})),
              HasSubstr("there is no store"));
}

}  // namespace
}  // namespace reel::test
