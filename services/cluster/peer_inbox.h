// Receives the responses to all of this node's remote calls, and wakes the call that each is for.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/port/mutex.h"
#include "services/cluster/cluster.h"

namespace reel {

// Safe to use from any thread. RemoteCall is its only user.
class PeerInbox {
 public:
  // The cluster must outlive it.
  explicit PeerInbox(Cluster& cluster);

 private:
  friend class RemoteCall;
  using Clock = std::chrono::steady_clock;

  // One call's. The inbox's mutex guards it, except that the call may read `wanted` without.
  struct Mailbox {
    std::function<void()> wake;
    uint64_t wanted = 0;        // The number of the response that the call is waiting for.
    bool received_any = false;  // Whether anything at all has come since the call last looked.
    std::optional<internal::PeerTurn> response;
    Clock::time_point arrived_at;
  };

  void OnMessage(const NatsConnection::Message& message);

  Mutex mutex_;
  uint64_t last_call_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<std::string, Mailbox*, std::less<>> mailboxes_ ABSL_GUARDED_BY(mutex_);  // By subject.
  // By node. One that has failed to answer is tried last until then.
  std::map<std::string, Clock::time_point> avoided_until_ ABSL_GUARDED_BY(mutex_);
  NatsConnection::Subscription responses_;
};

}  // namespace reel
