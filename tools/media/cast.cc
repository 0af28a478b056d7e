#include "tools/media/cast.h"

#include <cmath>
#include <numbers>

#include "core/codec/label.h"
#include "core/match/status.h"
#include "core/match/text.h"

namespace reel {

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

std::vector<Actor> Cast::In(const Sample& sample) const {
  constexpr double kFarthest = 1e12;
  const Schema& schema = sample.frame().schema();
  std::vector<Actor> actors;
  for (const auto& [id, entity] : sample.frame().entities()) {
    const auto number = [&, id = id](const std::vector<FieldId>& fields) -> std::optional<double> {
      for (const FieldId field : fields) {
        const double value =
            sample.Number(id, field).value_or(NAN) * schema.field(field).options.scale.value_or(1);
        if (std::abs(value) < kFarthest) return value;
      }
      return std::nullopt;
    };
    const std::optional<double> x = number(x_);
    if (!x) continue;
    const double z = number(z_).value_or(0);
    Actor& actor = actors.emplace_back(
        Actor{id, {*x, side_on() ? -z : -number(y_).value_or(0)}, side_on() ? 0 : z});
    ReadLabel(schema, *entity, team_, actor.team);
    if (!ReadLabel(schema, *entity, player_, actor.player)) continue;
    if (!ReadLabel(schema, *entity, name_, actor.name) || actor.name.empty())
      actor.name = actor.player;
    actor.health = number(health_);
    if (const std::optional<double> yaw = number(yaw_)) {
      const double radians = -*yaw * std::numbers::pi / 180;
      actor.facing = !side_on() ? radians : std::cos(radians) >= 0 ? 0 : std::numbers::pi;
    }
  }
  return actors;
}

}  // namespace reel
