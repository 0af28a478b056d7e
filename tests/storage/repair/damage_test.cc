// A store's files, damaged as disks damage them.
#include <sys/stat.h>
#include <unistd.h>

#include "storage/repair/restore.h"
#include "storage/repair/salvage.h"
#include "tests/support/levels.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

namespace fs = std::filesystem;

class DamagedStore : public LocalNode {
 protected:
  // The largest file whose name has this in it, relative to the test's directory.
  std::string Largest(const std::string& part) {
    fs::path largest;
    for (const auto& file : fs::directory_iterator(dir / "store/rocksdb")) {
      if (file.path().filename().string().find(part) != std::string::npos &&
          (largest.empty() || file.file_size() > file_size(largest))) {
        largest = file;
      }
    }
    return "store/rocksdb/" + largest.filename().string();
  }

  void Spoil(const std::string& name, double where) {
    std::string bytes = ReadFile(dir / name);
    bytes.replace(static_cast<size_t>(where * static_cast<double>(bytes.size())), 4, "oops");
    dir.Write(name, bytes);
  }

  // Leaves a match of a hundred commits in the journal alone.
  void RecordAndKill() {
    {
      Recorder recorder(duel.Header(), service->NewSink());
      for (Tick tick = 0; tick < 1000; tick += 10) {
        duel.Play(recorder, {tick, tick + 9});
        Must(recorder.Flush());
      }
    }
    disk.Freeze();
    Stop();
    disk.Thaw();
  }

  std::string Refusal() { return Failure(Store::Open(dir / "store")); }

  // Returns a hash of each of the store's files, by name.
  std::map<std::string, size_t> Files(const std::string& directory) {
    std::map<std::string, size_t> files;
    for (const auto& file : fs::directory_iterator(directory + "/rocksdb")) {
      files[file.path().filename()] = std::hash<std::string>()(ReadFile(file.path()));
    }
    return files;
  }

  // Salvages it, and checks that the old files are kept as they were and the new store is sound.
  SalvageResult Recover() {
    const auto before = Files(dir / "store");
    SalvageResult salvaged = Must(Salvage(dir / "store"));
    EXPECT_EQ(Files(salvaged.damaged_store), before);
    EXPECT_THAT(Must(Salvage(dir / "store")).damage, IsEmpty());
    Restart();
    return salvaged;
  }

  // Checks that every tick either plays or is in a gap. Returns how many play.
  size_t TicksLeft(const std::string& id, Tick last) {
    std::vector<TickRange> ranges = {{Info(id).ticks->from, last}};
    for (const TickRange gap : Info(id).gaps) {
      ranges.back().to = gap.from - 1;
      ranges.push_back({gap.to + 1, last});
    }
    const std::vector<Frame> frames = Stored(id);
    EXPECT_TRUE(duel.Are(frames, ranges));
    return frames.size();
  }
};

TEST_F(DamagedStore, OpensIfOnlyAWriteThatWasNeverSyncedIsTorn) {
  RecordAndKill();
  const std::string journal = Largest(".journal");
  const std::string bytes = ReadFile(dir / journal);
  dir.Write(journal, bytes + bytes.substr(0, 40));
  Restart();
  EXPECT_EQ(TicksLeft("duel", 999), 1000);
}

TEST_F(DamagedStore, WhoseLastAcknowledgedWriteIsCutOffIsRefused) {
  RecordAndKill();
  const std::string journal = Largest(".journal");
  fs::resize_file(dir / journal, fs::file_size(dir / journal) - 5);
  EXPECT_THAT(Refusal(), HasSubstr("its journal has lost"));
}

TEST_F(DamagedStore, WhoseJournalGoesBadWhileItRunsGivesNoBackup) {
  Recorder recorder(duel.Header(), service->NewSink());
  for (Tick tick = 0; tick < 300; tick += 10) {
    duel.Play(recorder, {tick, tick + 9});
    Must(recorder.Flush());
  }
  Spoil(Largest(".journal"), 0.5);
  EXPECT_THAT(Failure(service->Backup({dir / "backup"})), HasSubstr("the journal is damaged"));
}

TEST_F(DamagedStore, WithADamagedLogIsRefusedAndThenSalvaged) {
  RecordAndKill();
  Spoil(Largest(".journal"), 0.5);
  EXPECT_THAT(Refusal(), HasSubstr("reel recover --data"));
  EXPECT_THAT(Recover().damage, testing::Contains(HasSubstr("its journal has lost")));
  EXPECT_GE(TicksLeft("duel", Info().ticks->to), 400);
}

TEST_F(DamagedStore, KeepsItsLevelsOnceSalvaged) {
  ASSERT_OK(service->AddLevel({"yard", "", FloorAt(0)}));
  Restart();
  RecordAndKill();
  Spoil(Largest(".journal"), 0.5);
  Recover();
  EXPECT_EQ(Must(service->ReadLevel({"duel"})), FloorAt(0));
  EXPECT_EQ(Must(service->Levels()).size(), 1);
}

