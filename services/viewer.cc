#include "services/viewer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/match/kill_cam.h"
#include "core/match/requests.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Reads from the store, with a cursor of its own.
class Reader : public Reply {
 public:
  ~Reader() override { caller().metrics().viewers.Decrement(); }

 protected:
  Reader(Caller& caller, std::shared_ptr<GuardedView> view)
      : Reply(caller), view_(std::move(view)) {
    caller.metrics().viewers.Increment();
  }

  absl::StatusOr<Turn> Read(Cursor& cursor,
                            const std::function<void(v1::Clip&)>& on_opening = nullptr) const {
    v1::ReadResponse response;
    REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor.Poll(response));
    if (progress != Cursor::Progress::kResponse)
      return Turn{.last = progress == Cursor::Progress::kDone};
    if (response.has_clip()) {
      v1::Clip& clip = *response.mutable_clip();
      if (clip.has_live_period_seconds() && view_->sight().delay_seconds > 0)
        clip.set_live_period_seconds(1);
      if (on_opening) on_opening(clip);
    }
    return TurnOf(response, cursor.finished());
  }

  const std::shared_ptr<GuardedView>& view() const { return view_; }

 private:
  const std::shared_ptr<GuardedView> view_;
};

// One who follows a match to its end takes a seat at a feed on reaching the live edge, and goes
// back to the store on falling behind it.
class Viewer final : public Reader {
 public:
  Viewer(Caller& caller, std::shared_ptr<GuardedView> match, CursorRequest request)
      : Reader(caller, std::move(match)),
        cursor_(std::make_unique<Cursor>(view(), std::move(request))) {}

  bool quick() const override { return seat_.has_value(); }

 private:
  absl::StatusOr<Turn> Next() override {
    if (seat_) {
      if (std::optional<Turn> turn = FromFeed()) return *std::move(turn);
      cursor_ = std::make_unique<Cursor>(view(), seat_->issue->after);
      seat_.reset();
    }
    REEL_ASSIGN_OR_RETURN(Turn turn, Read(*cursor_));
    const Cursor::Position* position = cursor_->position();
    const bool at_edge = turn.message == nullptr && !turn.last && position != nullptr;
    if (at_edge && position->ticks.to == kMaxTick && caller().watching()) TakeSeat(*position);
    return turn;
  }

  // Gives nothing if the feed can no longer serve this viewer.
  std::optional<Turn> FromFeed() {
    if (sent_ == seat_->issue->messages.size()) {
      const std::optional<Feed::IssuePtr> next =
          seat_->feed->After(*seat_->issue, caller().epoch());
      if (!next) return std::nullopt;
      if (*next == nullptr) return Turn();
      if (stranger_ && (*next)->insiders != seat_->issue->insiders && IsAmong(*(*next)->insiders))
        return std::nullopt;
      seat_->issue = *next;
      sent_ = 0;
    }
    return Turn{seat_->issue->messages[sent_++]};
  }

  void TakeSeat(const Cursor::Position& position) {
    const Sight& sight = view()->sight();
    // The insiders only ever grow, so one who is not among them now never was.
    stranger_ = !IsAmong(*view()->insiders());
    const std::string insider = stranger_ ? "" : sight.player;
    seat_ = caller().feeds().Join(
        {view()->serial(), sight.everything, sight.while_public, sight.delay_seconds, insider},
        position, [&] { return view()->For(insider); });
    if (seat_ && stranger_ && seat_->issue->insiders != nullptr && IsAmong(*seat_->issue->insiders))
      seat_.reset();
    if (!seat_) return;
    sent_ = seat_->issue->messages.size();
    cursor_.reset();
    view()->Shed();
  }

  bool IsAmong(const GuardedView::Players& players) const {
    return players.contains(view()->sight().player);
  }

  std::unique_ptr<Cursor> cursor_;  // Null while it has a seat.
  std::optional<Feeds::Seat> seat_;
  size_t sent_ = 0;  // Of the issue in hand.
  bool stranger_ = false;
};

class KillCamViewer final : public Reader {
 public:
  KillCamViewer(Caller& caller, std::shared_ptr<GuardedView> match, const KillCamRequest& request)
      : Reader(caller, std::move(match)),
        cursor_(view(), request),
        match_(request.match),
        seconds_after_(request.seconds_after),
        awaited_(request.at.value_or(-1)) {}

