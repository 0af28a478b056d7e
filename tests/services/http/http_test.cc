// The HTTP API, over real sockets.
#include "nlohmann/json.hpp"

#include "core/model/run.h"
#include "reel/file.h"
#include "services/http/api.h"
#include "tests/support/checks.h"
#include "tests/support/levels.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;
using enum Scope;
using nlohmann::json;

std::vector<Chunk> Unframed(std::string_view body) {
  std::vector<Chunk> chunks;
  for (const std::string& message : MessagesIn(body)) {
    v1::ReadResponse response;
    EXPECT_TRUE(response.ParseFromString(message));
    for (const v1::Run& run : response.runs()) Must(UnpackRun(run, chunks));
  }
  return chunks;
}

std::vector<Frame> FramesIn(const HttpReply& reply) {
  return Frames(Must(OpenBytes(reply.body, "it"))->Read({}));
}

class Http : public testing::Test {
 protected:
  Http() {
    track = Must(
        recorder.AddTrack({.name = "secrets", .kind = TrackKind::kBytes, .audience = "server"}));
    recorder.On(track).AddCheckpoint("the server's secret");
    Must(recorder.Share({"best", {10, 20}, {"all"}}));
    Play({0, 499}, {Duel::Kill(300)});
  }

  void Play(TickRange ticks, const std::vector<Event>& events = {}) {
    duel.Play(recorder, ticks, events);
    Must(recorder.Flush());
  }

  void End() {
    recorder.End();
    Must(recorder.Flush());
  }

  void PublishAndOutwaitTheDelay() {
    Must(service.client().Publish({"duel"}));
    service.Pass(32s);
  }

  HttpReply As(const std::optional<Grant>& grant, const std::string& path) {
    return Get(service.http(), "/v1/matches" + path,
               grant ? "Authorization: Bearer " + service.Token(*grant) + "\r\n" : "");
  }
  HttpReply Admin(const std::string& path) { return As(Grant{kAdmin}, path); }
  HttpReply Anyone(const std::string& path) { return As(std::nullopt, path); }

  TestService service{TestService::kWithTokens};
  Recorder recorder{duel.Header(), service.client().NewSink()};
  TrackId track = 0;
};

TEST_F(Http, EveryRouteAllowsJustWhatItShouldAndOnlyThePublicIsCached) {
  // A path for each route, and whether a killcam token may have it.
  const std::map<std::string_view, std::pair<std::string, bool>> table = {
      {"v1/matches", {"", false}},
      {"v1/matches/*", {"/duel", false}},
      {"v1/matches/*/header", {"/duel/header", false}},
      {"v1/matches/*/events", {"/duel/events", false}},
      {"v1/matches/*/roster", {"/duel/roster", false}},
      {"v1/matches/*/highlights", {"/duel/highlights", true}},
      {"v1/matches/*/windows", {"/duel/windows", false}},
      {"v1/matches/*/windows/*", {"/duel/windows/0", false}},
      {"v1/matches/*/stream", {"/duel/stream", false}},
      {"v1/matches/*/replay.reel", {"/duel/replay.reel", false}},
      {"v1/matches/*/killcam", {"/duel/killcam?victim=bo", true}},
      {"v1/matches/*/killcam.reel", {"/duel/killcam.reel?victim=bo", true}},
      {"v1/matches/*/map.glb", {"/duel/map.glb", true}},
      {"v1/matches/*/clips", {"/duel/clips", true}},
      {"v1/matches/*/clips/*/stream", {"/duel/clips/best/stream", true}},
      {"v1/matches/*/clips/*/replay.reel", {"/duel/clips/best/replay.reel", true}}};
  ASSERT_OK(service.client().AddLevel({"yard", "", FloorAt(0)}));
  End();
  for (const HttpRoute& route : HttpRoutes()) {
    if (route.kind == HttpRoute::Kind::kBackend) continue;  // backend_test.cc has those.
    const auto& [path, for_killcam] = table.at(route.pattern);
    SCOPED_TRACE(path);
    for (const Scope scope : {kRecord, kKillCam, kSpectate, kReview, kAdmin}) {
      const HttpReply reply = As(Grant{scope, "duel", "bo"}, path);
      const bool reads_all = scope == kAdmin || scope == kReview;
      const bool allowed = reads_all || scope == kSpectate || (scope == kKillCam && for_killcam);
      EXPECT_TRUE(allowed ? reply.status < 400 : reply.status == 403)
          << ScopeName(scope) << reply.body;
      EXPECT_THAT(reply.Header("Cache-Control"),
                  testing::AnyOf("no-store", testing::StartsWith("private")));
      EXPECT_THAT(reply.body,
                  testing::Conditional(reads_all, testing::_, testing::Not(HasSubstr("secret"))));
    }
    EXPECT_EQ(As(Grant{kAdmin, "other"}, path).status, path.empty() ? 200 : 403);
    EXPECT_EQ(As(Grant{.scope = kAdmin, .expires_ms = 1000}, path).status, 401);
    EXPECT_EQ(Anyone(path).status, 401);
    ASSERT_OK(service.client().Publish({"duel"}));
    EXPECT_EQ(Anyone(path).status == 401, path.empty());
    EXPECT_THAT(Anyone(path).body, testing::Not(HasSubstr("secret")));
    EXPECT_THAT(Admin(path).Header("Cache-Control"), testing::Not(HasSubstr("public")));
    ASSERT_OK(service.client().Publish({"duel", false}));
  }
  EXPECT_EQ(Anyone("/absent").body, Anyone("/duel").body);
}

