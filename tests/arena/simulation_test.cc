#include "arena/simulation.h"

#include "arena/client/client.h"
#include "arena/client/scene.h"
#include "arena/server/server.h"
#include "arena/shared/components.h"
#include "tests/support/checks.h"
#include "tests/support/network.h"

namespace arena {
namespace {

using reel::test::Must;

// Serves the kill cams of one match as if they were another's.
class Impostor final : public reel::Source {
 public:
  Impostor(reel::Source& source, std::string match) : source_(source), match_(std::move(match)) {}

  absl::StatusOr<reel::MatchInfo> Info(const std::string& match) override {
    return source_.Info(match);
  }
  absl::StatusOr<std::vector<reel::Event>> Events(const reel::EventQuery& query) override {
    return source_.Events(query);
  }
  std::unique_ptr<reel::ChunkStream> Read(const reel::ReadRequest& request) override {
    return source_.Read(request);
  }
  std::unique_ptr<reel::ChunkStream> KillCam(const reel::KillCamRequest& request) override {
    return Read({.match = match_, .from = *request.at - Ticks(8), .to = *request.at + Ticks(2)});
  }

 private:
  reel::Source& source_;
  std::string match_;
};

class Arena : public testing::Test {
 protected:
  SimulationReport Play(const std::string& match, uint64_t seed, bool kill_cams) {
    return Must(Simulate({match, 12, 30, seed, kill_cams}, service.client(), service.client()));
  }

  reel::test::TestService service;
};

TEST_F(Arena, EveryDeathGetsAFaithfulKillCamAndTheLiveWorldCannotTell) {
  const SimulationReport with = Play("with", 1, true);
  ASSERT_GT(with.kills, 3);
  EXPECT_EQ(with.kill_cams.size(), with.kills);
  EXPECT_THAT(with.kill_cams, testing::Each(testing::Field(&PlayedKillCam::faithful, true)));

  const SimulationReport without = Play("without", 1, false);
  EXPECT_THAT(without.kill_cams, testing::IsEmpty());
  EXPECT_EQ(without.live_hash, with.live_hash);
  EXPECT_NE(Play("other", 2, false).live_hash, with.live_hash);
}

TEST_F(Arena, TheKillCamOfAnotherMatchIsNotFaithful) {
  Play("other", 2, false);
  Impostor impostor(service.client(), "other");
  const SimulationReport report = Must(Simulate({"real", 12, 20, 1}, service.client(), impostor));
  ASSERT_FALSE(report.kill_cams.empty());
  EXPECT_THAT(report.kill_cams, testing::Each(testing::Field(&PlayedKillCam::faithful, false)));
}

TEST_F(Arena, AKillCamLooksThroughTheKillersEyesAndSkippingItLeavesNoTrace) {
  const reel::Event death = Play("first", 1, true).kill_cams.at(0).death;
  Server server("second", 12, 1, service.client().NewSink());
  Client watcher("first", death.target, &service.client());
  Client control("first", death.target, nullptr);
  while (server.frame().tick() < death.tick + 200) {
    ASSERT_OK(server.Tick());
    watcher.Receive(server.frame());
    control.Receive(server.frame());
    ASSERT_TRUE(watcher.kill_cam()->Wait(reel::test::kForever));
    const reel::Tick since = server.frame().tick() - death.tick;
    if (since == 100) watcher.SkipKillCam();
    ASSERT_EQ(watcher.UpdateKillCam(kTickSeconds) != nullptr, since >= 0 && since < 100);
    if (reel::engine::World* replay = watcher.replay()) {
      ASSERT_EQ(replay->singleton<Viewpoint>().player, death.actor);
      ASSERT_NE(Scene::Of(*replay).camera, Scene::Of(watcher.live()).camera);
    }
    ASSERT_EQ(Scene::Of(watcher.live()), Scene::Of(control.live()));
  }
}

}  // namespace
}  // namespace arena
