// A TIME on the command line: "90s" or "1:30" from the match's first tick, or a tick, as in
// "5400t".
#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "reel/source.h"

namespace reel {

class MatchTime {
 public:
  // Gives nothing for the empty text. Fails as wrong usage, naming `option`.
  static absl::StatusOr<std::optional<MatchTime>> Parse(const std::string& option,
                                                        const std::string& text);

  // The first tick that is no earlier than this time.
  Tick TickFrom(const MatchInfo& match) const;
  // The last tick that is no later than this time.
  Tick TickTo(const MatchInfo& match) const;
  // Puts the time in the request without converting it, because the source may know the match's
  // first tick when the caller does not.
  void ApplyTo(KillCamRequest& request) const;

 private:
  std::optional<Tick> tick_;
  double seconds_ = 0;
};

// Gives a LENGTH, such as "30s", "1h30m" or "7d", in seconds. Fails as wrong usage, naming
// `option`.
absl::StatusOr<double> ParseLength(const std::string& option, const std::string& text);

double SecondsInto(const MatchInfo& match, Tick tick);
// As in "1:30.5", which MatchTime::Parse takes.
std::string FormatMatchTime(const MatchInfo& match, Tick tick);

}  // namespace reel