TEST_F(Http, TheDelayHoldsOnEveryRoute) {
  service.Pass(60s);
  Play({500, 899}, {Duel::Kill(800)});
  End();
  const Grant late{.scope = kSpectate, .delay_seconds = 30};
  const json info = json::parse(As(late, "/duel").body);
  EXPECT_EQ(info["last_tick"], 499);
  EXPECT_EQ(info["live"], true);
  EXPECT_EQ(json::parse(As(late, "").body)[0]["last_tick"], 499);
  EXPECT_EQ(json::parse(As(late, "/duel/events").body).size(), 1);
  EXPECT_EQ(json::parse(As(late, "/duel/highlights").body).size(), 1);
  EXPECT_EQ(As(late, "/duel/windows").body,
            R"([{"tick":0,"sealed":true},{"tick":200,"sealed":true},{"tick":400,"sealed":false}])");
  EXPECT_EQ(Unframed(As(late, "/duel/windows/400").body).back().envelope.last_tick, 499);
  EXPECT_EQ(As(late, "/duel/windows/600").status, 404);
  EXPECT_TRUE(duel.Are(FramesIn(As(late, "/duel/replay.reel")), {{0, 499}}));
  EXPECT_EQ(As(late, "/duel/killcam.reel?victim=bo").Header("Reel-Death-Tick"), "300");
}

TEST_F(Http, ThePublicIsThirtySecondsBehindUntilTheMatchIsComplete) {
  ASSERT_OK(service.client().Publish({"duel"}));
  const auto last_tick = [&] { return json::parse(Anyone("/duel").body)["last_tick"]; };
  service.Pass(29s);
  EXPECT_EQ(last_tick(), nullptr);
  Play({500, 599});
  service.Pass(3s);
  EXPECT_EQ(last_tick(), 499);
  End();
  EXPECT_EQ(last_tick(), 599);
}

TEST_F(Http, NoCredentialCountsUnderThePublicPrefix) {
  End();
  const auto get = [&](const std::string& path) {
    return Get(service.http(), "/public" + path,
               "Authorization: Bearer " + service.Token({kAdmin}) + "\r\n");
  };
  for (const char* path : {"/v1/matches", "/v1/matches/duel", "/v1/matches/duel/replay.reel"}) {
    EXPECT_EQ(get(path).status, 401) << path;
  }
  for (const char* path : {"/metrics", "/healthz", "/../v1/matches"}) {
    EXPECT_EQ(get(path).status, 404) << path;
  }
  ASSERT_OK(service.client().Publish({"duel"}));
  EXPECT_EQ(json::parse(get("/v1/matches/duel").body)["tracks"].size(), 1);
  EXPECT_EQ(get("/v1/matches/duel/replay.reel?audience=player:ann").status, 403);
}

