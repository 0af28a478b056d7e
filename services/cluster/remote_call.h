// A call that another node serves. Its turns are asked for one at a time, which is all the flow
// control that it needs, and an ask can be repeated, which is all the mending.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "services/cluster/cluster.h"

namespace reel {

// Takes in the turns of all this node's upstream calls. Safe to use from any thread.
class PeerInbox {
 public:
  explicit PeerInbox(Cluster& cluster);

 private:
  friend class RemoteCall;
  using Clock = std::chrono::steady_clock;

  struct Mailbox {
    std::function<void()> wake;
    uint64_t wanted = 0;
    bool heard = false;  // Anything at all, since it was last looked at.
    std::optional<internal::PeerTurn> turn;
    Clock::time_point arrived;
  };

  void Hear(const NatsConnection::Message& message);

  std::mutex mutex_;
  uint64_t last_call_ = 0;
  std::map<std::string, Mailbox*, std::less<>> mailboxes_;  // By subject.
  std::map<std::string, Clock::time_point> shunned_until_;  // Nodes that fell silent.
  NatsConnection::Subscription turns_;
};

// Never waits. It must be polled when it wakes, and once a second. It tries each of the shard's
// holders, and if one is lost in mid-stream, goes on at another from the last bookmark.
class RemoteCall {
 public:
  // The cluster must outlive it. `wake` is as for Notifier::Watch.
  RemoteCall(Cluster& cluster, internal::PeerCall call, std::string match,
             std::function<void()> wake);
  RemoteCall(const RemoteCall&) = delete;
  RemoteCall& operator=(const RemoteCall&) = delete;
  ~RemoteCall() { HangUp(); }

  absl::StatusOr<std::optional<internal::PeerTurn>> Poll();
  // For how long the turn that was last given had lain unread.
  Duration unread() const { return unread_; }

  static void Resume(internal::PeerCall& call, const std::string& match,
                     const internal::Bookmark& from, bool relay);

 private:
  using Clock = PeerInbox::Clock;

  struct Attempt {
    std::string node;
    bool lenient;
  };

  void Plan();
  // Gives back the failure if there is nothing left to try.
  absl::Status Redial(const absl::Status& failure);
  void Ask(bool again);
  void HangUp();

  Cluster& cluster_;
  PeerInbox& inbox_;
  internal::PeerCall call_;
  const std::string match_;
  std::deque<Attempt> attempts_;  // The first is the one in hand.
  std::string subject_;           // Empty between attempts.
  PeerInbox::Mailbox mailbox_;
  bool answered_ = false;  // In this attempt, with anything but a failure.
  Clock::time_point asked_;
  int unanswered_ = 0;
  Duration unread_{0};
  bool begun_ = false;                      // A turn has been given,
  std::optional<internal::Bookmark> from_;  // and this is where it left off.
};

}  // namespace reel
