#include "tools/reel/confirmation.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/ascii.h"

#include "core/base/status.h"

namespace reel {

void Confirmation::AddTo(Command& command) {
  command.Flag("--dry-run", dry_run, "Say what would be done, and change nothing");
  command.Flag("-y,--yes", yes, "Do not ask first, even on a terminal");
}

absl::Status Confirmation::Ask(const std::string& question) const {
  if (yes || isatty(STDIN_FILENO) == 0) return absl::OkStatus();
  fmt::print(stderr, "{} This cannot be undone. [y/N] ", question);
  std::string answer;
  std::getline(std::cin, answer);
  answer = absl::AsciiStrToLower(absl::StripAsciiWhitespace(answer));
  return answer == "y" || answer == "yes" ? absl::OkStatus() : Aborted("nothing has been changed");
}

}  // namespace reel
