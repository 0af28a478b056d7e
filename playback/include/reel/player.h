// A player fills a timeline from a stream of chunks, and moves a playhead along it.
//
//   reel::Player player(source.Read({.match = "final-3"}));
//   each frame:
//     player.Advance(seconds);
//     if (player.has_frame()) Draw(player.timeline().At(player.tick()));
//
// A player is used from one thread at a time. It fetches and decodes on a thread of its own, a
// bounded way ahead, so nothing but Wait blocks. Destroying it cancels the stream.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "reel/build.h"
#include "reel/source.h"
#include "reel/timeline.h"

namespace reel {

class Player {
 public:
  enum class State {
    kLoading,  // The first frame has yet to come.
    kPlaying,
    kBuffering,  // The playhead is held at the last frame that has come.
    kFinished,
    kFailed,  // See status(). All that came before the failure has been played.
  };

  // Frames have the schema of the build, if one is given, and otherwise that of the recording.
  explicit Player(std::unique_ptr<ChunkStream> stream, std::optional<Build> build = std::nullopt);
  ~Player();

  // Moves the playhead on by this much match time, jumping over gaps. The call that finds the
  // first frame stops on it.
  State Advance(double seconds);
  // For tools and tests: blocks until there is more to play or the stream has ended.
  bool Wait(Duration timeout);

  State state() const;
  absl::Status status() const;
  std::vector<std::string> damage() const;  // What has had to be left out so far.

  bool has_frame() const { return !timeline().empty(); }
  const Timeline& timeline() const;  // It reaches at least a second behind the playhead.
  // These need has_frame().
  const Clip& clip() const;
  const Compatibility& compatibility() const;
  double tick() const;
  const std::vector<Event>& events() const;  // Those that the last Advance reached.
  // Likewise, of every bytes track. With the first frame come all since the checkpoint before it.
  const std::vector<Packet>& packets() const;

  // Stops the fetching without waiting for it. Once stopped(), destroying the player is instant.
  void Cancel();
  bool stopped() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
