#include "services/routes/admin.h"

#include <future>
#include <utility>

#include "core/base/status.h"
#include "core/remote/routes.h"
#include "services/read/cluster_forwarding.h"

namespace reel {
namespace {

// Answers once its record has been committed or refused.
class AdminReply final : public Reply {
 public:
  AdminReply(RequestContext& context, std::future<absl::Status> verdict)
      : Reply(context), verdict_(std::move(verdict)) {}

  static absl::StatusOr<std::unique_ptr<Reply>> Submit(RequestContext& context,
                                                       const std::string& match,
                                                       internal::Record record) {
    record.set_match(match);
    REEL_ASSIGN_OR_RETURN(std::future<absl::Status> verdict,
                          context.SubmitAdminRecord(std::move(record)));
    return std::make_unique<AdminReply>(context, std::move(verdict));
  }

 private:
  absl::StatusOr<Part> Next() override {
    if (verdict_.wait_for(Duration(0)) != std::future_status::ready) return Part();
    REEL_RETURN_IF_ERROR(verdict_.get());
    return PartOf(v1::Done(), /*last=*/true);
  }

  std::future<absl::Status> verdict_;
};

class BackupReply final : public Reply {
 public:
  BackupReply(RequestContext& context, std::unique_ptr<Backup> backup)
      : Reply(context), backup_(std::move(backup)) {}

 private:
  absl::StatusOr<Part> Next() override {
    v1::BackupPiece piece;
    REEL_ASSIGN_OR_RETURN(*piece.mutable_bytes(), backup_->Next());
    return PartOf(piece, backup_->done());
  }

  const std::unique_ptr<Backup> backup_;
};

internal::Record::Pin PinOf(const auto& request) {
  internal::Record::Pin pin;
  if (request.has_ticks()) *pin.mutable_ticks() = request.ticks();
  return pin;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> Pin(RequestContext& context, const v1::PinRequest& request) {
  internal::Record record;
  *record.mutable_pin() = PinOf(request);
  return AdminReply::Submit(context, request.match(), std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Unpin(RequestContext& context,
                                             const v1::UnpinRequest& request) {
  internal::Record record;
  *record.mutable_unpin() = PinOf(request);
  return AdminReply::Submit(context, request.match(), std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Publish(RequestContext& context,
                                               const v1::PublishRequest& request) {
  internal::Record record;
  record.mutable_publish()->set_is_public(request.is_public());
  return AdminReply::Submit(context, request.match(), std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Delete(RequestContext& context,
                                              const v1::DeleteRequest& request) {
  internal::Record record;
  record.mutable_remove()->set_force(request.force());
  return AdminReply::Submit(context, request.match(), std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> BackUp(RequestContext& context,
                                              const v1::BackupRequest& request) {
  const uint32_t shards = context.node().shards();
  if (request.shard() >= shards || (shards > 1 && !request.has_shard())) {
    if (shards == 1) return InvalidArgument("this service has no shard but 0");
    return InvalidArgument("a cluster is saved a shard at a time; say which, from 0 to {}",
                           shards - 1);
  }
  if (!context.ReadsLocally(request.shard())) {
    return Forward(context, request.shard(), "", routes::kBackup, request.SerializeAsString());
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Backup> backup, context.BackUp(request.shard()));
  return std::make_unique<BackupReply>(context, std::move(backup));
}

}  // namespace reel
