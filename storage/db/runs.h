// Reading the messages that a match has in the database, its runs of chunks above all.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "reel/chunk.h"
#include "storage/db/database.h"

namespace reel {

// Gives `visit` each key, less the prefix, and its message, for as long as it returns true.
template <class Message>
absl::Status ScanMessages(const Database& database, std::string_view prefix, std::string_view from,
                          const auto& visit, Direction direction = Direction::kForward) {
  Message message;
  bool sound = true;
  REEL_RETURN_IF_ERROR(
      database.Scan(prefix, from, direction, [&](std::string_view key, std::string_view value) {
        sound = ParseQuietly(value, message);
        return sound && visit(key, message);
      }));
  return sound ? absl::OkStatus() : DataLoss("a stored {} is damaged", message.GetTypeName());
}

inline bool IsStub(const v1::Run& run) { return run.has_archived() && run.sizes().empty(); }

// Appends the chunks that a stub stands for.
using StubReader = std::function<absl::Status(const v1::Run& stub, std::vector<Chunk>& chunks)>;

// Appends the chunks of a window or a baseline from this number on, a run at a time, for as long as
// `go_on` says so of the last.
absl::Status ReadRuns(const Database& database, const std::string& prefix, uint64_t from_number,
                      const std::function<bool(const Envelope&)>& go_on,
                      const StubReader& read_stub, std::vector<Chunk>& chunks);

// Going backward, the last stored window to start at or before the tick; forward, the first after
// it.
absl::StatusOr<std::optional<Tick>> NearestWindow(const Database& database, const std::string& data,
                                                  TrackId track, Tick tick, Direction direction);

inline bool OpensWindow(const v1::Run& run) {
  return run.parts_before() == 0 && !run.ticks().empty() && run.ticks(0) == 0;
}

// True of one run in each window that a summary counts.
inline bool CountsAsWindow(const v1::Run& run) {
  return run.track() == kMainTrack && run.parts_after() == 0 && !run.ticks().empty() &&
         run.ticks(0) == 0;
}

}  // namespace reel
