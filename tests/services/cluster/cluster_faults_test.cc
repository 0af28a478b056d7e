// A cluster whose processes die and freeze while matches are recorded and watched.
#include <csignal>

#include "fmt/format.h"

#include "tests/support/cluster.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class ClusterFaults : public LocalCluster {
 protected:
  // Does to a shard's log what an operator of NATS might, such as "PURGE".
  void AlterLog(const std::string& action, uint32_t shard, const std::string& json = "") const {
    const std::string request = fmt::format(
        "CONNECT {{}}\r\nSUB reply 1\r\nPUB $JS.API.STREAM.{}.reel-{}-of-3 reply {}\r\n{}\r\n",
        action, shard, json.size(), json);
    const std::string success = R"("success":true)";
    ASSERT_THAT(Exchange(files.Nats("a"), request, {.until = success}), HasSubstr(success));
  }
};

TEST_F(ClusterFaults, ANodeIsKilledAndAnotherFrozenAndNothingIsLostOrDoubled) {
  Start();
  StartMatches();
  Play(300);
  Kill("reeld-a");
  Play(300);
  ASSERT_OK(Flush());
  Revive("reeld-a");
  ASSERT_TRUE(Eventually([&] { return Healthy("a"); }));

  Play(300);
  Signal("reeld-b", SIGSTOP);
  Play(300);
  const absl::Status while_frozen = Flush();
  Signal("reeld-b", SIGCONT);
  ASSERT_OK(while_frozen);
  EndMatches();
}

TEST_F(ClusterFaults, TheLogsLeaderIsKilledAndThenItsQuorum) {
  Start();
  StartMatches();
  Play(300);
  const std::string leader = files.LeaderOf(0);
  Kill(leader);
  Play(300);
  ASSERT_OK(Flush());

  const std::string second = leader == "nats-a" ? "nats-b" : "nats-a";
  Kill(second);
  Recorder late(duel.Header("late"), Via("abc")->NewSink());
  duel.Play(late, {0, 99});
  Play(300);
  EXPECT_FALSE(late.Flush(3s).ok());
  EXPECT_FALSE(Flush(1s).ok());
  EXPECT_TRUE(Eventually([&] { return Metric("c", "reel_writable") == 0; }));
  EXPECT_TRUE(Eventually([&] { return Via("c")->Info(MatchOn(0, "match-0")).ok(); }));

  Revive(leader);
  Revive(second);
  late.End();
  ASSERT_OK(late.Flush(kForever));
  EXPECT_TRUE(duel.Are(Frames(Via("b")->Read({"late"})), {{0, 99}}));
  EndMatches();
}

TEST_F(ClusterFaults, OfTwoWritersRacingThroughTwoNodesOneKeepsTheMatch) {
  Start();
  const auto left = Via("a");
  const auto right = Via("b");
  for (uint32_t round = 0; round < 12; ++round) {
    const std::string id = MatchOn(round % 3, "race-" + std::to_string(round));
    const auto race = [&](Service* service, const std::string& victim) {
      Recorder recorder(duel.Header(id), service->NewSink());
      duel.Play(recorder, {0, 299}, {Duel::Kill(250, victim)});
      recorder.End();
      return recorder.Flush();
    };
    auto first = std::async(std::launch::async, race, left.get(), "left");
    const absl::Status second = race(right.get(), "right");
    ASSERT_NE(first.get().ok(), second.ok()) << second;
    for (const char* node : {"a", "b", "c"}) {
      EXPECT_TRUE(duel.Are(Frames(Via(node)->Read({id})), {{0, 299}}));
      EXPECT_THAT(Must(Via(node)->Events({id})),
                  ElementsAre(Duel::Kill(250, second.ok() ? "right" : "left")));
    }
  }
}

