// The journal's files. A segment is a series of blocks, as in a .reel file. Each has the position
// of a commit's first record, in eight big-endian bytes, and then the Commit.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/port/input_bytes.h"
#include "internal/journal.pb.h"

namespace reel {

inline constexpr std::string_view kSegmentExtension = ".journal";

// `directory` is the store's.
std::filesystem::path SegmentFile(const std::filesystem::path& directory, uint64_t start);
// The positions at which they start, in order.
absl::StatusOr<std::vector<uint64_t>> ListSegments(const std::filesystem::path& directory);

// Sets `block` to the bytes to append.
void FrameCommit(uint64_t position, const internal::Commit& commit, std::string& block);

// Reads the commits that a journal had when this was opened, even if their segments are then
// deleted. It passes over what is torn or damaged, which shows as a jump in the positions.
class CommitReader {
 public:
  struct Commit {
    uint64_t position = 0;
    std::string bytes;
  };

  static absl::StatusOr<CommitReader> Open(const std::filesystem::path& directory);

  // Gives nothing at the end.
  absl::StatusOr<std::optional<Commit>> Next();

 private:
  std::deque<std::shared_ptr<InputBytes>> segments_;
  uint64_t offset_ = 0;  // In the first of them.
};

// Stops at the first failure.
absl::Status VisitCommits(
    const std::filesystem::path& directory,
    const std::function<absl::Status(uint64_t position, std::string_view bytes)>& visit);

}  // namespace reel
