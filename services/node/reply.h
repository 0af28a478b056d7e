// The responses to one request, whatever the transport.
#pragma once

#include <memory>

#include "absl/status/statusor.h"

#include "internal/cluster.pb.h"
#include "services/node/request_context.h"

namespace reel {

// For one thread at a time. It never blocks on a match, and has no thread. When it has nothing to
// give, its owner polls it again once the context is woken, and once a second. The context must
// outlive it.
class Reply {
 public:
  struct Part {
    bool is_pending() const { return message == nullptr && !last; }

    SharedMessage message;  // Null if there is none for now.
    bool last = false;
  };

  explicit Reply(RequestContext& context) : context_(context) {}
  virtual ~Reply() = default;

  absl::StatusOr<Part> Poll();

  // Whether the next poll is served from memory, so that an event loop may make it.
  virtual bool is_nonblocking() const { return false; }
  // Adds what another node needs to know of the part that was just given.
  virtual void Annotate(internal::PeerTurn& /*response*/) {}

 protected:
  static Part PartOf(const google::protobuf::MessageLite& response, bool last) {
    return {std::make_shared<std::string>(response.SerializeAsString()), last};
  }

  virtual absl::StatusOr<Part> Next() = 0;
  RequestContext& context() const { return context_; }

 private:
  RequestContext& context_;
};

}  // namespace reel
