// The options of the verbs that cannot be undone.
#pragma once

#include <string>

#include "absl/status/status.h"

#include "cli/command_line.h"

namespace reel {

struct Confirmation {
  void AddTo(Command& command);
  // Asks, if standard input is a terminal and --yes was not given. Fails unless the answer is yes.
  absl::Status Ask(const std::string& question) const;

  bool dry_run = false;
  bool yes = false;
};

}  // namespace reel
