// Where a recorder's chunks go: a service (Service::NewSink) or a file (reel/file.h).
//
//   reel::Recorder recorder(header, service->NewSink());
//
// A sink takes what one recorder writes of one match. The recorder calls the methods from Claim to
// End on its own thread, and never on the game's. Those after End may be called from any thread.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "absl/status/status.h"

#include "reel/chunk.h"
#include "reel/match.h"

namespace reel {

using Duration = std::chrono::milliseconds;

// How much a sink may buffer while it cannot send. RecorderOptions describes these fields.
struct SinkLimits {
  size_t memory_bytes = 0;
  std::filesystem::path spool_directory;
  uint64_t spool_bytes = 0;
  // Reports an error that does not stop the recording. It may be called on any thread, until Close.
  std::function<void(const absl::Status&)> warn = [](const absl::Status& /*error*/) {};
};

// For each death, a recorder may cut a kill cam: it encodes those ticks again, with only what the
// victim may see. The result is sent in pieces.
struct KillCamPiece {
  Tick death = 0;
  std::string victim;
  uint32_t number = 0;  // From 0. The first has no chunks, and is sent before the death's chunk.
  TickRange ticks;      // The ticks that the whole kill cam will have.
  std::vector<Chunk> chunks;
  bool last = false;
};

class ChunkSink {
 public:
  virtual ~ChunkSink() = default;

  // Sets the sink's limits. If it is called at all, it is called before any other method. A sink
  // that never buffers can ignore it.
  virtual absl::Status Allow(const SinkLimits& /*limits*/) { return absl::OkStatus(); }

  // Starts the match, or takes it over from an earlier writer. It is called before any chunk is
  // written. `first_tick` is where this writer will start.
  virtual void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) = 0;
  virtual void Write(Chunk chunk) = 0;
  // Shares a clip with its viewers. If the clip is filtered, `own` has its chunks. A file has no
  // viewers, so it ignores this.
  virtual void Share(const SharedClip& /*clip*/, std::span<const Chunk> /*own*/) {}
  // Whether the match will be served to viewers according to each track's audience. If so, the
  // recorder must tell the sink when a player leaves a team.
  virtual bool has_viewers() const { return true; }
  // Whether a kill cam that is cut now would reach its player in time to be of use.
  virtual bool wants_kill_cams() const { return false; }
  virtual void WriteKillCam(const KillCamPiece& /*piece*/) {}
  // Says that the game is still running, although it has nothing to send.
  virtual void Heartbeat() {}
  // For the sink's periodic work. It is called several times a second, even after End.
  virtual void Tend() {}
  // Completes the match. If its chunks stop short of `last_tick`, the rest is a gap. `tags` are
  // those that were set after the last chunk.
  virtual void End(std::optional<Tick> last_tick, const Tags& tags) = 0;

  // Called last, as the recorder is destroyed or the process exits. It may block for a few seconds,
  // to put what is pending somewhere safe.
  virtual void Close() {}

  // Not OK once the sink has failed for good. It stays OK during an outage that it can outlast.
  virtual absl::Status status() const = 0;
  // The size of what has been written but not yet acknowledged.
  virtual size_t pending_bytes() const = 0;
  // How much of that is in memory, and not in a spool.
  virtual size_t memory_bytes() const { return pending_bytes(); }
  // Blocks until at most `bytes` are pending. Gives up when nothing at all has been acknowledged
  // for as long as `timeout`.
  virtual absl::Status Drain(size_t bytes, Duration timeout) = 0;
  // Writes what is pending to a spool file, which Service::ImportSpool can send later.
  virtual absl::Status SavePending(const std::filesystem::path& /*path*/) {
    return absl::UnimplementedError("this sink keeps nothing that could be saved");
  }
};

}  // namespace reel
