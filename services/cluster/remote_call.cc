#include "services/cluster/remote_call.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr auto kRepeatRequestAfter = 700ms;
// A holder is given up on after so many requests, and not after a time, so that a node that was
// itself frozen does not blame the others.
constexpr int kMaxUnansweredRepeats = 2;
constexpr auto kAvoidSilentNodeFor = 10s;

}  // namespace

RemoteCall::RemoteCall(Cluster& cluster, internal::PeerCall call, std::string match,
                       std::function<void()> wake)
    : cluster_(cluster),
      inbox_(cluster.inbox()),
      call_(std::move(call)),
      match_(std::move(match)),
      mailbox_{.wake = std::move(wake)} {
  PlanAttempts();
}

void RemoteCall::SetResumeRequest(internal::PeerCall& call, const std::string& match,
                                  const internal::Bookmark& from, bool relay) {
  internal::ResumeRequest request;
  request.set_match(match);
  *request.mutable_from() = from;
  request.set_relay(relay);
  call.set_route(std::string(kResumeRoute));
  call.set_request(request.SerializeAsString());
}

void RemoteCall::PlanAttempts() {
  std::vector<std::string> holders = cluster_.config().holders[call_.shard()];
  const auto first = static_cast<ptrdiff_t>(std::hash<std::string>()(match_) % holders.size());
  std::ranges::rotate(holders, holders.begin() + first);

  const MutexLock lock(inbox_.mutex_);
  const auto add_holders = [&](bool avoided,
                               bool lenient) ABSL_EXCLUSIVE_LOCKS_REQUIRED(inbox_.mutex_) {
    for (const std::string& node : holders) {
      const bool is_avoided = Clock::now() < inbox_.avoided_until_[node];
      if (is_avoided == avoided) attempts_.push_back({node, lenient});
    }
  };
  attempts_.clear();
  // A holder that is sure to be up to date is best, but while the log has no leader there is none.
  add_holders(/*avoided=*/false, /*lenient=*/false);
  add_holders(/*avoided=*/false, /*lenient=*/true);
  add_holders(/*avoided=*/true, /*lenient=*/true);
}

absl::StatusOr<std::optional<internal::PeerTurn>> RemoteCall::Poll() {
  if (subject_.empty()) {
    REEL_RETURN_IF_ERROR(cluster_.call_connection().status());
    BeginAttempt();
  }

  MutexLock lock(inbox_.mutex_);
  std::optional<internal::PeerTurn> response = std::exchange(mailbox_.response, std::nullopt);
  const bool failed = response && response->has_failure();
  if (mailbox_.received_any && !failed) {
    answered_ = true;
    unanswered_repeats_ = 0;
  }
  mailbox_.received_any = false;
  if (response) ++mailbox_.wanted;
  unread_time_ = std::chrono::duration_cast<Duration>(Clock::now() - mailbox_.arrived_at);
  const bool is_overdue = !response && Clock::now() >= requested_at_ + kRepeatRequestAfter;
  const bool is_silent = is_overdue && unanswered_repeats_ == kMaxUnansweredRepeats;
  if (is_overdue) ++unanswered_repeats_;
  if (is_silent) AvoidCurrentNode();
  lock.unlock();

  if (failed || is_silent) {
    REEL_RETURN_IF_ERROR(
        FailOver(failed ? FromWire(response->failure()) : Unavailable("it does not answer")));
    return std::nullopt;
  }
  if (response) {
    has_given_response_ = true;
    resume_from_ = response->has_after() ? std::optional(response->after()) : std::nullopt;
    if (!response->last()) RequestResponse(/*is_repeat=*/false);
  } else if (is_overdue) {
    RequestResponse(/*is_repeat=*/true);
  }
  return response;
}

void RemoteCall::AvoidCurrentNode() {
  const std::string& node = attempts_.front().node;
  inbox_.avoided_until_[node] = Clock::now() + kAvoidSilentNodeFor;
  const auto is_on_node = [&](const Attempt& later) { return later.node == node; };
  attempts_.erase(std::remove_if(attempts_.begin() + 1, attempts_.end(), is_on_node),
                  attempts_.end());
}

absl::Status RemoteCall::FailOver(const absl::Status& cause) {
  if (!absl::IsUnavailable(cause)) return cause;
  REEL_RETURN_IF_ERROR(cluster_.call_connection().status());
  absl::Status failure = At(
      fmt::format("node {}, which holds shard {}", attempts_.front().node, call_.shard()), cause);
  if (has_given_response_ && !resume_from_) return failure;

  EndAttempt();
  // A call that has been making progress has every holder to try again.
  const bool made_progress = answered_ && mailbox_.wanted > 1;
  if (made_progress) {
    PlanAttempts();
  } else {
    attempts_.pop_front();
  }
  if (attempts_.empty()) return failure;
  BeginAttempt();
  return absl::OkStatus();
}

void RemoteCall::BeginAttempt() {
  if (resume_from_) {
    internal::ResumeRequest previous;
    if (call_.route() == kResumeRoute) ParseQuietly(call_.request(), previous);
    SetResumeRequest(call_, match_, *resume_from_, previous.relay());
  }
  call_.set_lenient(attempts_.front().lenient);
  answered_ = false;
  unanswered_repeats_ = 0;
  {
    const MutexLock lock(inbox_.mutex_);
    ++inbox_.last_call_;
    subject_ = cluster_.InboxSubject("turns", std::to_string(inbox_.last_call_));
    mailbox_ = {.wake = std::move(mailbox_.wake)};
    inbox_.mailboxes_[subject_] = &mailbox_;
  }
  RequestResponse(/*is_repeat=*/false);
}

void RemoteCall::EndAttempt() {
  if (subject_.empty()) return;
  {
    const MutexLock lock(inbox_.mutex_);
    inbox_.mailboxes_.erase(subject_);
  }
  internal::PeerAsk request;
  request.set_hang_up(true);
  cluster_.call_connection().Publish(cluster_.CallSubject(attempts_.front().node),
                                     request.SerializeAsString(), subject_);
  subject_.clear();
}

void RemoteCall::RequestResponse(bool is_repeat) {
  internal::PeerAsk request;
  request.set_turn(mailbox_.wanted);
  request.set_again(is_repeat);
  if (!answered_) *request.mutable_call() = call_;
  requested_at_ = Clock::now();
  cluster_.call_connection().Publish(cluster_.CallSubject(attempts_.front().node),
                                     request.SerializeAsString(), subject_);
}

}  // namespace reel
