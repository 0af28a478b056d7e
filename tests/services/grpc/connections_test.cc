// Connections as real networks and proxies treat them.
#include "core/remote/routes.h"
#include "reel/client.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

using testing::StartsWith;

// A reeld that may have 256 files open.
class FewDescriptors : public testing::Test {
 protected:
  static constexpr int kMoreThanAll = 300;

  FewDescriptors() {
    const std::string ready = reeld.FirstLine();
    grpc = ready.substr(ready.find("grpc=") + 5, ready.find(" http=") - ready.find("grpc=") - 5);
    http = ready.substr(ready.find("http=") + 5);
  }

  // Empty if the connection was refused.
  std::string Health() const {
    return Exchange(http, "GET /healthz HTTP/1.0\r\n\r\n").substr(0, 12);
  }

  TempDir dir;
  Process reeld{{"/usr/bin/prlimit", "--nofile=256", std::string(REEL_BIN_DIR) + "/reeld", "--data",
                 dir / "store", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"}};
  std::string grpc;
  std::string http;
};

TEST_F(FewDescriptors, IdleHttpConnectionsKeepNoOneOut) {
  const IdleConnections flood(http, kMoreThanAll);
  EXPECT_EQ(Health(), "HTTP/1.1 200");
  const std::unique_ptr<Service> service = Connect(grpc);
  duel.Record(service->NewSink(), {0, 99});
  EXPECT_EQ(Must(service->List({})).matches.size(), 1);
}

TEST_F(FewDescriptors, RunningOutIsToldAndLoggedAndPasses) {
  const std::unique_ptr<Service> early = Connect(grpc);
  ASSERT_OK(early->List({}));
  {
    const IdleConnections flood(grpc, kMoreThanAll);
    EXPECT_TRUE(reeld.Says("connections are being refused"));
    EXPECT_NE(Health(), "HTTP/1.1 200");
    duel.Record(early->NewSink(), {0, 99});
  }
  EXPECT_TRUE(Eventually([&] { return Health() == "HTTP/1.1 200"; }));
  EXPECT_TRUE(Eventually([&] { return Connect(grpc)->Info("duel").ok(); }));
  EXPECT_GT(Metric(http, "reel_refused_connections_total"), 0);
}

TEST(Connections, ARequestOverFourMebibytesIsRefusedOnEveryKindOfMethod) {
  const TestService service;
  for (const std::string_view method :
       {routes::kRecord, routes::kGetMatch,
        std::string_view("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")}) {
    const absl::Status status = CallRaw(service.address(), method, std::string(5 << 20, 0)).status;
    EXPECT_THAT(Failure(status), HasSubstr("bytes, and this has 5242880")) << method;
  }
}

TEST(Connections, ACallWhoseOpeningIsResetIsTriedAgain) {
  TestService service;
  duel.Record(service.client().NewSink(), {0, 399}, {Duel::Kill(300)});
  Relay relay(service.address());
  relay.ResetNext(1);
  EXPECT_TRUE(duel.Are(Frames(Connect(relay.address())->KillCam({"duel", "bo"})), {{140, 340}}));
  relay.Cut();
  relay.ResetNext(1);
  EXPECT_OK(Connect(relay.address())->Info("duel"));
}

TEST(Connections, AnIdleOneThatHasGoneDeadIsFoundOutWithNoCall) {
  TestService service;
  Relay relay(service.address());
  const std::unique_ptr<Service> client = Connect(relay.address() + "," + relay.address());
  ASSERT_OK(client->List({}));
  relay.LoseRequests();
  EXPECT_TRUE(Eventually([&] { return relay.closed_connections() == 1; }));
}

TEST(Connections, AStoppingNodeWaitsUntilTheClientHasReceivedTheEndOfACall) {
  TestService service(TestService::kOpen, "service.drain_seconds = 600");
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  Relay relay(service.address());
  const std::unique_ptr<Service> viewer = Connect(relay.address());
  const auto stream = viewer->Read({.match = "duel", .follow = true});
  ASSERT_OK(stream->Open());
  EXPECT_TRUE(Eventually([&] { return Metric(service.http(), "reel_viewers") == 1; }));

  relay.LoseRequests();
  auto drained = std::async(std::launch::async, [&] { service.node().Drain(); });
  EXPECT_TRUE(Eventually([&] { return Metric(service.http(), "reel_viewers") == 0; }));
  EXPECT_TRUE(Eventually([&] { return Metric(service.http(), "reel_calls") <= 1; }));
  EXPECT_EQ(Metric(service.http(), "reel_calls"), 1);  // The viewer's. The recorder has answered.
  relay.Cut();
  drained.get();
}

class RawHttp : public testing::Test {
 protected:
  std::string Ask(const std::string& request) const { return Exchange(service.http(), request); }

  TestService service;
};

TEST_F(RawHttp, GzipIsSentOnlyToThoseWhoTakeIt) {
  std::vector<Event> kills;
  for (Tick tick = 0; tick < 100; ++tick) kills.push_back(Duel::Kill(tick));
  duel.Record(service.client().NewSink(), {0, 99}, kills);
  const auto coding = [&](const std::string& accepted) {
    return Get(service.http(), "/v1/matches/duel/events", "Accept-Encoding: " + accepted + "\r\n")
        .Header("Content-Encoding");
  };
  for (const std::string accepted :
       {"gzip", "br, GZIP;q=0.5", "*", "gzip ; q=1, *;q=0", "br\r\nAccept-Encoding: gzip"}) {
    EXPECT_EQ(coding(accepted), "gzip") << accepted;
  }
  for (const std::string accepted :
       {"gzip;q=0", "br, gzip; Q=0.000", "*, gzip;q=0", "*;q=0", "notgzip", "identity", ""}) {
    EXPECT_EQ(coding(accepted), "") << accepted;
  }
}

TEST_F(RawHttp, ATargetInAbsoluteFormIsServedAndItsHostIsTheOneThatCounts) {
  const auto get = [&](const std::string& target) {
    return Ask("GET " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  };
  EXPECT_THAT(get("http://localhost:80/v1/matches?search=x"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(get("HTTP://127.0.0.1/healthz"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(get("http://rebound.example/v1/matches"), StartsWith("HTTP/1.1 403"));
}

TEST_F(RawHttp, AMalformedRequestIsToldSo) {
  for (const std::string& request :
       {std::string("nonsense\r\n\r\n"), std::string("GET / HTTP/1.1\r\nno colon\r\n\r\n"),
        std::string("GET / HTTP/1.1\r\nContent-Length: x\r\n\r\n"),
        "GET / HTTP/1.1\r\nCookie: " + std::string(100'000, 'x') + "\r\n\r\n"}) {
    const std::string reply = Ask(request);
    EXPECT_THAT(reply, StartsWith("HTTP/1.1 400")) << request.substr(0, 40);
    EXPECT_THAT(reply, HasSubstr("\r\nDate: Thu, 01 Jan 1970 00:16:40 GMT\r\n"));
    EXPECT_THAT(reply, HasSubstr("the request is malformed"));
  }
  EXPECT_THAT(Exchange(service.http(), "GET / HTTP/1.1\r\nHo", {.then_hang_up = true}),
              StartsWith("HTTP/1.1 400"));
}

}  // namespace
}  // namespace reel::test
