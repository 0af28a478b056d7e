// Where matches are read from. A .reel file (reel/file.h), a remote service (reel/client.h) and a
// store in this process (reel/embedded.h) all implement Source, so the same code plays from each.
//
//   auto stream = source.KillCam({.match = "final-3", .victim = "bo"});
//   reel::Player player(std::move(stream));
//
// A Source may be used from any thread. The methods that return a stream do so at once, and the
// others block.
// Streams and sinks keep alive what they need, and may outlive the object that made them.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"
#include "reel/highlights.h"
#include "reel/match.h"
#include "reel/sink.h"

namespace reel {

struct ReadRequest {
  std::string match;  // A file holds one match, and ignores this.
  std::optional<Tick> from;
  std::optional<Tick> to;
  bool follow = false;  // Wait for ticks of a live match that have yet to come.
  std::optional<Duration> timeout;
};

struct KillCamRequest {
  std::string match;
  std::string victim;
  // Chooses the death nearest to this tick. Without it, the latest death is chosen. On a live
  // match, the request waits until this tick has been recorded.
  std::optional<Tick> at;
  bool exact = false;                    // Only a death on `at` itself will do.
  std::optional<double> seconds_before;  // These two default to the match's KillCamRules.
  std::optional<double> seconds_after;
  std::optional<Duration> timeout;
  std::optional<double> at_seconds;  // In place of `at`: counted from the match's first tick.
  // Asks for the filtered kill cam that the recorder cut for the victim, even if the caller may see
  // the whole world. It applies for as long as the service keeps that cut. A game that does not use
  // tokens yet can set this to see what its players will get.
  bool prefer_cut = false;
  bool timeout_grows = false;  // Adds the clip's length to `timeout`, once that is known.
};

// Follows a live match from the newest keyframe that the caller may have. A match that is over is
// given whole.
struct SpectateRequest {
  std::string match;
  std::optional<Duration> timeout;
};

// A clip that the game has shared. On a live match, it waits for one of this name.
struct ClipRequest {
  std::string match;
  std::string name;
  std::optional<Duration> timeout;
};

struct EventQuery {
  std::string match;
  std::string type;    // Only events of this type.
  std::string player;  // Only events with this actor or target.
};

struct RosterQuery {
  std::string match;
  std::string audience;  // See HighlightQuery::audience.
};

struct LevelRequest {
  std::string match;
  std::optional<Tick> tick;  // Chooses the map that the match is on then, and not its first.
};

// Describes the ticks that a stream will deliver.
struct Clip {
  MatchHeader header;                // With the map that the clip starts on.
  TickRange ticks;                   // A live match, or its segment, may end before the range does.
  std::optional<Event> subject;      // A kill cam's death.
  std::optional<SharedClip> shared;  // Present if it is a clip that the game has shared.
  // The ticks that the whole match had when the clip was opened, as far as the caller may know.
  TickRange recorded;
  // Present if the match was live. It is about how long a reader that has caught up waits between
  // deliveries.
  std::optional<double> live_period_seconds;
  // The clip's first tick was lost. This is false if the game merely skipped that tick, in which
  // case the clip opens with the state that the world had then.
  bool starts_in_gap = false;
};

struct Delivery {
  std::vector<Chunk> chunks;
  std::vector<std::string> damage;  // What had to be left out, and why.
};

// Delivers the windows that cover a clip, each after its baseline. A chunk of the main track comes
// after those of every other state track for the same ticks, so it shows that they are complete.
class ChunkStream {
 public:
  virtual ~ChunkStream() = default;

  // Blocks until the clip is known. Call it once, before Next.
  virtual absl::StatusOr<Clip> Open() = 0;
  // Blocks until there are more chunks. Gives nothing at the end of the clip.
  virtual absl::StatusOr<std::optional<Delivery>> Next() = 0;
  // Makes Open and Next fail promptly. It is the only method that another thread may call.
  virtual void Cancel() = 0;
};

class Source {
 public:
  virtual ~Source() = default;

