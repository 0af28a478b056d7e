#include <csignal>

#include "tests/support/checks.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

TEST(Reeld, AnswersHealthChecksAndReflection) {
  const TempDir dir;
  const Daemon daemon(dir / "store");
  EXPECT_EQ(CallRaw(daemon.grpc, "/grpc.health.v1.Health/Check", "").messages.at(0),
            "\x08\x01");  // SERVING.
  const std::string services =
      CallRaw(daemon.grpc, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
              "\x3A\x01*")
          .messages.at(0);
  for (const char* name : {"reel.v1.Recording", "reel.v1.Playback", "reel.v1.Catalog"}) {
    EXPECT_THAT(services, HasSubstr(name));
  }

  const auto http = [&](const std::string& line) {
    return Exchange(daemon.http, line + " HTTP/1.0\r\n\r\n");
  };
  EXPECT_THAT(http("GET /healthz"),
              testing::AllOf(HasSubstr(" 200 "), testing::EndsWith("\r\nok\n")));
  EXPECT_THAT(http("GET /other"), HasSubstr(" 404 "));
  EXPECT_THAT(http("POST /healthz"), HasSubstr(" 405 "));
}

TEST(Reeld, PrintsOneLineAndStopsCleanlyOnASignal) {
  const TempDir dir;
  Daemon daemon(dir / "store");
  const Outcome outcome = daemon.process.Signal(SIGTERM);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.out, "reeld ready grpc=" + daemon.grpc + " http=" + daemon.http + "\n");
}

TEST(Reeld, SharesNeitherItsStoreNorItsPorts) {
  const TempDir dir;
  const Daemon daemon(dir / "store");
  const auto refusal = [&](const std::string& store, const std::string& grpc,
                           const std::string& http) {
    const Outcome outcome =
        Execute({"reeld", "--data", dir / store, "--listen", grpc, "--http", http});
    return std::to_string(outcome.code) + " " + outcome.err;
  };
  EXPECT_THAT(refusal("store", "127.0.0.1:0", "127.0.0.1:0"),
              testing::MatchesRegex("1 reeld: the store .* is in use.*"));
  EXPECT_THAT(refusal("other", daemon.grpc, "127.0.0.1:0"),
              HasSubstr("1 reeld: cannot listen for gRPC on " + daemon.grpc));
  EXPECT_THAT(refusal("other", "127.0.0.1:0", daemon.http),
              HasSubstr("1 reeld: cannot listen for HTTP on " + daemon.http));
  EXPECT_THAT(refusal("other", "127.0.0.1:65536", "127.0.0.1:0"), HasSubstr("2 reeld: --listen: "));
}

}  // namespace
}  // namespace reel::test
