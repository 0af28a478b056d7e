// Storing levels, and who is served which.
#include "core/model/levels.h"

#include "core/base/compress.h"
#include "core/remote/routes.h"
#include "tests/support/checks.h"
#include "tests/support/cluster.h"
#include "tests/support/levels.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

using IfStored = AddLevelRequest::IfStored;

class Levels : public testing::Test {
 protected:
  static Event MapSegment(Tick tick, const std::string& map, const std::string& version = "") {
    Event segment{.tick = tick, .type = "segment", .data = {{"map", map}}};
    if (!version.empty()) segment.data.emplace_back("map_version", version);
    return segment;
  }

  Service& admin() { return service.client(); }
  HttpReply Download(const std::string& match, const std::string& headers = "") {
    return Get(service.http(), "/v1/matches/" + match + "/map.glb", headers);
  }
  std::string Bearer(const Grant& grant) {
    return "Authorization: Bearer " + service.Token(grant) + "\r\n";
  }

  TestService service{TestService::kWithTokens, "[retention]\ndays = 1\n"};
};

TEST_F(Levels, AMatchGetsTheVersionThatItIsOnOrElseTheOneForEveryVersion) {
  duel.Record(admin().NewSink(), {0, 99},
              {MapSegment(10, "dock", "1"), MapSegment(20, "dock"), MapSegment(30, "dock", "2"),
               MapSegment(40, "yard", "1")});
  ASSERT_OK(admin().AddLevel({"dock", "1", FloorAt(1)}));
  ASSERT_OK(admin().AddLevel({"yard", "9", FloorAt(9)}));
  EXPECT_EQ(Must(admin().ReadLevel({"duel", 10})), FloorAt(1));
  EXPECT_EQ(Must(admin().ReadLevel({"duel", 25})), FloorAt(1));
  EXPECT_EQ(Must(admin().Read({"duel", 25, 26})->Open()).header.map_version, "1");
  EXPECT_EQ(Failure(admin().ReadLevel({"duel", 30})),
            R"(no level is stored for version "2" of map "dock")");
  EXPECT_EQ(Failure(admin().ReadLevel({"duel"})), R"(no level is stored for map "yard")");

  ASSERT_OK(admin().AddLevel({"yard", "", FloorAt(0)}));
  EXPECT_EQ(Must(admin().ReadLevel({"duel"})), FloorAt(0));
  EXPECT_EQ(Must(admin().ReadLevel({"duel", 40})), FloorAt(0));
}

TEST_F(Levels, AreServedToWhoeverMayReadTheMatchAndToNoOneElse) {
  duel.Record(admin().NewSink(), {0, 99});
  ASSERT_OK(admin().AddLevel({"yard", "", FloorAt(0)}));
  EXPECT_EQ(Download("duel").status, 401);
  EXPECT_EQ(Download("duel", Bearer({Scope::kSpectate, "other"})).status, 403);
  EXPECT_EQ(Download("duel", Bearer({Scope::kRecord})).status, 403);

  const std::string spectator = Bearer({Scope::kSpectate, "duel"});
  const HttpReply reply = Download("duel", spectator);
  EXPECT_EQ(reply.body, FloorAt(0));
  EXPECT_EQ(reply.Header("Content-Type"), "model/gltf-binary");
  EXPECT_EQ(reply.Header("Cache-Control"), "private, no-cache");
  const std::string has_copy = "If-None-Match: " + reply.Header("ETag") + "\r\n";
  EXPECT_EQ(Download("duel", spectator + has_copy).status, 304);
  EXPECT_EQ(Download("duel", has_copy).status, 401);
  EXPECT_LT(Download("duel", spectator + "Accept-Encoding: gzip\r\n").body.size(),
            reply.body.size());

  const Link link = Must(admin().Share({"duel", duel.File({10, 20})}));
  EXPECT_EQ(Download(link.id).body, FloorAt(0));
  ASSERT_OK(admin().Unshare(link.id));
  EXPECT_EQ(Download(link.id).status, 401);
}

TEST_F(Levels, ADelayedViewerDoesNotLearnOfTheNextMap) {
  ASSERT_OK(admin().AddLevel({"yard", "", FloorAt(0)}));
  ASSERT_OK(admin().AddLevel({"dock", "", FloorAt(1)}));
  Recorder recorder(duel.Header(), admin().NewSink());
  duel.Play(recorder, {0, 99}, {MapSegment(50, "dock")});
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(Must(admin().ReadLevel({"duel", 99})), FloorAt(1));
  const auto delayed = service.As({.scope = Scope::kSpectate, .delay_seconds = 30});
  EXPECT_EQ(Must(delayed->ReadLevel({"duel", 99})), FloorAt(0));
}

