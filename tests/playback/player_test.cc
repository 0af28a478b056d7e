#include "reel/player.h"

#include "core/file/file_sink.h"
#include "reel/file.h"
#include "reel/kill_cam.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using State = Player::State;
constexpr double kTick = 0.05;
// Plays a tick at a time, for as long as the kill cam lasts or until it has shown `max_frames`
// frames.
std::vector<Frame> Watch(KillCam& cam, size_t max_frames = SIZE_MAX) {
  std::vector<Frame> frames;
  while (cam.active() && frames.size() < max_frames && cam.Wait(kForever)) {
    const Player* player = cam.Update(kTick);
    if (player != nullptr) frames.push_back(player->timeline().At(player->tick()).frame());
  }
  return frames;
}

TEST(Player, PlaysBetweenTicksAndJumpsOverAGap) {
  std::string bytes;
  Recorder recorder(duel.Header(), NewMemorySink(bytes));
  duel.Play(recorder, {5, 6});
  recorder.MarkGap();
  duel.Play(recorder, {900, 901}, {Duel::Kill(901)});
  recorder.End();
  ASSERT_OK(recorder.Flush());

  Player player(Must(OpenBytes(bytes, "duel"))->Read({}));
  ASSERT_TRUE(Eventually([&] { return player.stopped(); }));
  std::vector<std::tuple<double, double, size_t>> shown;
  while (player.Advance(kTick / 2) == State::kPlaying) {
    shown.emplace_back(player.tick(),
                       *player.timeline().At(player.tick()).Number(Duel::kBo, duel.x),
                       player.events().size());
  }
  EXPECT_EQ(shown, (decltype(shown){{5, -5, 0},
                                    {5.5, -5.5, 0},
                                    {6, -6, 0},
                                    {900, -900, 0},
                                    {900.5, -900.5, 0},
                                    {901, -901, 1}}));
  EXPECT_EQ(player.state(), State::kFinished);
}

class KillCamControl : public testing::Test {
 protected:
  TestService service;
  Recorder recorder{duel.Header(), service.client().NewSink()};
  KillCam cam{service.client()};
};

TEST_F(KillCamControl, StartsToPlayWhileTheTailIsStillComing) {
  duel.Play(recorder, {0, 300}, {Duel::Kill(300)});
  ASSERT_OK(recorder.Flush());
  cam.Start({.match = "duel", .victim = "bo", .at = 300});
  EXPECT_TRUE(duel.Are(Watch(cam, 161), {{140, 300}}));
  EXPECT_EQ(cam.Update(kTick)->state(), State::kBuffering);
  duel.Play(recorder, {301, 400});
  EXPECT_TRUE(duel.Are(Watch(cam), {{301, 340}}));
  EXPECT_OK(cam.status());
}

TEST_F(KillCamControl, CanBeDroppedOnAnyTick) {
  duel.Play(recorder, {0, 400}, {Duel::Kill(300)});
  ASSERT_OK(recorder.Flush());
  for (Tick shown = 0; shown <= 201; ++shown) {
    cam.Start({.match = "duel", .victim = "bo"});
    ASSERT_TRUE(duel.Are(Watch(cam, shown), {{140, 139 + shown}}));
    cam.Cancel();
    ASSERT_FALSE(cam.active());
    ASSERT_EQ(cam.Update(kTick), nullptr);
    ASSERT_OK(cam.status());
  }
}

TEST_F(KillCamControl, CanBeDroppedWhileItIsStillDownloading) {
  duel.Play(recorder, {0, 300}, {Duel::Kill(300)});
  ASSERT_OK(recorder.Flush());
  // One waits for its tail, and the other for its death, and neither would ever end.
  for (const Tick at : {300, 9000}) {
    Player player(service.client().KillCam({.match = "duel", .victim = "bo", .at = at}));
    ASSERT_TRUE(at == 9000 || player.Wait(kForever));
    EXPECT_EQ(player.Advance(kTick), at == 300 ? State::kPlaying : State::kLoading);
    EXPECT_FALSE(player.stopped());
    player.Cancel();
    EXPECT_TRUE(Eventually([&] { return player.stopped(); }));
  }
}

TEST_F(KillCamControl, IsReplacedByASecondDeath) {
  duel.Play(recorder, {0, 500}, {Duel::Kill(300), Duel::Kill(420)});
  ASSERT_OK(recorder.Flush());
  cam.Start({.match = "duel", .victim = "bo", .at = 300});
  ASSERT_TRUE(duel.Are(Watch(cam, 50), {{140, 189}}));
  cam.Start({.match = "duel", .victim = "bo", .at = 420});
  EXPECT_TRUE(duel.Are(Watch(cam), {{260, 460}}));
}

TEST_F(KillCamControl, SaysWhyThereIsNone) {
  service.Stop();
  cam.Start({.match = "duel", .victim = "bo"});
  EXPECT_THAT(Watch(cam), IsEmpty());
  EXPECT_THAT(Failure(cam.status()), HasSubstr("cannot reach reeld at " + service.address()));
}

}  // namespace
}  // namespace reel::test