TEST_F(ClusterFaults, ANodeBehindATrimmedLogServesNoHoleAndStartsFromABackup) {
  Start();
  StartMatches();
  Kill("reeld-a");
  Play(300);
  ASSERT_OK(Flush());
  for (const uint32_t shard : {0, 1}) AlterLog("PURGE", shard, R"({"keep":1})");
  Revive("reeld-a");
  ASSERT_TRUE(revived.at("reeld-a").Says("the log has been trimmed"));
  EXPECT_FALSE(Healthy("a"));
  EXPECT_EQ(Must(Via("a")->Info(MatchOn(0, "match-0"))).ticks, (TickRange{0, 349}));

  Kill("reeld-a");
  std::filesystem::remove_all(files.directory + "/reeld-a");
  for (const uint32_t shard : {0, 1}) {
    ASSERT_OK(Via("b")->Backup({dir / "backup", shard}));
    Play(300);
    ASSERT_OK(Flush());
    const Outcome restored =
        Execute({"reel", "restore", dir / "backup", "--data", files.directory + "/reeld-a"});
    ASSERT_EQ(restored.code, 0) << restored.err;
  }
  Revive("reeld-a");
  EndMatches();
}

TEST_F(ClusterFaults, ANodeWhoseLogLacksAcknowledgedRecordsServesNoHole) {
  Start();
  Kill("reeld-a");
  const std::string id = MatchOn(0);
  duel.Record(Via("b")->NewSink(), {0, 99}, {}, id);
  Kill("reeld-c");

  // A node with no store cannot tell by its place that the log is not the one that c applied.
  std::filesystem::remove_all(files.directory + "/reeld-a");
  AlterLog("DELETE", 0);
  Revive("reeld-a");
  Recorder next(duel.Header(MatchOn(0, "next")), Via("b")->NewSink());
  duel.Play(next, {0, 99});

  ASSERT_TRUE(revived.at("reeld-a").Says("lacks records that node b has acknowledged"));
  EXPECT_FALSE(Healthy("a"));
  EXPECT_EQ(Get(files.Http("a"), "/v1/matches/" + id).status, 503);
}

TEST_F(ClusterFaults, ASalvagedShardGoesOnFromItsPlaceInTheLog) {
  Start();
  StartMatches();
  duel.Record(Via("a")->NewSink(), {0, 9}, {}, MatchOn(0, "deleted"));
  ASSERT_OK(Via("a")->Delete({MatchOn(0, "deleted")}));
  ASSERT_TRUE(Eventually([&] {
    return ReadFile(files.directory + "/reeld-a.log").find("emptied of deleted") !=
           std::string::npos;
  }));
  Kill("reeld-a", SIGTERM);
  Play(300);
  ASSERT_OK(Flush());

  const std::string shard = files.directory + "/reeld-a/shard-0";
  std::filesystem::remove(shard + "/rocksdb/FORMAT");
  EXPECT_THAT(Execute({"reel", "recover", "--data", shard}).out, HasSubstr("Saved 3 matches"));
  Revive("reeld-a");
  EndMatches();
}

TEST_F(ClusterFaults, ADeletedMatchLeavesNatsFilesOnceEveryHolderHasAppliedIt) {
  const std::string secret = "a name that must be forgotten";
  const auto nats_has_it = [&] {
    const Outcome found =
        Execute({"/usr/bin/env", "grep", "-rqs", secret, files.directory + "/nats-a",
                 files.directory + "/nats-b", files.directory + "/nats-c"});
    return found.code == 0;
  };
  Start();
  StartMatches();
  Kill("reeld-c");
  const std::string id = MatchOn(0, "doomed");
  duel.Record(Via("a")->NewSink(), {0, 99}, {Duel::Kill(50, secret)}, id);
  ASSERT_TRUE(nats_has_it());
  ASSERT_OK(Via("a")->Delete({id}));
  Play(300);
  ASSERT_OK(Flush());

  Revive("reeld-c");
  EXPECT_TRUE(Eventually([&] { return !nats_has_it(); }));
  EndMatches();
}

}  // namespace
}  // namespace reel::test
