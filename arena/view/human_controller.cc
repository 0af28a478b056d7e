#include "arena/view/human_controller.h"

#include <utility>

namespace arena {
namespace {

constexpr int32_t kTurnPerCount = 14;                       // For the mouse. It is about 0.08°.
constexpr int32_t kTurnPerTick = kUnitsPerTurn / Ticks(3);  // For the arrow keys.

}  // namespace

void HumanController::HandleEvent(const SDL_Event& event) {
  const auto set = [&](SDL_Scancode key, bool down) {
    held_[key] = down;
    if (down) tapped_[key] = true;
  };
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
    set(event.key.keysym.scancode, event.type == SDL_KEYDOWN);
  } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    if (event.button.button == SDL_BUTTON_LEFT) {
      set(SDL_SCANCODE_F, event.type == SDL_MOUSEBUTTONDOWN);
    }
    if (event.button.button == SDL_BUTTON_RIGHT) {
      set(SDL_SCANCODE_Q, event.type == SDL_MOUSEBUTTONDOWN);
    }
  } else if (event.type == SDL_MOUSEMOTION) {
    turned_.yaw -= event.motion.xrel * kTurnPerCount;
    turned_.pitch += event.motion.yrel * kTurnPerCount;
  }
}

// It turns from the predicted aim and keeps none of its own, so it follows a respawn or a freeze.
Command HumanController::NextCommand(const Observation& observation) {
  const std::bitset<SDL_NUM_SCANCODES> down = held_ | tapped_;
  tapped_.reset();
  const auto axis = [&](SDL_Scancode plus, SDL_Scancode minus) {
    return int32_t{down[plus]} - int32_t{down[minus]};
  };
  const Aim turned = std::exchange(turned_, {});
  return {.forward = axis(SDL_SCANCODE_W, SDL_SCANCODE_S),
          .left = axis(SDL_SCANCODE_A, SDL_SCANCODE_D),
          .aim = Aim{observation.aim.yaw + turned.yaw +
                         kTurnPerTick * axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT),
                     observation.aim.pitch + turned.pitch +
                         kTurnPerTick * axis(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP)},
          .jump = observation.health.alive() ? down[SDL_SCANCODE_SPACE] : !watching_,
          .rifle = down[SDL_SCANCODE_F],
          .rocket = down[SDL_SCANCODE_Q],
          .dash = down[SDL_SCANCODE_LSHIFT],
          .freeze = down[SDL_SCANCODE_E],
          .barrier = down[SDL_SCANCODE_R]};
}

}  // namespace arena
