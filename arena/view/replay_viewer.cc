#include "arena/view/replay_viewer.h"

#include <algorithm>
#include <cmath>

#include "fmt/core.h"

#include "arena/view/hud.h"
#include "arena/view/picture_builder.h"
#include "core/base/text.h"
#include "reel/limits.h"

namespace arena {
namespace {

constexpr double kSkipTicks = 5 * kTickRate;
constexpr double kLeadSeconds = 3;  // Before a kill that is jumped to.
constexpr float kFlyingSpeed = 12;
constexpr int32_t kTurnPerPixel = 30;
constexpr float kTimelineHeight = 16;  // It is the top of the lower bar.

std::string SpeedText(const reel::Player& player) {
  const double speed = std::abs(player.speed());
  const std::string rate =
      speed < 1 ? fmt::format("1/{:g}×", 1 / speed) : fmt::format("{:g}×", speed);
  if (player.state() == reel::Player::State::kBuffering) return "loading";
  if (player.live()) return player.state() == reel::Player::State::kFinished ? "over" : "LIVE";
  return (player.paused() ? "paused, " : "") + rate + (player.speed() < 0 ? " in reverse" : "");
}

}  // namespace

void Theatre::On(const SDL_Event& event, glm::vec2 window) {
  if (!player_.has_frame()) return;
  const auto scrub = [&](int x) {
    const reel::TickRange ticks = player_.ticks();
    player_.Seek(std::lerp(static_cast<double>(ticks.from), static_cast<double>(ticks.to),
                           x / static_cast<double>(window.x)));
  };
  if (event.type == SDL_KEYDOWN) {
    held_.push_back(event.key.keysym.scancode);
    OnKey(held_.back());
  } else if (event.type == SDL_KEYUP) {
    std::erase(held_, event.key.keysym.scancode);
  } else if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT) {
    scrubbing_ = static_cast<float>(event.button.y) / window.y >
                 1 - (kLetterbox + kTimelineHeight) / Picture::kHeight;
    if (scrubbing_) scrub(event.button.x);
  } else if (event.type == SDL_MOUSEBUTTONUP) {
    scrubbing_ = false;
  } else if (event.type == SDL_MOUSEMOTION && scrubbing_) {
    scrub(event.motion.x);
  } else if (event.type == SDL_MOUSEMOTION && viewpoint_.free &&
             (event.motion.state & SDL_BUTTON_RMASK) != 0) {
    const Aim aim = AimAlong(viewpoint_.free->facing);
    viewpoint_.free->facing = Direction(Limited({aim.yaw - event.motion.xrel * kTurnPerPixel,
                                                 aim.pitch + event.motion.yrel * kTurnPerPixel}));
  }
}

void Theatre::OnKey(SDL_Scancode key) {
  const std::string watched = viewpoint_.watched();
  switch (key) {
    case SDL_SCANCODE_SPACE:
      return player_.paused() ? player_.Play() : player_.Pause();
    case SDL_SCANCODE_LEFT:
      return player_.Seek(player_.destination() - kSkipTicks);
    case SDL_SCANCODE_RIGHT:
      return player_.Seek(player_.destination() + kSkipTicks);
    case SDL_SCANCODE_HOME:
      return player_.Seek(static_cast<double>(player_.ticks().from));
    case SDL_SCANCODE_END:
      if (player_.clip().ticks.to == reel::kMaxTick) return player_.GoLive();
      return player_.Seek(static_cast<double>(player_.ticks().to));
    case SDL_SCANCODE_COMMA:
      return player_.Step(-1);
    case SDL_SCANCODE_PERIOD:
      return player_.Step(1);
    case SDL_SCANCODE_UP:
      return player_.SetSpeed(player_.speed() * 2);
    case SDL_SCANCODE_DOWN:
      return player_.SetSpeed(player_.speed() / 2);
    case SDL_SCANCODE_R:
      return player_.SetSpeed(-player_.speed());
    case SDL_SCANCODE_N:
      return JumpToKill(/*forward=*/true);
    case SDL_SCANCODE_P:
      return JumpToKill(/*forward=*/false);
    case SDL_SCANCODE_TAB:
      return WatchNextPlayer();
    case SDL_SCANCODE_1:
      return Watch(watched, /*first_person=*/true);
    case SDL_SCANCODE_2:
      return Watch(watched, /*first_person=*/false);
    case SDL_SCANCODE_3:
      viewpoint_ = {Camera{scene_.camera.position + glm::vec3(0, 0, 1), scene_.camera.facing}, "",
                    watched, viewpoint_.true_view};
      return;
    case SDL_SCANCODE_T:
      viewpoint_.true_view = !viewpoint_.true_view;
      return;
    default:
      return;
  }
}

