// reeld behind a real nginx, as it would be behind a CDN.
#include "fmt/format.h"

#include "reel/client.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

constexpr std::string_view kNginx = R"(
  daemon off; master_process off; pid {0}/pid; events {{}}
  http {{
    access_log {0}/access;
    client_body_temp_path {0}; proxy_temp_path {0}; fastcgi_temp_path {0}; scgi_temp_path {0}; uwsgi_temp_path {0};
    proxy_cache_path {0}/cache keys_zone=replays:1m;
    server {{
      listen unix:{0}/socket;
      location / {{ proxy_pass http://{1}; proxy_cache replays; proxy_cache_lock on; }}
      proxy_cache_lock_timeout 60s; proxy_cache_lock_age 60s;
    }}
  }})";

class BehindACache : public GuardedCommand {
 protected:
  BehindACache() {
    duel.Record(Connect(daemon->grpc, {.token = admin})->NewSink(), {0, 999});
    EXPECT_TRUE(Eventually([&] { return std::filesystem::exists(socket); }));
  }

  // Gives the bytes of every window.
  std::string Watch(const std::string& headers = "") {
    const std::string windows = "/v1/matches/duel/windows";
    const HttpReply list = Get(socket, windows, headers);
    if (list.status != 200) return "";
    std::string bytes;
    for (const nlohmann::json& window : nlohmann::json::parse(list.body)) {
      const HttpReply redirect =
          Get(socket, fmt::format("{}/{}", windows, window["tick"].dump()), headers);
      bytes +=
          Get(socket, fmt::format("{}/{}", windows, redirect.Header("Location")), headers).body;
    }
    return bytes;
  }

  const std::string admin = Token({"admin"});
  const TempDir home;
  const std::string socket = home / "socket";
  Process nginx{{"/usr/sbin/nginx", "-e", "stderr", "-c",
                 home.Write("conf", fmt::format(kNginx, home / ".", daemon->http))}};
};

TEST_F(BehindACache, AHundredViewersOfAPublicMatchCostTheOriginEachWindowOnce) {
  Json({"publish", "duel", "--token", admin});
  std::vector<std::future<std::string>> viewers;
  viewers.reserve(100);
  for (int i = 0; i < 100; ++i)
    viewers.push_back(std::async(std::launch::async, [&] { return Watch(); }));
  const std::string expected = Watch();
  EXPECT_GT(expected.size(), Json({"info", "duel", "--token", admin})["bytes"]);
  for (auto& viewer : viewers) EXPECT_TRUE(viewer.get() == expected);
  EXPECT_EQ(Metric(daemon->http, "reel_http_windows_total"), 5);
}

TEST_F(BehindACache, WhatNeedsATokenIsNeverKept) {
  for (int twice = 0; twice < 2; ++twice)
    EXPECT_NE(Watch("Authorization: Bearer " + admin + "\r\n"), "");
  EXPECT_EQ(Metric(daemon->http, "reel_http_windows_total"), 10);
  EXPECT_EQ(Watch(), "");
  EXPECT_EQ(Get(socket, "/v1/matches/duel/windows/0").status, 401);
}

}  // namespace
}  // namespace reel::test
