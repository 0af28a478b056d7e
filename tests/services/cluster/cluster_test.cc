// Any node of a cluster takes any call.
#include "tests/support/cluster.h"

#include <deque>

#include "nlohmann/json.hpp"

#include "core/port/wall_clock.h"
#include "services/access/token.h"
#include "services/config/config.h"
#include "tests/support/network.h"
#include "tests/support/s3.h"

namespace reel::test {
namespace {

class Clustered : public LocalCluster {};

TEST_F(Clustered, EveryNodeAnswersForEveryShard) {
  Start();
  std::vector<std::string> newest_first;
  for (uint32_t i = 0; i < 7; ++i) {
    newest_first.insert(newest_first.begin(), MatchOn(i % 3, std::to_string(i)));
    duel.Record(Via("a")->NewSink(), {0, 499}, {Duel::Kill(300)}, newest_first.front());
  }
  const std::string id = MatchOn(0, "0");
  const std::string path = "/v1/matches/" + id;
  for (const std::string node : ClusterFiles::kNodes) {
    SCOPED_TRACE(node);
    const auto service = Via(node);
    EXPECT_TRUE(duel.Are(Frames(service->KillCam({id, "bo"})), {{140, 340}}));
    EXPECT_EQ(Must(service->Highlights({id})).size(), 1);
    EXPECT_TRUE(absl::IsNotFound(service->Info("absent").status()));
    EXPECT_EQ(Must(service->List({"bo"})).matches.size(), 7);

    std::vector<std::string> listed;
    for (std::string target = "/v1/matches?page_size=2"; !target.empty();) {
      const HttpReply page = Get(files.Http(node), target);
      for (const auto& match : nlohmann::json::parse(page.body)) listed.push_back(match["match"]);
      const std::string link = page.Header("Link");
      target = link.empty() ? "" : "/v1/" + link.substr(1, link.find('>') - 1);
    }
    EXPECT_EQ(listed, newest_first);

    for (const char* rest : {"", "/events", "/windows", "/windows/200", "/killcam?victim=bo",
                             "/replay.reel", "/killcam.reel?victim=nobody"}) {
      const HttpReply direct = Get(files.Http("a"), path + rest);
      const HttpReply reply = Get(files.Http(node), path + rest);
      EXPECT_EQ(reply.status, direct.status) << rest;
      EXPECT_EQ(reply.Header("Location"), direct.Header("Location")) << rest;
      EXPECT_TRUE(reply.whole && reply.body == direct.body) << rest;
    }
  }
  EXPECT_TRUE(duel.Are(
      FramesOfFile(dir.Write("got.reel", Get(files.Http("b"), path + "/replay.reel").body)),
      {{0, 499}}));

  ASSERT_OK(Via("b")->Pin({id}));
  EXPECT_THAT(Failure(Via("c")->Delete({id})), HasSubstr("it has pins"));
  ASSERT_OK(Via("b")->Delete({id, /*force=*/true}));
  EXPECT_FALSE(Via("a")->Info(id).ok());
  EXPECT_THAT(Failure(Via("a")->Backup({dir / "backup"})), HasSubstr("shard"));
}

TEST_F(Clustered, ManyViewersShareOneUpstreamAndTokensStillBindThem) {
  const std::string key = dir.Write("key", std::string(32, 'k'));
  Start("", {"--auth-key", key});
  const auto token = [&](Grant grant) {
    grant.expires_ms = UnixMilliseconds() + 3'600'000;
    return Must(Mint(grant, Must(Key::Load(key))));
  };
  const std::string id = MatchOn(0);
  const auto game = Via("b", token({Scope::kRecord}));
  Recorder recorder(duel.Header(id), game->NewSink());
  duel.Play(recorder, {0, 249}, {Duel::Kill(200)});
  ASSERT_OK(recorder.Flush());

  const std::string player_token = Must(game->PlayerToken({id, "bo"}));
  EXPECT_TRUE(duel.Are(Frames(Via("b", player_token)->KillCam({id, "bo"})), {{40, 240}}));
  EXPECT_TRUE(absl::IsPermissionDenied(Via("b", player_token)->Read({id})->Open().status()));
  EXPECT_TRUE(absl::IsUnauthenticated(Via("b")->Info(id).status()));

  constexpr int kViewers = 20;
  const auto audience = Via("b", token({Scope::kSpectate, id}));
  std::vector<std::future<std::vector<Frame>>> viewers;
  viewers.reserve(kViewers);
  for (int i = 0; i < kViewers; ++i) {
    viewers.push_back(
        std::async(std::launch::async, [&] { return Frames(audience->Spectate({id})); }));
  }
  const auto upstreams = [&] { return Metric("a", "reel_calls") + Metric("c", "reel_calls"); };

  EXPECT_TRUE(Eventually([&] {
    return Metric("b", "reel_viewers") == kViewers && upstreams() == 1;
  })) << Metric("b", "reel_viewers")
      << " viewers, and " << upstreams() << " calls upstream";
  duel.Play(recorder, {250, 699});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  for (auto& viewer : viewers) EXPECT_TRUE(duel.Are(viewer.get(), {{200, 699}}));
}

TEST_F(Clustered, AFullShardRefusesANewMatchAndLetsALiveOneBeTakenOver) {
  constexpr int kMaxMatches = 128;
  Start("[service]\nmemory_mb = 64");
  const auto game = Via("b");  // Which does not hold the shard, and so cannot tell what is live.
  const auto id = [](int i) { return MatchOn(0, std::to_string(i)); };
  std::deque<Recorder> recorders;
  for (int i = 0; i < kMaxMatches; ++i) {
    duel.Play(recorders.emplace_back(duel.Header(id(i)), game->NewSink()), {0, 9});
  }
  for (Recorder& recorder : recorders) ASSERT_OK(recorder.Flush());

  Recorder surplus(duel.Header(id(kMaxMatches)), game->NewSink());
  duel.Play(surplus, {0, 9});
  EXPECT_THAT(Failure(surplus.Flush()), HasSubstr("has memory for 128 live matches"));
  EXPECT_TRUE(absl::IsNotFound(game->Info(id(kMaxMatches)).status()));

  duel.Record(game->NewSink(), {10, 19}, {}, id(0));
  EXPECT_TRUE(duel.Are(Frames(game->Read({id(0)})), {{0, 19}}));
}

TEST_F(Clustered, HoldersArchiveAMatchOnceAndAllReadIt) {
  REQUIRE_S3();
  const S3 s3;
  Start(s3.Toml());
  for (const uint32_t shard : {0, 1, 2}) {
    duel.Record(Via("a")->NewSink(), {0, 499}, {}, MatchOn(shard));
  }
  const auto archived = [&] {
    double sum = 0;
    for (const char* node : ClusterFiles::kNodes) {
      sum += Metric(node, "reel_archived_matches_total");
    }
    return sum;
  };
  ASSERT_TRUE(Eventually([&] { return archived() == 3; }));
  EXPECT_EQ(s3.Keys(".reel").size(), 3);
  for (const char* node : ClusterFiles::kNodes) {
    EXPECT_TRUE(duel.Are(Frames(Via(node)->Read({MatchOn(0)})), {{0, 499}})) << node;
  }
  ASSERT_OK(Via("b")->Delete({MatchOn(0)}));
  EXPECT_TRUE(Eventually([&] { return s3.Keys().size() == 4; }));
}

TEST_F(Clustered, TheNextHolderSendsTheWebhooksOfOneThatIsDown) {
  const MockHttp receiver([](const auto& /*request*/) { return MockHttp::Response(200, ""); });
  Start(fmt::format("[webhooks.backend]\nurl = '{}'\nsecret_file = '{}'\n", receiver.url(),
                    dir.Write("secret", "whsec_" + std::string(32, 's'))));
  Kill("reeld-a");  // It is the first holder of shard 0.
  for (const uint32_t shard : {0, 1, 2}) {
    duel.Record(Via("b")->NewSink(), {0, 9}, {}, MatchOn(shard));
  }
  const auto is_completion = [](const std::string& request) {
    return request.find("match.completed") != std::string::npos;
  };
  EXPECT_TRUE(
      Eventually([&] { return std::ranges::count_if(receiver.requests(), is_completion) == 3; }));
  EXPECT_EQ(Must(Via("b")->Changes({})).size(), 6);
}

TEST(ClusterSettings, MistakesAreNamed) {
  const TempDir dir;
  const auto complaint = [&](const std::string& toml) {
    return Failure(LoadConfig(dir.Write("reeld.toml", toml)));
  };
  const std::string nats = "[cluster]\nnats = ['nats://127.0.0.1:1']\n";
  EXPECT_THAT(complaint(nats), HasSubstr("which nodes hold which shards"));
  EXPECT_THAT(complaint(nats + "[cluster.nodes]\na = [0, 2]"), HasSubstr("no node holds shard 1"));
  EXPECT_THAT(complaint("[cluster.nodes]\na = [0]"), HasSubstr("needs its servers"));
  EXPECT_THAT(complaint("[archive]\nprefix = 'a/'"), HasSubstr("needs the bucket's"));
  EXPECT_THAT(complaint("[archive]\nurl = 'file:///etc'"), HasSubstr("url"));

  Config config = Must(LoadConfig(dir.Write("reeld.toml", nats + "[cluster.nodes]\na = [0]")));
  EXPECT_THAT(Failure(ChooseNode(config, "b")), HasSubstr("which of the cluster's nodes"));
}

// Stores depend on it.
TEST(ClusterSettings, MatchesHashToTheSameShardsForEver) {
  ClusterConfig cluster;
  cluster.holders.resize(1000);
  EXPECT_EQ(cluster.ShardOf(""), 0x2D06800538D394C2 % 1000);  // XXH3's published value.
}

}  // namespace
}  // namespace reel::test
