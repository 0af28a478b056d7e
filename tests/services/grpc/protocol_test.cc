// gRPC's protocol, as clients other than Reel's may speak it.
#include "google/protobuf/descriptor.pb.h"

#include "core/remote/routes.h"
#include "internal/reflection.pb.h"
#include "reel/v1/catalog.pb.h"
#include "tests/support/checks.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"

namespace reel::test {
namespace {

constexpr std::string_view kReflection =
    "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";

class GrpcProtocolTest : public testing::Test {
 protected:
  // Gives the response's headers and trailers.
  std::string PostWithCurl(const std::string& type, const std::string& body) const {
    return Execute({"/usr/bin/curl", "--silent", "--http2-prior-knowledge", "--noproxy", "*",
                    "--dump-header", "-", "--output", dir / "body", "--header",
                    "content-type: " + type, "--data-binary", "@" + dir.Write("request", body),
                    "http://" + service.address() + std::string(routes::kListMatches)})
        .out;
  }

  internal::ReflectionResponse Reflect(const std::string& symbol) const {
    internal::ReflectionRequest request;
    request.set_symbol(symbol);
    const RawReply reply = CallRaw(service.address(), kReflection, request.SerializeAsString());
    internal::ReflectionResponse response;
    EXPECT_TRUE(response.ParseFromString(reply.messages.at(0)));
    return response;
  }

  TempDir dir;
  TestService service;
};

TEST_F(GrpcProtocolTest, ABadRequestIsToldWhy) {
  using namespace std::string_literals;
  const std::string empty_message = "\0\0\0\0\0"s;
  EXPECT_THAT(PostWithCurl("application/grpc+proto", empty_message), HasSubstr("grpc-status: 0"));
  for (const char* type : {"text/plain", "application/grpc-web"}) {
    EXPECT_THAT(PostWithCurl(type, ""), testing::StartsWith("HTTP/2 415")) << type;
  }
  EXPECT_THAT(PostWithCurl("application/grpc", "\1\0\0\0\0"s), HasSubstr("no compressed request"));
  EXPECT_THAT(PostWithCurl("application/grpc", "\0\0\0\0\5ab"s), HasSubstr("is cut off"));
  EXPECT_THAT(PostWithCurl("application/grpc", ""), HasSubstr("has no request"));
}

TEST_F(GrpcProtocolTest, AnErrorKeepsEveryLetterOfItsText) {
  v1::GetMatchRequest request;
  request.set_match("100% finał %41");
  EXPECT_EQ(
      Failure(CallRaw(service.address(), routes::kGetMatch, request.SerializeAsString()).status),
      "there is no match \"100% finał %41\"");
}

TEST_F(GrpcProtocolTest, ARequestLargerThanTheWindowIsRead) {
  v1::ListMatchesRequest request;
  request.GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(
      1000, std::string(3 << 20, 'x'));
  EXPECT_OK(CallRaw(service.address(), routes::kListMatches, request.SerializeAsString()).status);
}

TEST_F(GrpcProtocolTest, ReflectionGivesAServiceWithAllThatItImportsAndNothingInternal) {
  const internal::ReflectionResponse response = Reflect("reel.v1.Playback.KillCam");
  std::set<std::string> given;
  std::set<std::string> needed = {"reel/v1/service.proto"};
  for (const std::string& bytes : response.files().descriptors()) {
    google::protobuf::FileDescriptorProto file;
    ASSERT_TRUE(file.ParseFromString(bytes));
    given.insert(file.name());
    needed.insert(file.dependency().begin(), file.dependency().end());
  }
  EXPECT_EQ(given, needed);
  EXPECT_TRUE(Reflect("reel.internal.Commit").has_error());
  EXPECT_TRUE(Reflect("nothing").has_error());
}

TEST_F(GrpcProtocolTest, ACallThatNeedsNoTokenMaySendLittle) {
  internal::ReflectionRequest request;
  request.set_symbol(std::string(1 << 20, 'x'));
  const RawReply reply = CallRaw(service.address(), kReflection, request.SerializeAsString());
  EXPECT_THAT(Failure(reply.status), HasSubstr("a request may have 4096 bytes"));
}

TEST_F(GrpcProtocolTest, AConnectionThatSpeaksAnotherProtocolIsClosed) {
  EXPECT_THAT(Exchange(service.address(), "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"),
              testing::Not(HasSubstr("HTTP/1.1")));
  EXPECT_OK(service.client().List({}));
}

}  // namespace
}  // namespace reel::test
