#include "arena/shared/command.h"

#include <algorithm>

#include "arena/shared/geometry.h"

namespace arena {

using reel::engine::Input;

Command::Parts Command::Split(Input input) {
  Parts parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = kLayout[i];
    const Input mask = (1U << part.bits) - 1;
    parts[i] = part.minimum + static_cast<int64_t>(input & mask);
    input >>= part.bits;
  }
  return parts;
}

Input Command::Join(const Parts& parts) {
  Input input = 0;
  int shift = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = kLayout[i];
    const int64_t maximum = part.minimum + (1 << part.bits) - 1;
    const int64_t value = std::clamp<int64_t>(parts[i], part.minimum, maximum);
    input |= static_cast<Input>(value - part.minimum) << shift;
    shift += part.bits;
  }
  return input;
}

Input Command::Pack() const {
  if (!aim) return 0;
  const auto [yaw, pitch] = ClampAim(*aim);
  return Join({/*aimed=*/1, yaw, pitch, std::clamp(forward, -1, 1), std::clamp(left, -1, 1),
               lag.units, jump, rifle, rocket, dash, freeze, barrier});
}

Command Command::Unpack(Input input) {
  const auto [aimed, yaw, pitch, forward, left, lag, jump, rifle, rocket, dash, freeze, barrier] =
      Split(input);
  if (aimed == 0) return {};
  return {.forward = static_cast<int32_t>(forward),
          .left = static_cast<int32_t>(left),
          .aim = Aim{static_cast<int32_t>(yaw), static_cast<int32_t>(pitch)},
          .jump = jump != 0,
          .rifle = rifle != 0,
          .rocket = rocket != 0,
          .dash = dash != 0,
          .freeze = freeze != 0,
          .barrier = barrier != 0,
          .lag = {static_cast<int32_t>(lag)}};
}

}  // namespace arena