TEST_F(Http, AStreamFollowsAMatchToItsEndAndEndsWithItsToken) {
  const auto follow = [&](const std::optional<Grant>& grant) {
    const double before = service.node().metrics().viewers.Value();
    auto reply =
        std::async(std::launch::async, [=, this] { return As(grant, "/duel/stream?from=250"); });
    EXPECT_TRUE(Eventually([&] { return service.node().metrics().viewers.Value() > before; }));
    return reply;
  };
  PublishAndOutwaitTheDelay();
  auto lasting = follow(Grant{kSpectate});
  auto expiring = follow(Grant{.scope = kSpectate, .expires_ms = service.now_ms() + 5000});
  auto anonymous = follow(std::nullopt);
  service.Pass(20s);
  EXPECT_FALSE(expiring.get().whole);
  ASSERT_OK(service.client().Publish({"duel", false}));
  service.Pass(1s);  // A delayed viewer is looked at once a second.
  EXPECT_FALSE(anonymous.get().whole);
  Play({500, 699});
  End();
  const HttpReply reply = lasting.get();
  EXPECT_TRUE(reply.whole);
  const auto stream = service.As({kSpectate})->Read({.match = "duel", .from = 250});
  ASSERT_OK(stream->Open());
  EXPECT_EQ(Unframed(reply.body), ChunksOf(*stream));
}

TEST_F(Http, AViewerWhoGoesAwayIsLetGo) {
  const std::string request = "GET /v1/matches/duel/stream HTTP/1.1\r\nAuthorization: Bearer " +
                              service.Token({kSpectate}) + "\r\n\r\n";
  EXPECT_THAT(Exchange(service.http(), request, {.then_hang_up = true}), HasSubstr("200 OK"));
  EXPECT_TRUE(Eventually([&] { return service.node().metrics().viewers.Value() == 0; }));
}

TEST_F(Http, AKillCamIsAFileOfItsCut) {
  const HttpReply reply = As(Grant{kKillCam, "duel", "bo"},
                             "/duel/killcam.reel?victim=bo&seconds_before=2&seconds_after=60");
  EXPECT_EQ(reply.Header("Reel-From-Tick") + " " + reply.Header("Reel-To-Tick"), "260 340");
  EXPECT_TRUE(duel.Are(FramesIn(reply), {{140, 340}}));
  EXPECT_THAT(Must(Must(OpenBytes(reply.body, "it"))->Info("")).damage, IsEmpty());
  EXPECT_EQ(As(Grant{kKillCam, "duel", "bo"}, "/duel/killcam.reel?victim=ann").status, 403);
}

TEST_F(Http, ASealedWindowsAddressHoldsItsHash) {
  PublishAndOutwaitTheDelay();
  const std::string address = Anyone("/duel/windows/0").Header("Location");
  EXPECT_THAT(address, testing::MatchesRegex("0-[0-9a-f]{32}"));
  const HttpReply window = Anyone("/duel/windows/" + address);
  EXPECT_EQ(window.Header("Cache-Control"), "public, max-age=3600, immutable");
  EXPECT_EQ(Unframed(window.body).back().envelope.last_tick, 199);
  // An admin is shown another track, and so has another address.
  const std::string own = Admin("/duel/windows/" + address).Header("Location");
  EXPECT_EQ(Admin("/duel/windows/" + own).Header("Cache-Control"),
            "private, max-age=3600, immutable");
  EXPECT_EQ(Anyone("/duel/windows/" + own).Header("Location"), address);
  EXPECT_EQ(Anyone("/duel/windows/400").Header("Cache-Control"), "public, max-age=1");
  ASSERT_OK(service.client().Delete({"duel"}));
  EXPECT_EQ(Admin("/duel/windows/" + own).status, 404);
}

TEST_F(Http, ListsSearchesAndPagesWhateverMatchesAreCalled) {
  const std::vector<std::string> ids = {"..", "a/b?c#d %41", "=\"é\";x"};
  for (const std::string& id : ids) duel.Record(service.client().NewSink(), {0, 9}, {}, id);
  for (const std::string& id : ids) {
    EXPECT_EQ(json::parse(Admin("/=" + PercentEncoded(id)).body)["match"], id);
    EXPECT_EQ(Admin("/=" + PercentEncoded(id) + "/replay.reel").Header("Content-Disposition"),
              "attachment; filename*=UTF-8''" + PercentEncoded(id) + ".reel");
  }
  EXPECT_EQ(json::parse(Admin("?search=A%2FB").body).size(), 1);
  EXPECT_EQ(json::parse(Admin("?search=nobody").body).size(), 0);
  const HttpReply first = Admin("?search=ANN&page_size=3");
  const std::string link = first.Header("Link");
  const HttpReply second = Admin(link.substr(link.find('?'), link.find('>') - link.find('?')));
  EXPECT_EQ(json::parse(first.body).size(), 3);
  EXPECT_EQ(json::parse(second.body).at(0)["match"], "duel");
  EXPECT_EQ(second.Header("Link"), "");
}

