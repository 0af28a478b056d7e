#include "services/cluster/remote_call.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr auto kBeforeRepeating = 700ms;
// Counted and not timed, so that a node that was itself frozen does not blame the others.
constexpr int kMostUnanswered = 2;
constexpr auto kShunnedFor = 10s;

}  // namespace

PeerInbox::PeerInbox(Cluster& cluster)
    : turns_(cluster.call_bus().Subscribe(cluster.Inbox("turns", "*"),
                                          std::bind_front(&PeerInbox::Hear, this))) {}

void PeerInbox::Hear(const NatsConnection::Message& message) {
  internal::PeerTurn turn;
  if (!ParseQuietly(message.bytes, turn)) return;
  if (message.unanswered) *turn.mutable_failure() = ToWire(Unavailable("it is not running"));
  const std::lock_guard lock(mutex_);
  const auto found = mailboxes_.find(message.subject);
  if (found == mailboxes_.end()) return;
  Mailbox& mailbox = *found->second;
  mailbox.heard = true;
  if (mailbox.turn || turn.waiting() || (turn.turn() != mailbox.wanted && !message.unanswered))
    return;
  mailbox.turn = std::move(turn);
  mailbox.arrived = Clock::now();
  mailbox.wake();
}

RemoteCall::RemoteCall(Cluster& cluster, internal::PeerCall call, std::string match,
                       std::function<void()> wake)
    : cluster_(cluster),
      inbox_(cluster.peers()),
      call_(std::move(call)),
      match_(std::move(match)),
      mailbox_{std::move(wake)} {
  Plan();
}

void RemoteCall::Resume(internal::PeerCall& call, const std::string& match,
                        const internal::Bookmark& from, bool relay) {
  internal::ResumeRequest request;
  request.set_match(match);
  *request.mutable_from() = from;
  request.set_relay(relay);
  call.set_route(std::string(kResumeRoute));
  call.set_request(request.SerializeAsString());
}

// A holder that is sure to be up to date is best, but while the log has no leader there is none.
void RemoteCall::Plan() {
  std::vector<std::string> holders = cluster_.config().holders[call_.shard()];
  const auto first = static_cast<ptrdiff_t>(std::hash<std::string>()(match_) % holders.size());
  std::ranges::rotate(holders, holders.begin() + first);
  const std::lock_guard lock(inbox_.mutex_);
  attempts_.clear();
  for (const bool shunned : {false, true}) {
    for (const bool lenient : {false, true}) {
      for (const std::string& node : holders) {
        if ((Clock::now() < inbox_.shunned_until_[node]) == shunned && (lenient || !shunned))
          attempts_.push_back({node, lenient});
      }
    }
  }
}

absl::StatusOr<std::optional<internal::PeerTurn>> RemoteCall::Poll() {
  if (subject_.empty()) REEL_RETURN_IF_ERROR(Redial(absl::OkStatus()));
  std::unique_lock lock(inbox_.mutex_);
  std::optional<internal::PeerTurn> turn = std::exchange(mailbox_.turn, std::nullopt);
  const bool failed = turn && turn->has_failure();
  if (std::exchange(mailbox_.heard, false) && !failed) {
    answered_ = true;
    unanswered_ = 0;
  }
  if (turn) ++mailbox_.wanted;
  unread_ = std::chrono::duration_cast<Duration>(Clock::now() - mailbox_.arrived);
  const bool overdue = !turn && Clock::now() >= asked_ + kBeforeRepeating;
  const bool silent = overdue && unanswered_++ == kMostUnanswered;
  const std::string node = attempts_.front().node;
  if (silent) {
    inbox_.shunned_until_[node] = Clock::now() + kShunnedFor;
    attempts_.erase(std::remove_if(attempts_.begin() + 1, attempts_.end(),
                                   [&](const Attempt& later) { return later.node == node; }),
                    attempts_.end());
  }
  lock.unlock();

  if (failed || silent) {
    absl::Status failure = failed ? FromWire(turn->failure()) : Unavailable("it does not answer");
    if (!absl::IsUnavailable(failure)) return failure;
    REEL_RETURN_IF_ERROR(
        Redial(At(fmt::format("node {}, which holds shard {}", node, call_.shard()), failure)));
    return std::nullopt;
  }
  if (turn) {
    begun_ = true;
    from_ = turn->has_after() ? std::optional(turn->after()) : std::nullopt;
  }
  if (overdue || (turn && !turn->last())) Ask(overdue);
  return turn;
}

absl::Status RemoteCall::Redial(const absl::Status& failure) {
  REEL_RETURN_IF_ERROR(cluster_.call_bus().status());
  if (!failure.ok()) {
    if (begun_ && !from_) return failure;
    HangUp();
    // A call that has been getting somewhere has every holder to try again.
    answered_&& mailbox_.wanted > 1 ? Plan() : attempts_.pop_front();
    if (attempts_.empty()) return failure;
  }
  if (internal::ResumeRequest before; from_) {
    if (call_.route() == kResumeRoute) ParseQuietly(call_.request(), before);
    Resume(call_, match_, *from_, before.relay());
  }
  call_.set_lenient(attempts_.front().lenient);
  answered_ = false;
  unanswered_ = 0;
  {
    const std::lock_guard lock(inbox_.mutex_);
    subject_ = cluster_.Inbox("turns", std::to_string(++inbox_.last_call_));
    mailbox_ = {std::move(mailbox_.wake)};
    inbox_.mailboxes_[subject_] = &mailbox_;
  }
  Ask(/*again=*/false);
  return absl::OkStatus();
}

void RemoteCall::Ask(bool again) {
  internal::PeerAsk ask;
  ask.set_turn(mailbox_.wanted);
  ask.set_again(again);
  if (!answered_) *ask.mutable_call() = call_;
  asked_ = Clock::now();
  cluster_.call_bus().Publish(cluster_.CallsFor(attempts_.front().node), ask.SerializeAsString(),
                              subject_);
}

void RemoteCall::HangUp() {
  if (subject_.empty()) return;
  {
    const std::lock_guard lock(inbox_.mutex_);
    inbox_.mailboxes_.erase(subject_);
  }
  internal::PeerAsk ask;
  ask.set_hang_up(true);
  cluster_.call_bus().Publish(cluster_.CallsFor(attempts_.front().node), ask.SerializeAsString(),
                              std::exchange(subject_, ""));
}

}  // namespace reel
