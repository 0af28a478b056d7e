#include "services/routes/server_call.h"

#include "core/base/status.h"

namespace reel {

absl::Status ServerCall::Admit(Principal principal) {
  REEL_RETURN_IF_ERROR(Reserve(principal.grant().anonymous));
  principal_ = std::move(principal);
  return absl::OkStatus();
}

absl::Status ServerCall::Reserve(bool anonymous) {
  REEL_ASSIGN_OR_RETURN(slot_, node_.ReserveCall(anonymous));
  ticks_ = node_.ticker().Listen(wake_);
  return absl::OkStatus();
}

absl::Status ServerCall::Authenticate(std::string_view authorization) {
  REEL_ASSIGN_OR_RETURN(
      principal_, node_.authenticator().Authenticate(authorization, node_.now_ms(), node_.wall_ms(),
                                                     &refused_grant_));
  return absl::OkStatus();
}

absl::Status ServerCall::CheckToken() const {
  return principal_ ? principal_->Check(node_.wall_ms()) : absl::OkStatus();
}

absl::Status ServerCall::Start(std::string_view route, std::string_view request,
                               std::optional<uint32_t> forwarded_shard) {
  REEL_ASSIGN_OR_RETURN(reply_, StartRoute(OpenContext(grant(), forwarded_shard), route, request));
  return absl::OkStatus();
}

RequestContext& ServerCall::OpenContext(Grant grant, std::optional<uint32_t> forwarded_shard) {
  return context_.emplace(node_, std::move(grant), wake_, forwarded_shard);
}

void ServerCall::Start(std::unique_ptr<Reply> reply, OnStop on_stop) {
  reply_ = std::move(reply);
  on_stop_ = on_stop;
}

absl::StatusOr<Reply::Part> ServerCall::Poll() {
  REEL_RETURN_IF_ERROR(CheckToken());
  REEL_ASSIGN_OR_RETURN(Reply::Part part, reply_->Poll());
  if (part.is_pending() && on_stop_ == OnStop::kEnd) REEL_RETURN_IF_ERROR(node_.serving());
  return part;
}

void ServerCall::ReportFailure(std::string_view route, const absl::Status& failure) {
  Metrics& metrics = node_.metrics();
  if (absl::IsUnauthenticated(failure)) {
    metrics.invalid_tokens.Increment();
  } else if (absl::IsPermissionDenied(failure)) {
    metrics.forbidden_calls.Increment();
  } else if (refused_grant_) {
    metrics.limited_calls.Increment();
  } else {
    return;
  }
  const std::optional<Grant> caller = principal_ ? principal_->grant() : refused_grant_;
  const std::string match = context_ ? context_->current_match() : "";
  Audit(node_.options().log, caller ? &*caller : nullptr,
        {"refuse", match, std::string(route), failure});
}

void ServerCall::Close() {
  reply_.reset();
  context_.reset();
  ticks_.reset();
  principal_.reset();
  slot_.reset();
}

}  // namespace reel
