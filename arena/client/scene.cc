#include "arena/client/scene.h"

#include <algorithm>
#include <tuple>

#include "xxhash.h"

#include "arena/shared/components.h"

namespace arena {
namespace {

class Hasher {
 public:
  explicit Hasher(uint64_t seed) : hash_(seed) {}

  uint64_t hash() const { return hash_; }

  // Numbers and vectors, none of which has padding.
  void Add(const auto&... values) { (Bytes(&values, sizeof(values)), ...); }
  void AddAll(const auto& range) { Bytes(range.data(), range.size() * sizeof(range[0])); }

 private:
  void Bytes(const void* data, size_t size) { hash_ = XXH3_64bits_withSeed(data, size, hash_); }

  uint64_t hash_;
};

auto Order(reel::Tick tick, glm::vec3 point) { return std::tuple(tick, point.x, point.y, point.z); }

}  // namespace

decltype(Scene::replicated) StateOf(const reel::Frame& frame) {
  decltype(Scene::replicated) state;
  for (const auto& [id, entity] : frame.entities()) state.emplace_back(id, entity->components);
  return state;
}

Scene Scene::Of(reel::engine::World& world) {
  reel::Frame frame(Bridge().schema());
  reel::Delta delta;
  Bridge().Capture(world, frame, delta);
  frame.Apply(0, delta).IgnoreError();  // It came in a frame, so it fits in one.

  Scene scene{.replicated = StateOf(frame),
              .camera = world.singleton<Camera>(),
              .feed = world.singleton<KillFeed>()};
  for (auto [entity, pose] : world.view<const Pose>())
    scene.poses.emplace_back(IdOf(world, entity), pose);
  for (auto [entity, tracer] : world.view<const Tracer>()) scene.tracers.push_back(tracer);
  for (auto [entity, decal] : world.view<const Decal>()) scene.decals.push_back(decal);
  std::ranges::sort(scene.poses, {}, [](const auto& pose) { return pose.first; });
  std::ranges::sort(scene.tracers, {},
                    [](const Tracer& tracer) { return Order(tracer.fired, tracer.from); });
  std::ranges::sort(scene.decals, {},
                    [](const Decal& decal) { return Order(decal.made, decal.position); });
  return scene;
}

uint64_t Scene::Hash(uint64_t seed) const {
  Hasher hasher(seed);
  for (const auto& [id, components] : replicated) {
    for (const reel::Component& component : components) {
      hasher.Add(id, component.id);
      hasher.AddAll(component.words);
      for (const std::string& blob : component.blobs) hasher.AddAll(blob);
    }
  }
  for (const auto& [id, pose] : poses) hasher.Add(id, pose.feet, pose.facing);
  for (const Tracer& tracer : tracers)
    hasher.Add(tracer.fired, tracer.from, tracer.to, tracer.brightness);
  for (const Decal& decal : decals) hasher.Add(decal.made, decal.position);
  hasher.Add(camera.position, camera.facing);
  for (const KillFeed::Line& line : feed.lines) hasher.AddAll(line.text);
  return hasher.hash();
}

}  // namespace arena
