// The verbs of `arena`, each in the file of its name.
#pragma once

#include "tools/cli/command_line.h"

namespace arena {

void AddMatch(reel::Command& program);

}  // namespace arena
