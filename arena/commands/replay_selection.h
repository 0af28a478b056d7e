// What `watch` and `render` share: which recording, which part of it, and through whose eyes.
#pragma once

#include <string>

#include "arena/client/scene.h"
#include "cli/sources/opened_source.h"
#include "reel/player.h"

namespace arena {

struct ReplaySelection {
  // The selection must outlive the player.
  reel::Player Play() const;
  // The same, except that a live match with no range is joined at its live edge.
  reel::Player PlayOrSpectate() const;
  // Prints what the player could not show, and returns the status with which the verb should end.
  absl::Status ReportDamage(const reel::Player& player) const;

  reel::OpenedSource opened;
  reel::ReadRequest range;
  Viewpoint viewpoint;
  std::string heading;  // These two are empty for a plain range.
  std::string title;
};

struct ReplayOptions {
  void AddTo(reel::Command& command);
  absl::StatusOr<ReplaySelection> Open() const;

  reel::ServiceOptions service;
  std::string source;
  reel::RangeOptions range;
  int64_t highlight = 0;
  std::string player;
  std::string camera = "first-person";
};

}  // namespace arena
