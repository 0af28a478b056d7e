#include "services/read/viewer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "core/query/kill_cam.h"
#include "core/query/requests.h"
#include "reel/limits.h"
#include "services/access/kill_cam_view.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

// Reads from the store, with a cursor of its own.
class Reader : public Reply {
 public:
  ~Reader() override { context().metrics().viewers.Decrement(); }

 protected:
  Reader(RequestContext& context, std::shared_ptr<AuthorisedView> view)
      : Reply(context), view_(std::move(view)) {
    context.metrics().viewers.Increment();
  }

  absl::StatusOr<Part> Read(Cursor& cursor,
                            const std::function<void(v1::Clip&)>& on_opening = nullptr) const {
    v1::ReadResponse response;
    REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor.Poll(response));
    if (progress != Cursor::Progress::kResponse)
      return Part{.last = progress == Cursor::Progress::kDone};
    if (response.has_clip()) {
      v1::Clip& clip = *response.mutable_clip();
      if (clip.has_live_period_seconds() && view_->visibility().delay_seconds > 0)
        clip.set_live_period_seconds(1);
      if (on_opening) on_opening(clip);
    }
    return PartOf(response, cursor.finished());
  }

  const std::shared_ptr<AuthorisedView>& view() const { return view_; }

 private:
  const std::shared_ptr<AuthorisedView> view_;
};

// One who follows a match to its end takes a seat at a feed on reaching the live edge, and goes
// back to the store on falling behind it. One who has come through another node is offered a seat
// there instead.
class Viewer final : public Reader {
 public:
  // `from` is a request or a position. A relay stands for all of another node's audience.
  Viewer(RequestContext& context, std::shared_ptr<AuthorisedView> match, std::string id, auto from,
         bool relay = false)
      : Reader(context, std::move(match)),
        match_(std::move(id)),
        relay_(relay),
        cursor_(std::make_unique<Cursor>(view(), std::move(from))) {}

  bool is_nonblocking() const override { return seat_.has_value(); }

  void Annotate(internal::PeerTurn& turn) override {
    if (const Cursor::Position* at = seat_ ? seat_->position() : cursor_->position())
      *turn.mutable_after() = ToWire(*at);
    if (offer_) *turn.mutable_seat() = *offer_;
    const auto& insiders = seat_ ? seat_->insiders() : insiders_;
    if (relay_ && insiders != nullptr && std::exchange(told_, insiders) != insiders)
      turn.mutable_insiders()->mutable_players()->Add(insiders->begin(), insiders->end());
  }

 private:
  absl::StatusOr<Part> Next() override {
    if (seat_) {
      if (const std::optional<SharedMessage> message = seat_->Next(context().epoch()))
        return Part{*message};
      cursor_ = std::make_unique<Cursor>(view(), *seat_->position());
      seat_.reset();
      context().wake()();  // This turn was promised to be quick, and the store may not be.
      return Part();
    }
    REEL_ASSIGN_OR_RETURN(Part turn, Read(*cursor_));
    if (relay_) {
      REEL_ASSIGN_OR_RETURN(insiders_, view()->Insiders());
    }
    moved_ = moved_ || turn.message != nullptr;
    const Cursor::Position* position = cursor_->position();
    const bool at_edge = turn.message == nullptr && !turn.last && position != nullptr;
    if (!at_edge || position->ticks.to != kMaxTick || view()->archived()) return turn;
    if (context().forwarded() && !relay_) {
      // One who has just failed to find a seat would fail again from the same place.
      if (moved_) OfferSeat();
      turn.last = moved_;
    } else if (context().watching()) {
      TakeSeat(*position);
    }
    return turn;
  }

  FeedRegistry::Audience audience() const {
    const Visibility& visibility = view()->visibility();
    return {match_,
            view()->serial(),
            visibility.everything,
            visibility.while_public,
            visibility.delay_seconds,
            view()->is_insider() ? visibility.player : ""};
  }

  void TakeSeat(const Cursor::Position& position) {
    const FeedRegistry::Audience own = audience();
    seat_ = context().feeds().Join(own, view()->visibility().player, position, [&] {
      return NewStoreSource(view()->For(own.insider), position);
    });
    if (!seat_) return;
    cursor_.reset();
    view()->Shed();
  }

