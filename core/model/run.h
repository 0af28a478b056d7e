// A run is consecutive chunks of one window or baseline, packed so that each envelope costs only a
// few bytes. It is the one form in which chunks are sent, stored and written to files.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/chunk.h"
#include "reel/limits.h"
#include "reel/sink.h"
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

// Whether the run starts with the first chunk of its window.
inline bool OpensWindow(const v1::Run& run) {
  return run.parts_before() == 0 && !run.ticks().empty() && run.ticks(0) == 0;
}

// Some consecutive chunks of one window: from a number on, until one is past any of the limits.
struct ChunkSelection {
  std::span<const Chunk> Of(std::span<const Chunk> chunks) const;
  // Appends what it selects of `chunks` to `runs`.
  void Pack(std::span<const Chunk> chunks, std::vector<v1::Run>& runs) const;
  // The same for chunks that are packed already, and that no service has stamped. Only a run that
  // it selects part of is unpacked, and so checked. Requires: IsWellFormed(run).
  absl::Status Pack(const v1::Run& run, std::vector<v1::Run>& runs) const;

  uint64_t from_number = 0;
  Tick starts_by = kMaxTick;
  Tick ends_by = kMaxTick;
  int64_t received_before_ms = std::numeric_limits<int64_t>::max();
};

v1::KillCamPiece ToWire(const KillCamPiece& piece);

// Whether its columns agree with each other, and are within the limits.
bool IsWellFormed(const v1::Run& run);
// Checks the run's shape and checksum, and appends its chunks. On failure it appends none.
absl::Status UnpackRun(const v1::Run& run, std::vector<Chunk>& chunks);

}  // namespace reel
