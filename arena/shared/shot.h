// A shot from a hitscan weapon. The server traces it to decide a hit, a client to predict one, and
// a replay to check one. Each tests it against the players' positions as it knows them.
#pragma once

#include <array>
#include <string>

#include "arena/shared/command.h"
#include "arena/shared/level.h"

namespace arena {

struct RayWeapon {
  std::string_view name;
  bool Command::*trigger;  // This and `ready` are null for a turret's weapon.
  Tick Abilities::*ready;
  Tick cooldown;
  float range;
  int32_t points;
  Tick freeze;
};

inline constexpr std::array<RayWeapon, 2> kRayWeapons = {{
    {kRifle, &Command::rifle, &Abilities::rifle, Abilities::kRifleCooldown, kOutOfSight, 20, 0},
    {kFreeze, &Command::freeze, &Abilities::freeze, Abilities::kFreezeCooldown, 12, 0, Ticks(1.2)},
}};

// Null for a weapon of another kind.
inline const RayWeapon* FindRayWeapon(std::string_view name) {
  const auto found = std::ranges::find(kRayWeapons, name, &RayWeapon::name);
  return found != kRayWeapons.end() ? &*found : nullptr;
}

class Shot {
 public:
  // The shot ends at the weapon's range or at the level, unless StopAt shortens it.
  Shot(const RayWeapon& weapon, std::string shooter, const Ray& ray, const Level& level)
      : weapon_(weapon),
        shooter_(std::move(shooter)),
        ray_(ray),
        length_(std::min(weapon.range, level.DistanceAlong(ray))) {}

  bool Reaches(const Box& box) const { return ray_.Intersect(box).value_or(length_) < length_; }

  // If a player standing at `feet` is in its way, ends the shot there and returns true.
  bool StopAt(glm::vec3 feet, const std::string& player) {
    if (!Reaches(PlayerBox(feet))) return false;
    length_ = *ray_.Intersect(PlayerBox(feet));
    target_ = player;
    return true;
  }

  reel::Event ToEvent() const {
    const glm::ivec3 end = Units(ray_.At(length_));
    return {
        .type = std::string(kShot),
        .actor = shooter_,
        .target = target_,
        .data = {{"weapon", std::string(weapon_.name)}, {"x", end.x}, {"y", end.y}, {"z", end.z}}};
  }

  static glm::vec3 EndOf(const reel::Event& shot) {
    const auto axis = [&](std::string_view key) {
      const auto* units = std::get_if<int64_t>(shot.Find(key));
      return units != nullptr ? static_cast<int32_t>(*units) : 0;
    };
    return Metres({axis("x"), axis("y"), axis("z")});
  }

 private:
  const RayWeapon& weapon_;
  std::string shooter_;
  std::string target_;
  Ray ray_;
  float length_;
};

}  // namespace arena