// Counted from where the last such jump would have landed, so that pressing again goes on.
void Theatre::JumpToKill(bool forward) {
  const double here = player_.destination() + kLeadSeconds * kTickRate;
  const auto tick_of = [](const reel::Event& kill) { return static_cast<double>(kill.tick); };
  const auto found =
      std::ranges::upper_bound(kills_, forward ? here + 0.5 : here - kTickRate, {}, tick_of);
  if (found == (forward ? kills_.end() : kills_.begin())) return;
  const reel::Event& kill = forward ? *found : *(found - 1);
  player_.JumpTo(kill, kLeadSeconds);
  if (viewpoint_.free) return;
  const bool true_view = viewpoint_.true_view;
  viewpoint_ = Viewpoint::OfDeath(kill);
  viewpoint_.true_view = true_view;
}

void Theatre::WatchNextPlayer() {
  if (scene_.figures.empty()) return;
  const Scene::Figure* now = scene_.Find(viewpoint_.watched());
  const size_t next =
      now != nullptr ? (now - scene_.figures.data() + 1) % scene_.figures.size() : 0;
  Watch(scene_.figures[next].identity.player, /*first_person=*/!viewpoint_.eyes.empty());
}

void Theatre::Watch(const std::string& player, bool first_person) {
  viewpoint_ = {
      .eyes = first_person ? player : "", .follow = player, .true_view = viewpoint_.true_view};
}

void Theatre::Fly(double seconds) {
  const auto axis = [&](SDL_Scancode plus, SDL_Scancode minus) {
    const auto held = [&](SDL_Scancode key) {
      return std::ranges::count(held_, key) > 0 ? 1.0F : 0.0F;
    };
    return (held(plus) - held(minus)) * kFlyingSpeed * static_cast<float>(seconds);
  };
  Camera& camera = *viewpoint_.free;
  camera.position = Placement::Facing(camera.position, camera.facing)(
      {axis(SDL_SCANCODE_W, SDL_SCANCODE_S), axis(SDL_SCANCODE_A, SDL_SCANCODE_D), 0});
}

Picture Theatre::Advance(double seconds, float aspect) {
  player_.Advance(scrubbing_ ? 0 : seconds);
  // A live match has more kills than it had when it was joined.
  for (const reel::Event& event : player_.events()) {
    if (event.type == reel::kKill && std::ranges::count(kills_, event) == 0)
      kills_.insert(std::ranges::upper_bound(kills_, event.tick, {}, &reel::Event::tick), event);
  }
  if (viewpoint_.free) Fly(seconds);
  if (player_.has_frame()) scene_ = Scene::Of(StepReplay(replay_, player_, viewpoint_));
  Picture picture = Stage(scene_, aspect);
  if (!player_.has_frame()) {
    AddNotice(picture, "Loading");
    return picture;
  }
  AddHud(picture, scene_, kLetterbox);
  AddTimeline(picture);
  if (player_.state() == reel::Player::State::kFailed)
    AddNotice(picture, std::string(player_.status().message()));
  return picture;
}

void Theatre::AddTimeline(Picture& picture) const {
  const reel::TickRange ticks = player_.ticks();
  const std::string camera =
      viewpoint_.free ? "Free camera"
      : !viewpoint_.eyes.empty()
          ? viewpoint_.eyes + (viewpoint_.true_view ? "'s true view" : "'s eyes")
      : !viewpoint_.follow.empty() ? "Following " + viewpoint_.follow
                                   : "From above";
  AddLetterbox(picture, {{camera}}, "", 0);
  const float top = Picture::kHeight - kLetterbox;
  const float playhead = picture.width * Progress(ticks, player_.tick());
  picture.panels.Rectangle({0, top}, {picture.width, kTimelineHeight}, Rgb(0x343A4A));
  picture.panels.Rectangle({0, top}, {playhead, kTimelineHeight}, kAmber);
  for (const reel::Event& kill : kills_) {
    const Scene::Figure* killer = scene_.Find(kill.actor);
    picture.panels.Rectangle(
        {picture.width * Progress(ticks, static_cast<double>(kill.tick)) - 1, top},
        {3, kTimelineHeight / 2}, TeamColour(killer != nullptr ? killer->identity.team : ""));
  }
  picture.panels.Rectangle({playhead - 2, top - 4}, {4, kTimelineHeight + 8}, kPaper);

  const float middle = top + (kLetterbox + kTimelineHeight) / 2;
  const auto clock = [&](double tick) {
    return reel::ClockTime((tick - static_cast<double>(ticks.from)) / kTickRate);
  };
  picture.labels.push_back({{{clock(player_.tick()) + " / " + clock(static_cast<double>(ticks.to))},
                             {"    " + SpeedText(player_), kAmber}},
                            {16, middle},
                            16});
  picture.labels.push_back({{{"Space pause    ← → seek    , . step    ↑ ↓ speed    R reverse    N "
                              "P kills    1 2 3 camera    Tab player",
                              kDim}},
                            {picture.width - 16, middle},
                            12,
                            Label::Anchor::kRight});
}

}  // namespace arena
