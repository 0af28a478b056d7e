#include "core/model/segments.h"

#include "core/base/text.h"
#include "core/model/checks.h"

namespace reel {

bool SegmentFollows(std::span<const Event> events) {
  for (const Event& later : events.subspan(1)) {
    if (later.tick != events.front().tick) return false;
    if (later.type == kSegment) return true;
  }
  return false;
}

std::string LabelIn(const Event& event, std::string_view key) {
  const Scalar* datum = event.Find(key);
  if (const auto* number = std::get_if<int64_t>(datum)) return std::to_string(*number);
  const auto* text = std::get_if<std::string>(datum);
  return text != nullptr ? *text : "";
}

std::string MapNamedBy(const Event& event) {
  if (event.type != kSegment) return "";
  const std::string map = LabelIn(event, "map");
  return CheckLabel("the map", map).ok() ? map : "";
}

void ChangeMap(const Event& segment, MatchHeader& header) {
  const std::string map = MapNamedBy(segment);
  if (map != header.map) header.map_version.clear();
  header.map = map;
  const std::string version = LabelIn(segment, "map_version");
  if (CheckName("the map's version", version).ok()) header.map_version = version;
}

}  // namespace reel
