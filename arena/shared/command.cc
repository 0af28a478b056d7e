#include "arena/shared/command.h"

#include <algorithm>
#include <type_traits>

#include "arena/shared/geometry.h"

namespace arena {
namespace {

// Names each field with its least value and its bits, in order, for packing and unpacking alike.
void Walk(Command& command, bool& aimed, Aim& aim, const auto& field) {
  field(aimed, 0, 1);
  field(aim.yaw, 0, 16);
  field(aim.pitch, -kUnitsPerTurn / 4, 15);
  field(command.forward, -1, 2);
  field(command.left, -1, 2);
  field(command.lag.units, 0, 12);
  for (bool* button :
       {&command.jump, &command.rifle, &command.rocket, &command.dash, &command.freeze})
    field(*button, 0, 1);
}

}  // namespace

reel::engine::Input Command::Pack() const {
  if (!aim) return 0;
  Command command = *this;
  command.forward = std::clamp(forward, -1, 1);
  command.left = std::clamp(left, -1, 1);
  bool aimed = true;
  Aim limited = Limited(*aim);
  reel::engine::Input input = 0;
  int shift = 0;
  Walk(command, aimed, limited, [&](int32_t value, int32_t least, int bits) {
    input |= static_cast<uint64_t>(std::clamp(value - least, 0, (1 << bits) - 1)) << shift;
    shift += bits;
  });
  return input;
}

Command Command::Unpack(reel::engine::Input input) {
  Command command;
  bool aimed = false;
  Aim aim;
  Walk(command, aimed, aim, [&]<class T>(T& value, int32_t least, int bits) {
    value = static_cast<T>(least + static_cast<int32_t>(input & ((1U << bits) - 1)));
    input >>= bits;
  });
  command.aim = aim;
  return aimed ? command : Command();
}

}  // namespace arena
