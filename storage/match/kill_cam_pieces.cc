#include "storage/match/kill_cam_pieces.h"

#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {

void KillCamPieces::Append(const internal::KillCamPiece& piece) {
  offsets_.push_back(bytes_.size());
  piece.AppendToString(&bytes_);
  has_last_ = piece.last();
  if (has_last_) bytes_.shrink_to_fit();
}

std::optional<std::string_view> KillCamPieces::From(uint32_t number) const {
  if (number < first_) return std::nullopt;
  if (number >= count()) return "";
  return std::string_view(bytes_).substr(offsets_[number - first_]);
}

void KillCamPieces::Seal(const std::string& prefix, Batch& batch) {
  if (!has_unsealed()) return;
  batch.Put(keys::Join(prefix, sealed_), bytes_.substr(offsets_[sealed_ - first_]));
  sealed_ = count();
}

void KillCamPieces::Evict() {
  first_ = count();
  std::string().swap(bytes_);
  offsets_ = std::vector<size_t>();
}

absl::StatusOr<uint32_t> CountSealedPieces(const Database& database, const std::string& prefix) {
  uint32_t count = 0;
  const auto take_last = [&](std::string_view /*key*/, const internal::KillCamPiece& pieces) {
    count = pieces.number() + 1;
    return false;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<internal::KillCamPiece>(
      database, prefix, keys::Join("", UINT64_MAX), take_last, Direction::kBackward));
  return count;
}

absl::StatusOr<uint32_t> ReadSealedPieces(const Database& database, const std::string& prefix,
                                          v1::KillCamPiece& joined) {
  uint32_t count = 0;
  const auto join = [&](std::string_view first_number, const v1::KillCamPiece& pieces) {
    if (keys::Number(first_number) != count) return false;
    joined.MergeFrom(pieces);
    count = pieces.number() + 1;
    return true;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::KillCamPiece>(database, prefix, "", join));
  return count;
}

}  // namespace reel
