// Writes one property of a kind of node, and adds its fields to the match's schema as it needs
// them.
#pragma once

#include <reel.h>

#include <array>
#include <string>
#include <vector>

#include "layout.h"

namespace reel_godot {

class PropertyWriter {
 public:
  // What one entity's property last held, so that only what has changed is set.
  struct Written {
    bool has_parts = false;
    std::array<uint32_t, kMaxParts> bits{};  // Of the numbers, as they lie in memory.
    std::string text;
    std::string encoded;
  };

  // The first value that has a layout decides which fields the property gets.
  PropertyWriter(std::string component, std::string name)
      : component_(std::move(component)), name_(std::move(name)) {}

  // For a field of the header, which is a String or a float. Every value is converted to that.
  PropertyWriter(VariantType type, reel_field field)
      : layout_(LayoutOf(type)), parts_{field}, converts_(true) {}

  // A value that cannot be recorded is marked as missing. The first such value gets a warning.
  void Write(reel_recorder* recorder, uint64_t entity, const Variant& value, Written& written);
  void WriteMissing(reel_recorder* recorder, uint64_t entity, const char* why, Written& written);

 private:
  reel_field Declare(reel_recorder* recorder, const char* suffix, const char* type);
  void DeclareParts(reel_recorder* recorder, VariantType type);
  void WriteParts(reel_recorder* recorder, uint64_t entity, const Variant& value, Written& written);
  template <class Part>
  void WriteNumbers(reel_recorder* recorder, uint64_t entity, const Part* numbers,
                    Written& written);
  void WriteEncoded(reel_recorder* recorder, uint64_t entity, std::string bytes, Written& written);
  void WarnOnce(const char* why);

  std::string component_;
  std::string name_;
  const Layout* layout_ = nullptr;
  std::vector<reel_field> parts_;
  reel_field encoded_ = 0;
  bool converts_ = false;
  bool is_refused_ = false;  // The schema had no room for it, or its name is too long.
  bool has_warned_ = false;
};

}  // namespace reel_godot
