#include "storage/db/runs.h"

#include "core/model/run.h"
#include "storage/db/keys.h"

namespace reel {

absl::Status ReadRuns(const Database& database, const std::string& prefix, uint64_t from_number,
                      const std::function<bool(const Envelope&)>& should_continue,
                      const StubReader& read_stub, std::vector<Chunk>& chunks) {
  absl::Status status;
  const auto read = [&](std::string_view /*key*/, const v1::Run& run) {
    const auto first = std::ssize(chunks);
    status = IsStub(run) ? read_stub(run, chunks) : UnpackRun(run, chunks);
    if (!status.ok()) return false;
    const bool more = should_continue(chunks.back().envelope);
    // The first run may start before the chunk that is wanted.
    const auto is_wanted = [&](const Chunk& chunk) { return chunk.envelope.number >= from_number; };
    const auto appended = chunks.begin() + first;
    chunks.erase(appended, std::find_if(appended, chunks.end(), is_wanted));
    return more;
  };
  REEL_RETURN_IF_ERROR(ScanMessages<v1::Run>(database, prefix, keys::Join("", from_number), read));
  return status;
}

absl::StatusOr<std::optional<Tick>> NearestWindow(const Database& database, const std::string& data,
                                                  TrackId track, Tick tick, Direction direction) {
  // This key is just after the chunks of a window that would start on this tick.
  const std::string from = keys::Join("", tick, UINT64_MAX);
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> key,
                        database.FirstKey(keys::Windows(data, track), from, direction));
  if (!key) return std::nullopt;
  return static_cast<Tick>(keys::Number(*key));
}

}  // namespace reel
