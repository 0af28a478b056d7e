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
struct Contact {
  Tick tick = 0;
  glm::vec3 position{};
  glm::vec3 normal{};
  float radius = 0;

  bool operator==(const Contact&) const = default;
};

// Marks that overlap, and are drawn as one.
struct Decal {
  Contact Outline() const;

  std::vector<Contact> marks;  // The newest first.
};

// A chip off the level. Its body is no component, so no rule can meet it.
struct Debris {
  static constexpr float kSize = 0.03125F;  // From its middle.

  Tick made = 0;
  Tick tick = 0;  // That it has been moved up to.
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
  EntityId gun = 0;  // A turret to look along, while the player who is followed is near it.

  const std::string& watched() const { return eyes.empty() ? follow : eyes; }

  // The killer's true view, and the victim from behind whenever there is no killer to be had.
  static Viewpoint OfDeath(const reel::Event& death) {
    return {.eyes = death.actor != death.target ? death.actor : "",
            .follow = death.target,
            .true_view = true,
            .gun = GunOf(death)};
  }
};

struct Missiles {
  struct Missile {
    glm::vec3 position{};
    glm::vec3 heading{};
    float flown = 0;  // In metres.
    float blast = 0;  // 0 in flight, and then from just above that to 1.
    bool red = false;

    bool operator==(const Missile&) const = default;
  };

  std::vector<Missile> all;

  bool operator==(const Missiles&) const = default;
};

struct Guns {
  bool operator==(const Guns&) const = default;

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
struct Visor {
  float rocket = 0;  // How ready each ability is.
  float dash = 0;
  float freeze = 0;
  float barrier = 0;
  float recoil = 0;
  float hit = 0;  // Flashes on hitting someone, and on being hit.
  float hurt = 0;
  float dropped_in = 0;  // In seconds, once an idle player has been warned.

  bool operator==(const Visor&) const = default;
};

// All that a world holds, in an order that does not depend on its history.
struct Scene {
  struct Figure {
    EntityId id = 0;
    Identity identity;
    Score score;
    Pose pose;

    bool operator==(const Figure&) const = default;
  };

  static Scene Of(World& world);

  const Figure* Find(std::string_view player) const;
  const Figure* Find(EntityId id) const;
  bool operator==(const Scene&) const = default;

  std::vector<Figure> figures;
  std::vector<Tracer> tracers;
  std::vector<Contact> decals;
  std::vector<glm::vec3> debris;
  Level level;
  Guns guns;
  Missiles missiles;
  Camera camera;
  KillFeed feed;
  Visor visor;
  Standings standings;
};

// Replicated state: a frame's, and a world's as it is read back from the components.
using State = std::vector<std::pair<EntityId, std::vector<reel::Component>>>;
State StateOf(const reel::Frame& frame);
State StateOf(World& world);

// Of a world's replicated state and its scene.
uint64_t HashOf(World& world, uint64_t seed);

}  // namespace arena
