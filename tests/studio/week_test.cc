// A week in the life of a studio's backend, against real programs with tokens on: first one reeld,
// and then a cluster with an archive.
#include "nlohmann/json.hpp"

#include "reel/client.h"
#include "reel/file.h"
#include "storage/archive/bucket.h"
#include "storage/archive/packing.h"
#include "tests/support/cluster.h"
#include "tests/support/network.h"
#include "tests/support/ranked.h"
#include "tests/support/s3.h"

namespace reel::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::Not;

// Its parameter is whether there is a cluster.
class StudioWeek : public LocalCluster, public testing::WithParamInterface<bool> {
 protected:
  using Words = std::vector<std::string>;

  static constexpr int64_t kMondayMs = 1'772'409'600'000;  // 2026-03-02.
  static constexpr int64_t kDayMs = 86'400'000;

  void SetUp() override {
    std::string toml =
        fmt::format("[webhooks.backend]\nurl = '{}/reel'\nsecret_file = '{}'\n", receiver.url(),
                    dir.Write("secret", "whsec_" + std::string(32, 's')));
    if (IsClustered()) {
      REQUIRE_S3();
      toml += s3.emplace().Toml();
      Start(toml, {"--auth-key", key});
    } else {
      daemon.emplace(dir / "store", "127.0.0.1:0",
                     Words{"--auth-key", key, "--config", dir.Write("reeld.toml", toml)});
    }
    admin = Token({"admin", "--subject", "backend"});
  }

  static bool IsClustered() { return GetParam(); }
  // The node that is called lacks the shard of `opener`.
  std::string Grpc() const { return IsClustered() ? files.Grpc("b") : daemon->grpc; }
  std::string Http() const { return IsClustered() ? files.Http("b") : daemon->http; }
  std::string Logs() const {
    if (!IsClustered()) return daemon->process.Errors();
    std::string logs;
    for (const std::string node : ClusterFiles::kNodes) {
      logs += ReadFile(files.directory + "/reeld-" + node + ".log");
    }
    return logs;
  }

  std::string Token(Words options) const {
    options.insert(options.begin(), {"reel", "token", "--json", "--auth-key", key, "--scope"});
    return json::parse(Execute(options).out).at("token");
  }
  Outcome Reel(const std::string& token, Words arguments) const {
    arguments.insert(arguments.begin(), "reel");
    arguments.insert(arguments.end(), {"--server", Grpc(), "--token", token});
    return Execute(arguments);
  }
  json Json(const std::string& token, Words arguments) const {
    arguments.emplace_back("--json");
    const Outcome outcome = Reel(token, arguments);
    if (outcome.code != 0) throw std::runtime_error(arguments[0] + ": " + outcome.err);
    return json::parse(outcome.out);
  }
  HttpReply Call(std::string_view method, const std::string& path,
                 const std::string& body = "") const {
    return Request(Http(), method, path, body, "Authorization: Bearer " + admin + "\r\n");
  }
  HttpReply OpenLink() const { return Get(Http(), "/v1/matches/" + link + "/replay.reel"); }
  Words Listed(Words filters) const {
    filters.insert(filters.begin(), "list");
    Words ids;
    for (const json& match : Json(admin, filters)) ids.push_back(match.at("match"));
    return ids;
  }
  std::string Exported(const std::string& match) const {
    return Reel(admin, {"export", match, "-o", "-"}).out;
  }

  // Each is as in "final completed".
  std::set<std::string> WebhooksReceived() const {
    std::set<std::string> received;
    for (const std::string& request : receiver.requests()) {
      const json data = json::parse(request.substr(request.find("\r\n\r\n"))).at("data");
      received.insert(data.value("match", "") + " " + data.value("change", ""));
    }
    return received;
  }
  // Each is as in "backend tag final".
  std::set<std::string> AuditLog() const {
    std::set<std::string> entries;
    std::istringstream lines(Logs());
    for (std::string line; std::getline(lines, line);) {
      const json entry = json::parse(line, nullptr, /*allow_exceptions=*/false);
      if (!entry.is_object() || entry["message"] != "audit") continue;
      entries.insert(fmt::format("{} {} {}", entry.value("subject", ""), entry.value("action", ""),
                                 entry.value("match", "")));
    }
    return entries;
  }