TEST_F(Levels, OnlyAnAdminChangesOneThatIsStored) {
  duel.Record(admin().NewSink(), {0, 9});
  const auto game = service.As({Scope::kRecord});
  const LevelInfo added = Must(game->AddLevel({"yard", "", FloorAt(0)}));
  EXPECT_EQ(added.triangles, 2);
  EXPECT_EQ(Must(game->AddLevel({"yard", "", "never sent"})).sha256, added.sha256);
  EXPECT_OK(game->AddLevel({"yard", "", FloorAt(0), IfStored::kCompare}));
  EXPECT_EQ(Failure(game->AddLevel({"yard", "", FloorAt(1), IfStored::kCompare})),
            R"(another file is already stored for map "yard")");
  EXPECT_THAT(Failure(game->AddLevel({"yard", "", FloorAt(1), IfStored::kReplace})),
              HasSubstr("admin token"));
  EXPECT_EQ(Download("duel", Bearer({Scope::kReview})).body, FloorAt(0));

  ASSERT_OK(admin().AddLevel({"yard", "", FloorAt(1), IfStored::kReplace}));
  EXPECT_EQ(Download("duel", Bearer({Scope::kReview})).body, FloorAt(1));
  ASSERT_OK(admin().RemoveLevel("yard", ""));
  EXPECT_EQ(Download("duel", Bearer({Scope::kReview})).status, 404);
  EXPECT_TRUE(absl::IsNotFound(admin().RemoveLevel("yard", "")));
}

TEST_F(Levels, ATokenForOneMatchCannotChooseWhatOtherMatchesAreJudgedBy) {
  const auto game = service.As({Scope::kRecord, "duel"});
  const std::string version = ContentVersionOf(FloorAt(0));
  for (const std::string& other : {std::string(), std::string("2"), version}) {
    EXPECT_TRUE(absl::IsPermissionDenied(game->AddLevel({"yard", other, FloorAt(1)}).status()));
  }
  EXPECT_OK(game->AddLevel({"yard", version, FloorAt(0)}));
}

TEST_F(Levels, TheServiceChecksTheFileItself) {
  SquareGltf square;
  square.json["images"] = {{{"uri", "wall.png"}}};
  EXPECT_THAT(Failure(admin().AddLevel({"yard", "", square.File()})), HasSubstr("wall.png"));

  v1::AddLevelRequest request;
  *request.mutable_id() = LevelIdOf("yard", "");
  request.set_packed_file(Compress(std::string(kMaxLevelBytes + 1, ' '), 1));
  const RawReply reply = CallRaw(service.address(), routes::kAddLevel, request.SerializeAsString(),
                                 service.Token({Scope::kAdmin}));
  EXPECT_THAT(Failure(reply.status), HasSubstr("at most 33554432 bytes"));
  EXPECT_THAT(Must(admin().Levels()), IsEmpty());
}

TEST_F(Levels, OutliveTheirMatchesAndARestart) {
  duel.Record(admin().NewSink(), {0, 9});
  ASSERT_OK(admin().AddLevel({"yard", "", FloorAt(0)}));
  service.Pass(std::chrono::days(2));
  ASSERT_TRUE(Eventually([&] { return !admin().Info("duel").ok(); }));
  service.Stop();
  service.Start();
  duel.Record(admin().NewSink(), {0, 9}, {}, "next");
  EXPECT_EQ(Must(admin().ReadLevel({"next"})), FloorAt(0));
}

TEST_F(Levels, AMapHasALimitedNumberOfVersionsAndTheListHasThemAll) {
  const std::string file = FloorAt(0);
  std::vector<std::jthread> games;  // Many at once share their syncs.
  for (size_t game = 0; game < 20; ++game) {
    games.emplace_back([&, game] {
      for (size_t version = game; version < kMaxLevelVersions; version += 20) {
        EXPECT_OK(admin().AddLevel({"maze", std::to_string(version), file, IfStored::kCompare}));
      }
    });
  }
  games.clear();
  EXPECT_THAT(Failure(admin().AddLevel({"maze", "new", file})),
              HasSubstr("limit of 1000 versions"));
  ASSERT_OK(admin().AddLevel({"maze2", "new", file}));
  EXPECT_EQ(Must(admin().Levels()).size(), kMaxLevelVersions + 1);
}

using ClusteredLevels = LocalCluster;

TEST_F(ClusteredLevels, AreReadThroughAnyNodeWhereverTheyAndTheMatchAreHeld) {
  Start();
  const auto file_for = [](uint32_t shard) { return FloorAt(static_cast<float>(shard)); };
  for (uint32_t shard = 0; shard < 3; ++shard) {
    const std::unique_ptr<Service> service = Via("a");
    MatchHeader header = duel.Header(MatchOn(shard));
    header.map = MatchOn((shard + 1) % 3, "map");
    Recorder recorder(header, service->NewSink());
    duel.Play(recorder, {0, 9});
    ASSERT_OK(recorder.Flush());
    ASSERT_OK(service->AddLevel({header.map, "", file_for(shard)}));
  }
  for (const char* node : {"a", "b", "c"}) {
    EXPECT_EQ(Must(Via(node)->Levels()).size(), 3);
    for (uint32_t shard = 0; shard < 3; ++shard) {
      EXPECT_EQ(Must(Via(node)->ReadLevel({MatchOn(shard)})), file_for(shard)) << node;
    }
  }
}

}  // namespace
}  // namespace reel::test
