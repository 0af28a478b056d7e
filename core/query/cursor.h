// The one mechanism behind Read, KillCam and Spectate, for files and for the store: send the
// windows that cover a range, and follow the live edge where the range runs past it.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

#include "core/query/kill_cam.h"
#include "core/query/match_view.h"
#include "reel/source.h"
#include "reel/v1/read.pb.h"

namespace reel {

using CursorRequest = std::variant<ReadRequest, KillCamRequest, KillCamPlan, SpectateRequest>;

// A cursor never waits for a live match, and has no thread. Its owner polls it again when the match
// has changed. For one thread at a time.
class Cursor {
 public:
  enum class Progress { kResponse, kWaiting, kDone };

  // How far one track has been sent.
  struct Place {
    std::optional<Tick> window;
    uint64_t next_number = 0;
    std::optional<std::pair<WriterId, uint64_t>> baseline;  // The last one that was sent.
  };

  // All that another cursor needs to go on from where this one is.
  struct Position {
    TickRange ticks;
    std::map<TrackId, Place> places;
    Tick through = -1;  // The last tick that has been sent.
  };

  Cursor(std::shared_ptr<MatchView> match, CursorRequest request);
  Cursor(std::shared_ptr<MatchView> match, Position position);

  // Returns kResponse if it has filled in `response`, kWaiting if a live match has nothing more
  // yet, and kDone at the end of the clip.
  absl::StatusOr<Progress> Poll(v1::ReadResponse& response);

  // Ends the clip with what has been sent, and waits for no more of a live match.
  void EndEarly() { position_.ticks.to = std::min(position_.ticks.to, position_.through); }

  // Whether nothing will follow the response that was just given.
  bool finished() const { return finished_ && queued_.empty(); }
  // Null until the clip is planned, and while runs that have been read are waiting to be sent.
  const Position* position() const { return planned_ && queued_.empty() ? &position_ : nullptr; }

 private:
  // Each sets the range, or returns false if the match has yet to reach what is asked for.
  absl::StatusOr<bool> Plan(const v1::Summary& summary, v1::Clip& clip);
  absl::StatusOr<bool> Plan(const MatchInfo& match, const ReadRequest& request);
  absl::StatusOr<bool> Plan(const MatchInfo& match, const KillCamRequest& request);
  absl::StatusOr<bool> Plan(const MatchInfo& match, const KillCamPlan& plan);
  absl::StatusOr<bool> Plan(const MatchInfo& match, const SpectateRequest& request);
  absl::Status SetClipMap(const MatchHeader& header, v1::Clip& clip);

  // Queues the runs of the next response, and finds out whether they are the last.
  absl::Status FillQueue(const v1::Summary& summary);
  // Queues one more window, or what is new of the open one. Returns false if there was nothing.
  absl::StatusOr<bool> QueueWindow(const v1::Summary& summary);
  // Returns the track's next unsent chunks that start by `through`, all from one window.
  absl::StatusOr<std::vector<v1::Run>> ReadNextChunks(TrackId track, Tick through);
  // Puts the window's baseline in front of its runs, unless that has been sent already.
  absl::Status PrependBaseline(TrackId track, std::vector<v1::Run>& runs);
  void Queue(std::vector<v1::Run> runs);
  size_t QueuedBytes() const;

  std::shared_ptr<MatchView> match_;
  CursorRequest request_;
  bool planned_ = false;
  Position position_;
  std::optional<Event> death_;
  std::vector<v1::Run> queued_;
  std::vector<std::string> damage_;
  bool finished_ = false;
};

}  // namespace reel
