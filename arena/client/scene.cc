#include "arena/client/scene.h"

#include <algorithm>
#include <tuple>

#include "xxhash.h"

namespace arena {
namespace {

class Hasher {
 public:
  // Numbers and vectors, none of which has padding.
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
              .guns = world.singleton<Guns>(),
              .missiles = world.singleton<Missiles>(),
              .camera = world.singleton<Camera>(),
              .feed = world.singleton<KillFeed>(),
              .visor = world.singleton<Visor>()};
  for (auto [entity, pose, replica, identity, score] :
       world.view<const Pose, const Replica, const Identity, const Score>())
    scene.figures.push_back({replica.id, identity, score, pose});
  for (auto [entity, tracer] : world.view<const Tracer>()) scene.tracers.push_back(tracer);
  for (auto [entity, decal] : world.view<const Decal>()) scene.decals.push_back(decal.Outline());
  for (auto [entity, piece] : world.view<const Debris>())
    scene.debris.push_back(Metres(piece.body.position));
  for (auto [entity, standings] : world.view<const Standings>()) scene.standings = standings;
  std::ranges::sort(scene.figures, {}, &Figure::id);
  std::ranges::sort(scene.tracers, {},
                    [](const Tracer& tracer) { return Order(tracer.fired, tracer.to); });
  std::ranges::sort(scene.decals, {},
                    [](const Contact& decal) { return Order(decal.tick, decal.position); });
  std::ranges::sort(scene.debris, {}, [](glm::vec3 piece) { return Order(0, piece); });
  return scene;
}

const Scene::Figure* Scene::Find(std::string_view player) const {
  const auto found = std::ranges::find_if(
      figures, [&](const Figure& one) { return one.identity.player == player; });
  return found != figures.end() ? &*found : nullptr;
}

const Scene::Figure* Scene::Find(EntityId id) const {
  const auto found = std::ranges::find(figures, id, &Figure::id);
  return found != figures.end() ? &*found : nullptr;
}

State StateOf(const reel::Frame& frame) {
  State state;
  for (const auto& [id, entity] : frame.entities()) state.emplace_back(id, entity->components);
  return state;
}

State StateOf(World& world) {
  reel::Frame frame(Bridge().schema());
  reel::Delta delta;
  Bridge().Capture(world, frame, delta);
  frame.Apply(0, delta).IgnoreError();  // It came in a frame, so it fits in one.
  return StateOf(frame);
}

uint64_t HashOf(World& world, uint64_t seed) {
  Hasher hasher;
  reel::Delta state;
  Bridge().Capture(world, reel::Frame(), state);
  for (const reel::Delta::Change& change : state.changes()) {
    hasher.Add(change.entity, change.field, change.word);
    if (change.op == reel::Delta::Op::kSetBlob) hasher.AddAll(state.blob(change));
  }
  const Scene scene = Scene::Of(world);
  for (const auto& [id, identity, score, pose] : scene.figures)
    hasher.Add(id, pose.feet, pose.facing, pose.stride, pose.fallen, pose.health, pose.frozen);
  for (const Tracer& tracer : scene.tracers)
    hasher.Add(tracer.fired, tracer.from, tracer.to, tracer.brightness);
  for (const Contact& decal : scene.decals) hasher.Add(decal.tick, decal.position, decal.radius);
  hasher.AddAll(scene.debris);
  hasher.AddAll(scene.level.barriers);
  hasher.AddAll(scene.guns.all);
  for (const Missiles::Missile& missile : scene.missiles.all)
    hasher.Add(missile.position, missile.blast);
  for (const KillFeed::Line& line : scene.feed.lines)
    hasher.AddAll(line.killer.name + line.weapon + line.victim.name);
  hasher.Add(scene.camera, scene.visor);
  return hasher.Finish(seed);
}

}  // namespace arena
