#include "arena/shared/components.h"

#include "arena/shared/level_file.h"

namespace arena {
namespace {

using reel::Role;

reel::engine::Replicator MakeReplicator() {
  constexpr double kMetres = 1 / kUnitsPerMetre;
  constexpr double kDegrees = 360.0 / kUnitsPerTurn;
  const auto axis = [](glm::ivec3 Body::*vector, int index) {
    return [=](Body& body) -> int32_t& { return (body.*vector)[index]; };
  };
  const auto shooter = [](std::string Identity::*text) {
    return [=](Rocket& rocket) -> std::string& { return rocket.shooter.*text; };
  };

  reel::engine::Replicator replicator;
  replicator.Replicate<Identity>("identity")
      .Field("player", &Identity::player, {.role = Role::kPlayer})
      .Field("name", &Identity::name, {.role = Role::kName})
      .Field("team", &Identity::team, {.role = Role::kTeam});
  replicator.Replicate<Aim>("aim")
      .Field("yaw", &Aim::yaw, {.role = Role::kYaw, .scale = kDegrees, .wrap = kUnitsPerTurn})
      .Field("pitch", &Aim::pitch, {.role = Role::kPitch, .scale = kDegrees});
  replicator.Replicate<Body>("body")
      .Field("vx", axis(&Body::velocity, 0))
      .Field("vy", axis(&Body::velocity, 1))
      .Field("vz", axis(&Body::velocity, 2))
      .Field("x", axis(&Body::position, 0), {.role = Role::kPositionX, .scale = kMetres})
      .Field("y", axis(&Body::position, 1), {.role = Role::kPositionY, .scale = kMetres})
      .Field("z", axis(&Body::position, 2), {.role = Role::kPositionZ, .scale = kMetres})
      .Field("teleports", &Body::teleports, {.role = Role::kTeleports});
  replicator.Replicate<Health>("health")
      .Field("points", &Health::points, {.role = Role::kHealth})
      .Field("died", &Health::died)
      .Field("thaws", &Health::thaws);
  replicator.Replicate<Abilities>("abilities")
      .Field("rifle", &Abilities::rifle)
      .Field("rocket", &Abilities::rocket)
      .Field("dash", &Abilities::dash)
      .Field("freeze", &Abilities::freeze)
      .Field("barrier", &Abilities::barrier);
  replicator.Replicate<Rocket>("rocket")
      .Field("shooter", shooter(&Identity::player))
      .Field("team", shooter(&Identity::team), {.role = Role::kTeam})
      .Field("fired", &Rocket::fired)
      .Field("burst", &Rocket::burst);
  replicator.Replicate<Barrier>("barrier")
      .Field("raised", &Barrier::raised)
      .Field("faces_x", &Barrier::faces_x);
  replicator.Replicate<Turret>("turret").Field("ready", &Turret::ready);
  replicator.Replicate<IdleTimer>("presence").Field("drops", &IdleTimer::drops);
  replicator.Replicate<Lag>("lag").Field(
      "view", &Lag::units,
      {.role = Role::kViewLag, .blend = reel::Blend::kLinear, .scale = 1.0 / kUnitsPerTick});
  replicator.Replicate<Score>("score")
      .Field("kills", &Score::kills, {.role = Role::kScore})
      .Field("deaths", &Score::deaths);
  replicator.Replicate<Standings>("standings")
      .Field("red", &Standings::red, {.role = Role::kScore})
      .Field("blue", &Standings::blue, {.role = Role::kScore});
  return replicator;
}

}  // namespace

std::string_view WeaponOf(const reel::Event& event) {
  const auto* weapon = std::get_if<std::string>(event.Find("weapon"));
  return weapon != nullptr ? std::string_view(*weapon) : std::string_view();
}

void SetTurret(reel::Event& event, EntityId turret) {
  if (turret != 0) event.data.emplace_back("gun", static_cast<int64_t>(turret));
}

EntityId TurretOf(const reel::Event& event) {
  const auto* turret = std::get_if<int64_t>(event.Find("gun"));
  return turret != nullptr ? *turret : 0;
}

const reel::engine::Replicator& Replicator() {
  static const reel::engine::Replicator replicator = MakeReplicator();
  return replicator;
}

reel::MatchHeader Header(std::string match) {
  return {.id = std::move(match),
          .game = "arena",
          .map = LevelFile().map,
          .map_version = LevelFile().version,
          .build = REEL_VERSION,
          .tick_rate = kTickRate,
          .schema = Replicator().schema(),
          .unindexed = {std::string(kShot), std::string(kHit)}};
}

}  // namespace arena
