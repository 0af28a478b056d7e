// Reads one property of one object, many times over. Godot looks a property up by name in every
// script and class that the object inherits, which costs more than recording it does. So for the
// properties that say where a node is, this calls the engine's own method directly.
#pragma once

#include <optional>

#include "variant.h"

namespace reel_godot {

class Getter {
 public:
  // `property` is a String or a StringName. With a nil `object`, it never has a value.
  Getter(const Variant& object, const Variant& property);

  // Nothing, if the object has been freed or has no such property.
  std::optional<Variant> Get() const;

 private:
  GDExtensionMethodBindPtr method_ = nullptr;
  VariantType type_ = GDEXTENSION_VARIANT_TYPE_NIL;
  GDObjectInstanceID object_id_ = 0;
  Variant object_;
  Variant property_;
};

// The value's member or property whose name is this StringName.
std::optional<Variant> GetMember(const Variant& value, const Variant& name);

}  // namespace reel_godot
