// One match, wherever it is kept, as a cursor reads it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/base/direction.h"
#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

// Summary comes first, and the other methods then give at least all that it spoke of. A view is
// used from one thread at a time, unless its maker says otherwise.
class MatchView {
 public:
  virtual ~MatchView() = default;

  using EventVisitor = std::function<bool(const Event& event)>;  // Returns whether to go on.

  virtual absl::StatusOr<v1::Summary> Summary() = 0;  // Without its players and its maps.
  virtual absl::StatusOr<std::string> PackedHeader() = 0;
  virtual absl::StatusOr<v1::Header> Listing() = 0;  // The header, without its components.
  virtual absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) = 0;
  // Goes through the events of one of core/model/topics.h, starting with those on this tick.
  virtual absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                                  const EventVisitor& visit) = 0;
  virtual absl::StatusOr<std::vector<RosterEntry>> Roster() = 0;  // Every change, in order.

  // The first tick of the track's last window to start at or before `tick`, and of its first to
  // start after it.
  virtual absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) = 0;
  virtual absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) = 0;

  // Each appends chunks in order, and may stop once they reach `through`. With DataLoss, it has
  // appended those before the damage.
  virtual absl::Status ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                                  std::vector<Chunk>& chunks) = 0;
  virtual absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                    std::vector<Chunk>& chunks) = 0;

  absl::StatusOr<std::vector<Event>> Events();
  // The first event that VisitTopic would give.
  absl::StatusOr<std::optional<Event>> Nearest(std::string_view topic, Tick from,
                                               Direction direction);
  // The summary with its players and its maps, which takes reading the whole roster.
  absl::StatusOr<v1::Summary> FullSummary(size_t most_player_bytes);
};

}  // namespace reel
