// A TIME on the command line: "90s" or "1:30" from the match's first tick, or a tick, as in
// "5400t".
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "reel/source.h"

namespace reel {

class Time {
 public:
  // Gives nothing for the empty text. Fails as wrong usage, naming `option`.
  static absl::StatusOr<std::optional<Time>> Parse(const std::string& option,
                                                   const std::string& text);

  // The first tick no earlier than this time, and the last no later.
  Tick TickFrom(const MatchInfo& match) const;
  Tick TickTo(const MatchInfo& match) const;
  // Leaves it to the source, which may know the match's first tick when the caller does not.
  void Aim(KillCamRequest& request) const;

 private:
  std::optional<Tick> tick_;
  double seconds_ = 0;
};

// A LENGTH, such as "30s", "1h30m" or "7d", in seconds. Fails as wrong usage, naming `option`.
absl::StatusOr<double> ParseLength(const std::string& option, const std::string& text);

double SecondsInto(const MatchInfo& match, Tick tick);
// As in "1:30.5", which Time::Parse takes.
std::string ShowTime(const MatchInfo& match, Tick tick);

}  // namespace reel
