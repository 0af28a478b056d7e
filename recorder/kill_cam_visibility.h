// Which of the public entities a kill cam may show. docs/access.md gives the rule.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "recorder/roles.h"
#include "reel/recorder.h"

namespace reel {

struct KillCamSight {
  // In the order given.
  void Choose(const Frame& frame, std::span<const EntityRoles> entities,
              std::vector<const EntityRoles*>& shown) const;

  std::string killer;  // Empty if the world did it.
  std::string victim;
  const SightTest& could_see;  // It may be null.
  // Whether those on the victim's team are allies. In many a free-for-all, everyone is on one team.
  bool teams_are_sides = false;
  // Whether an entity's having no position says anything. With no roles at all, it may be an enemy.
  bool has_roles = false;
};

}  // namespace reel
