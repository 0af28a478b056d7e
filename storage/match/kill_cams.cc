#include "storage/match/kill_cams.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "storage/db/keys.h"
#include "storage/match/catalog_entry.h"

namespace reel {
namespace {

// How many pieces the store has of this piece's kill cam.
absl::StatusOr<uint32_t> CountPieces(const ApplyContext& context,
                                     const internal::KillCamPiece& piece) {
  const Tick death = piece.death_tick();
  if (const KillCamPieces* hot = context.match.kill_cam(death, piece.victim())) return hot->count();
  if (piece.number() == 0 && death > context.entry().last_kill_cam_tick()) return 0;
  return CountSealedPieces(context.database,
                           keys::KillCam(context.entry().serial(), death, piece.victim()));
}

}  // namespace

absl::Status StoreKillCamPiece(const ApplyContext& context, const internal::KillCamPiece& piece) {
  REEL_RETURN_IF_ERROR(CheckName("a kill cam's victim", piece.victim()));
  REEL_RETURN_IF_ERROR(CheckTick(piece.death_tick()));
  REEL_RETURN_IF_ERROR(CheckTick(piece.keep_from_tick()));
  internal::StoredMatch& entry = context.match.entry();
  const std::string all = keys::KillCams(entry.serial());
  const Tick keep_from = std::max(entry.kill_cams_from_tick(), piece.keep_from_tick());
  if (keep_from > entry.kill_cams_from_tick()) {
    context.batch.DeleteRange(all, keys::Join(all, keep_from));
    context.match.DropKillCamsBefore(keep_from);
  }
  entry.set_kill_cams_from_tick(keep_from);

  REEL_ASSIGN_OR_RETURN(const uint32_t count, CountPieces(context, piece));
  entry.set_last_kill_cam_tick(std::max(entry.last_kill_cam_tick(), piece.death_tick()));
  // Any other has been sent twice, or follows one that was lost and so could never be played.
  if (piece.number() == count) context.match.Add(piece);
  return absl::OkStatus();
}

void RetireKillCams(const ApplyContext& context, int64_t second) {
  const internal::StoredMatch& entry = context.match.entry();
  if (entry.has_kill_cams_from_tick()) {
    context.batch.Put(keys::Join(keys::kRetiredKillCams, second, entry.serial()),
                      context.match.id());
  }
}

void DeleteKillCams(Batch& batch, uint64_t serial) {
  batch.DeleteRange(keys::KillCams(serial), keys::PrefixEnd(keys::KillCams(serial)));
}

absl::Status DeleteRetiredKillCams(const Database& database, int64_t before_second, Batch& batch) {
  return database.Scan(keys::kRetiredKillCams, [&](std::string_view key, std::string_view id) {
    const auto second = static_cast<int64_t>(keys::Number(key, 0));
    if (second >= before_second) return false;
    const uint64_t serial = keys::Number(key, 1);
    batch.Delete(keys::Join(keys::kRetiredKillCams, second, serial));

    // A match that was abandoned may have been resumed since, and may have closed again.
    const internal::StoredMatch entry =
        LoadEntry(database, std::string(id)).value_or(internal::StoredMatch());
    const bool is_same_match = entry.serial() == serial;
    if (is_same_match && IsLive(entry)) return true;
    if (is_same_match && entry.changed_second() > second) {
      batch.Put(keys::Join(keys::kRetiredKillCams, entry.changed_second(), serial),
                std::string(id));
    } else {
      DeleteKillCams(batch, serial);
    }
    return true;
  });
}

}  // namespace reel
