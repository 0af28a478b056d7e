// Turns a person's mouse and keyboard into commands.
#pragma once

#include <bitset>

#include "SDL.h"
#include "arena/client/controller.h"

namespace arena {

class HumanController final : public Controller {
 public:
  static constexpr const char* kHelp =
      "W A S D move, and the mouse or the arrows aim. Space jumps, and Shift dashes. The left\n"
      "button or F fires the rifle, and the right or Q a rocket. E freezes, and R raises a\n"
      "barrier. Tab shows the scores. Space skips a kill cam, and Escape leaves.";

  void HandleEvent(const SDL_Event& event);
  // A dead player asks to respawn unless they are watching their kill cam.
  void set_watching(bool watching) { watching_ = watching; }
  bool Held(SDL_Scancode key) const { return held_[key]; }

  Command NextCommand(const Observation& observation) override;
  Aim PendingTurn() const override { return turned_; }

 private:
  std::bitset<SDL_NUM_SCANCODES> held_;
  std::bitset<SDL_NUM_SCANCODES> tapped_;  // Keys pressed since the last command.
  Aim turned_;
  bool watching_ = false;
};

}  // namespace arena
