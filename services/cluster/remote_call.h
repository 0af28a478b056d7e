// A call that another node serves. Its responses are requested one at a time, which is all the flow
// control that it needs. If a request or a response is lost, the request is simply repeated. On the
// wire, a request is a PeerAsk and a response is a PeerTurn.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "services/cluster/cluster.h"
#include "services/cluster/peer_inbox.h"

namespace reel {

// It tries each of the shard's holders. If one is lost in mid-stream, it resumes at another from
// the last bookmark. For one thread at a time.
class RemoteCall {
 public:
  // The cluster must outlive it. `wake` is as for Notifier::Watch.
  RemoteCall(Cluster& cluster, internal::PeerCall call, std::string match,
             std::function<void()> wake);
  RemoteCall(const RemoteCall&) = delete;
  RemoteCall& operator=(const RemoteCall&) = delete;
  ~RemoteCall() { EndAttempt(); }

  // Gives the next response if it has come, and never waits. Call it on each wake, and once a
  // second.
  absl::StatusOr<std::optional<internal::PeerTurn>> Poll();
  // How long the response that was last given had lain unread.
  Duration unread_time() const { return unread_time_; }

  // Turns the call into one that goes on from a bookmark.
  static void SetResumeRequest(internal::PeerCall& call, const std::string& match,
                               const internal::Bookmark& from, bool relay);

 private:
  using Clock = PeerInbox::Clock;

  struct Attempt {
    std::string node;
    bool lenient;  // Whether it may answer even if it cannot tell that it is up to date.
  };

  // Lists the attempts to make, best first.
  void PlanAttempts();
  // Drops the later attempts on the current node, and has other calls try it last for a while.
  void AvoidCurrentNode() ABSL_EXCLUSIVE_LOCKS_REQUIRED(inbox_.mutex_);
  // Moves on to the next attempt. Gives back the failure if that would not help, or there is none.
  absl::Status FailOver(const absl::Status& cause);
  void BeginAttempt();
  void EndAttempt();
  void RequestResponse(bool is_repeat);

  Cluster& cluster_;
  PeerInbox& inbox_;
  internal::PeerCall call_;
  const std::string match_;
  std::deque<Attempt> attempts_;  // The first is the current one.
  bool has_given_response_ = false;
  // Where the last response left off. It is absent if the call cannot be resumed from there.
  std::optional<internal::Bookmark> resume_from_;
  Duration unread_time_{0};

  // The state of the current attempt.
  std::string subject_;  // Empty between attempts.
  PeerInbox::Mailbox mailbox_;
  bool answered_ = false;  // With anything but a failure.
  Clock::time_point requested_at_;
  int unanswered_repeats_ = 0;
};

}  // namespace reel
