#include "getter.h"

namespace reel_godot {
namespace {

// The hash is of a method's signature. These are from Godot's extension_api.json.
struct Signature {
  VariantType result;
  GDExtensionInt hash;
};
constexpr Signature kGivesFloat{GDEXTENSION_VARIANT_TYPE_FLOAT, 1740695150};
constexpr Signature kGivesVector2{GDEXTENSION_VARIANT_TYPE_VECTOR2, 3341600327};
constexpr Signature kGivesVector3{GDEXTENSION_VARIANT_TYPE_VECTOR3, 3360562783};
constexpr Signature kGivesQuaternion{GDEXTENSION_VARIANT_TYPE_QUATERNION, 1222331677};
constexpr Signature kGivesTransform2D{GDEXTENSION_VARIANT_TYPE_TRANSFORM2D, 3814499831};
constexpr Signature kGivesTransform3D{GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, 3229777777};

struct DirectMethod {
  const char* class_name;
  const char* method;
  Signature signature;
};

constexpr DirectMethod kDirectMethods[] = {
    {"Node2D", "get_position", kGivesVector2},
    {"Node2D", "get_rotation", kGivesFloat},
    {"Node2D", "get_scale", kGivesVector2},
    {"Node2D", "get_transform", kGivesTransform2D},
    {"Node2D", "get_global_position", kGivesVector2},
    {"Node2D", "get_global_transform", kGivesTransform2D},
    {"CharacterBody2D", "get_velocity", kGivesVector2},
    {"Node3D", "get_position", kGivesVector3},
    {"Node3D", "get_rotation", kGivesVector3},
    {"Node3D", "get_quaternion", kGivesQuaternion},
    {"Node3D", "get_scale", kGivesVector3},
    {"Node3D", "get_transform", kGivesTransform3D},
    {"Node3D", "get_global_position", kGivesVector3},
    {"Node3D", "get_global_transform", kGivesTransform3D},
    {"CharacterBody3D", "get_velocity", kGivesVector3},
};

}  // namespace

Getter::Getter(const Variant& object, const Variant& property)
    : object_(object),
      property_(Variant::Construct(GDEXTENSION_VARIANT_TYPE_STRING_NAME, {&property})) {
  static const Name is_class("is_class");
  const std::string method = "get_" + property.ToText();
  for (const DirectMethod& direct : kDirectMethods) {
    if (direct.method != method || !object.Call(is_class, Variant(direct.class_name)).ToBool())
      continue;
    method_ = godot.find_method(Name(direct.class_name).get(), Name(direct.method).get(),
                                direct.signature.hash);
    type_ = direct.signature.result;
    object_id_ = godot.instance_id(&object);
  }
}

std::optional<Variant> Getter::Get() const {
  if (method_ == nullptr) return GetMember(object_, property_);
  GDExtensionObjectPtr object = godot.find_object(object_id_);
  if (object == nullptr) return std::nullopt;
  alignas(double) Transform3D result;  // The largest of them.
  godot.call_directly(method_, object, nullptr, &result);
  return Variant(type_, &result);
}

std::optional<Variant> GetMember(const Variant& value, const Variant& name) {
  Variant member;
  GDExtensionBool found = 0;
  godot.get_named(&value, &name.payload<void*>(), &member, &found);
  if (found == 0) return std::nullopt;
  return member;
}

}  // namespace reel_godot
