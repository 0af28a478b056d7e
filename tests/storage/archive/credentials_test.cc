// Where the archive's credentials and region come from. Every service here is a mock on loopback.
#include "storage/archive/credentials.h"

#include <cstdlib>

#include "absl/time/clock.h"
#include "fmt/format.h"

#include "services/config/config.h"
#include "storage/archive/bucket.h"
#include "tests/support/checks.h"
#include "tests/support/sockets.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

using testing::AllOf;
using testing::SizeIs;
using testing::StartsWith;

class ArchiveCredentials : public testing::Test {
 protected:
  // So that nothing can ask a real cloud, whatever this machine's environment has.
  ArchiveCredentials() {
    Set("AWS_EC2_METADATA_SERVICE_ENDPOINT", cloud.url());
    Set("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "");
    Set("AWS_CONTAINER_CREDENTIALS_FULL_URI", cloud.url() + "/task");
    Set("AWS_ENDPOINT_URL_STS", cloud.url());
    Set("AWS_ACCESS_KEY_ID", "");
  }

  ~ArchiveCredentials() override {
    for (const char* name : set_) unsetenv(name);
  }

  void Set(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
    set_.push_back(name);
  }

  BucketAddress Address(const std::string& more) {
    const std::string toml = "[archive]\nurl = '" + s3.url() + "/replays'\n" + more;
    return Must(LoadConfig(dir.Write("reeld.toml", toml))).archive.bucket;
  }

  // Lists the bucket, and gives the request that S3 got.
  std::string Signed(Bucket& bucket) {
    Must(bucket.List(""));
    return s3.requests().back();
  }

  std::string AnswerAsCloud(const std::string& request) {
    if (request.starts_with("PUT /latest/api/token ")) return MockHttp::Response(200, "session");
    if (request.starts_with("GET /latest/meta-data/iam/security-credentials/ ")) {
      return MockHttp::Response(200, "replays\n");
    }
    if (refusing) {
      return MockHttp::Response(403,
                                "<ErrorResponse><Error><Code>AccessDenied</Code><Message>Not "
                                "you</Message></Error></ErrorResponse>");
    }
    const std::string key = "KEY" + std::to_string(++issued);
    const std::string expires =
        absl::FormatTime(absl::Now() + absl::Seconds(seconds_of_life.load()), absl::UTCTimeZone());
    if (request.starts_with("POST")) {
      return MockHttp::Response(
          200,
          fmt::format(
              "<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>"
              "<AccessKeyId>{}</AccessKeyId><SecretAccessKey>s</SecretAccessKey>"
              "<SessionToken>brief</SessionToken><Expiration>{}</Expiration>"
              "</Credentials></AssumeRoleWithWebIdentityResult></"
              "AssumeRoleWithWebIdentityResponse>",
              key, expires));
    }
    return MockHttp::Response(
        200,
        fmt::format(
            R"({{"AccessKeyId":"{}","SecretAccessKey":"s","Token":"brief","Expiration":"{}"}})",
            key, expires));
  }

  TempDir dir;
  std::atomic<int> issued = 0;
  std::atomic<int> seconds_of_life = 3600;
  std::atomic<bool> refusing = false;
  MockHttp cloud{[this](const std::string& request) { return AnswerAsCloud(request); }};
  MockHttp s3{[](const std::string& /*request*/) {
    return MockHttp::Response(200, "<ListBucketResult/>");
  }};

 private:
  std::vector<const char*> set_;
};

TEST_F(ArchiveCredentials, NoCloudAndNoProfileIsAskedUnlessTheConfigurationSaysSo) {
  Set("AWS_SHARED_CREDENTIALS_FILE",
      dir.Write("own", "[default]\naws_access_key_id=K\naws_secret_access_key=s\n"));
  EXPECT_THAT(Failure(Bucket(Address("")).List("")), HasSubstr(R"("profile" or "role")"));
  EXPECT_THAT(cloud.requests(), IsEmpty());
}

TEST_F(ArchiveCredentials, AProfileComesFromTheFileThatIsNamedOrTheUsersOwn) {
  const std::string file = dir.Write(
      "credentials",
      "[default]\r\naws_access_key_id = USUAL\r\naws_secret_access_key = s\r\n"
      "[prod]\r\n# aws_access_key_id = OLD\r\naws_access_key_id = PROD\r\naws_secret_access_key = "
      "s\r\n"
      "[profile production]\r\naws_access_key_id = OTHER\r\naws_secret_access_key = s\r\n");
  const auto key = [&](const std::string& more) {
    return Must(CredentialSource(Address(more)).Get()).key_id;
  };
  EXPECT_EQ(key("credentials = '" + file + "'"), "USUAL");
  EXPECT_EQ(key("credentials = '" + file + "'\nprofile = 'prod'"), "PROD");
  Set("AWS_SHARED_CREDENTIALS_FILE", file);
  EXPECT_EQ(key("profile = 'production'"), "OTHER");
  EXPECT_THAT(Failure(CheckCredentials(Address("profile = 'test'"))),
              HasSubstr("its profile \"test\" lacks"));
}

TEST_F(ArchiveCredentials, AnInstancesAreKeptUntilTheyExpire) {
  seconds_of_life = 0;
  Bucket bucket(Address("role = 'instance'"));
  EXPECT_THAT(Signed(bucket),
              AllOf(HasSubstr("Credential=KEY1/"), HasSubstr("x-amz-security-token: brief")));
  EXPECT_THAT(cloud.requests().back(),
              AllOf(StartsWith("GET /latest/meta-data/iam/security-credentials/replays "),
                    HasSubstr("X-aws-ec2-metadata-token: session")));
  seconds_of_life = 3600;
  EXPECT_THAT(Signed(bucket), HasSubstr("Credential=KEY2/"));
  EXPECT_THAT(Signed(bucket), HasSubstr("Credential=KEY2/"));
  EXPECT_THAT(cloud.requests(), SizeIs(6));
}

TEST_F(ArchiveCredentials, AContainersAreAskedForWithItsToken) {
  Set("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", dir.Write("token", "pod\n"));
  Bucket bucket(Address("role = 'container'"));
  EXPECT_THAT(Signed(bucket), HasSubstr("Credential=KEY1/"));
  EXPECT_THAT(cloud.requests(),
              ElementsAre(AllOf(StartsWith("GET /task "), HasSubstr("Authorization: pod\r\n"))));
}

TEST_F(ArchiveCredentials, AWebIdentityIsExchangedAndARefusalIsExplained) {
  Set("AWS_ROLE_ARN", "arn:aws:iam::1:role/replays");
  Set("AWS_WEB_IDENTITY_TOKEN_FILE", dir.Write("token", "a.b+c\n"));
  Bucket bucket(Address("role = 'web-identity'"));
  refusing = true;
  EXPECT_THAT(Failure(bucket.List("")), HasSubstr("403 AccessDenied: Not you"));
  refusing = false;
  EXPECT_THAT(Signed(bucket), HasSubstr("Credential=KEY1/"));
  EXPECT_THAT(cloud.requests().back(),
              AllOf(HasSubstr("RoleArn=arn%3Aaws%3Aiam%3A%3A1%3Arole%2Freplays&"),
                    testing::EndsWith("&WebIdentityToken=a.b%2Bc")));
}

TEST(ArchiveRegion, IsTheOneInTheUrlUnlessItIsGiven) {
  for (const auto& [url, region] :
       {std::pair("https://replays.s3.eu-west-1.amazonaws.com", "eu-west-1"),
        {"https://s3.ap-southeast-2.amazonaws.com/replays", "ap-southeast-2"},
        {"https://replays.s3-us-gov-west-1.amazonaws.com", "us-gov-west-1"},
        {"https://s3.us-old-1.x.s3.dualstack.cn-north-1.amazonaws.com.cn", "cn-north-1"},
        {"https://s3.us-west-004.backblazeb2.com/replays", "us-west-004"},
        {"https://s3-old-games-2.x.s3.amazonaws.com", "us-east-1"},
        {"http://127.0.0.1:9000/s3.eu-west-1.x", "us-east-1"}}) {
    EXPECT_EQ(RegionOf({.url = url}), region) << url;
  }
  EXPECT_EQ(RegionOf({.url = "https://s3.eu-west-1.amazonaws.com/x", .region = "auto"}), "auto");
}

}  // namespace
}  // namespace reel::test
