// What reeld takes for a key, and what it says of one.
#include <csignal>
#include <random>
#include <span>

#include "absl/strings/escaping.h"
#include "fmt/format.h"

#include "services/access/key.h"
#include "tests/support/checks.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

class KeyFiles : public testing::Test {
 protected:
  std::string Shell(const std::string& commands) {
    const Outcome outcome =
        Execute({"/usr/bin/env", "--chdir=" + dir / "", "bash", "-eo", "pipefail", "-c", commands});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  }

  // A reeld whose key systemd has copied for it.
  Process WithCredential(const std::vector<std::string>& more) {
    std::vector<std::string> line = {"/usr/bin/env",
                                     "CREDENTIALS_DIRECTORY=" + dir / "",
                                     std::string(REEL_BIN_DIR) + "/reeld",
                                     "--data",
                                     dir / "store",
                                     "--listen",
                                     "127.0.0.1:0",
                                     "--http",
                                     "127.0.0.1:0",
                                     "--auth-key",
                                     dir.Write("key", kSecret)};
    line.insert(line.end(), more.begin(), more.end());
    return Process(line);
  }

  static constexpr std::string_view kSecret = "0123456789abcdef0123456789abcdef";
  TempDir dir;
};

TEST_F(KeyFiles, NothingPublicIsTakenForASecret) {
  Shell(R"(
    openssl ecparam -name prime256v1 -genkey -noout -out ec.key
    openssl genpkey -algorithm rsa -quiet -out rsa.key
    openssl genpkey -algorithm ed25519 -out ed.key
    for k in ec rsa ed; do
      openssl pkey -in $k.key -pubout -out $k.pem
      openssl pkey -in $k.key -pubout -outform der -out $k.der
      openssl req -x509 -key $k.key -subj /CN=t -outform der -out $k-certificate.der
    done
    openssl req -new -key ec.key -subj /CN=t -outform der -out request.der
    openssl rsa -in rsa.key -RSAPublicKey_out -outform der -out pkcs1.der
    tail -c 65 ec.der > point.der)");
  for (const std::string file : {"ec", "rsa", "ed", "ec-certificate", "rsa-certificate",
                                 "ed-certificate", "request", "pkcs1", "point"}) {
    for (const std::string form :
         {"cat", "base64", "base64 -w0", "base64 | sed 's/$/\\r/'", "base64 | tr '\\n' ' '",
          "basenc --base64url -w0 | tr -d =", "basenc --base16",
          "base64 -w0 | sed 's/.*/KEY=\"&\"/'", "base64 | iconv -t utf-16be", "base64 | base64"}) {
      EXPECT_THAT(Failure(Key::Parse(Shell(fmt::format("({}) < {}.der", form, file)))),
                  HasSubstr("not a secret"))
          << file << ", " << form;
    }
  }
  for (const std::string form :
       {"base64 -w0", "tr -d -", "sed 's/-----/---- /g'", "grep -v -- ---"}) {
    EXPECT_THAT(Failure(Key::Parse(Shell(form + " < ec.pem"))), HasSubstr("not a secret")) << form;
  }
}

TEST_F(KeyFiles, SecretsInTheUsualFormsAreTaken) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::string bytes(32 + round % 64, '0');  // Which is how DER starts.
    for (char& byte : std::span(bytes).subspan(round % 2)) byte = static_cast<char>(random());
    for (const std::string& form :
         {bytes, absl::BytesToHexString(bytes), absl::Base64Escape(bytes) + "\n"}) {
      const Key key = Must(Key::Parse(form));
      ASSERT_TRUE(key.is_secret());
      ASSERT_EQ(key.Warning(), "");
    }
  }
}

TEST_F(KeyFiles, SpaceAroundASecretIsNamedAtStart) {
  const std::string secret(kSecret);
  for (const std::string& text :
       {secret + " \n", secret + " \r\n", secret + "\n  \n", secret + "\t", " " + secret}) {
    const std::string key = dir.Write("key", text);
    Daemon daemon(dir / "store", "127.0.0.1:0", {"--auth-key", key});
    EXPECT_TRUE(daemon.process.Says("the secret has a space"));
    EXPECT_THAT(Execute({"reel", "token", "--auth-key", key, "--scope", "admin"}).err,
                HasSubstr("the secret has a space"));
  }
}

TEST_F(KeyFiles, ReloadingACredentialRestartsTheServiceOrSaysThatItMust) {
  {
    Process reeld = WithCredential({});
    ASSERT_THAT(reeld.FirstLine(), HasSubstr("ready"));
    reeld.Send(SIGHUP);
    EXPECT_TRUE(reeld.Says("systemd copies a credential only as it starts the service"));
    EXPECT_THAT(reeld.Signal(SIGTERM).err, testing::Not(HasSubstr("read its keys again")));
  }
  Process supervised = WithCredential({"--supervised"});
  ASSERT_THAT(supervised.FirstLine(), HasSubstr("ready"));
  const Outcome outcome = supervised.Signal(SIGHUP);
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("to be started again"));
}

}  // namespace
}  // namespace reel::test
