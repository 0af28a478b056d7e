// Tokens as identity services issue them. PyJWT makes the keys and the tokens.
#include <csignal>

#include "reel/client.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

constexpr std::string_view kPrelude = R"(
import json, os, time, jwt
from cryptography.hazmat.primitives import serialization as s
from cryptography.hazmat.primitives.asymmetric import ec, rsa

def key(name):
    if not os.path.exists(name):
        new = (ec.generate_private_key(ec.SECP256R1()) if name == "ec"
               else rsa.generate_private_key(65537, 1024 if name == "weak" else 2048))
        with open(name, "wb") as file:
            file.write(new.private_bytes(s.Encoding.PEM, s.PrivateFormat.PKCS8, s.NoEncryption()))
    return s.load_pem_private_key(open(name, "rb").read(), None)

def jwk(name, **more):
    numbers = key(name).public_key().public_numbers()
    text = lambda n, size: jwt.utils.base64url_encode(n.to_bytes(size, "big")).decode()
    if name == "ec":
        return dict(kty="EC", crv="P-256", x=text(numbers.x, 32), y=text(numbers.y, 32), kid=name, **more)
    return dict(kty="RSA", n=text(numbers.n, key(name).key_size // 8), e="AQAB", kid=name, **more)

def publish(*keys):
    json.dump({"keys": keys}, open("jwks.json", "w"))

def token(name, kid=None, **claims):
    claims = {"exp": time.time() + 3600, **(claims or {"scope": "admin"})}
    algorithm = "ES256" if name == "ec" else "RS256"
    print(jwt.encode(claims, key(name), algorithm, headers={"kid": kid} if kid else None), end="")
)";

class IdentityService : public testing::Test {
 protected:
  std::string Python(const std::string& code) {
    const Outcome outcome = Execute({"/usr/bin/env", "--chdir=" + dir / "", "/usr/bin/python3",
                                     "-c", std::string(kPrelude) + code});
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  }

  void Start(const std::string& key) {
    daemon.emplace(dir / "store", "127.0.0.1:0", std::vector<std::string>{"--auth-key", dir / key});
  }

  std::unique_ptr<Service> With(const std::string& code) {
    return Connect(daemon->grpc, {.token = Python(code)});
  }
  std::string Refusal(const std::string& code) { return Failure(With(code)->List({})); }

  TempDir dir;
  std::optional<Daemon> daemon;
};

TEST_F(IdentityService, AKeySetsTokensAreCheckedByTheKeyThatTheyName) {
  Python(
      R"(publish(jwk("secrets", use="enc"), jwk("one", alg="RS256", use="sig"), jwk("two"), jwk("ec"),
        {"kty": "oct", "k": "c2VjcmV0"}))");
  Start("jwks.json");
  for (const char* good :
       {"token('one', 'one')", "token('two', 'two')", "token('ec', 'ec')", "token('two')"}) {
    EXPECT_EQ(Refusal(good), "") << good;
  }
  for (const char* bad :
       {"token('one', 'two')", "token('secrets', 'secrets')", "token('next', 'next')"}) {
    EXPECT_THAT(Refusal(bad), HasSubstr("is not signed")) << bad;
  }

  Python("publish(jwk('next'))");
  daemon->process.Send(SIGHUP);
  ASSERT_TRUE(daemon->process.Says("read its keys again"));
  EXPECT_EQ(Refusal("token('next', 'next')"), "");
  EXPECT_THAT(Refusal("token('one', 'one')"), HasSubstr("is not signed"));
}

TEST_F(IdentityService, AnRsaKeyInPemChecksAndSigns) {
  Python(
      "open('one.pub', 'wb').write(key('one').public_key().public_bytes(s.Encoding.PEM, "
      "s.PublicFormat.SubjectPublicKeyInfo))");
  Start("one.pub");
  EXPECT_EQ(Refusal("token('one', 'any')"), "");
  const std::string own =
      Execute({"reel", "token", "--auth-key", dir / "one", "--scope", "admin"}).out;
  EXPECT_OK(Connect(daemon->grpc, {.token = own.substr(0, own.size() - 1)})->List({}));
}

TEST_F(IdentityService, AScopeIsAListAndAllowsWhatEachOfItsOwnDoes) {
  Python("publish(jwk('ec'))");
  Start("jwks.json");
  EXPECT_EQ(Refusal("token('ec', scope='openid spectate profile')"), "");
  EXPECT_EQ(Refusal("token('ec', scp=['openid', 'spectate'])"), "");
  EXPECT_THAT(Refusal("token('ec', scope='openid administrator')"),
              HasSubstr("\"scope\" must have"));
  EXPECT_THAT(Refusal("token('ec', scope='openid record')"), HasSubstr("cannot read"));

  const std::unique_ptr<Service> both = With("token('ec', scope='spectate record')");
  duel.Record(both->NewSink(), {0, 99});
  EXPECT_TRUE(duel.Are(Frames(both->Read({"duel"})), {{0, 99}}));
  EXPECT_TRUE(absl::IsPermissionDenied(both->Delete({"duel"})));
}

TEST_F(IdentityService, WhatIsNoSoundKeySetIsRefusedAndNeverTakenForASecret) {
  const auto refusal = [&](const std::string& file) {
    return Execute({"reeld", "--data", dir / "store", "--auth-key", file, "--listen", "127.0.0.1:0",
                    "--http", "127.0.0.1:0"})
        .err;
  };
  EXPECT_THAT(refusal(dir.Write("key", R"({"error": "there is no such realm on this server"})")),
              HasSubstr("it is not a secret"));
  EXPECT_THAT(refusal(dir.Write("jwks.json", "<html><body>502 Bad Gateway</body></html>")),
              HasSubstr("is not valid JSON"));
  for (const auto& [keys, cause] : {std::pair("", "none of its keys signs"),
                                    {"jwk('weak')", "2048 bits or more"},
                                    {"{**jwk('ec'), 'y': 'AAAA'}", "its key \"ec\" is damaged"}}) {
    Python(std::string("publish(") + keys + ")");
    EXPECT_THAT(refusal(dir / "jwks.json"), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace reel::test
