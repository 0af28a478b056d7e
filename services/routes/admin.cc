#include "services/routes/admin.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/remote/routes.h"
#include "reel/limits.h"
#include "services/read/cluster_forwarding.h"
#include "services/routes/change_reply.h"
#include "storage/repair/erasure_folder.h"

namespace reel {
namespace {

class BackupReply final : public Reply {
 public:
  BackupReply(RequestContext& context, uint32_t shard, std::unique_ptr<Backup> backup)
      : Reply(context), shard_(shard), backup_(std::move(backup)) {}

 private:
  absl::StatusOr<Part> Next() override {
    v1::BackupPiece piece;
    REEL_ASSIGN_OR_RETURN(*piece.mutable_bytes(), backup_->Next());
    if (backup_->done()) NoteBackupTime();
    return PartOf(piece, backup_->done());
  }

  // This is only for a metric, so the backup neither waits for it nor fails with it.
  void NoteBackupTime() {
    AdminChange change{.permission = Permission::kAdministerAll, .shard = shard_};
    change.records.add_records()->mutable_backed_up();
    context().Submit(std::move(change)).IgnoreError();
  }

  const uint32_t shard_;
  const std::unique_ptr<Backup> backup_;
};

absl::StatusOr<std::unique_ptr<Reply>> SubmitRecord(RequestContext& context, AuditEntry audit,
                                                    internal::Record record) {
  return ChangeReply::Submit(context, {ChangeOf(std::move(audit), std::move(record))});
}

internal::Record::Pin PinOf(const auto& request) {
  internal::Record::Pin pin;
  if (request.has_ticks()) *pin.mutable_ticks() = request.ticks();
  return pin;
}

std::string DescribePin(const auto& request) {
  if (!request.has_ticks()) return "";
  return fmt::format("ticks {} to {}", request.ticks().from(), request.ticks().to());
}

// The values stay out of the log, since they may be private.
std::string DescribeTags(const v1::TagRequest& request) {
  std::vector<std::string> changes;
  for (const v1::Tag& tag : request.set()) {
    changes.push_back(
        fmt::format("set {} {}", request.is_public() ? "public" : "private", Quoted(tag.key())));
  }
  for (const std::string& key : request.remove()) changes.push_back("remove " + Quoted(key));
  return absl::StrJoin(changes, ", ");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> Pin(RequestContext& context, const v1::PinRequest& request) {
  internal::Record record;
  *record.mutable_pin() = PinOf(request);
  return SubmitRecord(context, {"pin", request.match(), DescribePin(request)}, std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Unpin(RequestContext& context,
                                             const v1::UnpinRequest& request) {
  internal::Record record;
  *record.mutable_unpin() = PinOf(request);
  return SubmitRecord(context, {"unpin", request.match(), DescribePin(request)}, std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Publish(RequestContext& context,
                                               const v1::PublishRequest& request) {
  internal::Record record;
  record.mutable_publish()->set_is_public(request.is_public());
  return SubmitRecord(context, {request.is_public() ? "publish" : "unpublish", request.match()},
                      std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Tag(RequestContext& context, const v1::TagRequest& request) {
  if (std::cmp_greater(request.set_size() + request.remove_size(), 2 * kMaxTags)) {
    return InvalidArgument("a request may change {} tags", 2 * kMaxTags);
  }
  internal::Record record;
  *record.mutable_tag() = request;
  return SubmitRecord(context, {"tag", request.match(), DescribeTags(request)}, std::move(record));
}

absl::StatusOr<std::unique_ptr<Reply>> Replace(RequestContext& context,
                                               const v1::ReplaceRequest& request) {
  internal::Record record;
  *record.mutable_replace() = request;
  return SubmitRecord(context, {request.has_finish() ? "replace" : "", request.match()},
                      std::move(record));
}

// Every shard is told, since each is backed up and restored by itself.
absl::StatusOr<std::unique_ptr<Reply>> RecordErasure(RequestContext& context,
                                                     const v1::Erasure& erasure) {
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), {Permission::kAdministerAll}).status());
  REEL_RETURN_IF_ERROR(Validate(erasure));
  std::vector<AdminChange> changes;
  for (uint32_t shard = 0; shard < context.node().shards(); ++shard) {
    AdminChange& change =
        changes.emplace_back(AdminChange{.permission = Permission::kAdministerAll, .shard = shard});
    *change.records.add_records()->mutable_erasure() = erasure;
  }
  changes.front().audit = {"erase", "", fmt::format("erasure {:016x}", erasure.id())};
  return ChangeReply::Submit(context, std::move(changes));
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
  return std::make_unique<BackupReply>(context, request.shard(), std::move(backup));
}

}  // namespace reel
