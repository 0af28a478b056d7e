#include "arena/view/session.h"

#include <optional>
#include <utility>

#include "arena/view/hud.h"
#include "arena/view/picture_builder.h"
#include "core/base/status.h"
#include "core/base/text.h"

namespace arena {
namespace {

std::string PlainText(const std::vector<Label::Span>& spans) {
  std::string text;
  for (const Label::Span& span : spans) text += span.text;
  return reel::Printable(text);
}

class Session {
 public:
  Session(Client& client, Window& window, const std::function<void(const std::string&)>& log)
      : client_(client), window_(window), log_(log) {}

  absl::Status Run() {
    SDL_SetRelativeMouseMode(SDL_TRUE);
    Time last = reel::engine::Now();
    while (PollEvents()) {
      const Time now = reel::engine::Now();
      controller_.set_watching(client_.in_kill_cam());
      client_.Update(now, controller_);
      const absl::Status& status = client_.net().status();
      if (!status.ok() && !absl::IsCancelled(status)) return status;
      if (status.ok()) {
        RunLiveWorld();
      } else if (!over_) {
        over_ = true;
        log_(reel::Message(status));
        client_.StartPlayOfTheMatch();
      }
      if (over_ && !client_.in_kill_cam()) break;
      const reel::Player* replay = RunKillCam(std::chrono::duration<double>(now - last).count());
      last = now;
      window_.Show(replay != nullptr ? KillCamPicture(*replay) : LivePicture());
    }
    return absl::OkStatus();
  }

 private:
  // Returns false once the player has closed the window.
  bool PollEvents() {
    SDL_Event event;
    while (SDL_PollEvent(&event) != 0) {
      if (Window::IsCloseRequest(event)) return false;
      controller_.HandleEvent(event);
      const bool space_pressed = event.type == SDL_KEYDOWN &&
                                 event.key.keysym.scancode == SDL_SCANCODE_SPACE &&
                                 event.key.repeat == 0;
      if (space_pressed && client_.in_kill_cam()) {
        client_.SkipKillCam();
        log_(replay_name() + " skipped");
      }
    }
    return true;
  }

  void RunLiveWorld() {
    const bool joining = !client_.playing();
    const std::optional<reel::Event> death = client_.Present(controller_);
    if (joining && client_.playing()) {
      log_(fmt::format("joined match {} as {}", reel::Quoted(client_.net().greeting()),
                       reel::Quoted(client_.player())));
    }
    if (!death) return;
    cause_ = DescribeDeath(Scene::Of(client_.live()), *death);
    log_("killed by " + PlainText(cause_));
  }

  const reel::Player* RunKillCam(double seconds) {
    if (!client_.in_kill_cam()) return nullptr;
    const bool loading = client_.replay() == nullptr;
    const reel::Player* replay = client_.PlayKillCam(seconds);
    const absl::Status& status = client_.kill_cam()->status();
    if (loading && replay != nullptr) log_(replay_name() + " playing");
    if (!client_.in_kill_cam()) {
      log_(status.ok() ? replay_name() + " over"
                       : "no " + replay_name() + ": " + reel::Message(status));
    }
    return replay;
  }

  Picture LivePicture() {
    const Scene scene = Scene::Of(client_.live());
    Picture picture = BuildPicture(scene, window_.aspect());
    if (!client_.playing()) {
      AddNotice(picture, "Connecting");
      return picture;
    }
    AddHud(picture, scene);
    AddNetOverlay(picture, window_.frames_per_second(), client_.net().stats());
    const Scene::Character* self = scene.Find(client_.player());
    if (self != nullptr && self->pose.fallen == 1) {
      AddNotice(picture, "Killed by " + PlainText(cause_));
    }
    if (controller_.Held(SDL_SCANCODE_TAB)) AddScoreboard(picture, scene);
    return picture;
  }

  Picture KillCamPicture(const reel::Player& replay) {
    const Scene scene = Scene::Of(*client_.replay());
    Picture picture = BuildPicture(scene, window_.aspect());
    AddHud(picture, scene, kLetterbox);
    std::vector<Label::Span> title = {{"KILL CAM    ", kAmber}, {"Killed by "}};
    title.insert(title.end(), cause_.begin(), cause_.end());
    if (const std::optional<reel::SharedClip>& play = replay.clip().shared) {
      title = {{"PLAY OF THE MATCH    ", kAmber}, {play->subject + ": " + play->title}};
    }
    AddLetterbox(picture, std::move(title), "Space skips",
                 Progress(replay.clip().ticks, replay.tick()));
    return picture;
  }

  std::string replay_name() const { return over_ ? kPlayOfTheMatch : "kill cam"; }

  Client& client_;
  Window& window_;
  const std::function<void(const std::string&)>& log_;
  HumanController controller_;
  std::vector<Label::Span> cause_;  // What last killed the player.
  bool over_ = false;
};

}  // namespace

absl::Status PlayInWindow(Client& client, Window& window,
                          const std::function<void(const std::string&)>& log) {
  return Session(client, window, log).Run();
}

}  // namespace arena
