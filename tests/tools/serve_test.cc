// The programs' side of the web viewer. services/web has the tests of the viewer itself.
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

using Serving = ReelCommand;

TEST_F(Serving, TheCatalogIsTheSameAsTheCommandLines) {
  Json({"import", dir.Write("duel.reel", duel.File({0, 299}))});
  EXPECT_EQ(nlohmann::json::parse(Get(daemon->http, "/v1/matches").body), Json({"list"}));
  EXPECT_EQ(nlohmann::json::parse(Get(daemon->http, "/v1/matches/duel").body),
            Json({"info", "duel"}));
}

TEST_F(Serving, ReeldHasTheViewerBuiltIn) {
  const HttpReply page = Get(daemon->http, "/");
  EXPECT_THAT(page.body, HasSubstr("viewer.js"));
  EXPECT_THAT(page.Header("Content-Security-Policy"), HasSubstr("default-src 'self'"));
  EXPECT_THAT(Get(daemon->http, "/viewer.js").Header("Content-Type"), HasSubstr("javascript"));
  EXPECT_EQ(Get(daemon->http, "/../store/rocksdb/CURRENT").status, 404);
}

TEST_F(Serving, ReelServesFilesUntilItIsInterrupted) {
  const std::string file = dir.Write("a #1.reel", duel.File({0, 299}, {Duel::Kill(250)}));
  Process serve(
      {"reel", "serve", file, "--config", dir.Write("toml", "highlights.weights.kill = 7")});
  const std::string line = serve.FirstLine();
  EXPECT_THAT(line, HasSubstr("/#match=a%20%231 "));
  const size_t host = line.find("127.0.0.1");
  const std::string address = line.substr(host, line.find('/', host) - host);
  EXPECT_EQ(nlohmann::json::parse(Get(address, "/v1/matches/a%20%231").body)["last_tick"], 299);
  EXPECT_THAT(Get(address, "/v1/matches/a%20%231/highlights").body, HasSubstr("\"score\":7"));
  EXPECT_EQ(serve.Signal(SIGINT).code, 0);

  EXPECT_THAT(Execute({"reel", "serve", dir / "absent.reel"}).err, HasSubstr("absent.reel"));
  EXPECT_EQ(Execute({"reel", "serve"}).code, 2);
}

}  // namespace
}  // namespace reel::test
