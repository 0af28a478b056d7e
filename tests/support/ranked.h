// A ranked game of five against five, in which one player, the leaver, is named in every way that a
// player can be.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "reel/recorder.h"

namespace reel::test {

struct RankedPlayer {
  std::string id;
  std::string first_name;
  std::string later_name;  // From tick 300.
  std::string address;
};

inline const RankedPlayer kLeaver = {"acct-90417733", "Žofia Quill", "Wrenfeather", "203.0.113.77"};
// What an erasure makes of the leaver.
inline const RankedPlayer kErased = {"erased-1", "erased-1", "erased-1", ""};
inline const RankedPlayer kStandIn = {"acct-0", "Substitute", "Substitute", "203.0.113.1"};

struct RankedMatch {
  std::string id;
  std::string map = "harbour";
  int64_t start_ms = 0;
  RankedPlayer first_player = kLeaver;  // The others are acct-1 to acct-9.
};

// A match has ticks 0 to 599, at 20 a second, and a kill on tick 40 and every 50th after that. The
// first player and acct-7 take turns to kill. Every third kill is a headshot.
struct Ranked {
  static constexpr Tick kLastTick = 599;
  static constexpr int kKills = 12;

  static int64_t XAt(EntityId entity, Tick tick) {
    return 1000 * static_cast<int64_t>(entity) + tick;
  }

  void Record(std::unique_ptr<ChunkSink> sink, const RankedMatch& match) const;

  Schema schema;
  Field<std::string> player = schema.Add<std::string>("player", "id", {.role = Role::kPlayer});
  Field<std::string> name = schema.Add<std::string>("player", "name", {.role = Role::kName});
  Field<std::string> team = schema.Add<std::string>("player", "team", {.role = Role::kTeam});
  Field<std::string> address = schema.Add<std::string>("net", "address", {.personal = true});
  Field<int64_t> x = schema.Add<int64_t>("body", "x", {.role = Role::kPositionX});
  Field<int64_t> ammo = schema.Add<int64_t>("gun", "ammo");  // On its player's own track.
  Field<std::string> owner = schema.Add<std::string>("mine", "owner");  // On the red team's.
};

inline const Ranked ranked;

// Those of the leaver's id, names and address that are in these bytes, as typed or as folded.
std::set<std::string> LeaverIn(std::string_view bytes);
// Each is "PATH: TEXT", for the files under a directory.
std::set<std::string> LeaverInFiles(const std::string& directory);
// The same for every key and value of a store that is not in use, however its files are compressed.
std::set<std::string> LeaverInKeys(const std::string& directory);

}  // namespace reel::test
