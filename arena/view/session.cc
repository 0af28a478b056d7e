#include "arena/view/session.h"

#include <optional>
#include <utility>

#include "arena/view/hud.h"
#include "arena/view/picture_builder.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace arena {
namespace {

std::string Plain(const std::vector<Label::Span>& spans) {
  std::string text;
  for (const Label::Span& span : spans) text += span.text;
  return reel::Printable(text);
}

class Session {
 public:
  Session(Client& client, Window& window, const std::function<void(const std::string&)>& tell)
      : client_(client), window_(window), tell_(tell) {}

  absl::Status Run() {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    for (Time last = reel::engine::Now(); Listen();) {
      const Time now = reel::engine::Now();
      controls_.set_watching(client_.in_kill_cam());
      client_.Update(now, controls_);
      const absl::Status& status = client_.net().status();
      if (!status.ok() && !absl::IsCancelled(status)) return status;
      if (status.ok()) {
        RunLiveWorld();
      } else if (!std::exchange(over_, true)) {
        tell_(reel::Message(status));
        client_.StartPlayOfTheMatch();
      }
      if (over_ && !client_.in_kill_cam()) break;
      const reel::Player* replay =
          RunKillCam(std::chrono::duration<double>(now - std::exchange(last, now)).count());
      window_.Show(replay != nullptr ? KillCamPicture(*replay) : LivePicture());
    }
    return absl::OkStatus();
  }

 private:
  // Gives false once the player has left.
  bool Listen() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (Window::Closes(event)) return false;
      controls_.On(event);
      if (event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_SPACE &&
          event.key.repeat == 0 && client_.in_kill_cam()) {
        client_.SkipKillCam();
        tell_(replay_name() + " skipped");
      }
    }
    return true;
  }

  void RunLiveWorld() {
    const bool joining = !client_.playing();
    const std::optional<reel::Event> death = client_.Present(controls_);
    if (joining && client_.playing())
      tell_(fmt::format("joined match {} as {}", reel::Quoted(client_.net().greeting()),
                        reel::Quoted(client_.player())));
    if (!death) return;
    cause_ = DescribeDeath(Scene::Of(client_.live()), *death);
    tell_("killed by " + Plain(cause_));
  }

  const reel::Player* RunKillCam(double seconds) {
    if (!client_.in_kill_cam()) return nullptr;
    const bool loading = client_.replay() == nullptr;
    const reel::Player* replay = client_.PlayKillCam(seconds);
    const absl::Status& status = client_.kill_cam()->status();
    if (loading && replay != nullptr) tell_(replay_name() + " playing");
    if (!client_.in_kill_cam())
      tell_(status.ok() ? replay_name() + " over"
                        : "no " + replay_name() + ": " + reel::Message(status));
    return replay;
  }

  Picture LivePicture() {
    const Scene scene = Scene::Of(client_.live());
    Picture picture = Stage(scene, window_.aspect());
    if (!client_.playing()) {
      AddNotice(picture, "Connecting");
      return picture;
    }
    AddHud(picture, scene);
    AddNetOverlay(picture, window_.frames_a_second(), client_.net().stats());
    const Scene::Figure* self = scene.Find(client_.player());
    if (self != nullptr && self->pose.fallen == 1) AddNotice(picture, "Killed by " + Plain(cause_));
    if (controls_.Held(SDL_SCANCODE_TAB)) AddScoreboard(picture, scene);
    return picture;
  }

  Picture KillCamPicture(const reel::Player& replay) {
    const Scene scene = Scene::Of(*client_.replay());
    Picture picture = Stage(scene, window_.aspect());
    AddHud(picture, scene, kLetterbox);
    std::vector<Label::Span> title = {{"KILL CAM    ", kAmber}, {"Killed by "}};
    title.insert(title.end(), cause_.begin(), cause_.end());
    if (const std::optional<reel::SharedClip>& play = replay.clip().shared)
      title = {{"PLAY OF THE MATCH    ", kAmber}, {play->subject + ": " + play->title}};
    AddLetterbox(picture, std::move(title), "Space skips",
                 Progress(replay.clip().ticks, replay.tick()));
    return picture;
  }

  std::string replay_name() const { return over_ ? kPlayOfTheMatch : "kill cam"; }

  Client& client_;
  Window& window_;
  const std::function<void(const std::string&)>& tell_;
  Controls controls_;
  std::vector<Label::Span> cause_;  // Of the last death.
  bool over_ = false;
};

}  // namespace

absl::Status PlayInWindow(Client& client, Window& window,
                          const std::function<void(const std::string&)>& tell) {
  return Session(client, window, tell).Run();
}

}  // namespace arena
