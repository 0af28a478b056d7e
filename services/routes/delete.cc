#include "services/routes/delete.h"

#include <string>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/read/list_matches.h"
#include "services/routes/change_reply.h"
#include "services/routes/links.h"

namespace reel {
namespace {

class DeleteReply final : public Reply {
 public:
  DeleteReply(RequestContext& context, std::string match, std::unique_ptr<Reply> removal)
      : Reply(context), match_(std::move(match)), stage_reply_(std::move(removal)) {
    context.Watch();  // Before a listing can change the current match.
  }

 private:
  enum class Stage { kRemoving, kListing, kWithdrawing };

  absl::StatusOr<Part> Next() override {
    while (stage_reply_ != nullptr) {
      const absl::StatusOr<Part> part = stage_reply_->Poll();
      if (part.ok() && part->is_pending()) return Part();
      // A match that is not there may have links, and a link may have expired since it was listed.
      if (!absl::IsNotFound(part.status())) REEL_RETURN_IF_ERROR(part.status());
      if (stage_ == Stage::kRemoving) outcome_ = part.status();
      const bool has_page = stage_ == Stage::kListing && part.ok();
      REEL_ASSIGN_OR_RETURN(stage_reply_, has_page ? WithdrawLinksIn(*part->message) : ListLinks());
    }
    REEL_RETURN_IF_ERROR(outcome_);
    return PartOf(v1::Done(), /*last=*/true);
  }

  // Gives null once the last page has been listed.
  absl::StatusOr<std::unique_ptr<Reply>> ListLinks() {
    if (stage_ != Stage::kRemoving && page_token_.empty()) return nullptr;
    stage_ = Stage::kListing;
    v1::ListMatchesRequest request;
    request.set_links_of(match_);
    request.set_page_token(page_token_);
    return ListMatches(context(), request);
  }

  absl::StatusOr<std::unique_ptr<Reply>> WithdrawLinksIn(const std::string& message) {
    stage_ = Stage::kWithdrawing;
    v1::ListMatchesResponse page;
    ParseQuietly(message, page);
    page_token_ = page.next_page_token();
    std::vector<AdminChange> changes;
    for (const auto& link : page.matches()) {
      changes.push_back(Withdrawal(link.header().id(), match_));
    }
    if (!changes.empty()) outcome_ = absl::OkStatus();
    return ChangeReply::Submit(context(), std::move(changes));
  }

  const std::string match_;
  Stage stage_ = Stage::kRemoving;
  std::unique_ptr<Reply> stage_reply_;
  std::string page_token_;
  absl::Status outcome_;  // NotFound if there has been nothing to delete.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> Delete(RequestContext& context,
                                              const v1::DeleteRequest& request) {
  internal::Record record;
  record.mutable_remove()->set_force(request.force());
  AuditEntry audit{"delete", request.match(), request.force() ? "by force" : ""};
  REEL_ASSIGN_OR_RETURN(
      std::unique_ptr<Reply> removal,
      ChangeReply::Submit(context, {ChangeOf(std::move(audit), std::move(record))}));
  return std::make_unique<DeleteReply>(context, request.match(), std::move(removal));
}

}  // namespace reel