  // Every object is searched as it is stored, and as it decodes.
  std::set<std::string> LeaverInBucket() const {
    std::set<std::string> found;
    Bucket bucket(s3->address());
    for (const Bucket::Object& object : Must(bucket.List(""))) {
      std::string bytes = bucket.Get(object.key, 0, object.bytes).value_or("");
      if (bytes.empty()) return {"the bucket is changing"};
      bytes += object.key.ends_with(".card")
                   ? Must(ReadCard(bytes)).SerializeAsString()
                   : Execute({"reel", "export", dir.Write("object.reel", bytes), "-o", "-"}).out;
      for (const std::string& text : LeaverIn(bytes)) found.insert(object.key + ": " + text);
    }
    return found;
  }
  // In a cluster, this has the stores and the files of NATS.
  std::set<std::string> LeaverOnDisk() const {
    if (!IsClustered()) return LeaverInFiles(dir / "store");
    std::set<std::string> found = LeaverInBucket();
    for (const std::string node : ClusterFiles::kNodes) {
      found.merge(LeaverInFiles(files.directory + "/reeld-" + node));
      found.merge(LeaverInFiles(files.directory + "/nats-" + node));
    }
    return found;
  }

  void PlayMatches();
  void TagAndFindThem();
  void ReviewAReport();
  void ShareAMoment();
  void AskAcrossMatches();
  void BackUp();
  void EraseTheLeaver();
  void DeleteAMatch();
  void RestoreTheBackup();
  void SearchTheStoresKeys();

  const std::string opener = MatchOn(0, "opener");
  const std::string derby = MatchOn(1, "derby");
  const std::string decider = MatchOn(2, "decider");
  const std::string friendly = MatchOn(0, "friendly");  // The leaver is not in it.

  const std::string key = dir.Write("key", std::string(32, 'k'));
  MockHttp receiver{[](const std::string& /*request*/) { return MockHttp::Response(200, ""); }};
  std::optional<S3> s3;
  std::optional<Daemon> daemon;
  std::string admin;
  std::string cursor;  // The feed's, once the matches have been played.
  std::string link;    // Its id.
};

void StudioWeek::PlayMatches() {
  const auto game = Connect(Grpc(), {.token = Token({"record", "--subject", "eu-7"})});
  // They do not arrive in the order in which they were played.
  ranked.Record(game->NewSink(), {derby, "foundry", kMondayMs + kDayMs});
  ranked.Record(game->NewSink(), {decider, "harbour", kMondayMs + 3 * kDayMs});
  ranked.Record(game->NewSink(), {opener, "harbour", kMondayMs});
  ranked.Record(game->NewSink(), {friendly, "harbour", kMondayMs + 2 * kDayMs, kStandIn});

  std::set<std::string> expected;
  for (const std::string& id : {opener, derby, decider, friendly}) {
    expected.insert({id + " started", id + " completed"});
  }
  std::set<std::string> feed;
  for (const json& change : json::parse(Call("GET", "/v1/changes").body)) {
    feed.insert(change.value("match", "") + " " + change.value("change", ""));
    cursor = change.at("cursor");
  }
  EXPECT_EQ(feed, expected);
  EXPECT_TRUE(Eventually([&] { return WebhooksReceived() == expected; }));
  if (IsClustered()) {
    ASSERT_TRUE(Eventually([&] { return s3->Keys(".card").size() == 4; }));
  }
}

