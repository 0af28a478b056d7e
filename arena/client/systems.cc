#include "arena/client/systems.h"

#include <algorithm>
#include <array>

#include "arena/client/scene.h"
#include "arena/shared/geometry.h"
#include "reel/client_world.h"

namespace arena {
namespace {

using reel::engine::Events;
using reel::engine::Playhead;
using reel::engine::Replica;
using reel::engine::Singleton;
using reel::engine::Spawner;
using reel::engine::System;
using reel::engine::View;

constexpr double kTracerTicks = Ticks(0.25);
constexpr double kDecalTicks = Ticks(kLongestEffectSeconds);
constexpr double kFeedTicks = Ticks(kLongestEffectSeconds);
constexpr size_t kFeedLines = 5;

double Age(const Playhead& playhead, reel::Tick since) {
  return playhead.tick - static_cast<double>(since);
}

// Gives null for a player who has no entity.
template <class Wanted, class... Rest>
const Wanted* OfPlayer(const View<const Identity, Rest...>& players, std::string_view player) {
  for (const auto& row : players) {
    if (std::get<const Identity&>(row).player == player) return &std::get<const Wanted&>(row);
  }
  return nullptr;
}

glm::vec3 EndOf(const reel::Event& shot) {
  const auto axis = [&](std::string_view key) {
    const auto* units = std::get_if<int64_t>(shot.Find(key));
    return units != nullptr ? static_cast<int32_t>(*units) : 0;
  };
  return Metres({axis("x"), axis("y"), axis("z")});
}

// Samples each body between the ticks on either side of the playhead.
void PoseBodies(View<const Body, const Aim, const Replica> bodies,
                Singleton<const Playhead> playhead, Spawner<Pose> poses) {
  const reel::Sample sample = playhead->timeline->At(playhead->tick);
  static const auto fields = [] {
    using enum reel::Role;
    const auto of = [](reel::Role role) { return Bridge().schema().FieldsWith(role).front(); };
    return std::array{of(kPositionX), of(kPositionY), of(kPositionZ), of(kYaw), of(kPitch)};
  }();
  for (auto [entity, body, aim, replica] : bodies) {
    const auto number = [&, id = replica.id](int i) {
      return static_cast<float>(*sample.Number(id, fields[i]));
    };
    poses.Put(entity, Pose{glm::vec3(number(0), number(1), number(2)) / kUnitsPerMetre,
                           Direction(number(3), number(4))});
  }
}

void PlaceCamera(View<const Identity, const Pose, const Health> players,
                 Singleton<const Viewpoint> viewpoint, Singleton<Camera> camera) {
  const Pose* pose = OfPlayer<Pose>(players, viewpoint->player);
  if (pose == nullptr) {
    *camera = {{0, 1 - kYardHalfWidth, 7}, glm::normalize(glm::vec3(0, kYardHalfWidth, -7))};
  } else if (OfPlayer<Health>(players, viewpoint->player)->alive()) {
    *camera = {Eye(pose->feet), pose->facing};
  } else {
    const Ray back{Chest(pose->feet),
                   glm::normalize(glm::vec3(-pose->facing.x, -pose->facing.y, 1))};
    *camera = {back.At(std::min(4.0F, DistanceToLevel(back) - 0.2F)), -back.direction};
  }
}

void DrawTracers(View<Tracer> tracers, View<const Identity, const Body> players,
                 const Events& events, Singleton<const Playhead> playhead,
                 Spawner<Tracer> spawner) {
  for (const reel::Event& event : events) {
    const Body* shooter = event.type == kShot ? OfPlayer<Body>(players, event.actor) : nullptr;
    if (shooter != nullptr)
      spawner.Create({event.tick, Chest(Metres(shooter->position)), EndOf(event)});
  }
  for (auto [entity, tracer] : tracers) {
    tracer.brightness = static_cast<float>(1 - Age(*playhead, tracer.fired) / kTracerTicks);
    if (tracer.brightness <= 0) spawner.Destroy(entity);
  }
}

void MarkWalls(View<const Decal> decals, const Events& events, Singleton<const Playhead> playhead,
               Spawner<Decal> spawner) {
  for (const reel::Event& event : events) {
    if (event.type == kShot && event.target.empty()) spawner.Create({event.tick, EndOf(event)});
  }
  for (auto [entity, decal] : decals) {
    if (Age(*playhead, decal.made) >= kDecalTicks) spawner.Destroy(entity);
  }
}

void ListKills(View<const Identity> players, const Events& events,
               Singleton<const Playhead> playhead, Singleton<KillFeed> feed) {
  const auto name = [&](const std::string& player) {
    const Identity* identity = OfPlayer<Identity>(players, player);
    return identity != nullptr ? identity->name : player;
  };
  std::vector<KillFeed::Line>& lines = feed->lines;
  for (const reel::Event& event : events) {
    if (event.type != reel::kKill) continue;
    if (lines.size() == kFeedLines) lines.erase(lines.begin());
    lines.push_back({event.tick, event.actor.empty()
                                     ? name(event.target) + " died"
                                     : name(event.actor) + " > " + name(event.target)});
  }
  std::erase_if(
      lines, [&](const KillFeed::Line& line) { return Age(*playhead, line.tick) >= kFeedTicks; });
}

}  // namespace

std::span<const System> ClientSystems() {
  static const std::array systems = {
      System::Of<PoseBodies>("pose"),     System::Of<PlaceCamera>("camera"),
      System::Of<DrawTracers>("tracers"), System::Of<MarkWalls>("decals"),
      System::Of<ListKills>("kill feed"),
  };
  return systems;
}

}  // namespace arena
