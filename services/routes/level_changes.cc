#include "services/routes/level_changes.h"

#include <string>
#include <utility>

#include "core/base/compress.h"
#include "core/base/status.h"
#include "core/level/level.h"
#include "core/model/levels.h"
#include "reel/limits.h"
#include "services/routes/change_reply.h"

namespace reel {
namespace {

absl::StatusOr<std::unique_ptr<Reply>> SubmitLevelChange(
    RequestContext& context, Permission permission, std::string action,
    internal::LevelChange::Kind kind, const v1::Level& level,
    const google::protobuf::MessageLite& response) {
  const v1::LevelId& id = level.info().id();
  std::vector<AdminChange> changes;
  changes.push_back({.audit = {std::move(action), "", Describe(id)},
                     .permission = permission,
                     .shard = context.node().ShardOf(id.map())});
  internal::LevelChange& change = *changes.front().records.add_records()->mutable_level();
  change.set_kind(kind);
  *change.mutable_level() = level;
  return ChangeReply::Submit(context, std::move(changes), response);
}

// Other matches use the level too. So whoever is trusted with one match alone may not choose the
// file that a version stands for.
absl::Status CheckMayUseVersion(const Grant& grant, const v1::LevelId& id, std::string_view glb) {
  if (grant.match.empty() || id.version() == ContentVersionOf(glb)) return absl::OkStatus();
  return PermissionDenied(
      "a token for one match may add a level only if the map's version is the first 32 digits of "
      "the file's SHA-256");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> AddLevel(RequestContext& context,
                                                const v1::AddLevelRequest& request) {
  const Permission permission =
      request.replace() ? Permission::kAdministerAll : Permission::kRecord;
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), {permission}).status());
  REEL_RETURN_IF_ERROR(Validate(request.id()));
  if (request.packed_file().size() > kMaxPackedLevelBytes) return LevelTooLarge();
  const absl::StatusOr<std::string> glb = Decompress(request.packed_file(), kMaxLevelBytes);
  const absl::StatusOr<size_t> triangles = glb.ok() ? CheckLevel(*glb) : glb.status();
  if (!triangles.ok()) {
    return InvalidArgument("the level cannot be stored: {}", Message(triangles.status()));
  }
  REEL_RETURN_IF_ERROR(CheckMayUseVersion(context.grant(), request.id(), *glb));

  v1::Level level;
  level.set_packed_file(request.packed_file());
  v1::LevelInfo& info = *level.mutable_info();
  *info.mutable_id() = LevelIdOf(request.id().map(), request.id().version());
  info.set_sha256(Sha256OfLevel(*glb));
  info.set_bytes(glb->size());
  info.set_triangles(*triangles);
  info.set_added_ms(context.node().wall_ms());
  const auto kind =
      request.replace() ? internal::LevelChange::KIND_REPLACE : internal::LevelChange::KIND_ADD;
  return SubmitLevelChange(context, permission, "add level", kind, level, info);
}

absl::StatusOr<std::unique_ptr<Reply>> RemoveLevel(RequestContext& context, const v1::LevelId& id) {
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), {Permission::kAdministerAll}).status());
  REEL_RETURN_IF_ERROR(Validate(id));
  v1::Level level;
  *level.mutable_info()->mutable_id() = id;
  level.mutable_info()->set_added_ms(context.node().wall_ms());
  return SubmitLevelChange(context, Permission::kAdministerAll, "remove level",
                           internal::LevelChange::KIND_REMOVE, level, v1::Done::default_instance());
}

}  // namespace reel
