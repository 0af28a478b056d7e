// The framing of a .reel file: a preamble, checksummed blocks, and a footer that points to the
// index. Spools and backups have the first two. docs/format.md gives the bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "core/port/input_bytes.h"
#include "reel/limits.h"

namespace reel {

inline constexpr uint32_t kFileVersion = 1;
inline constexpr size_t kPreambleBytes = 16;
inline constexpr size_t kFooterBytes = 16;
// A block's head has a marker, the kind, the body's length and checksum, and its own checksum.
inline constexpr size_t kBlockHeadBytes = 17;

enum class BlockKind : char {
  kHeader = 'H',
  kRun = 'R',
  kIndex = 'I',
  kRecords = 'S',
  kPage = 'P',
  kCard = 'C',
  kLevel = 'L',
  kCommit = 'J'
};

struct FileKind {
  // Like PNG's, it is spoiled by a transfer that drops the high bit or converts line endings.
  std::string_view magic;
  BlockKind first_block;
  std::string_view name;
};

inline constexpr FileKind kReelFile{"\x89REEL\r\n\x1a", BlockKind::kHeader, ".reel file"};
inline constexpr FileKind kSpoolFile{"\x89SPOL\r\n\x1a", BlockKind::kRecords, "spool"};
inline constexpr FileKind kBackupFile{"\x89STOR\r\n\x1a", BlockKind::kPage, "backup"};

struct Block {
  BlockKind kind;
  std::string body;  // Empty unless the block is sound.
  uint64_t start = 0;
  uint64_t end = 0;    // Where the next block starts, which is past the end if the file is cut off.
  bool sound = false;  // The whole body is there, and passes its checksum.
};

// These return the bytes to write.
std::string Preamble(const FileKind& kind = kReelFile);
std::string BlockHead(BlockKind kind, std::string_view body);
std::string FrameBlock(BlockKind kind, std::string_view body);  // The head, and then the body.
std::string Footer(uint64_t index_offset);

// Returns the kind of a file that starts with these bytes, or null if it is none of the three.
const FileKind* KindOf(std::string_view front);
// Fails with InvalidArgument for a file of another kind, with Unimplemented for one from a newer
// version, and with DataLoss if the preamble is damaged.
absl::Status CheckPreamble(InputBytes& input, const FileKind& kind = kReelFile);

// Gives nothing unless a block starts at `offset` and its length can be trusted.
absl::StatusOr<std::optional<Block>> ReadBlock(InputBytes& input, uint64_t offset,
                                               size_t max_bytes = kMaxBlockBytes);
// Where a block may next start, from `offset` on, or else the size of the input.
absl::StatusOr<uint64_t> FindBlock(InputBytes& input, uint64_t offset);
// The offset of the index, if the file ends with a footer.
absl::StatusOr<std::optional<uint64_t>> ReadFooter(InputBytes& input);

}  // namespace reel
