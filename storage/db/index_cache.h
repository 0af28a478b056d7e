// A copy in memory of a live match's secondary indexes: its events by topic, and its roster by
// player. These are all that planning a kill cam looks up.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/direction.h"
#include "reel/match.h"
#include "storage/db/database.h"

namespace reel {

// Keys and prefixes are without the prefix of the match's data. For one thread at a time.
class IndexCache {
 public:
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  // Until this has worked, and once the indexes have grown too large, the cache has no answers.
  void Load(const Database& database, const std::string& data);
  // Every key that is written to these indexes must also be given here.
  void Add(std::string_view key, std::string_view value);
  // Deaths are most of what is indexed, and only recent ones are asked for.
  void ForgetDeathsBefore(Tick tick);

  // What Database::Scan would visit, or nothing if the database must be asked.
  std::optional<Pairs> Scan(std::string_view prefix, std::string_view from,
                            Direction direction) const;
  // Whether the roster is known to have had this player.
  bool HasPlayer(std::string_view player) const;
  // Whether this is known to be the name that the roster last gave the player.
  bool HasName(std::string_view player, std::string_view name) const;
  size_t memory_bytes() const { return memory_bytes_; }

 private:
  bool is_usable_ = false;
  std::map<std::string, std::string, std::less<>> pairs_;
  Tick deaths_from_ = 0;
  size_t memory_bytes_ = 0;
};

}  // namespace reel
