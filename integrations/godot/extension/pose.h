// Where a node is and which way it faces, in the fields whose roles tell Reel's tools so. A pose is
// rounded, which makes it cheap beside the node's own properties.
//
// A 2D world is laid on the ground of Godot's 3D axes, so that one match can hold both.
#pragma once

#include <reel.h>

#include <optional>

#include "variant.h"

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
};

class PoseWriter {
 public:
  // `node` is a Node2D or a Node3D. It faces the way that `camera` does, unless that is nil.
  PoseWriter(Variant node, Variant camera) : node_(std::move(node)), camera_(std::move(camera)) {}

  void Write(reel_recorder* recorder, const PoseFields& fields, uint64_t entity);

 private:
  // Whether the node got here by a jump, and not by moving. `metres` is where it is.
  bool HasTeleported(const Vector3& metres);

  Variant node_;
  Variant camera_;
  std::optional<Vector3> last_metres_;
  float last_step_ = 0;
  int64_t teleports_ = 0;
};

}  // namespace reel_godot
