#include "services/read/viewer_reply.h"

#include <utility>

#include "core/base/status.h"

namespace reel {

ViewerReply::ViewerReply(RequestContext& context, std::shared_ptr<AuthorisedView> view)
    : Reply(context), view_(std::move(view)) {
  context.metrics().viewers.Increment();
}

ViewerReply::~ViewerReply() { context().metrics().viewers.Decrement(); }

absl::StatusOr<Reply::Part> ViewerReply::Read(
    Cursor& cursor, const std::function<void(v1::Clip&)>& on_opening) const {
  v1::ReadResponse response;
  REEL_ASSIGN_OR_RETURN(const Cursor::Progress progress, cursor.Poll(response));
  if (progress != Cursor::Progress::kResponse) {
    return Part{.last = progress == Cursor::Progress::kDone};
  }
  if (response.has_clip()) {
    v1::Clip& clip = *response.mutable_clip();
    // A delayed viewer is sent a second at a time.
    if (clip.has_live_period_seconds() && view_->visibility().delay_seconds > 0) {
      clip.set_live_period_seconds(1);
    }
    if (on_opening) on_opening(clip);
  }
  return PartOf(response, cursor.finished());
}

}  // namespace reel
