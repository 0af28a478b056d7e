#include "pose.h"

#include <cmath>
#include <numbers>

namespace reel_godot {
namespace {

constexpr float kPixelsPerMetre = 32;
constexpr double kMetreStep = 1.0 / 64;
constexpr double kPixelStep = 0.5;
constexpr float kDegreeStep = 1;
constexpr float kAimStep = 1.0F / 16;      // A camera's, in degrees. It is 3 cm at 30 m.
constexpr float kFirstPersonMetres = 0.5;  // A camera this near its node, from above, is an eye.

// A step is a teleport if it is this long, and this many times as long as the step before.
constexpr float kTeleportMetres = 1;
constexpr float kTeleportRatio = 4;

// The recorder would round it too, but then each change of a fraction would cost a call.
float Rounded(float number, float step) { return std::round(number / step) * step; }

float DegreesOf(float y, float x, float step = kDegreeStep) {
  return Rounded(std::atan2(y, x) * (180 / std::numbers::pi_v<float>), step);
}

}  // namespace

// The types are those of layout.h, so that a replay reads a pose as it does any property.
PoseFields::PoseFields(reel_schema* schema) {
  const auto add = [schema](const char* component, const char* name, const char* type,
                            reel_field_options options) {
    options.size = sizeof(options);
    reel_field field = 0;
    reel_schema_add(schema, component, name, type, &options, &field);
    return field;
  };
  const auto pixels = [&](const char* name, const char* role) {
    return add("pose_2d", name, "float",
               {.role = role, .scale = 1 / kPixelsPerMetre, .step = kPixelStep});
  };
  in_2d.x = pixels("position.x", "position.x");
  in_2d.y = pixels("position.y", "position.z");
  in_2d.yaw = add("pose_2d", "yaw", "double", {.role = "yaw", .step = kDegreeStep});
  in_2d.teleports = add("pose_2d", "teleports", "int", {.role = "teleports"});

  const auto rounded = [&](const char* role, const char* type, double step) {
    return add("pose_3d", role, type, {.role = role, .step = step});
  };
  in_3d.x = rounded("position.x", "float", kMetreStep);
  in_3d.y = rounded("position.y", "float", kMetreStep);
  in_3d.z = rounded("position.z", "float", kMetreStep);
  in_3d.yaw = rounded("yaw", "double", kAimStep);
  in_3d.pitch = rounded("pitch", "double", kAimStep);
  in_3d.teleports = add("pose_3d", "teleports", "int", {.role = "teleports"});
  eye_height = add("player_eye", "height", "double", {.role = "eye_height", .step = kMetreStep});
}

PoseWriter::PoseWriter(const Variant& node, const Variant& camera)
    : transform_(node, "global_transform") {
  if (camera.ToBool()) camera_transform_.emplace(camera, "global_transform");
  last_numbers_.fill(NAN);
}

void PoseWriter::Write(reel_recorder* recorder, const PoseFields& fields, uint64_t entity) {
  float* last = last_numbers_.data();
  const auto set_next = [&](reel_field field, float number) {
    if (number != *last) reel_set_real(recorder, entity, field, number);
    *last = number;
    ++last;
  };
  const Variant transform = transform_.Get().value_or(Variant());
  const VariantType type = transform.type();

  if (type == GDEXTENSION_VARIANT_TYPE_TRANSFORM2D) {
    const auto& [forward, down, origin] = transform.payload<Transform2D>();
    set_next(fields.in_2d.x, origin[0]);
    set_next(fields.in_2d.y, origin[1]);
    set_next(fields.in_2d.yaw, DegreesOf(-forward[0], -forward[1]));
    if (HasTeleported({origin[0] / kPixelsPerMetre, 0, origin[1] / kPixelsPerMetre})) {
      reel_set_int(recorder, entity, fields.in_2d.teleports, ++teleports_);
    }
  } else if (type == GDEXTENSION_VARIANT_TYPE_TRANSFORM3D) {
    const Vector3& origin = transform.payload<Transform3D>().origin;
    set_next(fields.in_3d.x, origin[0]);
    set_next(fields.in_3d.y, origin[1]);
    set_next(fields.in_3d.z, origin[2]);
    if (HasTeleported(origin)) reel_set_int(recorder, entity, fields.in_3d.teleports, ++teleports_);

    const std::optional<Variant> view = camera_transform_ ? camera_transform_->Get() : std::nullopt;
    const auto& [rows, eye] = (view ? *view : transform).payload<Transform3D>();
    const Vector3 back = {rows[0][2], rows[1][2], rows[2][2]};
    const float level = std::sqrt(back[0] * back[0] + back[2] * back[2]);
    const float step = view ? kAimStep : kDegreeStep;
    set_next(fields.in_3d.yaw, DegreesOf(back[0], back[2], step));
    set_next(fields.in_3d.pitch, DegreesOf(-back[1], level, step));
    if (view && std::hypot(eye[0] - origin[0], eye[2] - origin[2]) < kFirstPersonMetres) {
      set_next(fields.eye_height, Rounded(eye[1] - origin[1], kMetreStep));
    }
  }
}

bool PoseWriter::HasTeleported(const Vector3& metres) {
  const Vector3 from = last_metres_.value_or(metres);
  last_metres_ = metres;
  const float step = std::sqrt(SquaredDistance(from, metres));
  const float step_before = std::exchange(last_step_, step);
  return step > kTeleportMetres && step > kTeleportRatio * step_before;
}

}  // namespace reel_godot
