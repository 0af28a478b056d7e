// The archive, against a real S3 server.
#include "reel/file.h"
#include "storage/archive/bucket.h"
#include "storage/db/backup.h"
#include "storage/match/levels.h"
#include "storage/repair/restore.h"
#include "storage/repair/salvage.h"
#include "tests/support/growing_game.h"
#include "tests/support/levels.h"
#include "tests/support/local_node.h"
#include "tests/support/s3.h"
#include "tests/support/sockets.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Archiving : public LocalNode {
 protected:
  void SetUp() override {
    REQUIRE_S3();
    s3.emplace();
    config.archive = {.bucket = s3->address(), .after_seconds = 60};
    Restart(config);
  }
  void TearDown() override { Stop(); }

  // Until the node has uploaded this many since it started.
  bool Uploads(int count) {
    Pass(1min);
    return Soon([&] { return node->metrics().archived.Value() >= count; });
  }

  Outcome Reel(std::vector<std::string> arguments, const std::string& store) {
    arguments.insert(arguments.begin(), "reel");
    arguments.insert(arguments.end(),
                     {"--data", dir / store, "--config", dir.Write("reeld.toml", s3->Toml())});
    return Execute(arguments);
  }

  // The store that is in use is lost, and made again from the bucket.
  void Rebuild() {
    Stop();
    std::filesystem::remove_all(dir / "store");
    const Outcome outcome = Reel({"reindex"}, "store");
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    Restart(config);
  }

  std::vector<Chunk> Chunks(const std::string& match) {
    const auto stream = service->Read({.match = match});
    Must(stream->Open());
    return ChunksOf(*stream);
  }

  std::optional<S3> s3;
  Config config;
};

TEST_F(Archiving, EveryReadGivesWhatItDidBefore) {
  const std::string id = "../a b/é?x=1";
  duel.Record(service->NewSink(), {0, 999}, {Duel::Kill(300), Duel::Kill(610)}, id);
  const MatchInfo before = Info(id);
  const std::vector<Highlight> plays = Must(service->Highlights({id}));
  ASSERT_TRUE(Uploads(1));
  const auto check = [&] {
    EXPECT_TRUE(duel.Are(Stored(id), {{0, 999}}));
    EXPECT_TRUE(duel.Are(Frames(service->Read({id, 390, 410})), {{390, 410}}));
    EXPECT_TRUE(duel.Are(Frames(service->KillCam({id, "bo"})), {{450, 650}}));
    EXPECT_TRUE(duel.Are(Frames(service->Spectate({id})), {{0, 999}}));
    EXPECT_THAT(Must(service->Events({id})), ElementsAre(Duel::Kill(300), Duel::Kill(610)));
    EXPECT_EQ(Must(service->Highlights({id})).front().ticks, plays.front().ticks);
    EXPECT_EQ(Must(service->List({"ann"})).matches.size(), 1);
    EXPECT_EQ(Info(id).bytes, before.bytes);
    EXPECT_EQ(Info(id).players, before.players);
  };
  check();
  Rebuild();
  check();

  const Bucket::Object file = Must(Bucket(s3->address()).List("")).back();
  const std::string bytes = Must(Bucket(s3->address()).Get(file.key, 0, file.bytes));
  EXPECT_TRUE(duel.Are(FramesOfFile(dir.Write("ordinary.reel", bytes)), {{0, 999}}));
}

TEST_F(Archiving, ASchemaThatGrewComesBackFromTheBucket) {
  GrowingGame::Record(service->NewSink(), {0, 999});
  ASSERT_TRUE(Uploads(1));
  Rebuild();
  EXPECT_TRUE(GrowingGame::Are(Stored("grown"), {0, 999}));
  EXPECT_TRUE(GrowingGame::Are(Frames(service->Read({"grown", 950, 960})), {950, 960}));
}

