#include "arena/client/scene.h"

#include <algorithm>
#include <tuple>

#include "xxhash.h"

namespace arena {
namespace {

class Hasher {
 public:
  // Hashes the values' bytes, so they must have no padding.
  void Add(const auto&... values) { (Append(&values, sizeof(values)), ...); }
  void AddAll(const auto& range) { Append(range.data(), range.size() * sizeof(range[0])); }

  uint64_t Finish(uint64_t seed) const {
    return XXH3_64bits_withSeed(bytes_.data(), bytes_.size(), seed);
  }

 private:
  void Append(const void* data, size_t size) {
    if (size > 0) bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

auto Order(Tick tick, glm::vec3 point) { return std::tuple(tick, point.x, point.y, point.z); }

}  // namespace

Scene Scene::Of(World& world) {
  Scene scene{.level = world.singleton<Level>(),
              .turrets = world.singleton<TurretPoses>(),
              .rockets = world.singleton<RocketPoses>(),
              .camera = world.singleton<Camera>(),
              .feed = world.singleton<KillFeed>(),
              .hud = world.singleton<HudState>()};
  for (auto [entity, pose, replica, identity, score] :
       world.view<const Pose, const Replica, const Identity, const Score>()) {
    scene.characters.push_back({replica.id, identity, score, pose});
  }
  for (auto [entity, tracer] : world.view<const Tracer>()) scene.tracers.push_back(tracer);
  for (auto [entity, decal] : world.view<const Decal>()) scene.decals.push_back(decal.Outline());
  for (auto [entity, piece] : world.view<const Debris>()) {
    scene.debris.push_back(Metres(piece.body.position));
  }
  for (auto [entity, standings] : world.view<const Standings>()) scene.standings = standings;
  std::ranges::sort(scene.characters, {}, &Character::id);
  std::ranges::sort(scene.tracers, {},
                    [](const Tracer& tracer) { return Order(tracer.fired, tracer.to); });
  std::ranges::sort(scene.decals, {},
                    [](const Impact& decal) { return Order(decal.tick, decal.position); });
  std::ranges::sort(scene.debris, {}, [](glm::vec3 piece) { return Order(0, piece); });
  return scene;
}

const Scene::Character* Scene::Find(std::string_view player) const {
  const auto found = std::ranges::find_if(
      characters, [&](const Character& one) { return one.identity.player == player; });
  return found != characters.end() ? &*found : nullptr;
}

const Scene::Character* Scene::Find(EntityId id) const {
  const auto found = std::ranges::find(characters, id, &Character::id);
  return found != characters.end() ? &*found : nullptr;
}

State StateOf(const reel::Frame& frame) {
  State state;
  for (const auto& [id, entity] : frame.entities()) state.emplace_back(id, entity->components);
  return state;
}

State StateOf(World& world) {
  reel::Frame frame(Replicator().schema());
  reel::Delta delta;
  Replicator().Capture(world, frame, delta);
  frame.Apply(0, delta).IgnoreError();  // It came in a frame, so it fits in one.
  return StateOf(frame);
}

uint64_t HashOf(World& world, uint64_t seed) {
  Hasher hasher;
  reel::Delta state;
  Replicator().Capture(world, reel::Frame(), state);
  for (const reel::Delta::Change& change : state.changes()) {
    hasher.Add(change.entity, change.field, change.word);
    if (change.op == reel::Delta::Op::kSetBlob) hasher.AddAll(state.blob(change));
  }
  const Scene scene = Scene::Of(world);
  for (const auto& [id, identity, score, pose] : scene.characters) {
    hasher.Add(id, pose.feet, pose.facing, pose.stride, pose.fallen, pose.health, pose.frozen);
  }
  for (const Tracer& tracer : scene.tracers) {
    hasher.Add(tracer.fired, tracer.from, tracer.to, tracer.brightness);
  }
  for (const Impact& decal : scene.decals) hasher.Add(decal.tick, decal.position, decal.radius);
  hasher.AddAll(scene.debris);
  hasher.AddAll(scene.level.barriers);
  hasher.AddAll(scene.turrets.all);
  for (const RocketPoses::RocketPose& rocket : scene.rockets.all) {
    hasher.Add(rocket.position, rocket.blast);
  }
  for (const KillFeed::Line& line : scene.feed.lines) {
    hasher.AddAll(line.killer.name + line.weapon + line.victim.name);
  }
  hasher.Add(scene.camera, scene.hud);
  return hasher.Finish(seed);
}

}  // namespace arena
