#include "core/file/file_blocks.h"

#include "xxhash.h"

#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr std::string_view kMarker = "\xF5\x9E\xE1\xB7";
// Where the fields after the marker are, in a block's head.
constexpr size_t kHeadKindOffset = 4;
constexpr size_t kHeadLengthOffset = 5;
constexpr size_t kHeadChecksumOffset = 9;
// The start of a file's magic, without the line endings that a transfer may convert.
constexpr size_t kMagicNameBytes = 5;

uint32_t Hash(std::string_view bytes) { return XXH32(bytes.data(), bytes.size(), 0); }

std::string WithChecksum(std::string bytes) {
  AppendFixed(bytes, Hash(bytes));
  return bytes;
}

bool EndsWithChecksum(std::string_view bytes) {
  const size_t covered = bytes.size() - sizeof(uint32_t);
  return Hash(bytes.substr(0, covered)) == ReadFixed<uint32_t>(&bytes[covered]);
}

bool HeadIsSound(std::string_view head) {
  return head.size() == kBlockHeadBytes && head.starts_with(kMarker) && EndsWithChecksum(head);
}

}  // namespace

std::string Preamble(const FileKind& kind) {
  std::string bytes(kind.magic);
  AppendFixed(bytes, kFileVersion);
  return WithChecksum(std::move(bytes));
}

std::string BlockHead(BlockKind kind, std::string_view body) {
  std::string head(kMarker);
  head += static_cast<char>(kind);
  AppendFixed(head, static_cast<uint32_t>(body.size()));
  AppendFixed(head, Hash(body));
  return WithChecksum(std::move(head));
}

std::string FrameBlock(BlockKind kind, std::string_view body) {
  return BlockHead(kind, body).append(body);
}

std::string Footer(uint64_t index_offset) {
  std::string bytes;
  AppendFixed(bytes, index_offset);
  return bytes.append(kReelFile.magic);
}

const FileKind* KindOf(std::string_view front) {
  const std::string_view head =
      front.substr(std::min(front.size(), kPreambleBytes), kBlockHeadBytes);
  for (const FileKind* kind : {&kReelFile, &kSpoolFile, &kBackupFile}) {
    const bool has_magic =
        !front.empty() && kind->magic.starts_with(front.substr(0, kMagicNameBytes));
    // A file whose magic is damaged can still be recognised by its first block.
    const bool has_first_block =
        HeadIsSound(head) && head[kHeadKindOffset] == static_cast<char>(kind->first_block);
    if (has_magic || has_first_block) return kind;
  }
  return nullptr;
}

absl::Status CheckPreamble(InputBytes& input, const FileKind& kind) {
  REEL_ASSIGN_OR_RETURN(const std::string front, input.Read(0, kPreambleBytes + kBlockHeadBytes));
  if (front.empty()) return InvalidArgument("{}: the file is empty", input.name());
  const FileKind* found = KindOf(front);
  if (found == nullptr) return InvalidArgument("{}: not a {}", input.name(), kind.name);
  if (found != &kind) {
    return InvalidArgument("{}: it is a {}, for \"reel {}\", and not a {}", input.name(),
                           found->name, found == &kBackupFile ? "restore" : "import", kind.name);
  }
  const std::string_view preamble = std::string_view(front).substr(0, kPreambleBytes);
  if (preamble.size() < kPreambleBytes || !preamble.starts_with(kind.magic) ||
      !EndsWithChecksum(preamble)) {
    return DataLoss("{}: damaged in its first {} bytes{}", input.name(), kPreambleBytes,
                    &kind == &kReelFile ? "; \"reel recover\" can save the rest" : "");
  }
  if (const auto version = ReadFixed<uint32_t>(&front[kind.magic.size()]); version > kFileVersion) {
    return Unimplemented("{}: written in format {}, and this Reel reads up to {}; upgrade Reel",
                         input.name(), version, kFileVersion);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Block>> ReadBlock(InputBytes& input, uint64_t offset,
                                               size_t max_bytes) {
  REEL_ASSIGN_OR_RETURN(const std::string head, input.Read(offset, kBlockHeadBytes));
  if (!HeadIsSound(head)) return std::nullopt;
  const auto length = ReadFixed<uint32_t>(&head[kHeadLengthOffset]);
  if (length > max_bytes) return std::nullopt;
  Block block{.kind = static_cast<BlockKind>(head[kHeadKindOffset]),
              .start = offset,
              .end = offset + kBlockHeadBytes + length};
  REEL_ASSIGN_OR_RETURN(block.body, input.Read(offset + kBlockHeadBytes, length));
  const auto checksum = ReadFixed<uint32_t>(&head[kHeadChecksumOffset]);
  block.sound = block.body.size() == length && Hash(block.body) == checksum;
  if (!block.sound) block.body.clear();
  return block;
}

absl::StatusOr<uint64_t> FindBlock(InputBytes& input, uint64_t offset) {
  constexpr size_t kStride = 4096;
  for (; offset < input.size(); offset += kStride) {
    REEL_ASSIGN_OR_RETURN(const std::string bytes, input.Read(offset, kStride + kBlockHeadBytes));
    for (size_t at = bytes.find(kMarker); at < kStride; at = bytes.find(kMarker, at + 1)) {
      if (HeadIsSound(std::string_view(bytes).substr(at, kBlockHeadBytes))) return offset + at;
    }
  }
  return input.size();
}

absl::StatusOr<std::optional<uint64_t>> ReadFooter(InputBytes& input) {
  if (input.size() < kPreambleBytes + kFooterBytes) return std::nullopt;
  REEL_ASSIGN_OR_RETURN(const std::string footer,
                        input.Read(input.size() - kFooterBytes, kFooterBytes));
  if (!footer.ends_with(kReelFile.magic)) return std::nullopt;
  return ReadFixed<uint64_t>(footer.data());
}

}  // namespace reel
