// A "tls://" address, against real NATS servers.
#include <csignal>

#include "fmt/format.h"

#include "services/cluster/nats_connection.h"
#include "tests/support/checks.h"
#include "tests/support/system.h"
#include "tools/bench/free_port.h"

namespace reel::test {
namespace {

class NatsWithTls : public testing::Test {
 protected:
  // It logs every connection, and all that a client says.
  Process Server(const std::string& more) {
    const std::string settings = fmt::format(
        "listen: {}\nmax_payload: 8MB\ndebug: true\ntrace: true\nauthorization {{ user: reel, "
        "password: hunter2 }}\n{}",
        address, more);
    return Process({"/usr/sbin/nats-server", "-c", dir.Write("conf", settings)});
  }

  std::string Certificate(const std::string& name) {
    EXPECT_EQ(Execute({"/usr/bin/env", "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                       "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=nats", "-addext",
                       "subjectAltName=" + name, "-keyout", dir / "key", "-out", dir / "cert"})
                  .code,
              0);
    return fmt::format("tls {{ cert_file: '{}', key_file: '{}' }}", dir / "cert", dir / "key");
  }

  std::unique_ptr<NatsConnection> Join(const std::string& authority = "") {
    return Must(
        NatsConnection::Connect({.nats = {"tls://reel:hunter2@" + address}, .nats_ca = authority},
                                [](const LogEntry& /*entry*/) {}));
  }

  void ExpectNoLogin(Process& server, const std::string& authority = "") {
    ASSERT_TRUE(server.Says("Server is ready"));
    const std::unique_ptr<NatsConnection> nats = Join(authority);
    ASSERT_TRUE(server.Says("connection closed"));
    EXPECT_FALSE(nats->status().ok());
    EXPECT_THAT(server.Signal(SIGKILL).err, testing::Not(HasSubstr("CONNECT")));
  }

  const TempDir dir;
  const std::string address = fmt::format("127.0.0.1:{}", FreePort());
};

TEST_F(NatsWithTls, ThePasswordGoesToATrustedServer) {
  Process server = Server(Certificate("IP:127.0.0.1"));
  const std::unique_ptr<NatsConnection> nats = Join(dir / "cert");
  EXPECT_TRUE(Eventually([&] { return nats->status().ok(); }));
  EXPECT_TRUE(server.Says("CONNECT"));
}

TEST_F(NatsWithTls, ItDoesNotGoToOneWithNoTls) {
  Process server = Server("");
  ExpectNoLogin(server);
}

TEST_F(NatsWithTls, ItDoesNotGoToOneThatNoOneVouchesFor) {
  Process server = Server(Certificate("IP:127.0.0.1"));
  ExpectNoLogin(server);
}

TEST_F(NatsWithTls, ItDoesNotGoToOneWithAnothersCertificate) {
  Process server = Server(Certificate("DNS:elsewhere.example"));
  ExpectNoLogin(server, dir / "cert");
}

}  // namespace
}  // namespace reel::test
