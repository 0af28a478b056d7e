// The options that choose among a service's matches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/command_line.h"
#include "reel/source.h"

namespace reel {

// Each verb adds --player itself, since each gives it a meaning of its own.
struct MatchFilters {
  void AddTo(Command& command);
  bool given() const;  // Whether any is, other than the player.
  // Fails as wrong usage.
  absl::StatusOr<MatchQuery> Query() const;

  std::string player;
  std::vector<std::string> tags;
  std::string game;
  std::string map;
  std::string since;
  std::string until;
  std::string search;
  int64_t limit = 0;
};

inline bool IsListedLink(const MatchInfo& listed) { return listed.link.has_value(); }

// Follows the pages of a listing to its end, or until it has `limit` matches if that is not 0.
absl::StatusOr<std::vector<MatchInfo>> ListAll(Service& service, MatchQuery query,
                                               size_t limit = 0);
absl::StatusOr<std::vector<MatchInfo>> ListAll(Service& service, const MatchFilters& filters);

}  // namespace reel
