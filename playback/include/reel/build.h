// What today's build of a game expects of a recording, so that last season's plays in it. Fields
// are matched by name: those that were removed are left out, and those that were added take a
// default.
//
//   reel::Build today(schema);
//   today.Formerly(health, "body", "hp").Default(armour, 50).Map("yard", yard_hash);
//   reel::KillCam kill_cam(*service, today);
//
// A Build is a value, with no thread rules of its own.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "reel/delta.h"
#include "reel/schema.h"

namespace reel {

class Build {
 public:
  explicit Build(Schema schema) : schema_(std::move(schema)) {}

  // A name that the field, or the component, had before. Today's is tried first, and then these in
  // the order in which they were given.
  Build& Formerly(FieldId field, std::string component, std::string name) {
    former_fields_.push_back({field, std::move(component), std::move(name)});
    return *this;
  }
  Build& Formerly(ComponentId component, std::string name) {
    former_components_.emplace_back(component, std::move(name));
    return *this;
  }

  // For recordings that lack the field. Without one, it is zero or empty.
  template <class T, class Value = std::initializer_list<typename ElementOf<T>::Type>>
  Build& Default(Field<T> field, const Value& value) {
    defaults_.Set(0, field, value);
    return *this;
  }

  // The version of a map that this build has, as in MatchHeader::map_version.
  Build& Map(const std::string& map, std::string version) {
    maps_[map] = std::move(version);
    return *this;
  }

 private:
  friend class Binding;

  struct FormerField {
    FieldId field;
    std::string component;
    std::string name;
  };

  Schema schema_;
  std::vector<FormerField> former_fields_;
  std::vector<std::pair<ComponentId, std::string>> former_components_;
  Delta defaults_;
  std::map<std::string, std::string> maps_;
};

// How a recording differs from a build. None of this stops it from playing: the game decides.
struct Compatibility {
  // Empty, unless the build names its maps and the recording is of another, or another version.
  std::string other_map;
  std::vector<std::string> defaulted;  // Today's fields that the recording lacks.
  std::vector<std::string> ignored;    // The recording's that today's build lacks.
};

}  // namespace reel
