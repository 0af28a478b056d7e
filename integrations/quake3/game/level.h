// What can be seen from where on a map, which decides what the engine puts in a snapshot.
//
// The engine can answer that only for the present, and only on its own thread. This reads the same
// tables from the map's file, and answers for any recorded frame, on any thread.
#pragma once

#include <bitset>
#include <optional>
#include <string_view>
#include <vector>

#include "integrations/quake3/game/world.h"

namespace reel::quake3 {

using EntitySet = std::bitset<kWorldEntity>;

class Level {
 public:
  explicit Level(std::string_view bsp_file);  // It throws if that is not a sound map.

  // The entities that the engine would send to the player who has this state. It reads only
  // `area_groups`, the entities' links, and the states of portals.
  EntitySet Snapshot(const World& world, const PlayerState& view) const;

  int area_count() const { return area_count_; }
  // A point that is in solid rock or beyond the walls, and so in no area.
  std::optional<Vector> FindVoid() const;

 private:
  // The map is a tree of planes. Its leaves are convex cells, each in a cluster and an area.
  struct Plane {
    Vector normal;
    float distance;
  };
  struct Node {
    int32_t plane;
    int32_t front, back;  // A node's index or, if it is negative, the complement of a leaf's.
    std::array<int32_t, 6> unused;
  };
  struct Leaf {
    int32_t cluster, area;  // Both are negative in the void.
    std::array<int32_t, 10> unused;
  };

  void Validate() const;
  const Leaf& LeafAt(const Vector& point) const;
  bool CanSee(const World& world, const Leaf& from, const Leaf& to) const;
  bool CanSee(const World& world, const Leaf& from, const Link& link) const;

  std::vector<Plane> planes_;
  std::vector<Node> nodes_;
  std::vector<Leaf> leaves_;
  int area_count_ = 0;
  // A row of bits for each cluster, which says what others might be seen from it. If the map was
  // made without this table, all might.
  std::vector<uint8_t> visibility_;
  size_t row_bytes_ = 0;
};

}  // namespace reel::quake3
