// Whole matches of bots.
#include "core/query/requests.h"
#include "core/remote/routes.h"
#include "core/remote/transport.h"
#include "tests/arena/yard.h"
#include "tests/support/raw_call.h"

namespace arena {
namespace {

using testing::Each;
using testing::Field;

// Serves the kill cams of one match as if they were another's.
class Impostor final : public reel::Transport, public std::enable_shared_from_this<Impostor> {
 public:
  Impostor(std::string address, std::string match)
      : address_(std::move(address)), match_(std::move(match)) {}

  std::unique_ptr<reel::ClientCall> Call(std::string_view route, std::string request,
                                         reel::Deadline /*deadline*/) override {
    reel::v1::KillCamRequest asked;
    if (route == reel::routes::kKillCam && asked.ParseFromString(request)) {
      route = reel::routes::kRead;
      request =
          reel::ToWire(reel::ReadRequest{match_, std::max<Tick>(0, asked.at_tick() - Ticks(8)),
                                         asked.at_tick() + Ticks(2)})
              .SerializeAsString();
    }
    return std::make_unique<Answered>(reel::test::CallRaw(address_, route, request));
  }
  std::shared_ptr<reel::RecordChannel> Records() override { return nullptr; }
  std::shared_ptr<Transport> WithTokens(reel::TokenSource /*tokens*/) override {
    return shared_from_this();
  }

 private:
  struct Answered final : reel::ClientCall {
    explicit Answered(reel::test::RawReply all) : reply(std::move(all)) {}

    absl::StatusOr<bool> Receive(google::protobuf::MessageLite& message) override {
      if (next < reply.messages.size()) return message.ParseFromString(reply.messages[next++]);
      return reply.status.ok() ? absl::StatusOr<bool>(false) : reply.status;
    }
    void Cancel() override {}

    reel::test::RawReply reply;
    size_t next = 0;
  };

  std::string address_;
  std::string match_;
};

class Match : public testing::Test {
 protected:
  SimulationReport Play(SimulationOptions options, int bots = 12, Time length = 20s) {
    ++played_;
    options.match = "match-" + std::to_string(played_);
    Simulation simulation(options, service.client().NewSink());
    simulation.AddBots(bots);
    Must(simulation.Run(length));
    return Must(simulation.Finish());
  }

  static ptrdiff_t Shots(const SimulationReport& report, bool hit) {
    return std::ranges::count(report.kill_cams, std::optional(hit), &PlayedKillCam::shot_hit);
  }

  reel::test::TestService service;

 private:
  int played_ = 0;
};

class OnAnyNetwork : public Match, public testing::WithParamInterface<std::tuple<int, int>> {};

TEST_P(OnAnyNetwork, EveryDeathGetsAFaithfulKillCamWhoseShotHitsAndTheLiveWorldCannotTell) {
  const auto [round_trip, percent_lost] = GetParam();
  const reel::engine::NetworkConditions network{round_trip * 1ms, 4ms, percent_lost / 100.0};
  const SimulationReport report = Play({.network = network, .replays = &service.client()});
  EXPECT_GT(report.kills, 3);
  EXPECT_EQ(report.kill_cams.size(), report.kills);
  EXPECT_THAT(report.kill_cams, Each(Field(&PlayedKillCam::faithful, true)));
  EXPECT_GT(Shots(report, true), 0);
  EXPECT_EQ(Shots(report, false), 0);
  EXPECT_EQ(Play({.network = network}).live_hash, report.live_hash);
}

INSTANTIATE_TEST_SUITE_P(Match, OnAnyNetwork,
                         testing::Combine(testing::Values(20, 100, 200, 300),
                                          testing::Values(0, 10, 60)));

TEST_F(Match, SystemsThatRunSideBySidePlayTheSameMatch) {
  EXPECT_EQ(Play({.threads = 3}, 12, 10s).live_hash, Play({}, 12, 10s).live_hash);
}

TEST_F(Match, AnotherSeedGivesAnotherHash) {
  EXPECT_NE(Play({.seed = 1}, 12, 2s).live_hash, Play({.seed = 2}, 12, 2s).live_hash);
}

TEST_F(Match, WithoutTheTrueViewKillingShotsAreSeenToMiss) {
  const SimulationReport report =
      Play({.network = {200ms}, .replays = &service.client(), .true_view = false});
  EXPECT_GT(Shots(report, false), Shots(report, true));
}

TEST_F(Match, TheKillCamOfAnotherMatchIsNotFaithful) {
  Play({.seed = 2}, 12, 25s);
  const auto impostor =
      reel::NewService(std::make_shared<Impostor>(service.address(), "match-1"), {60s, 0s});
  const SimulationReport report = Play({.replays = impostor.get()});
  ASSERT_FALSE(report.kill_cams.empty());
  EXPECT_THAT(report.kill_cams, Each(Field(&PlayedKillCam::faithful, false)));
}

TEST_F(Match, AClientThatNothingTouchesNeverMispredictsOnACleanNetwork) {
  for (const Time round_trip : {0ms, 20ms, 100ms, 300ms}) {
    EXPECT_EQ(Play({.network = {round_trip}}, 1, 120s).mispredictions, 0);
  }
  EXPECT_GT(Play({.network = {.round_trip = 100ms, .loss = 0.6}}, 1).mispredictions, 0);
}

TEST_F(Match, RollingBackOnEveryFrameChangesNothing) {
  const reel::engine::NetworkConditions network{.round_trip = 100ms, .loss = 0.1};
  const SimulationReport report = Play({.network = network, .sync_test = true});
  EXPECT_EQ(report.desyncs, 0);
  EXPECT_EQ(report.live_hash, Play({.network = network}).live_hash);
}

}  // namespace
}  // namespace arena
