#include "services/read/shared_clip_viewer.h"

#include <optional>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "services/read/viewer_reply.h"

namespace reel {
namespace {

class SharedClipViewer final : public ViewerReply {
 public:
  SharedClipViewer(RequestContext& context, std::shared_ptr<AuthorisedView> match,
                   v1::ClipRequest request)
      : ViewerReply(context, std::move(match)), request_(std::move(request)) {}

 private:
  absl::StatusOr<Part> Next() override {
    if (!cursor_) REEL_RETURN_IF_ERROR(FindClip());
    if (!cursor_) return Part();
    return Read(*cursor_, [&](v1::Clip& clip) { *clip.mutable_shared() = clip_; });
  }

  // Opens the cursor, unless the clip is not there and may yet come.
  absl::Status FindClip() {
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, view()->Summary());
    const auto check_first = [&](const internal::StoredClip& stored) {
      if (stored.clip().name() == request_.name()) OpenCursor(stored);
      return false;
    };
    REEL_RETURN_IF_ERROR(view()->VisitClips(request_.name(), check_first));
    if (cursor_ || summary.state() == v1::Summary::STATE_LIVE) return absl::OkStatus();
    return NotFound("match {} has no clip {} that is shared with this caller",
                    Quoted(request_.match()), Quoted(request_.name()));
  }

  void OpenCursor(const internal::StoredClip& stored) {
    clip_ = stored.clip();
    // A filtered clip has chunks of its own. Any other is a range of the match.
    std::shared_ptr<MatchView> chunks = view();
    if (stored.has_own()) chunks = view()->ViewOf(stored);
    cursor_.emplace(
        std::move(chunks),
        ReadRequest{.from = clip_.ticks().from(), .to = clip_.ticks().to(), .follow = true});
  }

  const v1::ClipRequest request_;
  v1::SharedClip clip_;
  std::optional<Cursor> cursor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> StartSharedClip(RequestContext& context,
                                                       const v1::ClipRequest& request) {
  REEL_ASSIGN_OR_RETURN(auto match, context.OpenTracks({Permission::kClips, request.match()}));
  return std::make_unique<SharedClipViewer>(context, std::move(match), request);
}

}  // namespace reel
