#include "services/read/kill_cam_viewer.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "core/query/kill_cam.h"
#include "core/query/requests.h"
#include "services/access/kill_cam_view.h"
#include "services/read/viewer_reply.h"

namespace reel {
namespace {

// Until its match is complete, a killcam token gets what the recorder cut, and nothing else.
//
// The "run-up" is the part of the clip before the death, and the "tail" is the part after it.
class KillCamViewer final : public ViewerReply {
 public:
  KillCamViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match,
                KillCamRequest request)
      : ViewerReply(context, std::move(match)),
        request_(std::move(request)),
        awaited_tick_(request_.at.value_or(kNoTick)) {}

  bool is_nonblocking() const override {
    return context().IsCheapToRead(request_.match, cursor_ ? death_tick_ : request_.at);
  }

 private:
  static constexpr Tick kNoTick = -1;
  // The tail is held back only if the run-up is at least this many times as long.
  static constexpr Tick kMinRunUpToTail = 3;
  // It is held for one and a half times its length, at most.
  static constexpr double kHoldMsPerTailSecond = 1500;
  // A player who has this much left to play can wait for the match's next change.
  static constexpr double kEnoughToPlayMs = 250;
  static constexpr double kStalledMs = 2000;
  static constexpr double kPollIntervalMs = 1000;

  absl::StatusOr<Part> Next() override {
    if (context().now_ms() >= stop_waiting_ms_) awaited_tick_ = kNoTick;
    const bool is_too_early = context().SleepUntilTick(awaited_tick_);
    if (is_too_early) return Part();
    if (!cursor_) REEL_RETURN_IF_ERROR(OpenCursor());
    if (!cursor_) return Part();  // The death has yet to come.

    // The recorder cuts the run-up in a dozen pieces, which need not each be a message.
    if (cut_ != nullptr && UnplayedMs() >= kEnoughToPlayMs) {
      REEL_ASSIGN_OR_RETURN(const bool is_cutting, cut_->IsCuttingRunUp());
      if (is_cutting) return Part();
    }

    REEL_ASSIGN_OR_RETURN(Part part, Read(*cursor_, [&](v1::Clip& clip) { OnOpening(clip); }));
    HoldTailIfReached();
    if (part.message != nullptr) last_sent_ms_ = context().now_ms();
    if (!part.is_pending() || !HasStalled()) return part;
    cursor_->EndEarly();
    return Read(*cursor_);
  }

  // Whether the game has paused, or its server has gone quiet, and the player is about to run out
  // of what it has been sent. It is better for the kill cam to end there than to freeze.
  bool HasStalled() const {
    const Cursor::Position* position = cursor_->position();
    if (position == nullptr || position->through < death_tick_) return false;
    const auto quiet_ms = static_cast<double>(context().now_ms() - last_sent_ms_);
    return quiet_ms >= std::max(kStalledMs, 2 * ms_per_tick_) && UnplayedMs() <= kPollIntervalMs;
  }

  // How much the player has been sent and has yet to play, if it began at once.
  double UnplayedMs() const {
    const Cursor::Position* position = cursor_->position();
    if (position == nullptr) return 0;
    const auto sent_ticks = static_cast<double>(position->through - position->ticks.from);
    return ms_per_tick_ * sent_ticks - static_cast<double>(context().now_ms() - opened_ms_);
  }

  // Opens a cursor on the cut or on the match. It opens none if the death has yet to come.
  absl::Status OpenCursor() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, view()->Summary());
    REEL_ASSIGN_OR_RETURN(const v1::Header listing, view()->Listing());
    const MatchInfo match = FromWire(FromWire(listing), summary);
    ms_per_tick_ = 1000 / match.header.tick_rate;
    const bool is_victim = view()->visibility().own_deaths_only;
    const bool prefers_cut = request_.prefer_cut && (is_victim || view()->visibility().everything);
    const bool needs_cut = is_victim && match.state != MatchState::kComplete &&
                           !match.header.kill_cams.show_everything;
    if (needs_cut && !view()->cuts_kill_cams()) {
      return FailedPrecondition(
          "match {} comes from a recorder older than Reel 1.1, which cuts no kill cams, so its "
          "players get none until it is complete; upgrade the game server",
          Quoted(request_.match));
    }
    if (is_victim) LimitLength(match.header.kill_cams);
    REEL_ASSIGN_OR_RETURN(const std::optional<KillCamPlan> plan,
                          PlanKillCam(*view(), match, request_));
    if (!plan) return absl::OkStatus();