  virtual absl::StatusOr<MatchInfo> Info(const std::string& match) = 0;
  // Returns the indexed events, in the order in which they happened. It fails for a type that is in
  // MatchHeader::unindexed, since such events can be found only by decoding the frames.
  virtual absl::StatusOr<std::vector<Event>> Events(const EventQuery& query) = 0;
  // Returns the best plays. The first is the play of the match.
  virtual absl::StatusOr<std::vector<Highlight>> Highlights(const HighlightQuery& query) = 0;
  virtual std::unique_ptr<ChunkStream> Read(const ReadRequest& request) = 0;
  virtual std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) = 0;
  virtual std::unique_ptr<ChunkStream> Spectate(const SpectateRequest& request) = 0;
  // Every change to a player's name or team, in order of tick.
  virtual absl::StatusOr<std::vector<RosterEntry>> Roster(const RosterQuery& /*query*/) {
    return absl::UnimplementedError("this source keeps no roster");
  }
  // Returns the geometry of the match's map, as a binary glTF file. It fails with NotFound if none
  // is stored, as none is in a file.
  virtual absl::StatusOr<std::string> ReadLevel(const LevelRequest& /*request*/) {
    return absl::NotFoundError("this source keeps no levels");
  }
};

// A match is listed if it passes every filter that is given.
struct MatchQuery {
  std::string player;      // This player was in it.
  std::string page_token;  // Empty for the first page.
  // Each word of this is somewhere, in any case, in its id or game, any of its maps, or any id or
  // name that a player had.
  std::string search;
  Tags tags;
  std::string game;
  std::string map;                  // Any of its maps.
  std::optional<int64_t> since_ms;  // MatchInfo::played_ms is this or later.
  std::optional<int64_t> until_ms;  // It is before this.
  size_t page_size = 0;             // 0 for the largest.

  // The rest are for an admin.
  bool with_links = false;  // Lists links too.
  std::string links_of;     // Lists only the links that were made from this match.
  // It may have this player's id: as `player` finds it, in an audience, or as the value of a tag.
  std::string mentioning;
};

// A page may be short, or empty, and still have another after it.
struct MatchPage {
  // The most recently played comes first. They have no schemas, gaps, players or tracks.
  std::vector<MatchInfo> matches;
  std::string next;  // The token for the next page; empty on the last.
};

struct MatchChange {
  // A match that was abandoned is started again if its recorder comes back.
  enum class Kind : uint8_t { kStarted, kCompleted, kAbandoned, kDeleted };

  std::string cursor;  // Give it as ChangeQuery::after for the changes that follow.
  std::string match;
  Kind kind = Kind::kStarted;
  int64_t time_ms = 0;
};

std::string_view Spell(MatchChange::Kind kind);  // As in "started".

struct ChangeQuery {
  std::string after;             // Empty for the start of the feed.
  std::chrono::seconds wait{0};  // For a change, if there is none yet. At most a minute.
};

struct PlayerTokenRequest {
  std::string match;
  std::string player;
  Duration lifetime = std::chrono::hours(1);
};

struct PinRequest {
  std::string match;
  std::optional<TickRange> ticks;  // Absent for the whole match.
};

struct PublishRequest {
  std::string match;
  bool is_public = true;
};

struct TagRequest {
  std::string match;
  Tags set;
  std::vector<std::string> remove;  // Keys.
  bool is_public = false;           // Of those that are set.
};

struct ShareRequest {
  std::string match;
  std::string
      clip;  // The bytes of a .reel file with just the moment. Its private tracks are dropped.
  Duration lifetime = std::chrono::days(30);
};

// Says that a player has been erased, so that `reel restore` can do it again to an older backup.
struct Erasure {
  uint64_t id = 0;                  // Chosen at random.
  std::string player_sha256;        // Of the player's id, in hexadecimal.
  std::vector<std::string> fields;  // Those that were named to be blanked.
  int64_t time_ms = 0;
  bool every_match = false;  // Every match was searched, and not only the player's own.
};

// A level is a map's geometry. docs/levels.md says what its file may hold.
struct AddLevelRequest {
  enum class IfStored : uint8_t {
    kKeep,     // Nothing is sent, so a game server can ask at the start of every match.
    kCompare,  // It fails with AlreadyExists if the file that is stored is another.
    kReplace,  // This is for an admin.
  };

  std::string map;
  std::string version;  // If it is empty, the level serves every version that has none of its own.
  std::string glb;      // The bytes of a binary glTF file.
  IfStored if_stored = IfStored::kKeep;
};

struct LevelInfo {
  std::string map;
  std::string version;
  std::string sha256;  // Of the file, in hexadecimal.
  uint64_t bytes = 0;
  uint64_t triangles = 0;
  int64_t added_ms = 0;
};

struct BackupRequest {
  std::filesystem::path file;
  std::optional<uint32_t> shard;  // A cluster is saved a shard at a time.
};

