// Which of the public entities a kill cam may show. docs/access.md gives the rule.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "recorder/roles.h"
#include "reel/recorder.h"

namespace reel {

struct KillCamVisibility {
  // Replaces the contents of `shown` with the visible entities, in their order in `entities`.
  void SelectVisible(const Frame& frame, std::span<const EntityRoles> entities,
                     std::vector<const EntityRoles*>& shown) const;

  std::string killer;  // Empty if no player caused the death.
  std::string victim;
  const SightTest& could_see;   // It may be null.
  const KillCamFilter& filter;  // So may this.
  // Whether those on the victim's team are allies. In many a free-for-all, everyone is on one team.
  bool teams_are_sides = false;
};

}  // namespace reel
