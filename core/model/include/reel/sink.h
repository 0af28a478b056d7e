// Where a recorder's chunks go: a service (Service::NewSink) or a file (reel/file.h).
//
//   reel::Recorder recorder(header, service->NewSink());
//
// A sink takes one writer's share of one match. The recorder calls the methods from Claim to End on
// its own thread, and never the game's. Those after End may be called from any thread.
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

// As in RecorderOptions.
struct SinkLimits {
  size_t memory_bytes = 0;
  std::filesystem::path spool_directory;
  uint64_t spool_bytes = 0;
  // For trouble that does not stop the recording. It may be called from any thread, until Close.
  std::function<void(const absl::Status&)> warn = [](const absl::Status& /*trouble*/) {};
};

// Part of the kill cam that is cut for one death.
struct KillCamPiece {
  Tick death = 0;
  std::string victim;
  uint32_t number = 0;  // From 0. The first has no chunks, and comes ahead of the death.
  TickRange ticks;      // Those that the kill cam is to have.
  std::vector<Chunk> chunks;
  bool last = false;
};

class ChunkSink {
 public:
  virtual ~ChunkSink() = default;

  // Comes first, if at all. A sink that never has to wait ignores it.
  virtual absl::Status Allow(const SinkLimits& /*limits*/) { return absl::OkStatus(); }

  // `first_tick` is where this writer will start.
  virtual void Claim(const MatchHeader& header, WriterId writer, Tick first_tick) = 0;
  virtual void Write(Chunk chunk) = 0;
  // A filtered clip comes with chunks of its own. A file has no viewers, so it keeps none of this.
  virtual void Share(const SharedClip& /*clip*/, std::span<const Chunk> /*own*/) {}
  // Whether what it takes is served by audience, so that it must hear when a player leaves a team.
  virtual bool has_viewers() const { return true; }
  // Whether a kill cam that is cut now would reach its player in time to be of use.
  virtual bool wants_kill_cams() const { return false; }
  virtual void WriteKillCam(const KillCamPiece& /*piece*/) {}
  // Says that the game is paused, not dead.
  virtual void Heartbeat() {}
  // Called several times a second, even after the end.
  virtual void Tend() {}
  // Completes the match. If its chunks stop short of `last_tick`, the rest is a gap. `tags` are
  // those that were set after the last chunk.
  virtual void End(std::optional<Tick> last_tick, const Tags& tags) = 0;

  // Comes last, as the recorder is destroyed or the process exits. It may block for a few seconds,
  // to put what is pending somewhere safe.
  virtual void Close() {}

  // Not OK once the sink has failed for good. An outage that it can ride out is no failure.
  virtual absl::Status status() const = 0;
  // What has been written but not yet acknowledged.
  virtual size_t pending_bytes() const = 0;
  virtual size_t memory_bytes() const { return pending_bytes(); }  // The part that is not spooled.
  // Blocks until at most `bytes` are pending. Gives up when nothing at all has been acknowledged
  // for as long as `patience`.
  virtual absl::Status Drain(size_t bytes, Duration patience) = 0;
  // Writes what is pending as one spool.
  virtual absl::Status SavePending(const std::filesystem::path& /*path*/) {
    return absl::UnimplementedError("this sink keeps nothing that could be saved");
  }
};

}  // namespace reel
