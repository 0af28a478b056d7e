// Finds one player's id and names in the values of one match, and puts an alias in their place.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

// For one thread at a time.
class PlayerMask {
 public:
  // `others` has what must stay: the other players' ids and names, the teams, the game and the
  // maps.
  static absl::StatusOr<PlayerMask> Make(const std::string& id, const std::set<std::string>& names,
                                         const std::set<std::string>& others);

  const std::string& id() const { return id_; }
  // An alias is the first of a series that the match does not have yet, so it says nothing of whom
  // it stands for. The alias of an id that is a number is a number too.
  const std::string& alias_id() const { return alias_id_; }
  const std::string& alias_name() const { return alias_name_; }
  int64_t alias_number() const { return alias_number_; }

  // For a value that is known to be some player's id.
  std::string Id(const std::string& id) const { return id == id_ ? alias_id_ : id; }
  std::string Audience(const std::string& audience);

  // These three are for values that may be anything, and so leave alone an id that is a small
  // number, such as a slot. In text, the id and the names are replaced where they stand as words.
  std::string Text(const std::string& text);
  int64_t Number(int64_t number) const { return number == large_number_ ? alias_number_ : number; }
  // A game's own bytes must keep their length, so the id and the names are overwritten.
  std::string Bytes(std::string bytes) const;

 private:
  class Pattern;

  PlayerMask() = default;

  std::string ReplaceWords(const std::string& text) const;

  std::string id_;
  std::string alias_id_;
  std::string alias_name_;
  int64_t alias_number_ = 0;
  std::optional<int64_t> large_number_;  // The id, if it is one.

  std::map<std::string, std::string> aliases_;  // By each text that is sought.
  std::vector<std::string> spared_;  // Those of `others` that have any of those texts in them.
  std::shared_ptr<const Pattern> pattern_;               // Null if there is nothing to seek.
  std::unordered_map<std::string, std::string> recent_;  // Most texts come again on every tick.
};

}  // namespace reel
