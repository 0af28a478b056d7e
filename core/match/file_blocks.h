// The framing of a .reel file: a preamble, checksummed blocks, and a footer that points to the
// index. docs/format.md gives the bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "core/match/input_bytes.h"

namespace reel {

inline constexpr uint32_t kFileVersion = 1;
inline constexpr size_t kPreambleBytes = 16;
inline constexpr size_t kFooterBytes = 16;
// A marker, the kind, the length, the body's checksum, and its own.
inline constexpr size_t kBlockHeadBytes = 17;

enum class BlockKind : char { kHeader = 'H', kRun = 'R', kIndex = 'I' };

struct Block {
  BlockKind kind;
  std::string body;  // One zstd frame. Empty unless the block is sound.
  uint64_t start = 0;
  uint64_t end = 0;  // Where the next block starts, which is past the end if the file is cut off.
  bool sound = false;
};

std::string Preamble();
std::string FrameBlock(BlockKind kind, std::string_view body);
std::string Footer(uint64_t index_offset);

// Whether a file that starts with these bytes is meant as a .reel file.
bool LooksLikeReel(std::string_view front);
// Tells apart a file that is no replay, one from a newer version, and one that is damaged.
absl::Status CheckPreamble(InputBytes& input);

// Gives nothing unless a block starts at `offset` and its length can be trusted.
absl::StatusOr<std::optional<Block>> ReadBlock(InputBytes& input, uint64_t offset);
// Where a block may next start, from `offset` on, or else the size of the input.
absl::StatusOr<uint64_t> FindBlock(InputBytes& input, uint64_t offset);
// The offset of the index, if the file ends with a footer.
absl::StatusOr<std::optional<uint64_t>> ReadFooter(InputBytes& input);

}  // namespace reel
