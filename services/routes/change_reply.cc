#include "services/routes/change_reply.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"

namespace reel {

AdminChange ChangeOf(AuditEntry audit, internal::Record record) {
  record.set_match(audit.match);
  AdminChange change{std::move(audit)};
  *change.records.add_records() = std::move(record);
  return change;
}

absl::StatusOr<std::unique_ptr<Reply>> ChangeReply::Submit(
    RequestContext& context, std::vector<AdminChange> changes,
    const google::protobuf::MessageLite& response) {
  std::unique_ptr<ChangeReply> reply(new ChangeReply(context, PartOf(response, /*last=*/true)));
  for (AdminChange& change : changes) {
    REEL_ASSIGN_OR_RETURN(reply->verdicts_.emplace_back(), context.Submit(std::move(change)));
  }
  return reply;
}

absl::StatusOr<Reply::Part> ChangeReply::Next() {
  const auto is_settled = [](const std::future<absl::Status>& verdict) {
    return verdict.wait_for(Duration(0)) == std::future_status::ready;
  };
  if (!std::ranges::all_of(verdicts_, is_settled)) return Part();
  for (std::future<absl::Status>& verdict : verdicts_) REEL_RETURN_IF_ERROR(verdict.get());
  return response_;
}

}  // namespace reel
