// A player fills a timeline from a recording, and moves a playhead along it, either way.
//
//   reel::Player player(source, {.match = "final-3"});
//   on a key:   player.Seek(5400);  player.SetSpeed(-0.25);  player.Step(1);
//   each frame: player.Advance(seconds);
//               if (player.has_frame()) Draw(player.timeline().At(player.tick()));
//
// A player is used from one thread at a time. It fetches and decodes on threads of its own, and
// holds a few windows however long the match is, so nothing but Wait blocks.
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
    kPaused,
    kBuffering,  // The playhead is held until what it needs has come.
    kFinished,   // It has come to the end, or in reverse to the start.
    kFailed,     // See status(). All that came before the failure has been played.
  };

  static constexpr double kSlowest = 1.0 / 16;
  static constexpr double kFastest = 16;

  // Plays a match, or a range of it. The source must outlive the player. Frames have the schema of
  // the build, if one is given, and otherwise that of the recording.
  Player(Source& source, ReadRequest range, std::optional<Build> build = std::nullopt);
  // Plays one stream, such as a kill cam's. It can go back only as far as it still holds.
  explicit Player(std::unique_ptr<ChunkStream> stream, std::optional<Build> build = std::nullopt);
  // Joins a live match at its edge, and can go back to its start. One that is over plays from
  // there.
  static Player Spectate(Source& source, const SpectateRequest& request,
                         std::optional<Build> build = std::nullopt);
  Player(Player&&) noexcept;
  Player& operator=(Player&&) noexcept;
  ~Player();

  // Call it once a frame, paused or not, with the time that has passed on the display. It jumps
  // over gaps. The call that finds the first frame, or ends a seek, stops on it.
  State Advance(double seconds);
  // For tools and tests: blocks until Advance would not be held up in moving on by `seconds`, or by
  // a frame if that is further.
  bool Wait(Duration timeout, double seconds = 0);

  // These take effect with the next Advance. What is out of range is brought into it.
  void Play();
  void Pause();
  void SetSpeed(double speed);  // Negative for reverse.
  void Step(int frames);        // Pauses, and moves by recorded frames; negative for back.
  void Seek(double tick);       // It also tries again after a failure.
  void JumpTo(const Event& event, double seconds_before = 3);  // See Source::Events.
  // Goes to the live edge and keeps to it, a little behind so as to ride out jitter, until any of
  // those but Play is called. After a stall it plays faster, and skips nothing.
  void GoLive();

  bool paused() const;
  bool live() const;
  double speed() const;
  State state() const;
  absl::Status status() const;
  std::vector<std::string> damage() const;  // What has had to be left out so far.

  bool has_frame() const { return !timeline().empty(); }
  // It reaches a second behind the playhead, or will within moments of a seek.
  const Timeline& timeline() const;

  // These need has_frame().
  const Clip& clip() const;
  TickRange ticks() const;  // The clip's; or of a match that is being followed, all that are known.
  const Compatibility& compatibility() const;
  double tick() const;
  // Where a seek that is under way will land, or else the tick. Seek from here to skip by an
  // amount.
  double destination() const;
  // Those that the last Advance reached, at any speed. It reaches none in reverse, and in a seek
  // only those of the very tick.
  const std::vector<Event>& events() const;
  // Likewise, of every bytes track. After a jump they are all those since the last checkpoint.
  const std::vector<Packet>& packets() const;
  // The last Advance did not go on from the one before: it found the first frame, sought, or went
  // back. Whatever the game has smoothed or left fading is out of date.
  bool jumped() const;
  // It jumped, or went too fast to be followed, so sounds and effects should stay quiet.
  bool catching_up() const;

  // Stops the fetching without waiting for it. Once stopped(), destroying the player is instant.
  void Cancel();
  bool stopped() const;

 private:
  class Impl;
  explicit Player(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace reel