TEST_F(DamagedStore, ThatIsAShardIsStillThatShardOnceSalvaged) {
  duel.Record(service->NewSink(), {0, 19'999});
  Stop();
  {
    internal::Commit mark;
    internal::LogPlace& place = *mark.add_records()->mutable_place();
    place.set_shard(2);
    place.set_shards(3);
    ASSERT_OK(Must(Store::Open(dir / "store"))->Apply(mark));
  }
  Spoil(Largest(".sst"), 0.5);
  EXPECT_THAT(Must(Salvage(dir / "store")).damage, testing::Not(IsEmpty()));
  const internal::LogPlace place = Must(Store::Open(dir / "store"))->totals().place();
  EXPECT_EQ(std::pair(place.shard(), place.shards()), std::pair(2U, 3U));
}

TEST_F(DamagedStore, WithALogThatIsCutShortOrMissingIsRefused) {
  RecordAndKill();
  const std::string journal = Largest(".journal");
  fs::resize_file(dir / journal, fs::file_size(dir / journal) / 2);
  EXPECT_THAT(Refusal(), HasSubstr("its journal has lost"));
  EXPECT_THAT(Refusal(), HasSubstr("its journal has lost"));
  Recover();
  EXPECT_GE(TicksLeft("duel", Info().ticks->to), 400);
}

TEST_F(DamagedStore, ABadBlockCostsWhatWasInItAndNothingElse) {
  duel.Record(service->NewSink(), {0, 99}, {Duel::Kill(50)}, "before");
  duel.Record(service->NewSink(), {0, 19'999});
  duel.Record(service->NewSink(), {0, 99}, {}, "deleted");
  ASSERT_OK(service->Pin({"before", {{10, 20}}}));
  ASSERT_OK(service->Delete({"deleted"}));
  Stop();
  {
    const std::shared_ptr<Database> database = Must(Database::Open(dir / "store", {}));
    ASSERT_OK(database->Compact("A", "{"));
  }
  Spoil(Largest(".sst"), 0.5);
  Restart();
  EXPECT_THAT(Failure(service->Backup({dir / "backup"})), HasSubstr("Corruption"));
  Stop();

  const SalvageResult salvaged = Recover();
  EXPECT_THAT(salvaged.damage,
              ElementsAre(HasSubstr("Corruption"), "match \"duel\" has lost some of its ticks"));
  EXPECT_EQ(salvaged.matches, 2);
  EXPECT_EQ(Info().state, MatchState::kComplete);
  EXPECT_THAT(TicksLeft("duel", 19'999), testing::AllOf(testing::Ge(18'000), testing::Lt(20'000)));
  EXPECT_EQ(TicksLeft("before", 99), 100);
  EXPECT_THAT(Info("before").pinned_clips, ElementsAre(TickRange{10, 20}));
  EXPECT_THAT(Must(service->Events({"before"})), ElementsAre(Duel::Kill(50)));
  EXPECT_THROW(duel.Record(service->NewSink(), {0, 9}, {}, "deleted"), std::runtime_error);
}

TEST_F(DamagedStore, WithoutOneOfItsSmallFilesIsRefusedAndLosesNothing) {
  duel.Record(service->NewSink(), {0, 999});
  for (const char* name : {"CURRENT", "MANIFEST", "FORMAT"}) {
    Stop();
    fs::remove(dir / Largest(name));
    EXPECT_THAT(Refusal(), HasSubstr("reel recover --data")) << name;
    Recover();
    EXPECT_EQ(TicksLeft("duel", 999), 1000) << name;
  }
}

TEST_F(DamagedStore, ThatRootRecoversRestoresOrOpensStaysItsOwners) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can write in another user's store";
  constexpr uid_t kService = 61'234;
  const auto owners = [&](const std::string& name) {
    std::set<uid_t> found;
    for (const auto& file : fs::recursive_directory_iterator(dir / name)) {
      struct stat status {};
      lstat(file.path().c_str(), &status);
      found.insert(status.st_uid);
    }
    return found;
  };
  duel.Record(service->NewSink(), {0, 999});
  fs::create_directory(dir / "restored");
  for (const char* name : {"store", "restored"}) {
    ASSERT_EQ(chown((dir / name).c_str(), kService, kService), 0);
  }
  ASSERT_OK(service->Backup({dir / "backup"}));
  Stop();
  EXPECT_THAT(owners("store"), ElementsAre(kService));

  fs::remove(dir / Largest("FORMAT"));
  ASSERT_OK(Salvage(dir / "store"));
  EXPECT_THAT(owners("store"), ElementsAre(kService));
  ASSERT_OK(Restore(dir / "backup", dir / "restored"));
  EXPECT_THAT(owners("restored"), ElementsAre(kService));
}

TEST_F(DamagedStore, OfANewerFormatIsRefusedUntouched) {
  RecordAndKill();
  dir.Write("store/rocksdb/FORMAT", "reel store 99\n");
  const auto before = Files(dir / "store");
  EXPECT_THAT(Refusal(), HasSubstr("has format 99, and this Reel reads up to 6"));
  EXPECT_THAT(Failure(Salvage(dir / "store")), HasSubstr("has format 99"));
  EXPECT_EQ(Files(dir / "store"), before);
}

}  // namespace
}  // namespace reel::test
