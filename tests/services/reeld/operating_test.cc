// reeld as an operator meets it.
#include <csignal>

#include "reel/client.h"
#include "tests/support/levels.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class Operating : public ReelCommand {
 protected:
  double Metric(const std::string& name) { return test::Metric(daemon->http, name); }

  const std::unique_ptr<Service> client = Connect(daemon->address);
};

TEST_F(Operating, FiftyKillsUnderLoadLoseNothing) {
  constexpr int kMatches = 4;
  std::array<std::atomic<Tick>, kMatches> acknowledged{};
  std::atomic<bool> stopping = false;
  const auto play = [&, address = daemon->address](int number) {
    Recorder recorder(duel.Header(std::to_string(number)), Connect(address)->NewSink());
    Tick tick = 0;
    for (; !stopping; tick += 20) {
      duel.Play(recorder, {tick, tick + 19});
      Must(recorder.Flush());
      acknowledged.at(number) = tick + 19;
    }
    recorder.End();
    Must(recorder.Flush());
  };
  std::vector<std::future<void>> games;
  games.reserve(kMatches);
  for (int i = 0; i < kMatches; ++i) games.push_back(std::async(std::launch::async, play, i));
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::all_of(acknowledged, [](const auto& tick) { return tick > 0; });
  }));

  for (int kill = 0; kill < 50 && !HasFailure(); ++kill) {
    const std::atomic<Tick>& one = acknowledged.at(kill % kMatches);
    EXPECT_TRUE(Eventually([&, goal = one + 20 * (1 + kill % 7)] { return one >= goal; }));
    KillAndRestart();
  }
  stopping = true;
  for (int i = 0; i < kMatches; ++i) {
    games[i].get();
    EXPECT_TRUE(
        duel.Are(Frames(client->Read({.match = std::to_string(i)})), {{0, acknowledged.at(i)}}));
  }
}

TEST_F(Operating, MetricsCountIngestLatencyViewersGapsAndDisk) {
  Recorder recorder(duel.Header(), client->NewSink());
  duel.Play(recorder, {0, 99}, {Duel::Kill(50)});
  recorder.MarkGap();
  duel.Play(recorder, {200, 299});
  ASSERT_OK(recorder.Flush());
  Frames(client->KillCam({.match = "duel", .victim = "bo"}));
  const auto viewer = client->Spectate({"duel"});
  ASSERT_OK(viewer->Open());

  EXPECT_GE(Metric("reel_records_total"), 100);
  EXPECT_GT(Metric("reel_ingest_bytes_total"), Must(client->Info("duel")).bytes);
  EXPECT_GT(Metric("reel_acknowledgement_seconds_count"), 0);
  EXPECT_GT(Metric("reel_disk_free_bytes"), 0);
  for (const char* name : {"reel_killcam_seconds_count", "reel_gaps_total", "reel_live_matches",
                           "reel_viewers", "reel_writable"}) {
    EXPECT_TRUE(Eventually([&] { return Metric(name) == 1; })) << name;
  }
  EXPECT_TRUE(Eventually([&] { return Metric("reel_stored_bytes") > 0; }));
}

TEST_F(Operating, SigtermSendsViewersAndRecordersAwayAndTheyCarryOn) {
  const std::string address = daemon->address;
  daemon.emplace(dir / "store", address,
                 Arguments{"--config", dir.Write("c.toml", "service.drain_seconds = 600")});
  Recorder recorder(duel.Header(), client->NewSink());
  duel.Play(recorder, {0, 99});
  ASSERT_OK(recorder.Flush());
  auto watched = std::async(
      std::launch::async, [&] { return Frames(client->Read({.match = "duel", .follow = true})); });
  EXPECT_TRUE(Eventually([&] { return Metric("reel_viewers") == 1; }));
  duel.Play(recorder, {100, 199});
  EXPECT_OK(recorder.Flush());

  EXPECT_EQ(daemon->process.Signal(SIGTERM).code, 0);
  duel.Play(recorder, {200, 299});
  recorder.End();
  daemon.emplace(dir / "store", address);
  EXPECT_TRUE(duel.Are(watched.get(), {{0, 299}}));
}

TEST_F(Operating, SigtermLetsAReadFinishWhileHealthChecksFail) {
  RecordNoise(*client, "big", 1500);
  const auto stream = client->Read({.match = "big"});
  ASSERT_OK(stream->Open());
  daemon->process.Send(SIGTERM);
  ASSERT_TRUE(daemon->process.Says("draining"));
  EXPECT_TRUE(Eventually([&] { return Get(daemon->http, "/healthz").body == "stopping\n"; }));
  EXPECT_THAT(Failure(Connect(daemon->address)->Info("big")), HasSubstr("stopping"));
  EXPECT_EQ(ChunksOf(*stream).back().envelope.last_tick, 1499);
  EXPECT_EQ(daemon->process.Wait().code, 0);
}

TEST_F(Operating, TheLogIsALineOfJsonForEachEntryWhateverAMatchIsCalled) {
  const std::string id = "a\"}\\n{\"level\":\"error";
  duel.Record(client->NewSink(), {0, 9}, {}, id);
  Json({"delete", id});
  std::istringstream log(daemon->process.Signal(SIGTERM).err);
  std::vector<std::string> entries;
  for (std::string line; std::getline(log, line);) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    entries.push_back(entry.at("level").get<std::string>() + " " +
                      entry.at("message").get<std::string>() + entry.value("match", ""));
  }
  EXPECT_THAT(entries,
              testing::UnorderedElementsAre("info serving", "info audit" + id, "info audit" + id,
                                            "info a match was deleted" + id, "info draining"));
}

