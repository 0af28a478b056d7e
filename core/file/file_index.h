// What a .reel file holds and where: read from the index at its end, or rebuilt from its blocks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/file/scan.h"
#include "core/model/notes.h"
#include "core/port/input_bytes.h"
#include "reel/chunk.h"
#include "reel/v1/file.pb.h"

namespace reel {

struct FileContents {
  std::string packed_header;
  MatchHeader header;
  v1::FileIndex index;
  std::vector<std::string> damage;
};

absl::StatusOr<FileContents> ReadContents(InputBytes& input, Scan scan);

// Appends the chunks of the run whose block is at `offset`.
absl::Status ReadRun(InputBytes& input, uint64_t offset, std::vector<Chunk>& chunks);

void AddRunToIndex(v1::FileIndex& index, const Envelope& first, uint64_t offset);
void AddNotesToIndex(v1::FileIndex& index, const Notes& notes);
// Sets the index's summary, and lists in that the latest state of each player in its roster.
void SetIndexSummary(v1::FileIndex& index, const v1::Summary& summary);
// Takes these tracks' events and players out of the index. The index does not say which track each
// came from, so the other tracks are read again.
absl::Status DropNotesOf(const std::set<TrackId>& tracks, InputBytes& input, v1::FileIndex& index);

}  // namespace reel
