// The feed of changes, and the webhooks that follow it.
#include <future>

#include "nlohmann/json.hpp"

#include "services/background/webhook_sender.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

std::vector<std::string> Described(const std::vector<MatchChange>& changes) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const MatchChange& change : changes) {
    lines.push_back(fmt::format("{} {}", change.match, Spell(change.kind)));
  }
  return lines;
}

TEST(Feed, HasAMatchsWholeLifeAndResumesFromACursorAfterARestart) {
  TestService service;
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  service.AwaitAbandonment("duel");
  duel.Play(recorder, {10, 19});
  ASSERT_OK(recorder.Flush());
  recorder.End();
  ASSERT_OK(recorder.Flush());
  const std::vector<MatchChange> changes = Must(service.client().Changes({}));
  EXPECT_THAT(Described(changes),
              ElementsAre("duel started", "duel abandoned", "duel started", "duel completed"));

  service.Stop();
  service.StepClock(-std::chrono::minutes(5));
  service.Start();
  ASSERT_OK(service.client().Delete({"duel"}));
  EXPECT_THAT(Described(Must(service.client().Changes({changes[2].cursor}))),
              ElementsAre("duel completed", "duel deleted"));
  EXPECT_THAT(Failure(service.client().Changes({"yesterday"})), HasSubstr("cursor"));
}

TEST(Feed, WaitsForTheNextChange) {
  TestService service;
  auto waiting = std::async(std::launch::async,
                            [&] { return Must(service.client().Changes({.wait = kForever})); });
  duel.Record(service.client().NewSink(), {0, 9});
  EXPECT_THAT(Described(waiting.get()), testing::Contains("duel started"));
}

class Webhooks : public testing::Test {
 protected:
  std::string Toml(const std::string& name, const MockHttp& receiver) const {
    return fmt::format("[webhooks.{}]\nurl = '{}'\nsecret_file = '{}'\n", name, receiver.url(),
                       secret);
  }

  // The ids of the requests for this type of change, without repeats.
  static std::set<std::string> IdsOf(const MockHttp& receiver, const std::string& type) {
    std::set<std::string> ids;
    for (const std::string& request : receiver.requests()) {
      if (request.find(type) == std::string::npos) continue;
      ids.insert(HttpReply{.head = request}.Header("webhook-id"));
    }
    return ids;
  }

  TempDir dir;
  const std::string secret = dir.Write("secret", "whsec_" + std::string(32, 's') + "\r\n");
};

TEST_F(Webhooks, AReceiverThatIsDownDelaysNoOtherAndMissesNothingAcrossARestart) {
  std::atomic<int> status = 503;
  const MockHttp failing([&](const auto& /*request*/) { return MockHttp::Response(status, ""); });
  const MockHttp sound([](const auto& /*request*/) { return MockHttp::Response(204, ""); });
  TestService service(TestService::kOpen, Toml("failing", failing) + Toml("sound", sound));
  duel.Record(service.client().NewSink(), {0, 9});
  ASSERT_TRUE(Eventually([&] { return IdsOf(sound, "match.completed").size() == 1; }));
  ASSERT_TRUE(Eventually([&] { return failing.requests().size() >= 2; }));
  EXPECT_THAT(IdsOf(failing, "match.completed"), IsEmpty());
  EXPECT_GT(Metric(service.http(), R"(reel_webhook_failures_total{webhook="failing"})"), 0);

  service.Stop();
  status = 200;
  service.Start();
  EXPECT_TRUE(Eventually([&] {
    return Metric(service.http(), R"(reel_webhook_deliveries_total{webhook="failing"})") == 2;
  }));
  EXPECT_EQ(IdsOf(failing, "match.started"), IdsOf(sound, "match.started"));
  EXPECT_EQ(IdsOf(failing, "match.completed"), IdsOf(sound, "match.completed"));
}

TEST_F(Webhooks, ARedirectIsNotFollowed) {
  const MockHttp elsewhere([](const auto& /*request*/) { return MockHttp::Response(200, ""); });
  const MockHttp receiver([&](const auto& /*request*/) {
    return "HTTP/1.1 307 Moved\r\nLocation: " + elsewhere.url() + "\r\nContent-Length: 0\r\n\r\n";
  });
  TestService service(TestService::kOpen, Toml("moved", receiver));
  duel.Record(service.client().NewSink(), {0, 9});
  ASSERT_TRUE(Eventually([&] { return receiver.requests().size() >= 2; }));
  EXPECT_THAT(elsewhere.requests(), IsEmpty());
}

TEST_F(Webhooks, ASecretThatIsShortOrInAnotherFormIsNamed) {
  for (const char* text : {"whsec_c2hvcnQ=", "a password that is long enough to be a key"}) {
    EXPECT_THAT(Failure(LoadWebhookKeys(dir.Write("bad", text))), HasSubstr("is not \"whsec_\""));
  }
}

}  // namespace
}  // namespace reel::test