TEST_F(Archiving, WindowsLeaveTheDiskButNotBeforeTheBucketHasThem) {
  s3->Kill();
  RecordNoise(*service, "big", 500);
  const std::vector<Chunk> chunks = Chunks("big");
  Pass(1min);
  ASSERT_TRUE(Soon([&] { return node->metrics().archive_failures.Value() > 0; }));
  Restart(config);
  EXPECT_TRUE(Chunks("big") == chunks);

  s3->Start();
  ASSERT_TRUE(Uploads(1));
  EXPECT_TRUE(Soon([&] { return BytesUnder(dir / "store") < 500'000; }))
      << BytesUnder(dir / "store");
  EXPECT_TRUE(Chunks("big") == chunks);

  Restart(config);
  s3->Kill();
  const auto stream = service->Read({"big"});
  absl::Status status = stream->Open().status();
  if (status.ok()) status = stream->Next().status();
  EXPECT_TRUE(absl::IsUnavailable(status)) << status;
  EXPECT_EQ(Info("big").state, MatchState::kComplete);
}

TEST_F(Archiving, DeletionRetentionAndPinsReachTheBucket) {
  config.retention.days = 1;
  Restart(config);
  for (const char* id : {"clip", "deleted", "expired", "pinned"}) {
    duel.Record(service->NewSink(), {0, 999}, {}, id);
  }
  ASSERT_TRUE(Uploads(4));
  ASSERT_OK(service->Pin({"pinned"}));
  ASSERT_OK(service->Pin({"clip", {{450, 550}}}));
  ASSERT_OK(service->Delete({"deleted"}));
  EXPECT_TRUE(Soon([&] { return s3->Keys().size() == 6; }));
  Pass(24h);
  ASSERT_TRUE(Uploads(5));
  EXPECT_TRUE(Soon([&] { return s3->Keys().size() == 4; }));
  EXPECT_TRUE(Soon([&] { return !store()->Oldest(Store::Queue::kOutdated)->has_value(); }));

  config.retention.days = 0;
  Rebuild();
  EXPECT_EQ(Must(service->List({})).matches.size(), 2);
  EXPECT_TRUE(Info("pinned").pinned);
  EXPECT_TRUE(duel.Are(Stored("pinned"), {{0, 999}}));
  EXPECT_TRUE(duel.Are(Stored("clip"), {{400, 599}}));
}

TEST_F(Archiving, ADeleteThatIsRefusedHoldsUpNoOtherMatchAndIsTriedAgain) {
  std::atomic<bool> locked = true;
  const std::string real = s3->address().url;
  const MockHttp front([&](std::string request) {
    if (locked && request.starts_with("DELETE") && request.find("/held-") != std::string::npos) {
      return MockHttp::Response(403, "<Error><Code>AccessDenied</Code></Error>");
    }
    request.insert(request.find("\r\n"), "\r\nConnection: close");
    return Exchange(real.substr(7, real.rfind('/') - 7), request);
  });
  config.archive.bucket.url = front.url() + "/replays";
  Restart(config);
  for (const char* id : {"held", "other"}) duel.Record(service->NewSink(), {0, 99}, {}, id);
  ASSERT_TRUE(Uploads(2));
  ASSERT_OK(service->Delete({"held"}));
  ASSERT_TRUE(Soon([&] { return Logged("a match's archiving is put off"); }));

  ASSERT_OK(service->Delete({"other"}));
  EXPECT_TRUE(Soon([&] { return s3->Keys().size() == 2; }));
  duel.Record(service->NewSink(), {0, 99}, {}, "next");
  EXPECT_TRUE(Uploads(3));
  EXPECT_FALSE(Logged("archiving has stopped"));
  locked = false;
  EXPECT_TRUE(Soon([&] { return s3->Keys().size() == 2; }));
  Stop();
}

TEST_F(Archiving, AMatchThatIsResumedIsArchivedAgainWhole) {
  {
    Recorder first(duel.Header(), service->NewSink());
    duel.Play(first, {0, 399});
    ASSERT_OK(first.Flush());
  }
  ASSERT_TRUE(Uploads(1));
  const std::vector<std::string> old = s3->Keys(".reel");
  duel.Record(service->NewSink(), {600, 999});
  EXPECT_TRUE(duel.Are(Stored(), {{0, 399}, {600, 999}}));
  ASSERT_TRUE(Uploads(2));
  EXPECT_TRUE(Soon([&] { return s3->Keys().size() == 2 && s3->Keys(".reel") != old; }));
  Rebuild();
  EXPECT_TRUE(duel.Are(Stored(), {{0, 399}, {600, 999}}));
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{400, 599}));
}

class Restoring : public Archiving {
 protected:
  // After the backup, "duel" is pinned in part and then trimmed, and "late" ends and is pinned.
  void SetUp() override {
    Archiving::SetUp();
    if (IsSkipped()) return;
    config.retention.days = 1;
    config.abandon_after_seconds = 1e6;
    Restart(config);
    duel.Record(service->NewSink(), {0, 999});
    ASSERT_TRUE(Uploads(1));
    {
      Recorder late(duel.Header("late"), service->NewSink());
      duel.Play(late, {0, 99});
      ASSERT_OK(late.Flush());
      ASSERT_OK(service->Backup({dir / "backup"}));
      duel.Play(late, {100, 299});
      late.End();
    }
    ASSERT_OK(service->Pin({"late"}));
    ASSERT_OK(service->Pin({"duel", {{450, 550}}}));
    Pass(25h);
    ASSERT_TRUE(Uploads(3));
    ASSERT_TRUE(Soon([&] { return s3->Keys().size() == 4; }));
    Stop();
    std::filesystem::remove_all(dir / "store");
    ASSERT_OK(Restore(dir / "backup", dir / "store"));
  }

  void ExpectWhatTheBucketHas() {
    EXPECT_TRUE(duel.Are(Stored(), {{400, 599}}));
    EXPECT_THAT(Info().pinned_clips, ElementsAre(TickRange{450, 550}));
    EXPECT_TRUE(duel.Are(Stored("late"), {{0, 299}}));
    EXPECT_TRUE(Info("late").pinned);
  }
};

TEST_F(Restoring, AStoreCatchesUpWithItsBucketAsItOpens) {
  Restart(config);
  ExpectWhatTheBucketHas();
}

TEST_F(Restoring, NothingExpiresUntilTheBucketHasBeenConsulted) {
  s3->Kill();
  Restart(config);
  ASSERT_TRUE(Soon([&] { return node->metrics().archive_failures.Value() > 1; }));
  s3->Start();
  ASSERT_TRUE(Soon([&] { return !store()->restored_from_ms(); }));
  ExpectWhatTheBucketHas();
}

TEST_F(Restoring, ReindexingCatchesUpToo) {
  EXPECT_THAT(Reel({"reindex"}, "store").out, HasSubstr("Added 2 matches"));
  Restart(config);
  ExpectWhatTheBucketHas();
}

TEST_F(Archiving, AMatchThatIsHeardFromAgainIsLiveAtOnceAndIsNotReadOnAnEventLoop) {
  Recorder recorder(duel.Header(), service->NewSink());
  duel.Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(store()->IsCheapToRead("duel", 99));
  ASSERT_TRUE(Eventually([&] {
    Pass(1min);
    return node->metrics().archived.Value() > 0;
  }));
  duel.Play(recorder, {100, 109});
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(Must(store()->LiveMatches()).size(), 1);
  EXPECT_FALSE(store()->IsCheapToRead("duel", 109));
}

TEST_F(Archiving, AFileThatHasBeenTamperedWithIsReportedAndNotPlayed) {
  duel.Record(service->NewSink(), {0, 999});
  ASSERT_TRUE(Uploads(1));
  Bucket bucket(s3->address());
  const Bucket::Object file = Must(bucket.List("")).back();
  ASSERT_OK(bucket.Put(file.key, *InputBytes::InMemory(std::string(file.bytes, 'x'), "noise")));
  Stop();
  const Outcome outcome = Reel({"export", "duel", "-o", dir / "out.jsonl"}, "store");
  EXPECT_NE(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the archive: "));
}

// It is what reeld uploads from the golden store.
class GoldenBucket : public Archiving, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Formats, GoldenBucket, testing::Values("v1", "v2", "v3", "v4", "v5", "v6"),
                         [](const auto& run) { return run.param; });

TEST_P(GoldenBucket, IsReindexedWhole) {
  const std::filesystem::path golden = REEL_SOURCE_DIR "/tests/golden/" + GetParam() + "-bucket";
  for (const auto& file : std::filesystem::recursive_directory_iterator(golden)) {
    if (file.is_directory()) continue;
    ASSERT_OK(
        Bucket(s3->address())
            .Put(relative(file, golden), *InputBytes::InMemory(ReadFile(file.path()), "golden")));
  }
  Rebuild();
  EXPECT_TRUE(duel.Are(Stored("done"), {{0, 499}}));
  EXPECT_TRUE(duel.Are(Frames(service->KillCam({"done", "bo"})), {{140, 340}}));
  EXPECT_TRUE(duel.Are(Frames(service->ReadClip({"done", "best"})), {{10, 20}}));
  EXPECT_THAT(Info("done").pinned_clips, ElementsAre(TickRange{200, 300}));
  if (GetParam() < "v6") return;
  EXPECT_EQ(Must(CheckLevel(Must(service->ReadLevel({"done"})))), 2);
}

TEST_F(Archiving, TheBucketFollowsTheLevelsAndBringsThemBack) {
  const auto is_archived = [&] { return !Must(NextUnarchivedLevel(store()->database(), "")); };
  duel.Record(service->NewSink(), {0, 9});
  ASSERT_TRUE(Uploads(1));
  ASSERT_OK(service->AddLevel({"yard", "", FloorAt(0)}));
  ASSERT_OK(service->AddLevel({"../dock", "1", FloorAt(1)}));
  ASSERT_TRUE(Soon(is_archived));
  ASSERT_OK(service->Backup({dir / "old.backup"}));

  Pass(1s);
  ASSERT_OK(service->AddLevel({"yard", "", FloorAt(2), AddLevelRequest::IfStored::kReplace}));
  ASSERT_OK(service->RemoveLevel("../dock", "1"));
  ASSERT_TRUE(Soon(is_archived));
  Rebuild();
  EXPECT_EQ(Must(service->ReadLevel({"duel"})), FloorAt(2));
  EXPECT_EQ(Must(service->Levels()).size(), 1);

  Stop();
  std::filesystem::remove_all(dir / "store");
  ASSERT_EQ(Reel({"restore", dir / "old.backup"}, "store").code, 0);
  Restart(config);
  EXPECT_EQ(Must(service->ReadLevel({"duel"})), FloorAt(2));
}

TEST_F(Archiving, WrongCredentialsAreNamed) {
  BucketAddress address = s3->address();
  address.credentials =
      dir.Write("wrong", "[default]\naws_access_key_id=tester\naws_secret_access_key=wrong\n");
  EXPECT_THAT(Failure(Bucket(address).List("")),
              HasSubstr("SignatureDoesNotMatch: The request signature"));
  address = s3->address();
  address.url += "-of-another";
  EXPECT_THAT(Failure(Bucket(address).List("")), HasSubstr("NoSuchBucket"));
}

TEST_F(Archiving, RealMatchesExportTheSameFromTheBucketAndAfterReindexing) {
  const char* folder = std::getenv("REEL_TRACES");
  if (folder == nullptr) GTEST_SKIP() << "REEL_TRACES is not set";
  Stop();
  std::map<std::string, std::string> exports;
  const auto exported = [&](const std::string& match, const std::string& store) {
    const Outcome outcome = Reel({"export", match, "-o", dir / "out.jsonl"}, store);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return ReadFile(dir / "out.jsonl");
  };
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().filename().string().find(".jsonl") == std::string::npos) continue;
    const std::string match = "real-" + std::to_string(exports.size());
    ASSERT_EQ(Reel({"import", file.path(), "--match", match}, "store").code, 0);
    exports[match] = exported(match, "store");
    if (exports.size() == 2) break;
  }
  ASSERT_EQ(exports.size(), 2);
  now_ms = UnixMilliseconds();
  Restart(config);
  ASSERT_TRUE(Uploads(2));
  Stop();
  EXPECT_THAT(Reel({"reindex"}, "empty").out, HasSubstr("Added 2 matches"));
  EXPECT_THAT(Reel({"reindex"}, "empty").out, HasSubstr("Added 0 matches"));
  for (const auto& [match, before] : exports) {
    EXPECT_TRUE(exported(match, "store") == before) << match;
    EXPECT_TRUE(exported(match, "empty") == before) << match;
  }
}

}  // namespace
}  // namespace reel::test
