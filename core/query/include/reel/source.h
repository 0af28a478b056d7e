// Where matches are read from. A .reel file (reel/file.h), a remote service (reel/client.h) and a
// store in this process (reel/embedded.h) all stand behind Source, so what plays one plays them
// all.
//
//   auto stream = source.KillCam({.match = "final-3", .victim = "bo"});
//   reel::Player player(std::move(stream));
//
// A Source may be used from any thread. What gives a stream returns at once; the rest block.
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
  // Chooses the death nearest to this tick, and not the latest. Waits until a live match has it.
  std::optional<Tick> at;
  bool exact = false;                    // Only a death on `at` itself will do.
  std::optional<double> seconds_before;  // The match's own, unless they are given.
  std::optional<double> seconds_after;
  std::optional<Duration> timeout;
  std::optional<double> at_seconds;  // In place of `at`: counted from the match's first tick.
  // Asks for what the recorder cut for the victim, while the service keeps it, even if the caller
  // may have the whole world. A game that asks for no tokens then plays what its players will get.
  bool prefer_cut = false;
  bool timeout_grows = false;  // By the clip's length, once that is known.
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
  std::string audience;  // As in HighlightQuery.
};

struct Clip {
  MatchHeader header;            // With the map that the clip starts on.
  TickRange ticks;               // A live match, or its segment, may end before the range does.
  std::optional<Event> subject;  // A kill cam's death.
  std::optional<SharedClip> shared;
  TickRange recorded;  // Of the whole match when the clip was opened, as the caller may know it.
  // Present if the match was live: about how long there is between deliveries at its edge.
  std::optional<double> live_period_seconds;
  // Its first tick was lost. If it was merely skipped, the clip opens with the state then in force.
  bool starts_in_gap = false;
};

struct Delivery {
  std::vector<Chunk> chunks;
  std::vector<std::string> damage;  // What had to be left out, and why.
};

// The windows that cover a clip, each after its baseline. A chunk of the main track comes after
// those of every other state track for the same ticks.
class ChunkStream {
 public:
  virtual ~ChunkStream() = default;

  // Blocks until the clip is known. Comes first, and once.
  virtual absl::StatusOr<Clip> Open() = 0;
  // Blocks until there are more chunks. Gives nothing at the end of the clip.
  virtual absl::StatusOr<std::optional<Delivery>> Next() = 0;
  // Makes those two fail promptly. The only method that another thread may call.
  virtual void Cancel() = 0;
};

class Source {
 public:
  virtual ~Source() = default;

  virtual absl::StatusOr<MatchInfo> Info(const std::string& match) = 0;
  // The indexed events, in the order in which they happened. It fails for a type that the header
  // keeps out of the index, since those are in the frames alone.
  virtual absl::StatusOr<std::vector<Event>> Events(const EventQuery& query) = 0;
  // The best plays, of which the first is the play of the match.
  virtual absl::StatusOr<std::vector<Highlight>> Highlights(const HighlightQuery& query) = 0;
  virtual std::unique_ptr<ChunkStream> Read(const ReadRequest& request) = 0;
  virtual std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) = 0;
  virtual std::unique_ptr<ChunkStream> Spectate(const SpectateRequest& request) = 0;
  // Every change to a player's name or team, in order of tick.
  virtual absl::StatusOr<std::vector<RosterEntry>> Roster(const RosterQuery& /*query*/) {
    return absl::UnimplementedError("this source keeps no roster");
  }
};

struct MatchQuery {
  std::string player;      // Only matches that this player was in.
  std::string page_token;  // Empty for the first page.
};

struct MatchPage {
  std::vector<MatchInfo> matches;  // Newest first; without schemas, gaps, players or tracks.
  std::string next;                // The token for the next page; empty on the last.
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
  std::optional<TickRange> ticks;   // That it held.
  std::vector<std::string> damage;  // What could not be read, or was refused.
};

// Gives a token, when the first is needed and whenever the last is refused. It may block, and is
// called on whichever thread found the need, but never on two at once.
using TokenSource = std::function<absl::StatusOr<std::string>()>;

// A source that holds many matches, and takes more.
class Service : public Source {
 public:
  virtual absl::StatusOr<MatchPage> List(const MatchQuery& query) = 0;
  virtual std::unique_ptr<ChunkSink> NewSink() = 0;
  // Sends what a recorder left in a spool, which fills the gap. Doing so twice does no harm.
  virtual absl::StatusOr<ImportedSpool> ImportSpool(const std::filesystem::path& path) = 0;

  // Those shared with the caller, by name.
  virtual absl::StatusOr<std::vector<SharedClip>> Clips(const std::string& match) = 0;
  virtual std::unique_ptr<ChunkStream> ReadClip(const ClipRequest& request) = 0;

  // For a game server to hand to a player: it allows that player's kill cams and clips in a match
  // that is not yet complete. It is empty if the service asks for no tokens.
  virtual absl::StatusOr<std::string> PlayerToken(const PlayerTokenRequest& request) = 0;
  // The same service, over the same connection, for another caller.
  virtual std::unique_ptr<Service> WithTokens(TokenSource tokens) = 0;

  // The rest are for an admin. Retention leaves what is pinned, with all that it needs to play.
  virtual absl::Status Pin(const PinRequest& request) = 0;
  // Takes away every pin, or those of the clips that lie within the ticks.
  virtual absl::Status Unpin(const PinRequest& request) = 0;
  // Lets anyone spectate it over HTTP, and shared caches keep it.
  virtual absl::Status Publish(const PublishRequest& request) = 0;
  // Its id stays taken, so that no recorder or spool can bring it back.
  virtual absl::Status Delete(const DeleteRequest& request) = 0;
  // Saves the whole store as it stands at one instant, for `reel restore`.
  virtual absl::Status Backup(const BackupRequest& request) = 0;
};

}  // namespace reel
