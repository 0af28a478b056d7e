#include "sampler.h"

namespace reel_godot {

void Sampler::Watch(uint64_t entity, uint32_t track, PropertyWriter& writer, const Variant& object,
                    std::vector<Variant> path) {
  if (path.empty()) return;
  Getter getter(object, path.front());
  path.erase(path.begin());
  properties_.push_back({entity, track, &writer, std::move(getter), std::move(path)});
}

void Sampler::Unwatch(uint64_t entity, const PropertyWriter& writer) {
  std::erase_if(properties_,
                [&](const Property& one) { return one.entity == entity && one.writer == &writer; });
}

void Sampler::WatchPose(uint64_t entity, PoseWriter pose) {
  std::erase_if(poses_, [entity](const Pose& one) { return one.entity == entity; });
  poses_.push_back({entity, std::move(pose)});
}

void Sampler::Sample(reel_recorder* recorder, const PoseFields& pose_fields) {
  if (!removed_.empty()) {
    const auto is_removed = [this](const auto& one) { return removed_.contains(one.entity); };
    std::erase_if(properties_, is_removed);
    std::erase_if(poses_, is_removed);
    removed_.clear();
  }

  uint32_t track = 0;
  reel_use_track(recorder, track);
  for (Pose& pose : poses_) pose.writer.Write(recorder, pose_fields, pose.entity);
  for (Property& property : properties_) {
    if (property.track != track) reel_use_track(recorder, property.track);
    track = property.track;
    Sample(recorder, property);
  }
}

void Sampler::Sample(reel_recorder* recorder, Property& property) {
  std::optional<Variant> value = property.getter.Get();
  for (const Variant& member : property.members) {
    if (value) value = GetMember(*value, member);
  }
  if (value) {
    property.writer->Write(recorder, property.entity, *value, property.written);
  } else {
    property.writer->WriteMissing(recorder, property.entity, "there is no such property",
                                  property.written);
  }
}

}  // namespace reel_godot