    if (needs_cut || prefers_cut) {
      std::shared_ptr<AuthorisedView> victims_view =
          is_victim ? view() : view()->AsVictim(request_.victim);
      REEL_ASSIGN_OR_RETURN(cut_, KillCamView::Open(std::move(victims_view), plan->death.tick));
    }
    if (cut_ != nullptr) {
      cut_death_ = plan->death;
      cursor_.emplace(cut_, ReadRequest{.from = std::max(plan->ticks.from, cut_->ticks().from),
                                        .to = std::min(plan->ticks.to, cut_->ticks().to),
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

  // Without this limit, a player could watch the living for a minute after each death.
  void LimitLength(const KillCamRules& rules) {
    const Config& config = context().config();
    request_.seconds_before = std::min({request_.seconds_before.value_or(rules.seconds_before),
                                        rules.seconds_before, config.killcam_seconds_before});
    request_.seconds_after = std::min({request_.seconds_after.value_or(rules.seconds_after),
                                       rules.seconds_after, config.killcam_seconds_after});
  }

  void OnOpening(v1::Clip& clip) {
    context().metrics().kill_cam.Observe(SecondsSince(requested_at_));
    if (cut_death_) {
      *clip.mutable_subject() = ToWire(*cut_death_);
      clip.set_is_cut(true);
    }
    opened_ms_ = context().now_ms();
    death_tick_ = clip.subject().tick();
    const Tick run_up_ticks = death_tick_ - clip.ticks().from();
    const Tick tail_ticks = clip.ticks().to() - death_tick_;
    if (run_up_ticks >= kMinRunUpToTail * tail_ticks) {
      tail_to_hold_ = {std::max(death_tick_, clip.recorded().to()), clip.ticks().to()};
    }
  }

  // The tail is not needed until the run-up has played, so it can go as one message and not twenty.
  // If the game stalls, the wait times out and the tail is sent as it comes.
  void HoldTailIfReached() {
    const Cursor::Position* position = cursor_->position();
    if (!tail_to_hold_ || position == nullptr || position->through < tail_to_hold_->from) return;
    awaited_tick_ = tail_to_hold_->to;
    tail_to_hold_.reset();
    const double tail_seconds = request_.seconds_after.value_or(KillCamRules().seconds_after);
    stop_waiting_ms_ = context().now_ms() + std::llround(kHoldMsPerTailSecond * tail_seconds);
  }

  KillCamRequest request_;
  std::optional<Cursor> cursor_;
  // These two are set if the cursor reads a cut.
  std::shared_ptr<KillCamView> cut_;
  std::optional<Event> cut_death_;
  std::optional<TickRange> tail_to_hold_;
  // The match is not read until it has reached this tick, or until `stop_waiting_ms_`.
  Tick awaited_tick_;
  int64_t stop_waiting_ms_ = std::numeric_limits<int64_t>::max();
  Tick death_tick_ = 0;
  double ms_per_tick_ = 0;
  int64_t opened_ms_ = 0;
  int64_t last_sent_ms_ = 0;
  const std::chrono::steady_clock::time_point requested_at_ = std::chrono::steady_clock::now();
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> StartKillCam(RequestContext& context,
                                                    const v1::KillCamRequest& request) {
  REEL_ASSIGN_OR_RETURN(
      auto match, context.OpenTracks({Permission::kKillCam, request.match(), request.victim()}));
  KillCamRequest parsed = FromWire(request);
  REEL_RETURN_IF_ERROR(Validate(parsed));
  return std::make_unique<KillCamViewer>(context, std::move(match), std::move(parsed));
}

}  // namespace reel
