// What a client's systems derive from replicated state. None of it is recorded: a replay gets it by
// running the same systems.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arena/shared/level.h"
#include "reel/frame.h"

namespace arena {

// A player as they are seen, which may be ahead of the world's tick or behind it.
struct Pose {
  glm::vec3 feet{};
  glm::vec3 facing{};
  float stride = 0;  // From -1 to 1, as the legs swing.
  float fallen = 0;  // From 0 to 1, over the moments after death.
  int32_t health = 0;
  bool frozen = false;

  bool alive() const { return health > 0; }
  bool operator==(const Pose&) const = default;
};

struct Tracer {
  Tick fired = 0;
  EntityId shooter = 0;
  glm::vec3 from{};
  glm::vec3 to{};
  bool freezes = false;
  float brightness = 0;

  bool operator==(const Tracer&) const = default;
};

// Where something has struck the level.
struct Impact {
  Tick tick = 0;
  glm::vec3 position{};
  glm::vec3 normal{};
  float radius = 0;

  bool operator==(const Impact&) const = default;
};

// Impacts that overlap, and are drawn as one.
struct Decal {
  // The newest impact, with its radius grown to cover the rest, up to a limit.
  Impact Outline() const;

  std::vector<Impact> impacts;  // The newest first.
};

// A chip off the level. Its body is not a component, so the game's rules never see it.
struct Debris {
  static constexpr float kSize = 0.03125F;  // Half its width, in metres.

  Tick made = 0;
  Tick tick = 0;  // The tick that its body has been moved up to.
  Body body;
};

// The singletons.

struct Camera {
  glm::vec3 position{};
  glm::vec3 facing{1, 0, 0};
  EntityId inside = 0;  // The player whose eyes it is, or the turret, if any.

  bool operator==(const Camera&) const = default;
};

// What to look at. The first of these that can be had is used, and with none the view is from
// above.
struct Viewpoint {
  std::optional<Camera> free;
  std::string eyes;    // A player to look through, while they live.
  std::string follow;  // A player to look at.
  // Shows the others where that first player saw them, and not where they were.
  bool true_view = false;
  EntityId turret = 0;  // A turret to look along, while the player who is followed is near it.

  const std::string& watched() const { return eyes.empty() ? follow : eyes; }

  // The killer's true view, and the victim from behind whenever there is no killer to be had.
  static Viewpoint OfDeath(const reel::Event& death) {
    return {.eyes = death.actor != death.target ? death.actor : "",
            .follow = death.target,
            .true_view = true,
            .turret = TurretOf(death)};
  }
};

struct RocketPoses {
  struct RocketPose {
    glm::vec3 position{};
    glm::vec3 heading{};
    float flown = 0;  // In metres.
    float blast = 0;  // 0 in flight, and then from just above that to 1.
    bool red = false;

    bool operator==(const RocketPose&) const = default;
  };

  std::vector<RocketPose> all;

  bool operator==(const RocketPoses&) const = default;
};

struct TurretPoses {
  bool operator==(const TurretPoses&) const = default;

  std::vector<Camera> all;  // Each is the view along a turret.
};

struct KillFeed {
  struct Line {
    Tick tick = 0;
    Identity killer;  // Empty for a fall, a turret or a suicide.
    Identity victim;
    std::string weapon;

    bool operator==(const Line&) const = default;
  };

  std::vector<Line> lines;

  bool operator==(const KillFeed&) const = default;
};

// What the player whose eyes are looked through would have on screen. The floats run from 0 to 1.
struct HudState {
  float rocket = 0;  // How ready each ability is.
  float dash = 0;
  float freeze = 0;
  float barrier = 0;
  float recoil = 0;
  float hit = 0;  // Flashes on hitting someone, and on being hit.
  float hurt = 0;
  float dropped_in = 0;  // In seconds, once an idle player has been warned.

  bool operator==(const HudState&) const = default;
};

// A copy of all that there is to draw, in an order that does not depend on the world's history.
struct Scene {
  struct Character {
    EntityId id = 0;
    Identity identity;
    Score score;
    Pose pose;

    bool operator==(const Character&) const = default;
  };

  static Scene Of(World& world);

  const Character* Find(std::string_view player) const;
  const Character* Find(EntityId id) const;
  bool operator==(const Scene&) const = default;

  std::vector<Character> characters;
  std::vector<Tracer> tracers;
  std::vector<Impact> decals;
  std::vector<glm::vec3> debris;
  Level level;
  TurretPoses turrets;
  RocketPoses rockets;
  Camera camera;
  KillFeed feed;
  HudState hud;
  Standings standings;
};

// Replicated state: a frame's, and a world's as it is read back from the components.
using State = std::vector<std::pair<EntityId, std::vector<reel::Component>>>;
State StateOf(const reel::Frame& frame);
State StateOf(World& world);

// Hashes a world's replicated state and its scene.
uint64_t HashOf(World& world, uint64_t seed);

}  // namespace arena
