#include "arena/shared/command.h"

#include <algorithm>

#include "arena/shared/geometry.h"

namespace arena {

using reel::engine::Input;

Command::Parts Command::Split(Input input) {
  Parts parts;
  for (size_t i = 0; i < parts.size(); input >>= kLayout[i++].bits)
    parts[i] = kLayout[i].least + static_cast<int64_t>(input & ((1U << kLayout[i].bits) - 1));
  return parts;
}

Input Command::Join(const Parts& parts) {
  Input input = 0;
  for (size_t i = parts.size(); i-- > 0;) {
    const auto [name, least, bits] = kLayout[i];
    input =
        input << bits |
        static_cast<Input>(std::clamp<int64_t>(parts[i], least, least + (1 << bits) - 1) - least);
  }
  return input;
}

Input Command::Pack() const {
  if (!aim) return 0;
  const auto [yaw, pitch] = Limited(*aim);
  return Join({1, yaw, pitch, std::clamp(forward, -1, 1), std::clamp(left, -1, 1), lag.units, jump,
               rifle, rocket, dash, freeze, barrier});
}

Command Command::Unpack(Input input) {
  const Parts parts = Split(input);
  auto take = [part = parts.begin()]() mutable { return static_cast<int32_t>(*part++); };
  if (take() == 0) return {};
  Command command{.aim = Aim{take(), take()}};
  for (int32_t* number : {&command.forward, &command.left, &command.lag.units}) *number = take();
  for (bool* button : {&command.jump, &command.rifle, &command.rocket, &command.dash,
                       &command.freeze, &command.barrier})
    *button = take() != 0;
  return command;
}

}  // namespace arena
