// What a client's systems derive from replicated state. None of it is recorded: a replay gets it by
// running the same systems.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "glm/ext/vector_float3.hpp"

#include "reel/frame.h"
#include "reel/world.h"

namespace arena {

// Where a player is between two ticks.
struct Pose {
  glm::vec3 feet{};
  glm::vec3 facing{};

  bool operator==(const Pose&) const = default;
};

struct Tracer {
  reel::Tick fired = 0;
  glm::vec3 from{};
  glm::vec3 to{};
  float brightness = 1;

  bool operator==(const Tracer&) const = default;
};

// A bullet's mark on the level.
struct Decal {
  reel::Tick made = 0;
  glm::vec3 position{};

  bool operator==(const Decal&) const = default;
};

// The singletons.

// Whose eyes to look through. A player who is dead is looked at, and with none the view is from
// above.
struct Viewpoint {
  std::string player;
};

struct Camera {
  glm::vec3 position{};
  glm::vec3 facing{};

  bool operator==(const Camera&) const = default;
};

struct KillFeed {
  struct Line {
    reel::Tick tick = 0;
    std::string text;

    bool operator==(const Line&) const = default;
  };

  std::vector<Line> lines;

  bool operator==(const KillFeed&) const = default;
};

// All that a world holds, in an order that does not depend on its history.
struct Scene {
  static Scene Of(reel::engine::World& world);

  uint64_t Hash(uint64_t seed) const;
  bool operator==(const Scene&) const = default;

  // Read back from the world's components, not from the frame that set them.
  std::vector<std::pair<reel::EntityId, std::vector<reel::Component>>> replicated;
  std::vector<std::pair<reel::EntityId, Pose>> poses;
  std::vector<Tracer> tracers;
  std::vector<Decal> decals;
  Camera camera;
  KillFeed feed;
};

// A frame's entities, as Scene::replicated has them.
decltype(Scene::replicated) StateOf(const reel::Frame& frame);

}  // namespace arena
