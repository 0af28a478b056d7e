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
constexpr double kLeadSeconds = 3;  // A jump to a kill lands this long before it.
constexpr float kFlyingSpeed = 12;
constexpr int32_t kTurnPerPixel = 30;
constexpr float kTimelineHeight = 16;  // It is the top of the lower bar.

std::string SpeedText(const reel::Player& player) {
  if (player.state() == reel::Player::State::kBuffering) return "loading";
  if (player.live()) return player.state() == reel::Player::State::kFinished ? "over" : "LIVE";
  const double speed = std::abs(player.speed());
  std::string text = player.paused() ? "paused, " : "";
  text += speed < 1 ? fmt::format("1/{:g}×", 1 / speed) : fmt::format("{:g}×", speed);
  if (player.speed() < 0) text += " in reverse";
  return text;
}

std::string CameraText(const Viewpoint& viewpoint) {
  if (viewpoint.free) return "Free camera";
  if (!viewpoint.eyes.empty()) {
    return viewpoint.eyes + (viewpoint.true_view ? "'s true view" : "'s eyes");
  }
  if (!viewpoint.follow.empty()) return "Following " + viewpoint.follow;
  return "From above";
}

}  // namespace

void ReplayViewer::HandleEvent(const SDL_Event& event, glm::vec2 window) {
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
    viewpoint_.free->facing = Direction(ClampAim({aim.yaw - event.motion.xrel * kTurnPerPixel,
                                                  aim.pitch + event.motion.yrel * kTurnPerPixel}));
  }
}

void ReplayViewer::OnKey(SDL_Scancode key) {
  const std::string watched = viewpoint_.watched();
  switch (key) {
    case SDL_SCANCODE_SPACE:
      TogglePause();
      break;
    case SDL_SCANCODE_LEFT:
      player_.Seek(player_.destination() - kSkipTicks);
      break;
    case SDL_SCANCODE_RIGHT:
      player_.Seek(player_.destination() + kSkipTicks);
      break;
    case SDL_SCANCODE_HOME:
      player_.Seek(static_cast<double>(player_.ticks().from));
      break;
    case SDL_SCANCODE_END:
      GoToEnd();
      break;
    case SDL_SCANCODE_COMMA:
      player_.Step(-1);
      break;
    case SDL_SCANCODE_PERIOD:
      player_.Step(1);
      break;
    case SDL_SCANCODE_UP:
      player_.SetSpeed(player_.speed() * 2);
      break;
    case SDL_SCANCODE_DOWN:
      player_.SetSpeed(player_.speed() / 2);
      break;
    case SDL_SCANCODE_R:
      player_.SetSpeed(-player_.speed());
      break;
    case SDL_SCANCODE_N:
      JumpToKill(/*forward=*/true);
      break;
    case SDL_SCANCODE_P:
      JumpToKill(/*forward=*/false);
      break;
    case SDL_SCANCODE_TAB:
      WatchNextPlayer();
      break;
    case SDL_SCANCODE_1:
      Watch(watched, /*first_person=*/true);
      break;
    case SDL_SCANCODE_2:
      Watch(watched, /*first_person=*/false);
      break;
    case SDL_SCANCODE_3:
      viewpoint_ = {
          .free = Camera{scene_.camera.position + glm::vec3(0, 0, 1), scene_.camera.facing},
          .follow = watched,
          .true_view = viewpoint_.true_view};
      break;
    case SDL_SCANCODE_T:
      viewpoint_.true_view = !viewpoint_.true_view;
      break;
    default:
      break;
  }
}

void ReplayViewer::TogglePause() {
  if (player_.paused()) {
    player_.Play();
  } else {
    player_.Pause();
  }
}

void ReplayViewer::GoToEnd() {
  const bool spectating = player_.clip().ticks.to == reel::kMaxTick;
  if (spectating) {
    player_.GoLive();
  } else {
    player_.Seek(static_cast<double>(player_.ticks().to));
  }
}

// The search starts from the kill that the last jump would have led to, so that each press moves
// on.
void ReplayViewer::JumpToKill(bool forward) {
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

void ReplayViewer::WatchNextPlayer() {
  if (scene_.characters.empty()) return;
  const Scene::Character* now = scene_.Find(viewpoint_.watched());
  const size_t next =
      now != nullptr ? (now - scene_.characters.data() + 1) % scene_.characters.size() : 0;
  Watch(scene_.characters[next].identity.player, /*first_person=*/!viewpoint_.eyes.empty());
}

void ReplayViewer::Watch(const std::string& player, bool first_person) {
  viewpoint_ = {
      .eyes = first_person ? player : "", .follow = player, .true_view = viewpoint_.true_view};
}

void ReplayViewer::Fly(double seconds) {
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

Picture ReplayViewer::Advance(double seconds, float aspect) {
  player_.Advance(scrubbing_ ? 0 : seconds);
  // A live match has more kills than it had when it was joined.
  for (const reel::Event& event : player_.events()) {
    if (event.type == reel::kKill && std::ranges::count(kills_, event) == 0) {
      kills_.insert(std::ranges::upper_bound(kills_, event.tick, {}, &reel::Event::tick), event);
    }
  }
  if (viewpoint_.free) Fly(seconds);
  if (player_.has_frame()) scene_ = Scene::Of(StepReplay(replay_, player_, viewpoint_));
  Picture picture = BuildPicture(scene_, aspect);
  if (!player_.has_frame()) {
    AddNotice(picture, "Loading");
    return picture;
  }
  AddHud(picture, scene_, kLetterbox);
  AddTimeline(picture);
  if (player_.state() == reel::Player::State::kFailed) {
    AddNotice(picture, std::string(player_.status().message()));
  }
  return picture;
}

void ReplayViewer::AddTimeline(Picture& picture) const {
  const reel::TickRange ticks = player_.ticks();
  AddLetterbox(picture, {{CameraText(viewpoint_)}}, /*hint=*/"", /*progress=*/0);
  const float top = Picture::kHeight - kLetterbox;
  const float playhead = picture.width * Progress(ticks, player_.tick());
  picture.panels.Rectangle({0, top}, {picture.width, kTimelineHeight}, Rgb(0x343A4A));
  picture.panels.Rectangle({0, top}, {playhead, kTimelineHeight}, kAmber);
  for (const reel::Event& kill : kills_) {
    const Scene::Character* killer = scene_.Find(kill.actor);
    picture.panels.Rectangle(
        {picture.width * Progress(ticks, static_cast<double>(kill.tick)) - 1, top},
        {3, kTimelineHeight / 2}, TeamColour(killer != nullptr ? killer->identity.team : ""));
  }
  picture.panels.Rectangle({playhead - 2, top - 4}, {4, kTimelineHeight + 8}, kOffWhite);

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
                              kGrey}},
                            {picture.width - 16, middle},
                            12,
                            Label::Anchor::kRight});
}

}  // namespace arena
