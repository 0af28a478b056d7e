// Consecutive pieces of one kill cam, serialised one after another. Protobuf parses such bytes as a
// single piece that has all their runs, and the number of the last. So a piece is added by
// appending it, and any number of them are sealed as one value.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "internal/journal.pb.h"
#include "reel/v1/match.pb.h"
#include "storage/db/database.h"

namespace reel {

class KillCamPieces {
 public:
  // It starts with no bytes, after `count` pieces that only the database has.
  explicit KillCamPieces(uint32_t count = 0) : first_(count), sealed_(count) {}

  uint32_t count() const { return first_ + offsets_.size(); }  // Also the next one's number.
  bool has_last() const { return has_last_; }
  bool has_unsealed() const { return sealed_ < count(); }
  size_t memory_bytes() const { return bytes_.capacity() + offsets_.capacity() * sizeof(size_t); }

  // Requires: its number is count().
  void Append(const internal::KillCamPiece& piece);
  // The pieces from this number on, or nothing if that one is not in memory.
  std::optional<std::string_view> From(uint32_t number) const;

  // `prefix` is as keys::KillCam gives it.
  void Seal(const std::string& prefix, Batch& batch);
  // Frees the bytes. Requires: !has_unsealed().
  void Evict();

 private:
  uint32_t first_;   // The number of the first piece in `bytes_`.
  uint32_t sealed_;  // How many the database has.
  bool has_last_ = false;
  std::string bytes_;
  std::vector<size_t> offsets_;
};

// How many pieces the database has under this prefix.
absl::StatusOr<uint32_t> CountSealedPieces(const Database& database, const std::string& prefix);
// Merges them into `joined` up to the first that is missing, and returns how many that is.
absl::StatusOr<uint32_t> ReadSealedPieces(const Database& database, const std::string& prefix,
                                          v1::KillCamPiece& joined);

}  // namespace reel