TEST_F(Operating, TheAuditLogSaysWhichLevelWasChangedAndHow) {
  ASSERT_OK(client->AddLevel({"yard", "", FloorAt(0)}));
  ASSERT_OK(client->RemoveLevel("yard", ""));
  std::istringstream log(daemon->process.Signal(SIGTERM).err);
  std::vector<std::string> changes;
  for (std::string line; std::getline(log, line);) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    if (entry.at("message") != "audit") continue;
    changes.push_back(entry.value("action", "") + ": " + entry.value("detail", ""));
  }
  EXPECT_THAT(changes,
              testing::ElementsAre(R"(add level: map "yard")", R"(remove level: map "yard")"));
}

TEST_F(Operating, AConfigurationIsCheckedBeforeAnythingIsMade) {
  const auto refusal = [&](const std::string& text) {
    return Execute({"reeld", "--data", dir / "new", "--config", dir.Write("c.toml", text)}).err;
  };
  EXPECT_THAT(refusal("[retention]\nday = 3"),
              HasSubstr("line 2: there is no setting \"day\" here; did you mean \"days\""));
  EXPECT_THAT(refusal("service.memory_mb = 1"),
              HasSubstr("\"memory_mb\" must be a whole number from 64"));
  EXPECT_THAT(refusal("http.tls = 'no'"), HasSubstr("\"tls\" must be true or false"));
  EXPECT_THAT(refusal("http.cors_origins = ['https://a.example/']"),
              HasSubstr("must be a list of origins"));
  EXPECT_FALSE(std::filesystem::exists(dir / "new"));
}

TEST_F(Operating, PinsAndDeletesFromTheCommandLine) {
  for (const char* id : {"a", "b"}) {
    duel.Record(client->NewSink(), {0, 999}, {Duel::Kill(500, std::string("of-") + id)}, id);
  }
  duel.Record(client->NewSink(), {0, 9}, {}, "c");
  EXPECT_EQ(Json({"pin", "a", "--from", "10s", "--to", "20s"})["pinned_clips"].dump(),
            R"([{"from_tick":200,"to_tick":400}])");
  EXPECT_EQ(Json({"pin", "a", "--highlights", "1"})["pinned_clips"].size(), 2);
  EXPECT_EQ(Json({"unpin", "a", "--to", "400t"})["pinned_clips"].size(), 1);
  EXPECT_EQ(Reel({"pin", "c"}).out, "Match \"c\" is pinned\n");
  EXPECT_THAT(Complaint({"pin", "x"}), HasSubstr("1 reel: match \"x\": there is no such match"));
  EXPECT_THAT(Complaint({"delete"}), testing::StartsWith("2 "));

  EXPECT_EQ(Json({"delete", "--player", "of-b"})["deleted"].dump(), R"(["b"])");
  EXPECT_THAT(Complaint({"delete", "--player", "bo"}),
              testing::MatchesRegex("1 reel: match \"c\": it has pins.*match \"a\".*"));
  EXPECT_EQ(Json({"delete", "--player", "bo", "--force"})["deleted"].size(), 2);
  EXPECT_THAT(Json({"list"}), IsEmpty());
}

TEST_F(Operating, BacksUpRestoresRecoversAndImportsSpoolsFromTheCommandLine) {
  const std::string address = daemon->address;
  {
    Recorder recorder(duel.Header(), Connect(address)->NewSink(),
                      {.spool_directory = dir / "spools"});
    duel.Play(recorder, {0, 299});
    ASSERT_OK(recorder.Flush());
    Json({"backup", "-o", dir / "backup"});
    daemon.reset();
    duel.Play(recorder, {300, 599});
    recorder.End();
  }
  const auto in_copy = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), "reel");
    arguments.insert(arguments.end(), {"--data", dir / "copy"});
    return Execute(arguments);
  };
  EXPECT_THAT(in_copy({"import", dir / "backup"}).err,
              HasSubstr("it is a backup, for \"reel restore\""));
  EXPECT_EQ(in_copy({"restore", dir / "backup"}).code, 0);
  EXPECT_EQ(in_copy({"import", dir / "spools", "--remove"}).out,
            "Imported ticks 300 to 599 of match \"duel\"\n");
  EXPECT_TRUE(std::filesystem::is_empty(dir / "spools"));
  EXPECT_EQ(in_copy({"recover"}).out, "The store is sound, and was left as it is\n");

  std::filesystem::remove(dir / "copy/rocksdb/CURRENT");
  EXPECT_THAT(Execute({"reeld", "--data", dir / "copy"}).err, HasSubstr("reel recover --data"));
  EXPECT_EQ(in_copy({"recover"}).code, 3);
  daemon.emplace(dir / "copy", address);
  EXPECT_TRUE(duel.Are(Frames(client->Read({.match = "duel"})), {{0, 599}}));
  EXPECT_THAT(in_copy({"recover"}).err, HasSubstr("is in use"));
}

}  // namespace
}  // namespace reel::test
