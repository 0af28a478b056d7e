#include "services/node/reply.h"

#include "core/base/status.h"

namespace reel {

absl::StatusOr<Reply::Part> Reply::Poll() {
  REEL_ASSIGN_OR_RETURN(Part part, Next());
  if (!part.is_pending()) return part;
  REEL_RETURN_IF_ERROR(context_.CheckWorthWaiting());
  if (context_.watching()) return part;
  // Most calls never wait, so the watch begins late. What came in between must then be looked for.
  context_.Watch();
  return Next();
}

}  // namespace reel
