// Runs a game client's kill cams, one at a time.
//
//   reel::KillCam kill_cam(*service);
//   on death:   kill_cam.Start({.match = match, .victim = me, .at = tick, .exact = true});
//   on a key:   kill_cam.Cancel();
//   each frame: if (const reel::Player* replay = kill_cam.Update(seconds)) Show(*replay);
//
// It is used from one thread at a time, and none of its methods but Wait blocks. The source must
// outlive it.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"

#include "reel/player.h"
#include "reel/source.h"

namespace reel {

class KillCam {
 public:
  // Frames have the schema of the build, if one is given, and otherwise that of the recording.
  explicit KillCam(Source& source, std::optional<Build> build = std::nullopt)
      : source_(source), build_(std::move(build)) {}

  // Replaces any kill cam that is loading or playing. If the request has no timeout, it is allowed
  // twenty seconds plus the kill cam's own length.
  void Start(KillCamRequest request);
  // The same for any other stream, such as a shared clip's.
  void Start(std::unique_ptr<ChunkStream> stream);
  void Cancel();

  // Call it once a frame, with the time that has passed. Returns the player while there is a frame
  // to show, and null while the kill cam is loading and once it is over.
  // The pointer lasts until the next call of any method.
  const Player* Update(double seconds);

  bool active() const { return player_ != nullptr; }  // Loading or playing.
  // Why the last kill cam could not be played to its end. A cancelled one has not failed.
  const absl::Status& status() const { return status_; }

  // For tools and tests: see Player::Wait.
  bool Wait(Duration timeout) { return player_ == nullptr || player_->Wait(timeout); }

 private:
  Source& source_;
  std::optional<Build> build_;
  std::unique_ptr<Player> player_;
  std::vector<std::unique_ptr<Player>> stopping_;  // Cancelled, but destroying them could block.
  absl::Status status_;
};

}  // namespace reel