TEST_F(Http, ABadRequestIsToldWhy) {
  const auto why = [&](const std::string& path) {
    const HttpReply reply = Admin(path);
    return std::to_string(reply.status) + " " + json::parse(reply.body)["error"].get<std::string>();
  };
  EXPECT_EQ(why("/duel/replay.reel?form=3"),
            "400 there is no parameter \"form\" here; it takes audience, from, to");
  EXPECT_THAT(why("/duel/replay.reel?from=1.5"), HasSubstr("400 from must be a whole number"));
  EXPECT_THAT(why("/duel/replay.reel?from=9000"),
              HasSubstr("416 match \"duel\" runs from tick 0 to 499"));
  EXPECT_THAT(why("/duel/killcam?victim=bo&seconds_after=nan"),
              HasSubstr("400 a kill cam runs from 0"));
  EXPECT_THAT(why("/duel/killcam?victim=%ff"), HasSubstr("400 victim"));
  EXPECT_THAT(why("/%4"), HasSubstr("400 the address has a %"));
  EXPECT_EQ(why("/%ff"), "404 there is no match \"\\xff\"");
  EXPECT_EQ(why("/duel/windows/-5"), "404 match \"duel\" has no window \"-5\"");
  EXPECT_THAT(why("/" + std::string(20'000, 'a')), HasSubstr("400 the request is malformed"));
}

TEST_F(Http, OneConnectionCarriesRequestsBackToBack) {
  const std::string ask = " /v1/matches/duel/replay.reel HTTP/1.1\r\nAuthorization: Bearer " +
                          service.Token({kAdmin}) + "\r\n\r\n";
  const std::string replies =
      Exchange(service.http(), "GET" + ask + "HEAD" + ask + "GET /healthz HTTP/1.0\r\n\r\n");
  EXPECT_THAT(replies, HasSubstr("\r\n0\r\n\r\nHTTP/1.1 200 OK"));
  EXPECT_THAT(replies, testing::EndsWith("\r\n\r\nok\n"));
}

TEST(OpenHttp, RefusesAProxyUnlessToldToServeAnyone) {
  const TempDir dir;
  const Daemon local(dir / "local");
  const Daemon open(dir / "open", "127.0.0.1:0", {"--no-auth"});
  for (const std::string header :
       {"X-Forwarded-For: 192.0.2.1", "Forwarded: for=a", "Via: 1.1 a", "X-Real-IP: 192.0.2.1"}) {
    EXPECT_THAT(Get(local.http, "/v1/matches", header + "\r\n").body, HasSubstr("through a proxy"));
    EXPECT_EQ(Get(open.http, "/v1/matches", header + "\r\n").body, "[]");
  }
}

TEST(OpenHttp, AnswersOnlyToLoopbacksNamesAndSharesOnlyWithConfiguredOrigins) {
  const TempDir dir;
  const Daemon daemon(
      dir / "store", "127.0.0.1:0",
      {"--config", dir.Write("c.toml", "http.cors_origins = ['https://a.example']")});
  EXPECT_EQ(Get(daemon.http, "/v1/matches", "Host: localhost:80\r\n").body, "[]");
  EXPECT_EQ(Get(daemon.http, "/v1/matches", "Host: b.example\r\n").status, 403);
  for (const std::string origin : {"https://a.example", "https://b.example"}) {
    const HttpReply reply = Get(daemon.http, "/v1/matches", "Origin: " + origin + "\r\n");
    EXPECT_EQ(reply.Header("Access-Control-Allow-Origin"),
              origin == "https://a.example" ? origin : "");
    EXPECT_THAT(reply.Header("Vary"), HasSubstr("Origin"));
  }
  EXPECT_THAT(
      Exchange(daemon.http, "OPTIONS /v1/matches HTTP/1.0\r\nOrigin: https://a.example\r\n\r\n"),
      HasSubstr("Access-Control-Allow-Headers: Authorization"));
}

}  // namespace
}  // namespace reel::test
