#include "core/remote/service_stream.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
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
    if (delivery)
      std::erase_if(delivery->chunks, [&](const Chunk& one) { return !Note(one.envelope); });
    return delivery;
  }

  void Cancel() override {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    if (exchange_ != nullptr) exchange_->Cancel();
    interrupted_.notify_all();
  }

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    std::optional<Deadline> give_up;
    for (Duration pause = kFirstPause; failure_.ok(); pause = std::min(2 * pause, kLongestPause)) {
      const bool fresh = exchange_ == nullptr;
      if (fresh) Dial();
      absl::StatusOr<bool> received = exchange_->Receive(response);
      if (received.ok()) {
        if (*received && !clip_) Pin(response.clip());
        if (*received && response.has_clip() && response.clip().is_cut() != is_cut_)
          return failure_ = NotFound("the rest of the kill cam is no longer kept");
        return received;
      }
      if (absl::IsDeadlineExceeded(received.status()) && ExtendDeadline()) continue;
      if (!give_up) give_up = DeadlineIn(outage_);
      // A token that expired in mid-stream is renewed by the next call, but one that is refused at
      // once has had its chance.
      const bool mends =
          absl::IsUnauthenticated(received.status()) ? !fresh : MayPass(received.status());
      if (!clip_ || !mends || !Pause(pause, *give_up)) failure_ = received.status();
    }
    if (!absl::IsDeadlineExceeded(failure_)) return failure_;
    return DeadlineExceeded("time ran out before all the ticks that were asked for had come");
  }

  // A connection that drops shows as any of the first three.
  static bool MayPass(const absl::Status& status) {
    return absl::IsUnavailable(status) || absl::IsCancelled(status) || absl::IsInternal(status) ||
           absl::IsResourceExhausted(status);
  }

  void Dial() {
    if (auto* read = std::get_if<ReadRequest>(&request_); read != nullptr && reached_)
      read->from = std::clamp(*reached_, clip_->from, clip_->to);
    std::unique_ptr<ClientCall> exchange = std::visit(
        [&](const auto& any) {
          return transport_->Call(RouteOf(any), ToWire(any).SerializeAsString(), deadline_);
        },
        request_);
    const std::lock_guard lock(mutex_);
    exchange_ = std::move(exchange);
    if (cancelled_) exchange_->Cancel();
  }

  // Makes the request one that would give this very clip again, whatever the match has done since.
  void Pin(const v1::Clip& clip) {
    clip_ = {clip.ticks().from(), std::max(clip.ticks().from(), clip.ticks().to())};
    if (const auto* spectate = std::get_if<SpectateRequest>(&request_))
      request_ = ReadRequest{.match = spectate->match, .follow = true};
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

  // Adds the clip's length, if that was asked for and has not been done.
  bool ExtendDeadline() {
    const absl::StatusOr<MatchHeader> header = UnpackHeader(std::exchange(packed_header_, ""));
    if (!header.ok()) return false;
    const double seconds = static_cast<double>(clip_->to - clip_->from) / header->tick_rate;
    deadline_ += std::chrono::ceil<Duration>(
        std::chrono::duration<double>(std::min(seconds, 2 * kMaxKillCamSeconds)));
    const std::lock_guard lock(mutex_);
    exchange_.reset();
    return true;
  }

  // Gives whether to try again.
  bool Pause(Duration pause, Deadline give_up) {
    std::unique_lock lock(mutex_);
    const std::unique_ptr<ClientCall> broken = std::move(exchange_);
    const Deadline next = DeadlineIn(pause);
    return next < give_up &&
           !interrupted_.wait_until(lock, std::min(next, deadline_), [&] { return cancelled_; });
  }

  // Gives false for a chunk that has been given before. A track's chunks come in order of window
  // and number, its baselines among them.
  bool Note(const Envelope& envelope) {
    const std::pair place(envelope.window, envelope.number);
    const auto [last, first] = places_.try_emplace(envelope.track, place);
    if (!first && place <= last->second) return false;
    last->second = place;
    if (envelope.track == kMainTrack && !envelope.is_baseline && envelope.parts_after == 0)
      reached_ = envelope.last_tick;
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
  std::optional<Tick> reached_;
  std::map<TrackId, std::pair<Tick, uint64_t>> places_;

  std::mutex mutex_;
  std::condition_variable interrupted_;
  bool cancelled_ = false;
  std::unique_ptr<ClientCall> exchange_;
};

}  // namespace

std::unique_ptr<ChunkStream> NewServiceStream(std::shared_ptr<Transport> transport,
                                              StreamRequest request, absl::Status refusal,
                                              Duration outage) {
  return std::make_unique<ServiceStream>(std::move(transport), std::move(request),
                                         std::move(refusal), outage);
}

}  // namespace reel
