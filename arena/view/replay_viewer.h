// Watching a recording: the keys, the cameras and the timeline. It needs no window, only its
// events.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "SDL.h"
#include "arena/client/replay.h"
#include "arena/view/picture.h"

namespace arena {

class ReplayViewer {
 public:
  static constexpr const char* kHelp =
      "Space pauses. Left and Right seek by 5 s, and comma and full stop step. Home goes to the\n"
      "start, and End to the end, or back to live. Up and Down change the speed, and R reverses.\n"
      "N and P go to the next and previous kill. A click or a drag on the timeline seeks.\n"
      "1, 2 and 3 choose the first-person, follow and free cameras, Tab the next player, and T\n"
      "the true view. The free camera flies with W A S D, and turns with the right button held.\n"
      "Escape leaves.";

  // The player must outlive it.
  ReplayViewer(reel::Player& player, std::vector<reel::Event> kills, Viewpoint viewpoint)
      : player_(player), kills_(std::move(kills)), viewpoint_(std::move(viewpoint)) {}

  // `window` is the window's size, in the units of the mouse's events.
  void HandleEvent(const SDL_Event& event, glm::vec2 window);
  Picture Advance(double seconds, float aspect);

  const Scene& scene() const { return scene_; }

 private:
  void OnKey(SDL_Scancode key);
  void TogglePause();
  void GoToEnd();
  void JumpToKill(bool forward);
  void WatchNextPlayer();
  void Watch(const std::string& player, bool first_person);
  void Fly(double seconds);
  void AddTimeline(Picture& picture) const;

  reel::Player& player_;
  std::vector<reel::Event> kills_;
  Viewpoint viewpoint_;
  std::optional<reel::engine::ClientWorld> replay_;
  Scene scene_;
  std::vector<SDL_Scancode> held_;
  bool scrubbing_ = false;
};

}  // namespace arena