struct DeleteRequest {
  std::string match;
  bool force = false;  // Even if it has pins.
};

struct ImportedSpool {
  std::string match;
  std::optional<TickRange> ticks;   // The ticks that the spool held.
  std::vector<std::string> damage;  // What could not be read, or was refused.
};

// Returns an access token. It is called when one is first needed, and again whenever the service
// refuses the last. It may block. It runs on whichever thread needs the token, but never on two
// threads at once.
using TokenSource = std::function<absl::StatusOr<std::string>()>;

// A source that holds many matches, and can record more.
class Service : public Source {
 public:
  virtual absl::StatusOr<MatchPage> List(const MatchQuery& query) = 0;
  virtual std::unique_ptr<ChunkSink> NewSink() = 0;
  // Sends a spool: the file in which a recorder left what it could not send. That fills the gap in
  // its match. Importing a spool twice does no harm.
  virtual absl::StatusOr<ImportedSpool> ImportSpool(const std::filesystem::path& path) = 0;

  // Returns the clips that have been shared with the caller, in order of name.
  virtual absl::StatusOr<std::vector<SharedClip>> Clips(const std::string& match) = 0;
  virtual std::unique_ptr<ChunkStream> ReadClip(const ClipRequest& request) = 0;

  // Makes a token for a game server to give to a player. It lets that player read their kill cams
  // and clips in a match that is not yet complete. It is empty if the service asks for no tokens.
  virtual absl::StatusOr<std::string> PlayerToken(const PlayerTokenRequest& request) = 0;
  // Returns the same service, over the same connection, for a caller with other tokens.
  virtual std::unique_ptr<Service> WithTokens(TokenSource tokens) = 0;

  // Returns the next page of what has happened to matches, oldest first. It is empty if there is
  // nothing more for now. It is for a reviewer or an admin.
  virtual absl::StatusOr<std::vector<MatchChange>> Changes(const ChangeQuery& /*query*/) {
    return absl::UnimplementedError("this service keeps no feed of changes");
  }

  // The rest are for an admin.

  // Keeps a match or a clip from being expired, with all that it needs to play.
  virtual absl::Status Pin(const PinRequest& request) = 0;
  // Removes the pins of the clips that lie within the ticks, or every pin if no ticks are given.
  virtual absl::Status Unpin(const PinRequest& request) = 0;
  // Lets anyone spectate the match over HTTP, and lets shared caches keep it.
  virtual absl::Status Publish(const PublishRequest& request) = 0;
  // Deletes a match and its links. Its id stays taken, so that no recorder or spool can bring it
  // back.
  virtual absl::Status Delete(const DeleteRequest& request) = 0;
  // Saves the whole store as it stands at one instant, for `reel restore`.
  virtual absl::Status Backup(const BackupRequest& request) = 0;

  virtual absl::Status Tag(const TagRequest& /*request*/) {
    return absl::UnimplementedError("this service cannot change tags");
  }
  // Makes a link to a moment of a match that is not live. MatchQuery::links_of lists them.
  virtual absl::StatusOr<Link> Share(const ShareRequest& /*request*/) {
    return absl::UnimplementedError("this service has no links");
  }
  virtual absl::Status Unshare(const std::string& /*link*/) {
    return absl::UnimplementedError("this service has no links");
  }

  // Returns a sink for a new recording of a match that is not live. It takes the old one's place
  // when it is ended, unless the match has changed since this call. The sink's methods block, and
  // it must be given chunks of the writer that is passed here.
  virtual absl::StatusOr<std::unique_ptr<ChunkSink>> Replace(const std::string& /*match*/,
                                                             WriterId /*writer*/) {
    return absl::UnimplementedError("this service cannot replace a match");
  }
  virtual absl::Status RecordErasure(const Erasure& /*erasure*/) {
    return absl::UnimplementedError("this service keeps no erasures");
  }

  // A recorder may add a level too, and a reviewer may list them. Returns the one that is stored.
  virtual absl::StatusOr<LevelInfo> AddLevel(const AddLevelRequest& /*request*/) {
    return absl::UnimplementedError("this service keeps no levels");
  }
  virtual absl::StatusOr<std::vector<LevelInfo>> Levels() {
    return absl::UnimplementedError("this service keeps no levels");
  }
  virtual absl::Status RemoveLevel(const std::string& /*map*/, const std::string& /*version*/) {
    return absl::UnimplementedError("this service keeps no levels");
  }
};

}  // namespace reel
