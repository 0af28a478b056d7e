#include "core/remote/service_stream.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/mutex.h"
#include "core/query/requests.h"
#include "core/query/response_stream.h"
#include "core/remote/routes.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr Duration kFirstPause(20);
constexpr Duration kLongestPause(1000);

std::string_view RouteOf(const ReadRequest& /*request*/) { return routes::kRead; }
std::string_view RouteOf(const KillCamRequest& /*request*/) { return routes::kKillCam; }
std::string_view RouteOf(const SpectateRequest& /*request*/) { return routes::kSpectate; }
std::string_view RouteOf(const ClipRequest& /*request*/) { return routes::kReadClip; }

class ServiceStream final : public ResponseStream {
 public:
  ServiceStream(std::shared_ptr<Transport> transport, StreamRequest request, absl::Status refusal,
                Duration outage)
      : transport_(std::move(transport)),
        request_(std::move(request)),
        deadline_(DeadlineIn(std::visit([](const auto& any) { return any.timeout; }, request_))),
        outage_(outage),
        failure_(std::move(refusal)) {}

  absl::StatusOr<std::optional<Delivery>> Next() override {
    REEL_ASSIGN_OR_RETURN(std::optional<Delivery> delivery, ResponseStream::Next());
    if (!delivery) return delivery;
    std::erase_if(delivery->chunks,
                  [&](const Chunk& chunk) { return !MarkDelivered(chunk.envelope); });
    return delivery;
  }

  void Cancel() override {
    const MutexLock lock(mutex_);
    cancelled_ = true;
    if (call_ != nullptr) call_->Cancel();
    interrupted_.notify_all();
  }

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    std::optional<Deadline> give_up;
    for (Duration pause = kFirstPause; failure_.ok(); pause = std::min(2 * pause, kLongestPause)) {
      const bool fresh = call_ == nullptr;
      if (fresh) StartCall();
      absl::StatusOr<bool> received = call_->Receive(response);
      if (received.ok()) {
        if (!*received) return false;
        if (!clip_) PinRequestTo(response.clip());
        if (!response.has_clip() || response.clip().is_cut() == is_cut_) return true;
        failure_ = NotFound("the rest of the kill cam is no longer kept");
        break;
      }
      const absl::Status& error = received.status();
      if (absl::IsDeadlineExceeded(error)) {
        const bool extended = ExtendDeadline();
        if (extended) continue;
      }
      if (!give_up) give_up = DeadlineIn(outage_);
      // A token that expired in mid-stream is renewed by the next call. If a fresh call's token is
      // refused, renewing has been tried already.
      const bool may_recover = absl::IsUnauthenticated(error) ? !fresh : IsTransient(error);
      bool retry = clip_ && may_recover;
      if (retry) retry = WaitToRetry(pause, *give_up);
      if (!retry) failure_ = error;
    }
    if (!absl::IsDeadlineExceeded(failure_)) return failure_;
    return DeadlineExceeded("time ran out before all the ticks that were asked for had come");
  }

  // A connection that drops shows as Unavailable, Cancelled or Internal.
  static bool IsTransient(const absl::Status& status) {
    return absl::IsUnavailable(status) || absl::IsCancelled(status) || absl::IsInternal(status) ||
           absl::IsResourceExhausted(status);
  }

  void StartCall() {
    auto* read = std::get_if<ReadRequest>(&request_);
    if (read != nullptr && last_whole_tick_) {
      read->from = std::clamp(*last_whole_tick_, clip_->from, clip_->to);
    }
    std::unique_ptr<ClientCall> call = std::visit(
        [&](const auto& any) {
          return transport_->Call(RouteOf(any), ToWire(any).SerializeAsString(), deadline_);
        },
        request_);
    const MutexLock lock(mutex_);
    call_ = std::move(call);
    if (cancelled_) call_->Cancel();
  }

  // Makes the request one that would give this very clip again, whatever the match has done since.
  void PinRequestTo(const v1::Clip& clip) {
    clip_ = {clip.ticks().from(), std::max(clip.ticks().from(), clip.ticks().to())};
    if (const auto* spectate = std::get_if<SpectateRequest>(&request_)) {
      request_ = ReadRequest{.match = spectate->match, .follow = true};
    }
    if (auto* read = std::get_if<ReadRequest>(&request_)) {
      read->from = clip_->from;
      read->to = clip_->to;
    } else if (auto* kill_cam = std::get_if<KillCamRequest>(&request_)) {
      kill_cam->at = clip.subject().tick();
      kill_cam->at_seconds.reset();
      kill_cam->exact = true;
      // The match may be complete by then, and its own chunks would not follow on from a cut's.
      is_cut_ = clip.is_cut();
      kill_cam->prefer_cut = is_cut_;
      if (kill_cam->timeout_grows) packed_header_ = clip.packed_header();
    }
  }

  // Adds the clip's length to the deadline, once, if the request asked for that. Returns whether it
  // did.
  bool ExtendDeadline() {
    const absl::StatusOr<MatchHeader> header = UnpackHeader(packed_header_);
    packed_header_.clear();
    if (!header.ok()) return false;
    const double seconds = static_cast<double>(clip_->to - clip_->from) / header->tick_rate;
    deadline_ += std::chrono::ceil<Duration>(
        std::chrono::duration<double>(std::min(seconds, 2 * kMaxKillCamSeconds)));
    const MutexLock lock(mutex_);
    call_.reset();
    return true;
  }

  // Drops the broken call, and pauses. Returns false if it is time to give up, or on Cancel.
  bool WaitToRetry(Duration pause, Deadline give_up) {
    MutexLock lock(mutex_);
    const std::unique_ptr<ClientCall> broken = std::move(call_);
    const Deadline next = DeadlineIn(pause);
    if (next >= give_up) return false;
    interrupted_.wait_until(lock, std::min(next, deadline_),
                            [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return cancelled_; });
    return !cancelled_;
  }

  // Returns false for a chunk that has been delivered before. A track's chunks come in order of
  // window and number, its baselines among them.
  bool MarkDelivered(const Envelope& envelope) {
    const std::pair position(envelope.window, envelope.number);
    const auto [last, is_first] = last_positions_.try_emplace(envelope.track, position);
    if (!is_first && position <= last->second) return false;
    last->second = position;
    if (envelope.track == kMainTrack && !envelope.is_baseline && envelope.parts_after == 0) {
      last_whole_tick_ = envelope.last_tick;
    }
    return true;
  }

  const std::shared_ptr<Transport> transport_;
  StreamRequest request_;
  Deadline deadline_;
  const Duration outage_;
  absl::Status failure_;
  std::optional<TickRange> clip_;  // Once it has opened.
  bool is_cut_ = false;
  std::string packed_header_;  // Only while the deadline may grow.
  std::optional<Tick> last_whole_tick_;
  std::map<TrackId, std::pair<Tick, uint64_t>> last_positions_;  // Window and number.

  Mutex mutex_;
  std::condition_variable interrupted_;
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
  // Only the reading thread changes this, with the mutex held, so that thread may use it without.
  std::unique_ptr<ClientCall> call_;
};

}  // namespace

std::unique_ptr<ChunkStream> NewServiceStream(std::shared_ptr<Transport> transport,
                                              StreamRequest request, absl::Status refusal,
                                              Duration outage) {
  return std::make_unique<ServiceStream>(std::move(transport), std::move(request),
                                         std::move(refusal), outage);
}

}  // namespace reel
