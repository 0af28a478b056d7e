// A SOURCE on the command line, which is a match id, a .reel file or a trace, and a part of it.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"

#include "cli/sources/service_options.h"
#include "core/file/scan.h"
#include "reel/source.h"

namespace reel {

inline constexpr const char* kSourceHelp = "A match id, a .reel file or a trace";

// The tags by which a saved clip says whom it is about: the player to watch, for a kill cam the one
// who died, and what to call it.
inline constexpr const char* kSubjectTag = "reel.subject";
inline constexpr const char* kVictimTag = "reel.victim";
inline constexpr const char* kTitleTag = "reel.title";

struct OpenedSource {
  static absl::StatusOr<OpenedSource> Open(const ServiceOptions& service, const std::string& name,
                                           Scan scan = Scan::kIfDamaged);

  // Like Open, but it also succeeds for a caller who may not browse the match, as with a killcam
  // token.
  static absl::StatusOr<OpenedSource> OpenForClips(const ServiceOptions& service,
                                                   const std::string& name);

  const std::string& match() const { return info.header.id; }
  std::string Tag(const std::string& key) const;  // Empty if it has none.
  // Fails, naming the players there are, unless the roster or one of these events knows this one.
  absl::Status CheckPlayer(std::string_view player, std::span<const Event> events = {}) const;
  // Lists the match's own damage, then `met`, which was found in reading these ticks, and then the
  // gaps among the ticks.
  std::vector<std::string> DamageIn(TickRange ticks, std::vector<std::string> met) const;

  std::shared_ptr<Source> source;
  MatchInfo info;
  // The caller may read a clip's own stream and nothing else. `info` may then hold only the id.
  bool clips_only = false;
  std::string file;  // Empty for a match in a store.
};

// The options that choose a part of a match.
struct RangeOptions {
  void AddTo(Command& command);
  bool given() const { return !(from + to + segment).empty(); }
  // Fails as wrong usage, before any work is done.
  absl::Status Check() const;
  absl::StatusOr<ReadRequest> In(const OpenedSource& opened) const;

  std::string from;
  std::string to;
  std::string segment;
};

std::string DescribeGap(TickRange gap);
// Prints each line as a warning, and gives the status with which the verb should end.
absl::Status ReportDamage(const std::vector<std::string>& damage);

}  // namespace reel