  void OfferSeat() {
    const FeedRegistry::Audience own = audience();
    internal::PeerTurn::Seat& offer = offer_.emplace();
    offer.set_serial(own.serial);
    offer.set_everything(own.everything);
    offer.set_while_public(own.while_public);
    offer.set_delay_seconds(own.delay_seconds);
    offer.set_insider(own.insider);
  }

  const std::string match_;
  const bool relay_;
  std::unique_ptr<Cursor> cursor_;  // Null while it has a seat.
  std::optional<FeedSubscription> seat_;
  bool moved_ = false;
  std::optional<internal::PeerTurn::Seat> offer_;
  std::shared_ptr<const AuthorisedView::Players> insiders_;  // Of a relay, as of its last read.
  std::shared_ptr<const AuthorisedView::Players> told_;
};

// Until its match is complete, a killcam token gets what the recorder cut, and nothing else.
class KillCamViewer final : public Reader {
 public:
  KillCamViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match,
                KillCamRequest request)
      : Reader(context, std::move(match)),
        request_(std::move(request)),
        awaited_(request_.at.value_or(-1)) {}

  bool is_nonblocking() const override { return context().IsLight(request_.match); }

 private:
  absl::StatusOr<Part> Next() override {
    if (context().now_ms() >= impatient_ms_) awaited_ = -1;
    if (context().Await(awaited_)) return Part();
    if (!cursor_) REEL_RETURN_IF_ERROR(Choose());
    if (!cursor_) return Part();
    REEL_ASSIGN_OR_RETURN(Part turn, Read(*cursor_, [&](v1::Clip& clip) { Open(clip); }));
    HoldTail();
    if (turn.message != nullptr) sent_ms_ = context().now_ms();
    if (turn.message != nullptr || turn.last || !HasStalled()) return turn;
    cursor_->EndEarly();
    return Read(*cursor_);
  }

  // Whether the game has paused, or its server has gone quiet, and the player is about to run out
  // of what it has been sent. It does better to end there than to freeze.
  bool HasStalled() const {
    const Cursor::Position* at = cursor_->position();
    if (at == nullptr || at->through < death_) return false;
    const double now = static_cast<double>(context().now_ms());
    const double playable_ms = ms_a_tick_ * static_cast<double>(at->through - at->ticks.from);
    return now - static_cast<double>(sent_ms_) >= std::max(kStalledMs, 2 * ms_a_tick_) &&
           now - static_cast<double>(opened_ms_) >= playable_ms - kBetweenPollsMs;
  }

  // Between the cut and the match, unless the death has yet to come.
  absl::Status Choose() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, view()->Summary());
    REEL_ASSIGN_OR_RETURN(const v1::Header listing, view()->Listing());
    const MatchInfo match = FromWire(FromWire(listing), summary);
    ms_a_tick_ = 1000 / match.header.tick_rate;
    const bool is_victim = view()->visibility().clips_alone;
    const bool prefers_cut = request_.prefer_cut && (is_victim || view()->visibility().everything);
    const bool needs_cut = is_victim && match.state != MatchState::kComplete &&
                           !match.header.kill_cams.show_everything;
    if (needs_cut && !view()->cuts_kill_cams()) {
      return FailedPrecondition(
          "match {} comes from a recorder older than Reel 1.1, which cuts no kill cams, so its "
          "players get none until it is complete; upgrade the game server",
          Quoted(request_.match));
    }
    if (is_victim) Shorten(match.header.kill_cams);
    REEL_ASSIGN_OR_RETURN(const std::optional<KillCamPlan> plan,
                          PlanKillCam(*view(), match, request_));
    if (!plan) return absl::OkStatus();

    std::shared_ptr<KillCamView> cut;
    if (needs_cut || prefers_cut) {
      REEL_ASSIGN_OR_RETURN(
          cut, KillCamView::Open(is_victim ? view() : view()->AsVictim(request_.victim),
                                 plan->death.tick));
    }
    if (cut != nullptr) {
      cut_death_ = plan->death;
      cursor_.emplace(cut, ReadRequest{.from = std::max(plan->ticks.from, cut->ticks().from),
                                       .to = std::min(plan->ticks.to, cut->ticks().to),
                                       .follow = true});
    } else if (needs_cut) {
      return NotFound(
          "no kill cam is kept for the death on tick {}, so it can be played only once match {} is "
          "complete",
          plan->death.tick, Quoted(request_.match));
    } else {
      cursor_.emplace(view(), *plan);
    }
    return absl::OkStatus();
  }

  // Or else a player could watch the living for a minute after each death.
  void Shorten(const KillCamRules& rules) {
    const Config& config = context().config();
    request_.seconds_before = std::min({request_.seconds_before.value_or(rules.seconds_before),
                                        rules.seconds_before, config.killcam_seconds_before});
    request_.seconds_after = std::min({request_.seconds_after.value_or(rules.seconds_after),
                                       rules.seconds_after, config.killcam_seconds_after});
  }

  void Open(v1::Clip& clip) {
    context().metrics().kill_cam.Observe(SecondsSince(asked_));
    if (cut_death_) {
      *clip.mutable_subject() = ToWire(*cut_death_);
      clip.set_is_cut(true);
    }
    opened_ms_ = context().now_ms();
    death_ = clip.subject().tick();
    if (death_ - clip.ticks().from() >= kRunUpToTail * (clip.ticks().to() - death_))
      tail_ = {std::max(death_, clip.recorded().to()), clip.ticks().to()};
  }

  // What follows the death is not wanted until the run-up has played, so it can go as one message
  // and not twenty. If the game stalls, it goes as it comes after all.
  void HoldTail() {
    if (!tail_ || cursor_->position() == nullptr || cursor_->position()->through < tail_->from)
      return;
    awaited_ = std::exchange(tail_, std::nullopt)->to;
    const double seconds = request_.seconds_after.value_or(KillCamRules().seconds_after);
    impatient_ms_ = context().now_ms() + std::llround(1500 * seconds);
  }

  static constexpr Tick kRunUpToTail = 3;
  static constexpr double kStalledMs = 2000;
  static constexpr double kBetweenPollsMs = 1000;

  KillCamRequest request_;
  std::optional<Cursor> cursor_;
  std::optional<Event> cut_death_;  // Present if the cursor reads a cut.
  std::optional<TickRange> tail_;   // Until it is held.
  Tick awaited_;                    // There is no use in looking before the match has this tick.
  Tick death_ = 0;
  double ms_a_tick_ = 0;
  int64_t opened_ms_ = 0;
  int64_t sent_ms_ = 0;  // When the last response was.
  int64_t impatient_ms_ = std::numeric_limits<int64_t>::max();
  const std::chrono::steady_clock::time_point asked_ = std::chrono::steady_clock::now();
};

