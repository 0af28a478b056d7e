// Submits an admin's changes, and answers once they have been committed or refused.
#pragma once

#include <future>
#include <memory>
#include <string>
#include <vector>

#include "reel/v1/admin.pb.h"
#include "services/node/reply.h"

namespace reel {

// A change that is one record, of the match that `audit` names.
AdminChange ChangeOf(AuditEntry audit, internal::Record record);

class ChangeReply final : public Reply {
 public:
  // The answer is `response`, or else the first change's failure that there is.
  static absl::StatusOr<std::unique_ptr<Reply>> Submit(
      RequestContext& context, std::vector<AdminChange> changes,
      const google::protobuf::MessageLite& response = v1::Done::default_instance());

 private:
  ChangeReply(RequestContext& context, Part response)
      : Reply(context), response_(std::move(response)) {}

  absl::StatusOr<Part> Next() override;

  const Part response_;
  std::vector<std::future<absl::Status>> verdicts_;
};

}  // namespace reel
