// A SOURCE on the command line, which is a match id, a .reel file or a trace, and a part of it.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"

#include "core/file/scan.h"
#include "reel/source.h"
#include "cli/sources/service_options.h"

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

  // Also takes a caller who may not browse the match, as with a killcam token.
  static absl::StatusOr<OpenedSource> OpenForClips(const ServiceOptions& service,
                                                   const std::string& name);

  const std::string& match() const { return info.header.id; }
  std::string Tag(const std::string& key) const;  // Empty if it has none.
  // Fails, naming the players there are, unless the roster or one of these events knows this one.
  absl::Status CheckPlayer(std::string_view player, std::span<const Event> events = {}) const;
  // The match's own damage, then what reading these ticks met, then the gaps among them.
  std::vector<std::string> DamageIn(TickRange ticks, std::vector<std::string> met) const;

  std::shared_ptr<Source> source;
  MatchInfo info;
  bool clips_alone = false;  // Nothing but a clip's own stream is to be read; `info` may be bare.
  std::string file;          // Empty for a match in a store.
};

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

std::string Lost(TickRange gap);
// Says what was damaged or missing, and gives the status with which a verb then ends.
absl::Status ReportDamage(const std::vector<std::string>& damage);

}  // namespace reel
