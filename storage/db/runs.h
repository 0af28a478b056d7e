// Reading a match's messages from the database, and above all its runs. A run is consecutive chunks
// of one window or baseline, packed into one value (core/model/run.h).
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "reel/chunk.h"
#include "storage/db/database.h"

namespace reel {

// As Database::Scan, but parses each value as a `Message`. Fails with DataLoss if one is damaged.
template <class Message>
absl::Status ScanMessages(const Database& database, std::string_view prefix, std::string_view from,
                          const auto& visit, Direction direction = Direction::kForward) {
  Message message;
  bool parsed = true;
  REEL_RETURN_IF_ERROR(
      database.Scan(prefix, from, direction, [&](std::string_view key, std::string_view value) {
        parsed = ParseQuietly(value, message);
        return parsed && visit(key, message);
      }));
  return parsed ? absl::OkStatus() : DataLoss("a stored {} is damaged", message.GetTypeName());
}

// An archived run leaves a stub, which has no chunks and says where they are in the match's file.
inline bool IsStub(const v1::Run& run) { return run.has_archived() && run.sizes().empty(); }

// Appends the chunks that a stub stands for.
using StubReader = std::function<absl::Status(const v1::Run& stub, std::vector<Chunk>& chunks)>;

// Appends the chunks of a window or a baseline, from this number on. It reads a run at a time, and
// gives `should_continue` the envelope of each run's last chunk.
absl::Status ReadRuns(const Database& database, const std::string& prefix, uint64_t from_number,
                      const std::function<bool(const Envelope&)>& should_continue,
                      const StubReader& read_stub, std::vector<Chunk>& chunks);

// Returns the first tick of a stored window. Backward, that is the last window that starts at or
// before `tick`. Forward, it is the first that starts after `tick`.
absl::StatusOr<std::optional<Tick>> NearestWindow(const Database& database, const std::string& data,
                                                  TrackId track, Tick tick, Direction direction);

// True of exactly one run in each window that a summary counts.
inline bool CountsAsWindow(const v1::Run& run) {
  return run.track() == kMainTrack && run.parts_after() == 0 && !run.ticks().empty() &&
         run.ticks(0) == 0;
}

}  // namespace reel