class ClipViewer final : public Reader {
 public:
  ClipViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match,
             v1::ClipRequest request)
      : Reader(context, std::move(match)), request_(std::move(request)) {}

 private:
  absl::StatusOr<Part> Next() override {
    if (!cursor_) REEL_RETURN_IF_ERROR(Find());
    return cursor_ ? Read(*cursor_, [&](v1::Clip& clip) { *clip.mutable_shared() = clip_; })
                   : Part();
  }

  absl::Status Find() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, view()->Summary());
    REEL_RETURN_IF_ERROR(
        view()->VisitClips(request_.name(), [&](const internal::StoredClip& stored) {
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

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::ReadRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.Show({Permission::kBrowse, request.match()}));
  return std::make_unique<Viewer>(context, std::move(match), request.match(),
                                  CursorRequest(FromWire(request)));
}

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::SpectateRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.Show({Permission::kBrowse, request.match()}));
  return std::make_unique<Viewer>(context, std::move(match), request.match(),
                                  CursorRequest(SpectateRequest()));
}

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const internal::ResumeRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.Show({Permission::kBrowse, request.match()}));
  return std::make_unique<Viewer>(context, std::move(match), request.match(),
                                  FromWire(request.from()), request.relay());
}

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::KillCamRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match,
                        context.Show({Permission::kKillCam, request.match(), request.victim()}));
  KillCamRequest asked = FromWire(request);
  REEL_RETURN_IF_ERROR(Validate(asked));
  return std::make_unique<KillCamViewer>(context, std::move(match), std::move(asked));
}

absl::StatusOr<std::unique_ptr<Reply>> View(RequestContext& context,
                                            const v1::ClipRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.Show({Permission::kClips, request.match()}));
  return std::make_unique<ClipViewer>(context, std::move(match), request);
}

}  // namespace reel
