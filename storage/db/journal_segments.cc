#include "storage/db/journal_segments.h"

#include <algorithm>

#include "absl/strings/numbers.h"

#include "core/base/status.h"
#include "core/file/file_blocks.h"
#include "storage/db/directory.h"
#include "storage/db/keys.h"

namespace reel {

std::filesystem::path SegmentFile(const std::filesystem::path& directory, uint64_t start) {
  return FilesOf(directory) / fmt::format("{:020}{}", start, kSegmentExtension);
}

absl::StatusOr<std::vector<uint64_t>> ListSegments(const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> files,
                        ListFolder(FilesOf(directory)));
  std::vector<uint64_t> starts;
  for (const std::filesystem::path& file : files) {
    uint64_t start = 0;
    if (file.extension() == kSegmentExtension && absl::SimpleAtoi(file.stem().string(), &start)) {
      starts.push_back(start);
    }
  }
  std::ranges::sort(starts);
  return starts;
}

void FrameCommit(uint64_t position, const internal::Commit& commit, std::string& block) {
  block.assign(kBlockHeadBytes, '\0');
  block += keys::Join("", position);
  commit.AppendToString(&block);
  const std::string_view body = std::string_view(block).substr(kBlockHeadBytes);
  block.replace(0, kBlockHeadBytes, BlockHead(BlockKind::kCommit, body));
}

absl::StatusOr<CommitReader> CommitReader::Open(const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::vector<uint64_t> starts, ListSegments(directory));
  CommitReader reader;
  for (const uint64_t start : starts) {
    const absl::StatusOr<std::shared_ptr<InputBytes>> segment =
        InputBytes::OfFile(SegmentFile(directory, start));
    if (!segment.ok()) return Unavailable("{}", Message(segment.status()));
    reader.segments_.push_back(*segment);
  }
  return reader;
}

absl::StatusOr<std::optional<CommitReader::Commit>> CommitReader::Next() {
  while (!segments_.empty()) {
    InputBytes& segment = *segments_.front();
    if (offset_ >= segment.size()) {
      segments_.pop_front();
      offset_ = 0;
      continue;
    }
    REEL_ASSIGN_OR_RETURN(const std::optional<Block> block,
                          ReadBlock(segment, offset_, /*max_bytes=*/UINT32_MAX));
    if (block && block->kind == BlockKind::kCommit && block->body.size() >= sizeof(uint64_t)) {
      offset_ = block->end;
      return Commit{keys::Number(block->body), block->body.substr(sizeof(uint64_t))};
    }
    REEL_ASSIGN_OR_RETURN(offset_, FindBlock(segment, block ? block->end : offset_ + 1));
  }
  return std::nullopt;
}

absl::Status VisitCommits(
    const std::filesystem::path& directory,
    const std::function<absl::Status(uint64_t position, std::string_view bytes)>& visit) {
  REEL_ASSIGN_OR_RETURN(CommitReader reader, CommitReader::Open(directory));
  while (true) {
    REEL_ASSIGN_OR_RETURN(const std::optional<CommitReader::Commit> commit, reader.Next());
    if (!commit) return absl::OkStatus();
    REEL_RETURN_IF_ERROR(visit(commit->position, commit->bytes));
  }
}

}  // namespace reel
