// Every route but Record, whatever the transport: a request's bytes in, and a Reply out.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "services/node/reply.h"

namespace reel {

struct Route {
  std::string_view name;
  absl::StatusOr<std::unique_ptr<Reply>> (*start)(RequestContext& context,
                                                  std::string_view request);
  // Whether starting it needs only memory, so that an event loop may do it. Null means never.
  bool (*is_nonblocking)(const Node& node, std::string_view request) = nullptr;
};

// The routes that clients call.
std::span<const Route> Routes();
const Route* FindRoute(std::string_view name);  // Null if it is none of those.

// For a forwarded call, the name may also be of a route that only nodes call.
absl::StatusOr<std::unique_ptr<Reply>> StartRoute(RequestContext& context, std::string_view name,
                                                  std::string_view request);

absl::Status NoSuchRoute(std::string_view name);

}  // namespace reel