void StudioWeek::TagAndFindThem() {
  EXPECT_EQ(Call("PATCH", "/v1/matches/" + opener + "/tags", R"({"queue": "ranked"})").status, 204);
  Json(admin, {"tag", decider, "queue=ranked"});
  Json(admin, {"tag", decider, "cup=spring", "--public"});
  EXPECT_EQ(Call("PUT", "/v1/matches/" + decider + "/pin").status, 204);

  EXPECT_THAT(Listed({}), ElementsAre(decider, friendly, derby, opener));
  EXPECT_THAT(Listed({"--tag", "queue=ranked"}), ElementsAre(decider, opener));
  EXPECT_THAT(Listed({"--player", kLeaver.id, "--map", "harbour"}), ElementsAre(decider, opener));
  EXPECT_THAT(Listed({"--since", "2026-03-03", "--until", "2026-03-04"}),
              ElementsAre(friendly, derby));
  EXPECT_THAT(Listed({"--search", "ŽOFIA found"}), ElementsAre(derby));

  const auto victim =
      Connect(Grpc(), {.token = Token({"killcam", "--match", decider, "--player", "acct-5"})});
  const MatchHeader header = Must(victim->KillCam({decider, "acct-5"})->Open()).header;
  EXPECT_THAT(header.private_tags, IsEmpty());
  EXPECT_FALSE(header.tags.contains("host") || header.tags.contains("queue"));
}

void StudioWeek::ReviewAReport() {
  const std::string reviewer = Token({"review", "--subject", "moderator-4"});
  const json kills = Json(
      reviewer, {"kills", "--player", kLeaver.id, "-o", dir / "kills", "--audience", "server"});
  ASSERT_EQ(kills.size(), 3 * Ranked::kKills / 2);
  const std::vector<Frame> clip = FramesOfFile(kills.back().at("file"));
  EXPECT_TRUE(clip.back().Find(1)->Get(ranked.ammo).has_value());
  EXPECT_EQ(Reel(reviewer, {"delete", opener}).code, 1);

  EXPECT_THAT(AuditLog(), testing::IsSupersetOf(
                              Words{"eu-7 record " + opener, "backend tag " + opener,
                                    "backend pin " + decider, "moderator-4 read " + opener,
                                    "moderator-4 read " + derby, "moderator-4 refuse " + opener}));
}

void StudioWeek::ShareAMoment() {
  const std::string url = Json(admin, {"share", opener, "--from", "310t", "--to", "390t"})["url"];
  link = url.substr(url.find('=') + 1);
  const std::vector<Frame> frames = FramesOfFile(dir.Write("link.reel", OpenLink().body));
  ASSERT_EQ(frames.size(), 81);
  EXPECT_EQ(frames.front().tick(), 310);
  EXPECT_EQ(frames.front().entities().size(), 10);
  EXPECT_FALSE(frames.front().Find(1)->Get(ranked.ammo).has_value());

  const std::string player = Token({"killcam", "--match", opener, "--player", "acct-7"});
  const json plays = Json(player, {"highlights", opener, "-o", dir / "plays"});
  ASSERT_THAT(plays, Not(IsEmpty()));
  EXPECT_EQ(plays[0]["player"], "acct-7");
  EXPECT_THAT(FramesOfFile(plays[0].at("file")), Not(IsEmpty()));
}

void StudioWeek::AskAcrossMatches() {
  const json deaths = Json(
      admin, {"events", "--all", "--map", "harbour", "--type", "kill", "--with", "target:body.x"});
  ASSERT_EQ(deaths.size(), 3 * Ranked::kKills);
  for (const json& death : deaths) {
    const std::string victim = death["target"];
    const EntityId entity = victim == kLeaver.id ? 1 : 1 + victim.back() - '0';
    EXPECT_EQ(death["target.body.x"], Ranked::XAt(entity, death["tick"])) << death;
  }
}

void StudioWeek::BackUp() {
  if (IsClustered()) {
    Json(admin, {"backup", "-o", dir / "other", "--shard", "2"});
    Json(admin, {"backup", "-o", dir / "backup", "--shard", "1"});
  } else {
    Json(admin, {"backup", "-o", dir / "backup"});
  }
  EXPECT_EQ(Execute({"reel", "verify", dir / "backup"}).code, 0);
  EXPECT_TRUE(
      Eventually([&] { return test::Metric(Http(), "reel_last_backup_timestamp_seconds") > 0; }));
}

