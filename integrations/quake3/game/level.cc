#include "integrations/quake3/game/level.h"

#include <algorithm>
#include <cmath>

#include "integrations/quake3/bsp/lumps.h"

namespace reel::quake3 {
namespace {

constexpr int kMaxAreas = 256;

float Dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// A portal may show its far side only to those within a distance, which is in `generic`.
bool IsOpenTo(const EntityState& portal, const Vector& eye) {
  const Vector& at = portal.origin;
  return portal.generic == 0 ||
         std::hypot(at.x - eye.x, at.y - eye.y, at.z - eye.z) <= static_cast<float>(portal.generic);
}

}  // namespace

Level::Level(std::string_view bsp_file)
    : planes_(ReadArray<Plane>(FindLump(bsp_file, Lump::kPlanes))),
      nodes_(ReadArray<Node>(FindLump(bsp_file, Lump::kNodes))),
      leaves_(ReadArray<Leaf>(FindLump(bsp_file, Lump::kLeaves))) {
  // The table follows its number of rows, and their length.
  const std::string_view visibility = FindLump(bsp_file, Lump::kVisibility);
  if (visibility.size() > 8) {
    row_bytes_ = ReadArray<uint32_t>(visibility.substr(4, 4))[0];
    visibility_ = ReadArray<uint8_t>(visibility.substr(8));
  }
  Validate();
  for (const Leaf& leaf : leaves_) area_count_ = std::max(area_count_, leaf.area + 1);
}

void Level::Validate() const {
  RequireSoundMap(!nodes_.empty());
  for (int index = 0; index < std::ssize(nodes_); ++index) {
    const Node& node = nodes_[index];
    RequireSoundMap(node.plane >= 0 && node.plane < std::ssize(planes_));
    for (const int child : {node.front, node.back}) {
      // A child that came before its parent could make a loop.
      const bool is_later_node = child > index && child < std::ssize(nodes_);
      const bool is_leaf = child < 0 && ~child < std::ssize(leaves_);
      RequireSoundMap(is_later_node || is_leaf);
    }
  }
  for (const Leaf& leaf : leaves_) {
    RequireSoundMap(leaf.area < kMaxAreas);
    if (leaf.cluster < 0 || visibility_.empty()) continue;
    const size_t cluster = leaf.cluster;
    RequireSoundMap(cluster / 8 < row_bytes_ && (cluster + 1) * row_bytes_ <= visibility_.size());
  }
}

EntitySet Level::Snapshot(const World& world, const PlayerState& view) const {
  EntitySet sent;
  std::vector<Vector> eyes = {EyeOf(view)};  // Each portal in sight adds one.
  while (!eyes.empty()) {
    const Vector eye = eyes.back();
    eyes.pop_back();
    const Leaf& leaf = LeafAt(eye);
    for (const auto& [number, entity] : world.entities) {
      const Link& link = entity.link;
      if (sent[number] || number == view.client || !link.IsFor(view.client)) continue;
      if (!link.IsBroadcast() && !CanSee(world, leaf, link)) continue;
      sent.set(number);
      if (link.IsPortal() && IsOpenTo(entity.state, eye)) eyes.push_back(entity.state.origin2);
    }
  }
  return sent;
}

std::optional<Vector> Level::FindVoid() const {
  constexpr float kFar = 60000;
  for (const float x : {-kFar, 0.0F, kFar}) {
    for (const float y : {-kFar, 0.0F, kFar}) {
      for (const float z : {-kFar, kFar}) {
        if (LeafAt({x, y, z}).area < 0) return Vector{x, y, z};
      }
    }
  }
  return std::nullopt;
}

const Level::Leaf& Level::LeafAt(const Vector& point) const {
  int index = 0;
  while (index >= 0) {
    const Node& node = nodes_[index];
    const Plane& plane = planes_[node.plane];
    index = Dot(plane.normal, point) >= plane.distance ? node.front : node.back;
  }
  return leaves_[~index];
}

bool Level::CanSee(const World& world, const Leaf& from, const Leaf& to) const {
  if (std::min({from.cluster, from.area, to.cluster, to.area}) < 0) return false;
  const std::vector<int64_t>& groups = world.area_groups;
  if (std::max(from.area, to.area) >= std::ssize(groups)) return false;
  if (groups[from.area] != groups[to.area]) return false;
  if (visibility_.empty()) return true;
  return (visibility_[from.cluster * row_bytes_ + to.cluster / 8] >> to.cluster % 8 & 1) != 0;
}

// Whether any leaf that the entity's box touches can be seen.
bool Level::CanSee(const World& world, const Leaf& from, const Link& link) const {
  constexpr float kMargin = 1;  // The engine adds this around every box.
  const auto& [origin, mins, maxs, send_flags, addressee, teleports] = link;
  const Vector centre = {origin.x + (mins.x + maxs.x) / 2, origin.y + (mins.y + maxs.y) / 2,
                         origin.z + (mins.z + maxs.z) / 2};
  const Vector half_size = {(maxs.x - mins.x) / 2 + kMargin, (maxs.y - mins.y) / 2 + kMargin,
                            (maxs.z - mins.z) / 2 + kMargin};
  std::vector<int> touched = {0};
  while (!touched.empty()) {
    const int index = touched.back();
    touched.pop_back();
    if (index < 0) {
      if (CanSee(world, from, leaves_[~index])) return true;
      continue;
    }
    const Node& node = nodes_[index];
    const auto& [normal, distance] = planes_[node.plane];
    const float height = Dot(normal, centre) - distance;
    const float reach =
        Dot({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z)}, half_size);
    if (height + reach > 0) touched.push_back(node.front);
    if (height - reach < 0) touched.push_back(node.back);
  }
  return false;
}

}  // namespace reel::quake3
