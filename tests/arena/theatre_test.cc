// The keys and cameras of `arena watch`.
#include "arena/view/replay_viewer.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

class Watching : public Yard {
 protected:
  Watching() {
    Open(100ms);
    match->AddBots(8);
    Run(25s);
    Must(match->Finish());
    kills = Must(service.client().Events({"yard", "kill"}));
    player.emplace(service.client(), reel::ReadRequest{"yard"});
    viewer.emplace(*player, kills,
                   Viewpoint{.eyes = "alpha", .follow = "alpha", .true_view = true});
    Show(0);
  }

  // Returns the tick that is shown.
  double Show(double seconds) {
    if (!player->Wait(reel::test::kForever, seconds)) {
      throw std::runtime_error("the player is stuck");
    }
    viewer->Advance(seconds, 1);
    return player->tick();
  }

  double Press(SDL_Scancode key, double held = 0) {
    SDL_Event event{};
    event.key = {.type = SDL_KEYDOWN, .keysym = {.scancode = key}};
    viewer->HandleEvent(event, {1000, 720});
    const double shown = Show(held);
    event.type = SDL_KEYUP;
    viewer->HandleEvent(event, {1000, 720});
    return shown;
  }

  std::vector<reel::Event> kills;
  std::optional<reel::Player> player;
  std::optional<ReplayViewer> viewer;
};

TEST_F(Watching, TheKeysAndTheTimelineMoveThePlayhead) {
  EXPECT_EQ(Press(SDL_SCANCODE_RIGHT), 312.5);
  EXPECT_EQ(Press(SDL_SCANCODE_PERIOD), 313);
  EXPECT_EQ(Press(SDL_SCANCODE_COMMA), 312);
  EXPECT_EQ(Show(1), 312);
  EXPECT_EQ(Press(SDL_SCANCODE_SPACE, 0.16), 322);
  EXPECT_EQ(Press(SDL_SCANCODE_UP, 0.16), 342);
  EXPECT_EQ(Press(SDL_SCANCODE_R, 0.16), 322);
  EXPECT_EQ(Press(SDL_SCANCODE_DOWN, 0.16), 312);
  EXPECT_EQ(Press(SDL_SCANCODE_LEFT), 0);
  const double last = Press(SDL_SCANCODE_END);
  EXPECT_EQ(last, tick());

  SDL_Event click{};
  click.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = 250, .y = 670};
  viewer->HandleEvent(click, {1000, 720});
  EXPECT_EQ(Show(0), last / 4);
}

TEST_F(Watching, AJumpToAKillLooksThroughTheKillerAndLeavesNoEffectsFromBefore) {
  ASSERT_GT(kills.size(), 3);
  Press(SDL_SCANCODE_END);
  Press(SDL_SCANCODE_LEFT);
  Press(SDL_SCANCODE_P);
  const auto kill = std::ranges::find(kills, static_cast<Tick>(player->tick() + 3 * kTickRate),
                                      &reel::Event::tick);
  ASSERT_NE(kill, kills.end());
  for (int frame = 0; frame < Ticks(3.1); ++frame) Show(kTickSeconds);
  EXPECT_EQ(viewer->scene().camera.inside, viewer->scene().Find(kill->actor)->id);
  EXPECT_THAT(viewer->scene().feed.lines,
              testing::Contains(testing::Field(&KillFeed::Line::tick, kill->tick)));

  Press(SDL_SCANCODE_LEFT);
  EXPECT_THAT(viewer->scene().feed.lines, testing::IsEmpty());
  EXPECT_THAT(viewer->scene().tracers, testing::IsEmpty());
  const double before = player->tick();
  EXPECT_GT(Press(SDL_SCANCODE_N), before);
}

TEST_F(Watching, FastPlayKeepsTheKillFeedAndDrawsNoTracers) {
  player->SetSpeed(8);
  size_t lines = 0;
  while (Show(kTickSeconds) < static_cast<double>(tick())) {
    ASSERT_THAT(viewer->scene().tracers, testing::IsEmpty());
    lines = std::max(lines, viewer->scene().feed.lines.size());
  }
  EXPECT_GT(lines, 0);
}

TEST_F(Watching, HasThreeCameras) {
  Show(1);
  const Scene& scene = viewer->scene();
  EXPECT_EQ(scene.camera.inside, scene.Find("alpha")->id);
  Press(SDL_SCANCODE_TAB);
  const std::string next = scene.Find(scene.camera.inside)->identity.player;
  EXPECT_NE(next, "alpha");
  Press(SDL_SCANCODE_2);
  EXPECT_EQ(scene.camera.inside, 0);
  EXPECT_LT(glm::distance(scene.camera.position, scene.Find(next)->pose.feet), 6);
  Press(SDL_SCANCODE_3);
  const Camera free = scene.camera;
  Press(SDL_SCANCODE_W, 0.5);
  EXPECT_LT(glm::distance(scene.camera.position, free.position + 6.0F * free.facing), 0.01);
}

}  // namespace
}  // namespace arena
