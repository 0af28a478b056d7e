// Follows the fields in the roles player, name and team, so that envelopes can tell of changes.
#pragma once

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "reel/frame.h"

namespace reel {

class Roster {
 public:
  explicit Roster(const Schema& schema);

  // Appends an entry for each player who is new in this frame, or has a new name or team. A player
  // whose entity ends stays on the roster, since many games remove the dead or the unseen.
  void Watch(const Frame& frame, std::vector<RosterEntry>& changes);

 private:
  std::vector<FieldId> players_;
  std::vector<FieldId> names_;
  std::vector<FieldId> teams_;
  absl::flat_hash_map<std::string, RosterEntry> known_;
  std::string id_;  // Scratch.
  std::string label_;
};

}  // namespace reel
