// Values that are kept in files of their own.
#include "storage/db/keys.h"
#include "storage/repair/restore.h"
#include "storage/repair/salvage.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

std::vector<std::filesystem::path> ValueFilesIn(const std::string& store) {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(store + "/rocksdb/values", absent)) {
    if (entry.is_regular_file()) files.push_back(entry);
  }
  return files;
}

class LargeValuesOfDatabase : public testing::Test {
 protected:
  static std::string KeyOf(uint64_t serial, int number) {
    return keys::Join(keys::Windows(keys::Data(serial)), number);
  }
  static std::string ValueOf(int number) {
    return std::string(100'000, 'x') + std::to_string(number);
  }

  std::shared_ptr<Database> Open() {
    return Must(Database::Open(dir / "store", {.env = disk.env()}));
  }
  void Put(uint64_t serial, int number) {
    Batch batch;
    batch.Put(KeyOf(serial, number), ValueOf(number));
    Must(database->Write(batch));
  }
  void Delete(uint64_t serial, int number) {
    Batch batch;
    batch.Delete(KeyOf(serial, number));
    Must(database->Write(batch));
  }
  size_t Files() const { return ValueFilesIn(dir / "store").size(); }

  TempDir dir;
  FaultyDisk disk;
  std::shared_ptr<Database> database = Open();
};

TEST_F(LargeValuesOfDatabase, AreNotInTablesAndOutlastAPowerCutOnceFlushed) {
  for (int number = 0; number < 20; ++number) Put(1, number);
  ASSERT_OK(database->Flush());
  Put(1, 20);
  disk.Freeze();
  database->Close();
  std::mt19937_64 random(1);
  disk.LoseUnsynced(random);

  database = Open();
  for (int number = 0; number < 20; ++number) {
    EXPECT_TRUE(Must(database->Get(KeyOf(1, number))) == ValueOf(number)) << number;
  }
  EXPECT_EQ(Must(database->Get(KeyOf(1, 20))), std::nullopt);
  EXPECT_LT(BytesUnder(dir / "store") - BytesUnder(dir / "store/rocksdb/values"), 100'000);

  // The file whose reference was lost goes when the value is written again.
  Put(1, 20);
  ASSERT_OK(database->FreeLargeValues());
  EXPECT_EQ(Files(), 21);
}

TEST_F(LargeValuesOfDatabase, StayForASnapshotAndGoAfterIt) {
  Put(1, 1);
  Put(1, 2);
  Put(2, 3);
  std::optional<Database::Snapshot> snapshot(std::in_place, database);
  Delete(1, 1);
  ASSERT_OK(database->FreeLargeValues());
  std::set<std::string> seen;
  ASSERT_OK(snapshot->Scan(keys::kData, [&](std::string_view /*key*/, std::string_view value) {
    return seen.emplace(value).second;
  }));
  EXPECT_TRUE(seen == std::set({ValueOf(1), ValueOf(2), ValueOf(3)}));

  snapshot.reset();
  ASSERT_OK(database->FreeLargeValues());
  EXPECT_EQ(Files(), 2);
  EXPECT_TRUE(Must(database->Get(KeyOf(1, 2))) == ValueOf(2));
}

TEST_F(LargeValuesOfDatabase, ThatAreDamagedOrMissingAreReported) {
  Put(1, 1);
  const std::filesystem::path file = ValueFilesIn(dir / "store").at(0);
  dir.Write(relative(file, dir / "").string(), ValueOf(2));
  EXPECT_TRUE(absl::IsDataLoss(database->Get(KeyOf(1, 1)).status()));
  EXPECT_THAT(Failure(database->Get(KeyOf(1, 1))), HasSubstr("fails its checksum"));
  remove(file);
  EXPECT_THAT(Failure(database->Get(KeyOf(1, 1))), HasSubstr("is missing"));
}

class LargeWindows : public LocalNode {
 protected:
  LargeWindows() { RecordNoise(*service, "noise", 300); }

  size_t PayloadBytes() {
    const std::unique_ptr<ChunkStream> stream = service->Read({.match = "noise"});
    Must(stream->Open());
    size_t bytes = 0;
    for (const Chunk& chunk : ChunksOf(*stream)) bytes += chunk.payload.size();
    return bytes;
  }
};

TEST_F(LargeWindows, LeaveNoFileOnceTheirMatchIsDeleted) {
  EXPECT_GT(ValueFilesIn(dir / "store").size(), 5);
  ASSERT_OK(service->Delete({"noise"}));
  EXPECT_TRUE(Soon([&] { return BytesUnder(dir / "store") < 200'000; }));
  EXPECT_TRUE(Soon([&] { return std::filesystem::is_empty(dir / "store/rocksdb/values"); }));
}

TEST_F(LargeWindows, AreInABackup) {
  const size_t bytes = PayloadBytes();
  EXPECT_GT(bytes, 3'000'000);
  ASSERT_OK(service->Backup({dir / "backup"}));
  Stop();
  std::filesystem::remove_all(dir / "store");
  ASSERT_OK(Restore(dir / "backup", dir / "store"));
  Restart();
  EXPECT_EQ(PayloadBytes(), bytes);
}

TEST_F(LargeWindows, ThatAreLostCostOnlyTheirOwnWindowInASalvage) {
  const size_t bytes = PayloadBytes();
  Stop();
  remove(ValueFilesIn(dir / "store").at(0));
  EXPECT_THAT(Must(Salvage(dir / "store")).damage, testing::Contains(HasSubstr("is missing")));
  Restart();
  EXPECT_THAT(PayloadBytes(), testing::AllOf(testing::Gt(bytes / 4), testing::Lt(bytes)));
  EXPECT_TRUE(duel.Are(Stored("noise"), {{0, 299}}));
}

}  // namespace
}  // namespace reel::test
