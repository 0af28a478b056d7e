#include "storage/match/shared_clips.h"

#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

// Only a writer that is still recording may overwrite a key, and a late record may only add one. A
// writer that has ended the match may do neither, but may send again what it has sent before.
absl::Status PutClipKey(const ApplyContext& context, const internal::Record& record,
                        const FormerWriter* former, const std::string& key,
                        const std::string& value) {
  const bool has_ended = former == nullptr && context.is_complete();
  const bool may_overwrite = former == nullptr && !has_ended && !record.late();
  if (!may_overwrite) {
    REEL_ASSIGN_OR_RETURN(const std::optional<std::string> stored, context.database.Get(key));
    if (stored) return absl::OkStatus();
    if (has_ended) return FailedPrecondition("it is complete, and takes no more clips");
  }
  context.match.Put(context.batch, key, value);
  return absl::OkStatus();
}

}  // namespace

absl::Status StoreClipChunks(const ApplyContext& context, const internal::Record& record,
                             const FormerWriter* former) {
  const v1::Run& run = record.clip_chunks().chunks();
  std::vector<Chunk> checked;
  REEL_RETURN_IF_ERROR(UnpackRun(run, checked));
  const std::string clip_data =
      keys::ClipData(context.data_prefix(), record.writer(), record.clip_chunks().clip());
  return PutClipKey(context, record, former, keys::Run(clip_data, run), run.SerializeAsString());
}

absl::Status StoreSharedClip(const ApplyContext& context, const internal::Record& record,
                             const FormerWriter* former) {
  const v1::Record::Share& share = record.share();
  REEL_RETURN_IF_ERROR(Validate(FromWire(share.clip())));
  context.catalog().Add(FromWire(share.clip()));
  internal::StoredClip stored;
  *stored.mutable_clip() = share.clip();
  stored.set_received_ms(record.received_ms());
  stored.set_writer(record.writer());
  if (share.has_own()) stored.set_own(share.own());
  const std::string key = keys::Clips(context.data_prefix()) + share.clip().name();
  return PutClipKey(context, record, former, key, stored.SerializeAsString());
}

}  // namespace reel
