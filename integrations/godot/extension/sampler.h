// Reads every watched property and pose on each tick, and writes those that have changed. They are
// kept side by side, since after a game's frame the cost of this is mostly that of cache misses.
#pragma once

#include <reel.h>

#include <unordered_set>
#include <vector>

#include "getter.h"
#include "pose.h"
#include "property_writer.h"

namespace reel_godot {

class Sampler {
 public:
  // `path` is the property's name, and those of any members of it, as StringNames.
  void Watch(uint64_t entity, uint32_t track, PropertyWriter& writer, const Variant& object,
             std::vector<Variant> path);
  void Unwatch(uint64_t entity, const PropertyWriter& writer);
  // It replaces any that the entity had. Poses are on the main track.
  void WatchPose(uint64_t entity, PoseWriter pose);
  void Remove(uint64_t entity) { removed_.insert(entity); }

  void Sample(reel_recorder* recorder, const PoseFields& pose_fields);

 private:
  struct Property {
    uint64_t entity;
    uint32_t track;
    PropertyWriter* writer;
    Getter getter;
    std::vector<Variant> members;
    PropertyWriter::Written written;
  };

  struct Pose {
    uint64_t entity;
    PoseWriter writer;
  };

  static void Sample(reel_recorder* recorder, Property& property);

  std::vector<Property> properties_;
  std::vector<Pose> poses_;
  std::unordered_set<uint64_t> removed_;
};

}  // namespace reel_godot
