// The journal's files, as a store that runs for a while starts and deletes them.
#include "core/model/run.h"
#include "core/model/wire.h"
#include "storage/db/journal_segments.h"
#include "storage/match/store.h"
#include "storage/repair/restore.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

class JournalSegments : public testing::Test {
 protected:
  JournalSegments() { duel.Record(tape.NewSink(), {0, 1999}); }

  // A commit for each chunk.
  void Record(const std::string& id) {
    internal::Commit commit;
    internal::Record& record = *commit.add_records();
    record.set_match(id);
    record.set_writer(1);
    record.mutable_claim()->set_packed_header(PackHeader(duel.Header(id)));
    Must(store->Apply(commit));
    for (const Chunk& chunk : tape.chunks) {
      *record.mutable_chunks() = RunOf(chunk);
      Must(Must(store->Apply(commit)).front().verdict);
    }
  }

  size_t Segments() const { return Must(ListSegments(dir / "store")).size(); }

  TempDir dir;
  Tape tape;
  // With this much memory, a segment has 16 KB.
  std::unique_ptr<Store> store =
      Must(Store::Open(dir / "store", {.database = {.memory_bytes = 96 << 10}}));
};

TEST_F(JournalSegments, StayUntilTheirRecordsAreSealed) {
  Record("duel");
  const size_t before = Segments();
  EXPECT_GT(before, 3);
  ASSERT_OK(store->DeleteOldFiles());
  EXPECT_EQ(Segments(), before);
  ASSERT_OK(store->Checkpoint());
  ASSERT_OK(store->DeleteOldFiles());
  EXPECT_EQ(Segments(), 1);
}

TEST_F(JournalSegments, KeepNothingOfADeletedMatch) {
  Record("secret");
  internal::Commit removal;
  removal.add_records()->set_match("secret");
  removal.mutable_records(0)->mutable_remove();
  ASSERT_OK(store->Apply(removal));
  ASSERT_OK(store->Checkpoint());
  ASSERT_OK(store->DeleteOldFiles());
  EXPECT_FALSE(Must(Must(CommitReader::Open(dir / "store")).Next()).has_value());
}

TEST_F(JournalSegments, ThatAreDeletedDuringABackupAreStillInIt) {
  Record("duel");
  const std::unique_ptr<Backup> backup = Must(store->BackUp());
  ASSERT_OK(store->Checkpoint());
  ASSERT_OK(store->DeleteOldFiles());
  std::string bytes;
  while (!backup->done()) bytes += Must(backup->Next());

  ASSERT_OK(Restore(dir.Write("backup", bytes), dir / "restored"));
  const std::unique_ptr<Store> restored = Must(Store::Open(dir / "restored"));
  EXPECT_EQ(Must(Must(restored->View("duel"))->Summary()).ticks().to(), 1999);
}

TEST_F(JournalSegments, OneThatIsMissingFailsABackup) {
  Record("duel");
  std::filesystem::remove(SegmentFile(dir / "store", Must(ListSegments(dir / "store")).back()));
  const std::unique_ptr<Backup> backup = Must(store->BackUp());
  absl::Status status;
  while (status.ok() && !backup->done()) status = backup->Next().status();
  EXPECT_EQ(Failure(status), "the journal is damaged");
}

TEST_F(JournalSegments, ThatFallShortOfTheTablesAreNoticed) {
  Record("duel");
  ASSERT_OK(const_cast<Database&>(store->database()).Flush());
  std::filesystem::copy(dir / "store", dir / "crashed", std::filesystem::copy_options::recursive);
  std::filesystem::remove(dir / "crashed/rocksdb/REACHED");
  for (const uint64_t start : Must(ListSegments(dir / "crashed"))) {
    if (start > 0) std::filesystem::remove(SegmentFile(dir / "crashed", start));
  }
  EXPECT_THAT(Failure(Store::Open(dir / "crashed")), HasSubstr("its journal has lost"));
}

TEST_F(JournalSegments, OneThatIsMissingIsNoticed) {
  Record("duel");
  std::filesystem::copy(dir / "store", dir / "crashed", std::filesystem::copy_options::recursive);
  std::filesystem::remove(SegmentFile(dir / "crashed", Must(ListSegments(dir / "crashed")).at(1)));
  EXPECT_THAT(Failure(Store::Open(dir / "crashed")), HasSubstr("its journal has lost"));
}

}  // namespace
}  // namespace reel::test
