// What `watch` and `render` share: which recording, which part of it, and through whose eyes.
#pragma once

#include <string>

#include "cli/sources/opened_source.h"

#include "arena/client/scene.h"
#include "reel/player.h"

namespace arena {

struct Screening {
  // The screening must outlive it.
  reel::Player Play() const;
  // The same, but that a live match with no range is joined at its edge.
  reel::Player PlayOrSpectate() const;
  // Tells what the player could not show, and gives the status with which the verb then ends.
  absl::Status ReportDamage(const reel::Player& player) const;

  reel::OpenedSource opened;
  reel::ReadRequest range;
  Viewpoint viewpoint;
  std::string heading;  // These two are empty for a plain range.
  std::string title;
};

struct ScreeningOptions {
  void AddTo(reel::Command& command);
  absl::StatusOr<Screening> Open() const;

  reel::ServiceOptions service;
  std::string source;
  reel::RangeOptions range;
  int64_t highlight = 0;
  std::string player;
  std::string camera = "first-person";
};

}  // namespace arena
