#include "media/actor_reader.h"

#include <cmath>
#include <map>
#include <numbers>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/grown_codec.h"
#include "core/codec/label.h"

namespace reel {
namespace {

// Gives the scaled value of the first field in this role that the entity has, skipping absurd
// values.
std::optional<double> ScaledValue(const Sample& sample, EntityId id, Role role) {
  constexpr double kMaxMagnitude = 1e12;
  for (const FieldId field : sample.frame().schema().FieldsWith(role)) {
    const double scale = sample.frame().schema().field(field).options.scale.value_or(1);
    const double value = sample.Number(id, field).value_or(NAN) * scale;
    if (std::abs(value) < kMaxMagnitude) return value;
  }
  return std::nullopt;
}

}  // namespace

absl::StatusOr<ActorReader> ActorReader::Create(Source& source, const MatchHeader& header) {
  const MapAxes axes(header.axes);
  Schema schema = header.schema;
  const auto has = [&](const MapAxes::Coordinate& axis) {
    return !schema.FieldsWith(axis.role).empty();
  };
  if (!has(axes.x()) || !has(axes.y())) {
    REEL_ASSIGN_OR_RETURN(schema, ReadWholeSchema(*source.Read({header.id})));
  }
  if (has(axes.x())) return ActorReader(axes, /*is_side_view=*/!has(axes.y()));
  return FailedPrecondition("match {} cannot be drawn, because no field has the role {}",
                            Quoted(header.id), Spell(axes.x().role));
}

void ActorReader::FillIn(const Sample& sample, EntityId id, Actor& actor) const {
  const Schema& schema = sample.frame().schema();
  const Entity& entity = *sample.frame().Find(id);
  if (actor.name.empty()) ReadLabel(schema, entity, Role::kName, actor.name);
  if (actor.team.empty()) ReadLabel(schema, entity, Role::kTeam, actor.team);
  if (actor.objective.empty()) ReadLabel(schema, entity, Role::kObjective, actor.objective);
  if (!actor.health) actor.health = ScaledValue(sample, id, Role::kHealth);
  if (actor.view_lag == 0) actor.view_lag = sample.ViewLag(id);
  const std::optional<double> yaw = ScaledValue(sample, id, Role::kYaw);
  if (actor.facing || !yaw) return;
  const double radians = -axes_.Yaw(*yaw) * std::numbers::pi / 180;
  const double left_or_right = std::cos(radians) >= 0 ? 0 : std::numbers::pi;
  actor.facing = is_side_view() ? left_or_right : radians;
}

std::vector<Actor> ActorReader::Read(const Sample& sample) const {
  std::vector<Actor> actors;
  std::multimap<std::string, EntityId> entities_by_player;
  for (const auto& [id, entity] : sample.frame().entities()) {
    std::string player;
    if (ReadLabel(sample.frame().schema(), *entity, Role::kPlayer, player)) {
      entities_by_player.emplace(player, id);
    }
    const std::optional<double> x = ScaledValue(sample, id, axes_.x().role);
    if (!x) continue;
    const double y = axes_.y().sign * ScaledValue(sample, id, axes_.y().role).value_or(0);
    const double z = axes_.z().sign * ScaledValue(sample, id, axes_.z().role).value_or(0);
    actors.push_back({.id = id,
                      .position = {*x, is_side_view() ? -z : -y},
                      .height = is_side_view() ? 0 : z,
                      .player = std::move(player),
                      .area = ScaledValue(sample, id, Role::kArea).value_or(0)});
  }
  for (Actor& actor : actors) {
    // The actor's own entity takes precedence over the player's others.
    FillIn(sample, actor.id, actor);
    if (!actor.is_player()) continue;
    const auto [begin, end] = entities_by_player.equal_range(actor.player);
    for (auto other = begin; other != end; ++other) {
      if (other->second != actor.id) FillIn(sample, other->second, actor);
    }
    if (actor.name.empty()) actor.name = actor.player;
  }
  return actors;
}

}  // namespace reel
