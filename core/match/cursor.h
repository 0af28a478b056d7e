// The one mechanism behind Read and KillCam, for files and for the store: send the windows that
// cover a range, and follow the live edge where the range runs past it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

#include "core/match/run.h"
#include "reel/source.h"
#include "reel/v1/read.pb.h"

namespace reel {

// One match, as a cursor reads it. What a later call gives includes all that an earlier one did.
class MatchView {
 public:
  virtual ~MatchView() = default;

  virtual absl::StatusOr<v1::Summary> Summary() = 0;
  virtual absl::StatusOr<std::string> PackedHeader() = 0;
  virtual absl::StatusOr<std::vector<Event>> Events() = 0;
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
};

using ClipRequest = std::variant<ReadRequest, KillCamRequest>;

// Never waits, and has no thread: its owner polls it again when the match has changed.
class Cursor {
 public:
  enum class Progress { kResponse, kWaiting, kDone };

  Cursor(std::shared_ptr<MatchView> match, ClipRequest request);

  absl::StatusOr<Progress> Poll(v1::ReadResponse& response);

 private:
  // How far one track has been sent.
  struct Place {
    std::optional<Tick> window;
    uint64_t next_number = 0;
    std::optional<std::pair<WriterId, uint64_t>> baseline;
  };

  // Each returns false if the match has yet to reach what is asked for.
  absl::StatusOr<bool> Plan(const v1::Summary& summary, v1::Clip& clip);
  absl::StatusOr<bool> PlanKillCam(const MatchInfo& match, v1::Clip& clip);
  absl::StatusOr<bool> PlanRead(const MatchInfo& match);

  // Queues one more window, or what is new of the open one. Returns false if there was nothing.
  absl::StatusOr<bool> Gather(const v1::Summary& summary);
  // Takes the track's next unsent chunks that start by `through`, all from one window.
  absl::StatusOr<std::vector<Chunk>> Take(TrackId track, Tick through);
  absl::Status TakeBaseline(const Envelope& opening, std::vector<Chunk>& chunks);
  absl::Status Tolerate(const absl::Status& status);
  void Queue(const std::vector<Chunk>& chunks);

  std::shared_ptr<MatchView> match_;
  ClipRequest request_;
  std::optional<TickRange> ticks_;  // Set once the clip is planned.
  std::optional<Tick> death_;
  std::map<TrackId, Place> places_;
  std::vector<v1::Run> queued_;
  std::vector<std::string> damage_;
  bool finished_ = false;
};

}  // namespace reel
