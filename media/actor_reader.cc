#include "media/actor_reader.h"

#include <cmath>
#include <map>
#include <numbers>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/label.h"

namespace reel {
namespace {

// The first of the fields that the entity has, after its scale.
std::optional<double> NumberOf(const Sample& sample, EntityId id,
                               const std::vector<FieldId>& fields) {
  constexpr double kFarthest = 1e12;
  for (const FieldId field : fields) {
    const double scale = sample.frame().schema().field(field).options.scale.value_or(1);
    const double value = sample.Number(id, field).value_or(NAN) * scale;
    if (std::abs(value) < kFarthest) return value;
  }
  return std::nullopt;
}

}  // namespace

Cast::Cast(const Schema& schema)
    : x_(schema.FieldsWith(Role::kPositionX)),
      y_(schema.FieldsWith(Role::kPositionY)),
      z_(schema.FieldsWith(Role::kPositionZ)),
      yaw_(schema.FieldsWith(Role::kYaw)),
      health_(schema.FieldsWith(Role::kHealth)),
      player_(schema.FieldsWith(Role::kPlayer)),
      name_(schema.FieldsWith(Role::kName)),
      team_(schema.FieldsWith(Role::kTeam)) {}

absl::StatusOr<Cast> Cast::Of(const MatchHeader& header) {
  Cast cast(header.schema);
  if (!cast.x_.empty()) return cast;
  return FailedPrecondition("match {} cannot be drawn, because no field has the role position.x",
                            Quoted(header.id));
}

void Cast::Describe(const Sample& sample, EntityId id, Actor& actor) const {
  const Schema& schema = sample.frame().schema();
  const Entity& entity = *sample.frame().Find(id);
  if (actor.name.empty()) ReadLabel(schema, entity, name_, actor.name);
  if (actor.team.empty()) ReadLabel(schema, entity, team_, actor.team);
  if (!actor.health) actor.health = NumberOf(sample, id, health_);
  if (actor.view_lag == 0) actor.view_lag = sample.ViewLag(id);
  const std::optional<double> yaw = NumberOf(sample, id, yaw_);
  if (actor.facing || !yaw) return;
  const double radians = -*yaw * std::numbers::pi / 180;
  const double left_or_right = std::cos(radians) >= 0 ? 0 : std::numbers::pi;
  actor.facing = side_on() ? left_or_right : radians;
}

std::vector<Actor> Cast::In(const Sample& sample) const {
  std::vector<Actor> actors;
  std::multimap<std::string, EntityId> entities_of;  // By player.
  for (const auto& [id, entity] : sample.frame().entities()) {
    std::string player;
    if (ReadLabel(sample.frame().schema(), *entity, player_, player))
      entities_of.emplace(player, id);
    const std::optional<double> x = NumberOf(sample, id, x_);
    if (!x) continue;
    const double y = NumberOf(sample, id, y_).value_or(0);
    const double z = NumberOf(sample, id, z_).value_or(0);
    actors.push_back({.id = id,
                      .place = {*x, side_on() ? -z : -y},
                      .height = side_on() ? 0 : z,
                      .player = std::move(player)});
  }
  for (Actor& actor : actors) {
    if (actor.player.empty()) continue;
    Describe(sample, actor.id, actor);
    const auto [first, past] = entities_of.equal_range(actor.player);
    for (auto other = first; other != past; ++other) Describe(sample, other->second, actor);
    if (actor.name.empty()) actor.name = actor.player;
  }
  return actors;
}

}  // namespace reel
