// The HTTP routes that are for a studio's backend.
#include <regex>

#include "absl/strings/ascii.h"

#include "services/http/api.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

class BackendHttp : public testing::Test {
 protected:
  // Calls a route on a new match, which `grant` is for if it is for "its own".
  HttpReply Call(const HttpRoute& route, std::optional<Grant> grant) {
    const std::string id = fmt::format("match-{}", ++matches);
    const std::string clip = duel.File({0, 9}, {}, id);
    duel.Record(service.client().NewSink(), {0, 9}, {}, id);
    Must(service.client().Publish({id}));
    std::string path = "/" + std::string(route.pattern);
    if (const size_t star = path.find('*'); star != std::string::npos) {
      const bool is_link = path.starts_with("/v1/links");
      path.replace(star, 1, is_link ? Must(service.client().Share({id, clip})).id : id);
    }
    if (grant && grant->match == "its own") grant->match = id;
    std::string headers = grant ? "Authorization: Bearer " + service.Token(*grant) + "\r\n" : "";
    std::string body;
    if (route.method == "PATCH") body = "{}";
    if (route.method == "POST") {
      body = clip;
      headers += "Content-Type: application/vnd.reel\r\n";
    }
    return Request(service.http(), route.method, path, body, headers);
  }

  HttpReply Admin(std::string_view method, const std::string& path, const std::string& body = "") {
    return Request(service.http(), method, "/v1/matches/duel" + path, body,
                   "Authorization: Bearer " + service.Token({Scope::kAdmin}) + "\r\n");
  }

  TestService service{TestService::kWithTokens};
  int matches = 0;
};

TEST_F(BackendHttp, EveryRouteIsForAnAdminAndTheFeedForAReviewerToo) {
  using enum Scope;
  for (const HttpRoute& route : HttpRoutes()) {
    if (route.kind != HttpRoute::Kind::kBackend) continue;
    SCOPED_TRACE(fmt::format("{} {}", route.method, route.pattern));
    const bool is_feed = route.pattern == "v1/changes";
    const HttpReply done = Call(route, Grant{kAdmin});
    EXPECT_EQ(done.status / 100, 2) << done.body;
    EXPECT_THAT(done.Header("Cache-Control"), testing::Not(HasSubstr("public")));
    EXPECT_EQ(Call(route, Grant{kAdmin, "its own"}).status, is_feed ? 403 : done.status);
    EXPECT_EQ(Call(route, Grant{kAdmin, "other"}).status,
              route.pattern == "v1/links/*" ? 404 : 403);
    EXPECT_EQ(Call(route, Grant{kReview}).status, is_feed ? 200 : 403);
    for (const Scope scope : {kRecord, kKillCam, kSpectate}) {
      EXPECT_EQ(Call(route, Grant{scope, "its own", "bo"}).status, 403) << ScopeName(scope);
    }
    EXPECT_EQ(Call(route, Grant{.scope = kAdmin, .expires_ms = 1000}).status, 401);
    EXPECT_EQ(Call(route, std::nullopt).status, 401);
  }
  EXPECT_GT(Metric(service.http(), R"(reel_refused_tokens_total{reason="invalid"})"), 0);
  EXPECT_GT(Metric(service.http(), R"(reel_refused_tokens_total{reason="forbidden"})"), 0);
}

TEST_F(BackendHttp, EachChangeTakesEffectAndCanBeUndone) {
  duel.Record(service.client().NewSink(), {0, 99});
  const auto info = [&] { return Must(service.client().Info("duel")); };
  Admin("PATCH", "/tags", R"({"host": "eu-7", "queue": "ranked"})");
  Admin("PATCH", "/tags?public=true", R"({"cup": "spring", "host": null})");
  EXPECT_THAT(Admin("PATCH", "/tags", R"({"a": "b", "round": 3})").body, HasSubstr("a string"));
  EXPECT_EQ(info().header.tags, (Tags{{"cup", "spring"}}));
  EXPECT_EQ(info().header.private_tags, (Tags{{"queue", "ranked"}}));

  Admin("PUT", "/public");
  EXPECT_TRUE(info().is_public);
  Admin("DELETE", "/public");
  EXPECT_FALSE(info().is_public);

  Admin("PUT", "/pin?from=10&to=20");
  EXPECT_THAT(info().pinned_clips, ElementsAre(TickRange{10, 20}));
  EXPECT_THAT(Admin("DELETE", "").body, HasSubstr("pin"));
  Admin("DELETE", "/pin");
  EXPECT_EQ(Admin("DELETE", "").status, 204);
  EXPECT_EQ(Admin("GET", "").status, 404);
}

// services/web tests the description against the service.
TEST(OpenApi, DescribesEveryRouteThatIsServed) {
  std::set<std::string> described;
  const std::regex parameter(R"(\{\w+\})");
  std::string pattern;
  std::istringstream lines(ReadFile(REEL_SOURCE_DIR "/docs/openapi.yaml"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  /")) {
      pattern = std::regex_replace(line.substr(3, line.size() - 4), parameter, "*");
    }
    for (const std::string method : {"get", "put", "post", "patch", "delete"}) {
      if (line == "    " + method + ":") {
        described.insert(absl::AsciiStrToUpper(method) + " " + pattern);
      }
    }
  }
  for (const HttpRoute& route : HttpRoutes()) {
    EXPECT_THAT(described, testing::Contains(fmt::format("{} {}", route.method, route.pattern)));
  }
}

}  // namespace
}  // namespace reel::test
