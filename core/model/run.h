// A run is consecutive chunks of one window or baseline, packed so that each envelope costs only a
// few bytes. It is the one form in which chunks are sent, stored and written to files.
#pragma once

#include <span>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"
#include "reel/v1/match.pb.h"

namespace reel {

class RunBuilder {
 public:
  // Whether the chunk is the next of the same window, and the run has room for it.
  bool CanAdd(const Chunk& chunk) const;
  void Add(const Chunk& chunk);  // Requires: CanAdd(chunk).
  bool empty() const { return run_.sizes().empty(); }
  v1::Run Finish();  // Leaves the builder empty.

 private:
  v1::Run run_;
  Envelope last_;
  size_t bytes_ = 0;
};

v1::Run RunOf(const Chunk& chunk);
Tick LastTickOf(const v1::Run& run);
std::vector<v1::Run> RunsOf(std::span<const Chunk> chunks);  // Makes as few runs as it can.

// Checks the run's shape and checksum, and appends its chunks. On failure it appends none.
absl::Status UnpackRun(const v1::Run& run, std::vector<Chunk>& chunks);

}  // namespace reel
