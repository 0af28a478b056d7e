// What the replies that stream chunks have in common. Each runs a cursor over what its caller may
// see, and counts as a viewer in the metrics.
#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"

#include "reel/v1/read.pb.h"
#include "services/node/reply.h"

namespace reel {

class ViewerReply : public Reply {
 public:
  ~ViewerReply() override;

 protected:
  ViewerReply(RequestContext& context, std::shared_ptr<AuthorisedView> view);

  // Gives the cursor's next response. `on_opening` may amend the clip that opens the stream.
  absl::StatusOr<Part> Read(Cursor& cursor,
                            const std::function<void(v1::Clip&)>& on_opening = nullptr) const;

  const std::shared_ptr<AuthorisedView>& view() const { return view_; }

 private:
  const std::shared_ptr<AuthorisedView> view_;
};

}  // namespace reel
