// What is known of a match without decoding it: its header, tracks, events and players.
//
//   reel::MatchHeader header{.id = "final-3", .game = "duel", .tick_rate = 60, .schema = schema};
//   reel::Event kill{.type = "kill", .actor = "ann", .target = "bo", .data = {{"weapon", "rail"}}};
//
// These are plain values, with no thread rules of their own. All text is UTF-8.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"

#include "reel/axes.h"
#include "reel/schema.h"

namespace reel {

using Tick = int64_t;
using TrackId = uint32_t;
using Tags = std::map<std::string, std::string>;

struct TickRange {
  Tick from = 0;
  Tick to = 0;  // Included.

  bool operator==(const TickRange&) const = default;
};

// How long a match's kill cams are, and how much of the world a player sees in them while the match
// is being played.
struct KillCamRules {
  double seconds_before = 8;
  double seconds_after = 2;
  // Shows the whole public world, so that the recorder need not cut a filtered kill cam for each
  // death. Use it for a game with no secrets, such as a racing game.
  bool show_everything = false;

  bool operator==(const KillCamRules&) const = default;
};

struct MatchHeader {
  std::string id;  // The game's choice: any text without control characters.
  std::string game;
  std::string map;
  std::string map_version;  // Whatever changes when the map does, such as its hash.
  std::string build;
  int64_t start_ms = 0;  // Since the Unix epoch; 0 if unknown.
  double tick_rate = 0;  // Ticks a second. A game with no fixed tick counts milliseconds.
  Schema schema;         // As the match began. Recorder::Add may extend it.
  Tags tags;
  std::vector<std::string> unindexed;  // Event types too frequent to index, such as shots.
  std::string origin;                  // A fingerprint of the file that was imported, if one was.

  // These two restrict every token but an admin's or a reviewer's. See docs/access.md.
  double least_delay_seconds = 0;  // Spectators are at least this far behind the game.
  bool clips_only = false;         // Players get the clips shared with them, and no kill cams.
  KillCamRules kill_cams;
  Axes axes;
  // Only admins and reviewers are sent these, and `tags` go to every reader.
  Tags private_tags;

  bool Indexes(std::string_view event_type) const;  // Whether events of this type are indexed.
  Tick TicksIn(double seconds) const;               // Rounded down.
  bool operator==(const MatchHeader&) const = default;
};

// A track is one stream of a match, with an audience that says who may see it. Every match has this
// state track, which everyone may see. Its ticks are the match's ticks.
inline constexpr TrackId kMainTrack = 0;

enum class TrackKind : uint8_t {
  kState,  // Entities and events. A viewer's state tracks merge into one frame.
  kBytes,  // The game's own packets.
  kOther,  // From a later version of Reel, and left unread.
};

struct Track {
  TrackId id = kMainTrack;
  std::string name;
  TrackKind kind = TrackKind::kState;
  std::string audience = "all";  // Or "server", "team:NAME" or "player:ID".

  bool operator==(const Track&) const = default;
};

// The event types that Reel itself understands. They are always indexed.
inline constexpr std::string_view kKill = "kill";  // `target` died. `actor` is the killer, if any.
// A round or a map starts. The events before it on its tick belong to the one that is ending. Its
// data may have "name", "map" and "map_version".
inline constexpr std::string_view kSegment = "segment";

using Scalar = std::variant<std::monostate, bool, int64_t, double, std::string>;

struct Event {
  Tick tick = 0;  // Filled in when the event's tick is committed.
  std::string type;
  std::string actor;  // Players' ids; empty for none.
  std::string target;
  std::optional<double> weight;  // How much it adds to the score of a highlight.
  std::vector<std::pair<std::string, Scalar>> data;

  const Scalar* Find(std::string_view key) const;  // Null if `data` has no such key.
  bool operator==(const Event&) const = default;
};

// A player's name and team, from the tick `since` on.
struct RosterEntry {
  std::string player;
  std::string name;
  std::string team;
  Tick since = 0;
  bool away = false;  // The game no longer reports the player as in the match and on this team.

  bool operator==(const RosterEntry&) const = default;
};

// A clip that a game has declared, such as a knock-down or the play of the match.
struct SharedClip {
  std::string name;
  TickRange ticks;
  std::vector<std::string> viewers;  // Each "all", "team:NAME" or "player:ID".
  std::string subject;               // The player whom it is about, if any.
  std::string title;
  bool filtered = false;  // Set by the service, for a clip that was shared with a filter.

  bool operator==(const SharedClip&) const = default;
};

// A copy of one moment of a match, which anyone who has its id may watch. It is read as a public
// match with that id.
struct Link {
  std::string id;
  std::string match;  // The one that the moment is from.
  int64_t expires_ms = 0;
  std::string url;  // It opens the link in the web viewer. It is filled in only for an admin.

  bool operator==(const Link&) const = default;
};

enum class MatchState : uint8_t {
  kLive,
  kComplete,
  kAbandoned,  // Its recorder stopped sending. It plays as far as it got, and may be resumed.
};

struct MatchInfo {
  MatchHeader header;  // With the tags as they stand now.
  MatchState state = MatchState::kLive;
  std::optional<TickRange> ticks;  // Absent until the first frame has come.
  uint64_t bytes = 0;
  uint64_t windows = 0;
  std::vector<TickRange> gaps;       // Ticks that were lost, but not those that the game skipped.
  std::vector<RosterEntry> players;  // As they were last seen. Source::Roster has every change.
  std::vector<Track> tracks;
  std::vector<std::string> damage;  // What was found wrong when a file was opened.
  // What is pinned is never expired. These two are filled in only for an admin or a reviewer.
  bool pinned = false;
  std::vector<TickRange> pinned_clips;
  bool is_public = false;         // Anyone may spectate it over HTTP, with no token.
  std::vector<std::string> maps;  // The maps that its segments name, each once, in order.
  // The header's `start_ms`, or else when the match first reached the service. 0 for a file.
  int64_t played_ms = 0;
  std::optional<Link> link;  // Present if this is a link, and not a match that was played.
};

// Each fails with InvalidArgument if the value is malformed, or is past a limit in reel/limits.h.
absl::Status Validate(const MatchHeader& header);
absl::Status Validate(const Track& track);
absl::Status Validate(const Event& event);
absl::Status Validate(const RosterEntry& entry);
absl::Status Validate(const SharedClip& clip);
absl::Status ValidateTag(std::string_view key, std::string_view value);
absl::Status ValidateTags(const Tags& tags);

// The names that JSON and messages use, such as "live".
std::string_view Spell(MatchState state);
std::string_view Spell(TrackKind kind);

}  // namespace reel
