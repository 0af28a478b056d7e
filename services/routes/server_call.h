// One call, from its admission to its last response. The gRPC, HTTP, embedded and peer fronts all
// run their calls through this class, so they count them, check them and end them by the same
// rules.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "services/routes/router.h"

namespace reel {

// A front calls Admit, then Start, and then Poll until that gives the last part or an error.
// For one thread at a time. The node must outlive it.
class ServerCall {
 public:
  // What happens to a call that has to wait while the node is stopping.
  enum class OnStop {
    kEnd,     // It may be waiting for a match, which could take for ever.
    kFinish,  // It waits only for another node's answer.
  };

  // `wake` is called when a poll may have more to give, and once a second in any case. It may be
  // called from any thread, must be quick, and must not call back in here.
  ServerCall(Node& node, std::function<void()> wake) : node_(node), wake_(std::move(wake)) {}

  // For a caller whom the front has identified. Fails if the node has no room for the call.
  absl::Status Admit(Principal principal);

  // For a caller with a token, admission takes these two steps, since only the first is sure to be
  // quick. `authorization` is as for Authenticator::Authenticate.
  absl::Status Reserve(bool anonymous = false);
  absl::Status Authenticate(std::string_view authorization);

  const Node::CallSlot& slot() const { return slot_; }  // Null unless it has been reserved.
  // Requires: it has been admitted.
  const Grant& grant() const { return principal_->grant(); }
  // Fails once the token has expired, or its key has been withdrawn.
  absl::Status CheckToken() const;

  // `forwarded_shard` is the shard for which another node has forwarded the call.
  absl::Status Start(std::string_view route, std::string_view request,
                     std::optional<uint32_t> forwarded_shard = std::nullopt);

  // A front that makes its own reply takes these two steps instead. The grant is the caller's own,
  // or a narrower one.
  RequestContext& OpenContext(Grant grant, std::optional<uint32_t> forwarded_shard = std::nullopt);
  void Start(std::unique_ptr<Reply> reply, OnStop on_stop = OnStop::kEnd);

  // Never waits. It gives a pending part instead.
  absl::StatusOr<Reply::Part> Poll();

  Reply* reply() const { return reply_.get(); }  // Null until it has started.
  bool is_nonblocking() const { return reply_ != nullptr && reply_->is_nonblocking(); }

  // A front that takes tokens must say why it has ended a call. If that is a refusal, it is counted
  // and goes in the audit log. `route` is what the caller asked for, in the front's own terms.
  void ReportFailure(std::string_view route, const absl::Status& failure);

  // Gives back all that it holds, after which `wake` is never called. Destroying it does the same.
  void Close();

 private:
  Node& node_;
  const std::function<void()> wake_;
  Node::CallSlot slot_;
  std::optional<Principal> principal_;
  std::optional<Grant> refused_grant_;  // Of a genuine token that was not admitted.
  std::unique_ptr<Notifier::Watch> ticks_;
  std::optional<RequestContext> context_;
  std::unique_ptr<Reply> reply_;
  OnStop on_stop_ = OnStop::kEnd;
};

}  // namespace reel