void StudioWeek::EraseTheLeaver() {
  const std::string untouched = Exported(friendly);
  const Words played = {decider, derby, opener};
  EXPECT_EQ(Json(admin, {"erase", "--player", kLeaver.id, "--dry-run"})["matches"], played);
  EXPECT_EQ(LeaverIn(Exported(opener)).size(), 4);
  ASSERT_THAT(LeaverOnDisk(), Not(IsEmpty()));

  EXPECT_EQ(Json(admin, {"erase", "--player", kLeaver.id})["matches"], played);
  for (const std::string& id : played) {
    EXPECT_THAT(Exported(id), HasSubstr("nice shot, erased-1!"));
    EXPECT_THAT(LeaverIn(Exported(id)), IsEmpty());
  }
  EXPECT_EQ(Exported(friendly), untouched);
  const std::string shared = dir.Write("link.reel", OpenLink().body);
  EXPECT_EQ(FramesOfFile(shared).front().Find(1)->Get(ranked.name), kErased.later_name);

  EXPECT_THAT(Listed({"--player", kLeaver.id}), IsEmpty());
  EXPECT_THAT(Listed({"--search", "wren"}), IsEmpty());
  EXPECT_THAT(Listed({"--tag", "queue=ranked"}), ElementsAre(decider, opener));
  EXPECT_EQ(Json(admin, {"info", decider})["pinned"], true);
  EXPECT_TRUE(Eventually([&] { return LeaverOnDisk().empty(); }))
      << testing::PrintToString(LeaverOnDisk());
}

void StudioWeek::DeleteAMatch() {
  EXPECT_EQ(Call("DELETE", "/v1/matches/" + opener).status, 204);
  EXPECT_EQ(OpenLink().status, 401);
  const json changes = Json(admin, {"changes", "--after", cursor});
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0]["match"], opener);
  EXPECT_TRUE(Eventually([&] { return WebhooksReceived().contains(opener + " deleted"); }));
  EXPECT_THAT(AuditLog(), Contains("backend delete " + opener));
}

void StudioWeek::RestoreTheBackup() {
  const std::string config = dir.Write("restored.toml", IsClustered() ? s3->Toml() : "");
  const Outcome outcome = Execute({"reel", "restore", dir / "backup", "--data", dir / "restored",
                                   "--config", config, "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const std::string store = json::parse(outcome.out).at("data");
  EXPECT_THAT(LeaverInFiles(store), IsEmpty());
  EXPECT_THAT(LeaverInKeys(store), IsEmpty());
  EXPECT_EQ(Execute({"reel", "export", derby, "-o", "-", "--data", store, "--config", config}).out,
            Exported(derby));
}

void StudioWeek::SearchTheStoresKeys() {
  if (!IsClustered()) {
    daemon->process.Signal(SIGTERM);
    EXPECT_THAT(LeaverInKeys(dir / "store"), IsEmpty());
    return;
  }
  Kill("reeld-b", SIGTERM);
  for (const char* shard : {"/reeld-b/shard-1", "/reeld-b/shard-2"}) {
    EXPECT_THAT(LeaverInKeys(files.directory + shard), IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(, StudioWeek, testing::Bool(),
                         [](const auto& run) { return run.param ? "Cluster" : "OneNode"; });

TEST_P(StudioWeek, GoesFromTheFirstMatchToARestoredBackup) {
  ASSERT_NO_FATAL_FAILURE(PlayMatches());
  TagAndFindThem();
  ReviewAReport();
  ASSERT_NO_FATAL_FAILURE(ShareAMoment());
  AskAcrossMatches();
  BackUp();
  ASSERT_NO_FATAL_FAILURE(EraseTheLeaver());
  RestoreTheBackup();
  DeleteAMatch();
  EXPECT_THAT(LeaverIn(Logs()), IsEmpty());
  EXPECT_THAT(Logs(), Not(HasSubstr(link)));
  SearchTheStoresKeys();
}

}  // namespace
}  // namespace reel::test