  bool quick() const override { return caller().IsLight(match_); }

 private:
  absl::StatusOr<Turn> Next() override {
    if (caller().now_ms() >= impatient_ms_) awaited_ = -1;
    if (caller().Await(awaited_)) return Turn();
    return Read(cursor_, [&](const v1::Clip& clip) {
      caller().metrics().kill_cam.Observe(SecondsSince(asked_));
      HoldTail(clip);
    });
  }

  // What follows the death is not wanted until the run-up has played, so it can go as one message
  // and not twenty. If the game stalls, it goes as it comes after all.
  void HoldTail(const v1::Clip& clip) {
    const Tick death = clip.subject().tick();
    if (cursor_.position() == nullptr || cursor_.position()->through < clip.recorded().to() ||
        death - clip.ticks().from() < kRunUpToTail * (clip.ticks().to() - death))
      return;
    awaited_ = clip.ticks().to();
    impatient_ms_ = caller().now_ms() + std::llround(1500 * seconds_after_);
  }

  static constexpr Tick kRunUpToTail = 3;

  Cursor cursor_;
  const std::string match_;
  const double seconds_after_;
  Tick awaited_;  // There is no use in looking before the match has this tick.
  int64_t impatient_ms_ = std::numeric_limits<int64_t>::max();
  const std::chrono::steady_clock::time_point asked_ = std::chrono::steady_clock::now();
};

class ClipViewer final : public Reader {
 public:
  ClipViewer(Caller& caller, std::shared_ptr<GuardedView> match, v1::ClipRequest request)
      : Reader(caller, std::move(match)), request_(std::move(request)) {}

 private:
  absl::StatusOr<Turn> Next() override {
    if (!cursor_) REEL_RETURN_IF_ERROR(Find());
    return cursor_ ? Read(*cursor_, [&](v1::Clip& clip) { *clip.mutable_shared() = clip_; })
                   : Turn();
  }

  absl::Status Find() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, view()->Summary());
    REEL_RETURN_IF_ERROR(view()->VisitClips(request_.name(), [&](const v1::StoredClip& stored) {
      if (stored.clip().name() != request_.name()) return false;
      clip_ = stored.clip();
      cursor_.emplace(
          stored.has_own() ? std::shared_ptr<MatchView>(view()->ViewOf(stored)) : view(),
          ReadRequest{.from = clip_.ticks().from(), .to = clip_.ticks().to(), .follow = true});
      return false;
    }));
    if (cursor_ || summary.state() == v1::Summary::STATE_LIVE) return absl::OkStatus();
    return NotFound("match {} has no clip {} that is shared with this caller",
                    Quoted(request_.match()), Quoted(request_.name()));
  }

  const v1::ClipRequest request_;
  v1::SharedClip clip_;
  std::optional<Cursor> cursor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> View(Caller& caller, const v1::ReadRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, caller.Show({Act::kBrowse, request.match()}));
  return std::make_unique<Viewer>(caller, std::move(match), FromWire(request));
}

absl::StatusOr<std::unique_ptr<Reply>> View(Caller& caller, const v1::SpectateRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, caller.Show({Act::kBrowse, request.match()}));
  return std::make_unique<Viewer>(caller, std::move(match), SpectateRequest());
}

absl::StatusOr<std::unique_ptr<Reply>> View(Caller& caller, const v1::KillCamRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match,
                        caller.Show({Act::kKillCam, request.match(), request.victim()}));
  KillCamRequest asked = FromWire(request);
  REEL_RETURN_IF_ERROR(Validate(asked));
  // Or else a player could watch the living for a minute after each death.
  if (match->sight().clips_alone) {
    asked.seconds_before = std::min(asked.seconds_before, caller.config().killcam_seconds_before);
    asked.seconds_after = std::min(asked.seconds_after, caller.config().killcam_seconds_after);
  }
  return std::make_unique<KillCamViewer>(caller, std::move(match), asked);
}

absl::StatusOr<std::unique_ptr<Reply>> View(Caller& caller, const v1::ClipRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, caller.Show({Act::kClips, request.match()}));
  return std::make_unique<ClipViewer>(caller, std::move(match), request);
}

}  // namespace reel
