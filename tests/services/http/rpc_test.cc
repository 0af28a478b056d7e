// Calls over HTTP, as clients other than Reel's own make them.
#include <future>

#include "core/remote/routes.h"
#include "reel/v1/catalog.pb.h"
#include "reel/v1/read.pb.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

class Rpc : public testing::Test {
 protected:
  Rpc() {
    duel.Record(service.client().NewSink(), {0, 9});
    get_duel.set_match("duel");
  }

  // The head of a call of GetMatch, without its last line.
  static std::string Head(const std::string& headers, const std::string& prefix = "") {
    return fmt::format("POST {}/v1/rpc{} HTTP/1.1\r\nHost: localhost\r\n{}", prefix,
                       routes::kGetMatch, headers);
  }
  std::string Call(const std::string& headers, const std::string& body) const {
    return Exchange(service.http(),
                    Head(kType + "Connection: close\r\n" + headers) + "\r\n" + body);
  }

  static inline const std::string kType = "Content-Type: application/x-protobuf\r\n";
  TestService service;
  v1::GetMatchRequest get_duel;
};

TEST_F(Rpc, ABodyMayComeInChunksOrAfterLeaveToSendIt) {
  const std::string body = get_duel.SerializeAsString();
  EXPECT_THAT(Call("Transfer-Encoding: chunked\r\n",
                   "2\r\n" + body.substr(0, 2) + "\r\n4\r\n" + body.substr(2) + "\r\n0\r\n\r\n"),
              testing::StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(Call("Expect: 100-continue\r\nContent-Length: 6\r\n", body),
              testing::StartsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200"));
}

TEST_F(Rpc, OneConnectionCarriesCallAfterCall) {
  const std::string rest = "Content-Length: 6\r\n\r\n" + get_duel.SerializeAsString();
  const std::string replies =
      Exchange(service.http(), Head(kType) + rest + Head(kType + "Connection: close\r\n") + rest);
  EXPECT_THAT(replies, testing::StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(replies.substr(1), HasSubstr("HTTP/1.1 200"));
}

TEST_F(Rpc, ABodyThatIsTooLargeOrCutOffIsRefused) {
  EXPECT_THAT(Call("Content-Length: 4194305\r\n", ""), HasSubstr("over the limit of 4 MiB"));
  EXPECT_THAT(Call("Transfer-Encoding: chunked\r\n", "400001\r\n"),
              HasSubstr("over the limit of 4 MiB"));
  EXPECT_THAT(Exchange(service.http(), Head(kType) + "Content-Length: 6\r\n\r\nabc",
                       {.then_hang_up = true}),
              testing::StartsWith("HTTP/1.1 400"));
}

TEST_F(Rpc, AWebPageCannotMakeACallOfAServiceWithNoKey) {
  const std::string rest = "Connection: close\r\nContent-Length: 0\r\n\r\n";
  EXPECT_THAT(Exchange(service.http(), Head("Content-Type: text/plain\r\n") + rest),
              HasSubstr("Content-Type must be application/x-protobuf"));
  EXPECT_THAT(Exchange(service.http(), Head(kType + "X-Forwarded-For: 192.0.2.1\r\n") + rest),
              testing::StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(Exchange(service.http(), Head(kType, "/public") + rest),
              testing::StartsWith("HTTP/1.1 404"));
}

TEST_F(Rpc, AnErrorHasItsHttpStatusAndItsOwnCode) {
  get_duel.set_match("other");
  EXPECT_EQ(Post(service.http(), routes::kGetMatch, get_duel.SerializeAsString()).status, 404);
  const std::string url = "http://" + service.http();
  EXPECT_TRUE(
      absl::IsNotFound(CallRaw(url, routes::kGetMatch, get_duel.SerializeAsString()).status));
  EXPECT_TRUE(absl::IsUnimplemented(CallRaw(url, "/reel.v1.Catalog/Nothing", "").status));
  EXPECT_TRUE(absl::IsInvalidArgument(CallRaw(url, routes::kRecord, "\xFF").status));
  EXPECT_THAT(CallRaw(url, routes::kRecord, "").messages, ElementsAre(""));
}

TEST_F(Rpc, ACallThatWaitsSaysThatItIsAlive) {
  Recorder recorder(duel.Header("live"), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  v1::ClipRequest request;
  request.set_match("live");
  request.set_name("never shared");
  const std::string body = request.SerializeAsString();
  const std::string keep_alive("\x01\0\0\0\0", 5);
  std::future<std::string> reply = std::async(std::launch::async, [&] {
    return Exchange(service.http(),
                    fmt::format("POST /v1/rpc{} HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}",
                                routes::kReadClip, kType, body.size(), body),
                    {.until = keep_alive});
  });
  while (reply.wait_for(Duration(20)) == std::future_status::timeout) service.Pass(Duration(100));
  EXPECT_THAT(reply.get(), HasSubstr(keep_alive));
}

TEST(RpcWithTokens, ABodyIsNotWaitedForIfItsTokenIsRefused) {
  const TestService service(TestService::kWithTokens);
  const std::string reply =
      Exchange(service.http(), fmt::format("POST /v1/rpc{} HTTP/1.1\r\nContent-Length: 4000000\r\n"
                                           "Content-Type: application/x-protobuf\r\n\r\n",
                                           routes::kRecord));
  EXPECT_THAT(reply, testing::StartsWith("HTTP/1.1 401"));
}

}  // namespace
}  // namespace reel::test
