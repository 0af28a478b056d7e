// One match, wherever it is kept, as a cursor reads it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/base/direction.h"
#include "core/model/run.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

// Call Summary first. The other methods then return at least all that the summary describes. A view
// is for one thread at a time, unless its maker says otherwise.
class MatchView {
 public:
  virtual ~MatchView() = default;

  using EventVisitor = std::function<bool(const Event& event)>;  // Returns whether to go on.

  virtual absl::StatusOr<v1::Summary> Summary() = 0;  // Without its players and its maps.
  virtual absl::StatusOr<std::string> PackedHeader() = 0;
  virtual absl::StatusOr<v1::Header> Listing() = 0;  // The header, without its components.
  virtual absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) = 0;
  // Visits the events of a topic (core/model/topics.h), starting with those on this tick.
  virtual absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                                  const EventVisitor& visit) = 0;
  virtual absl::StatusOr<std::vector<RosterEntry>> Roster() = 0;  // Every change, in order.

  // Each returns the first tick of a window of the track. WindowAt finds the last that starts at or
  // before `tick`, and WindowAfter the first that starts after it.
  virtual absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) = 0;
  virtual absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) = 0;

  // Each appends chunks in order. If either fails with DataLoss, it has appended the chunks that
  // come before the damage.
  virtual absl::Status ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                                  std::vector<v1::Run>& runs) = 0;
  virtual absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                    std::vector<Chunk>& chunks) = 0;

  absl::StatusOr<std::vector<Event>> Events();
  // The first event that VisitTopic would give.
  absl::StatusOr<std::optional<Event>> Nearest(std::string_view topic, Tick from,
                                               Direction direction);
  // Changes the header's map and its version to those of this tick. Returns whether any segment has
  // named a map by then.
  absl::StatusOr<bool> SetMapAt(Tick tick, MatchHeader& header);
  // The summary with its players and its maps, which takes reading the whole roster.
  absl::StatusOr<v1::Summary> FullSummary(size_t max_player_bytes);
};

}  // namespace reel
