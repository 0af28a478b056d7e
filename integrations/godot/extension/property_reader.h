// Reads back what a PropertyWriter wrote.
#pragma once

#include <reel.h>

#include <optional>
#include <string>
#include <vector>

#include "layout.h"

namespace reel_godot {

class PropertyReader {
 public:
  PropertyReader(std::string component, std::string name)
      : component_(std::move(component)), name_(std::move(name)) {}

  // Finds the property's fields. Call it again whenever the schema has grown.
  void FindFields(const reel_list* components);

  // Nothing, if the entity has no such property or its value was not recorded.
  std::optional<Variant> Read(reel_player* player, double tick, uint64_t entity) const;

 private:
  std::optional<Variant> ReadParts(reel_player* player, double tick, uint64_t entity) const;

  std::string component_;
  std::string name_;
  const Layout* layout_ = nullptr;
  std::vector<reel_field> parts_;
  reel_field encoded_ = 0;
};

}  // namespace reel_godot
