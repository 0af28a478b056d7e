// Every route but Record, free of any transport: a request's bytes in, and its responses' out.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"

#include "internal/cluster.pb.h"
#include "services/node/request_context.h"

namespace reel {

// Never waits, and has no thread. When it has nothing to give, its owner polls it again once the
// caller is woken, and on each of the node's pulses. The caller must outlive it.
class Reply {
 public:
  struct Part {
    SharedMessage message;  // Null if there is none for now.
    bool last = false;
  };

  explicit Reply(RequestContext& context) : context_(context) {}
  virtual ~Reply() = default;

  absl::StatusOr<Part> Poll();
  // Whether the next poll is served from memory, and so is not worth a trip to another thread.
  virtual bool is_nonblocking() const { return false; }

  // Adds what another node needs to know of the turn that was just given.
  virtual void Annotate(internal::PeerTurn& /*turn*/) {}

 protected:
  static Part PartOf(const google::protobuf::MessageLite& response, bool last) {
    return {std::make_shared<std::string>(response.SerializeAsString()), last};
  }

  virtual absl::StatusOr<Part> Next() = 0;
  RequestContext& context() const { return context_; }

 private:
  RequestContext& context_;
};

struct Route {
  std::string_view name;
  absl::StatusOr<std::unique_ptr<Reply>> (*start)(RequestContext& context,
                                                  std::string_view request);
  // Whether starting it is as quick as Reply::is_nonblocking means. Null for never.
  bool (*is_nonblocking)(const Node& node, std::string_view request) = nullptr;
};

std::span<const Route> Routes();

// Of those, or for a forwarded call, also of the routes that only nodes call.
absl::StatusOr<std::unique_ptr<Reply>> StartRoute(RequestContext& context, std::string_view name,
                                                  std::string_view request);

}  // namespace reel
