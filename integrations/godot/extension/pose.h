// Where a node is and which way it faces, in the fields whose roles tell Reel's tools so. A pose is
// rounded, which makes it cheap beside the node's own properties.
//
// A 2D world is laid on the ground of Godot's 3D axes, so that one match can hold both.
#pragma once

#include <reel.h>

#include <optional>

#include "getter.h"

namespace reel_godot {

struct PoseFields {
  // Adds them to the schema.
  explicit PoseFields(reel_schema* schema);

  struct {
    reel_field x, y, yaw, teleports;
  } in_2d{};
  struct {
    reel_field x, y, z, yaw, pitch, teleports;
  } in_3d{};
  reel_field eye_height = 0;
};

class PoseWriter {
 public:
  // `node` is a Node2D or a Node3D. It faces the way that `camera` does, unless that is nil.
  PoseWriter(const Variant& node, const Variant& camera);

  void Write(reel_recorder* recorder, const PoseFields& fields, uint64_t entity);

 private:
  // Whether the node got here by a jump, and not by moving. `metres` is where it is.
  bool HasTeleported(const Vector3& metres);

  Getter transform_;
  std::optional<Getter> camera_transform_;
  std::array<float, 6> last_numbers_;
  std::optional<Vector3> last_metres_;
  float last_step_ = 0;
  int64_t teleports_ = 0;
};

}  // namespace reel_godot
