// A node against a NATS server that will not do as it is asked.
#include <atomic>
#include <csignal>

#include "fmt/format.h"

#include "services/cluster/nats_connection.h"
#include "tests/support/checks.h"
#include "tests/support/system.h"
#include "tools/bench/free_port.h"

namespace reel::test {
namespace {

class LoneNats : public testing::Test {
 protected:
  LoneNats() { EXPECT_TRUE(server.Says("Server is ready")); }

  std::string Settings(const std::string& password) {
    return dir.Write("conf",
                     fmt::format("listen: {}\nmax_payload: 8MB\njetstream {{ store_dir: '{}' }}\n"
                                 "authorization {{ user: reel, password: {} }}\n",
                                 address, dir / "nats", password));
  }

  void ChangePassword(const std::string& password) {
    Settings(password);
    server.Send(SIGHUP);
  }

  const TempDir dir;
  const std::string address = fmt::format("127.0.0.1:{}", FreePort());
  const std::string url = "nats://reel:right@" + address;
  Process server{{"/usr/sbin/nats-server", "-c", Settings("right")}};
};

TEST_F(LoneNats, ALoginThatIsRefusedForAWhileIsTriedUntilItIsTaken) {
  std::atomic<bool> turned_away = false;
  const std::unique_ptr<NatsConnection> nats =
      Must(NatsConnection::Connect({.nats = {url}}, [&](const LogEntry& entry) {
        if (entry.message == "NATS has turned this node away") turned_away = true;
      }));
  std::atomic<bool> heard = false;
  const NatsConnection::Subscription subscription =
      nats->Subscribe("news", [&](const NatsConnection::Message& /*message*/) { heard = true; });
  ASSERT_TRUE(Eventually([&] { return nats->status().ok(); }));

  ChangePassword("other");
  ASSERT_TRUE(Eventually([&] { return turned_away.load(); }));
  EXPECT_FALSE(nats->status().ok());
  ChangePassword("right");
  EXPECT_TRUE(Eventually([&] {
    nats->Publish("news", "back");
    return heard.load();
  }));
}

TEST_F(LoneNats, ALoginThatIsRefusedFromTheStartIsTriedUntilItIsTaken) {
  ChangePassword("other");
  ASSERT_TRUE(server.Says("Reloaded server configuration"));
  const std::unique_ptr<NatsConnection> nats =
      Must(NatsConnection::Connect({.nats = {url}}, [](const LogEntry& /*entry*/) {}));
  ASSERT_TRUE(server.Says("authentication error"));
  ChangePassword("right");
  EXPECT_TRUE(Eventually([&] { return nats->status().ok(); }));
}

TEST_F(LoneNats, ALogThatCannotBeMadeIsLoggedWithItsCause) {
  const std::string config =
      dir.Write("reeld.toml", "[cluster]\nnats = ['" + url + "']\n[cluster.nodes]\na = [0]\n");
  Daemon daemon(dir / "store", "127.0.0.1:0", {"--config", config, "--node", "a"});
  EXPECT_TRUE(daemon.process.Says("a log cannot be made"));
  EXPECT_TRUE(daemon.process.Says("replicas"));
}

}  // namespace
}  // namespace reel::test
