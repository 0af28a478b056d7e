// Godot's Variant, as a C++ value. Use it only on the main thread.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "godot.h"

namespace reel_godot {

using VariantType = GDExtensionVariantType;

// These are laid out as in Godot's usual builds, which have single precision.
using Vector2 = std::array<float, 2>;
using Vector3 = std::array<float, 3>;
struct Transform2D {
  Vector2 x;
  Vector2 y;
  Vector2 origin;
};
struct Transform3D {
  std::array<Vector3, 3> rows;
  Vector3 origin;
};

template <size_t kAxes>
float SquaredDistance(const std::array<float, kAxes>& a, const std::array<float, kAxes>& b) {
  float sum = 0;
  for (size_t axis = 0; axis < kAxes; ++axis) sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return sum;
}

class Variant {
 public:
  Variant() = default;
  // NOLINTBEGIN(google-explicit-constructor): a Variant stands for any of these.
  template <std::same_as<bool> Bool>
  Variant(Bool value) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, &value) {}
  Variant(int64_t value) : Variant(GDEXTENSION_VARIANT_TYPE_INT, &value) {}
  Variant(double value) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, &value) {}
  Variant(std::string_view text);
  Variant(const std::string& text) : Variant(std::string_view(text)) {}
  Variant(const char* text) : Variant(std::string_view(text)) {}
  // NOLINTEND(google-explicit-constructor)

  // `payload` points to a value of that type, which is copied.
  Variant(VariantType type, const void* payload) {
    godot.from_payload[type](this, const_cast<void*>(payload));
  }

  Variant(const Variant& other) { godot.copy(this, &other); }
  Variant(Variant&& other) noexcept { std::swap(opaque_, other.opaque_); }
  Variant& operator=(Variant other) noexcept {
    std::swap(opaque_, other.opaque_);
    return *this;
  }
  ~Variant() { godot.destroy(this); }

  // Calls one of the type's constructors.
  static Variant Construct(VariantType type, std::initializer_list<const Variant*> arguments = {});
  static Variant Array(std::span<const Variant> items);
  static Variant Dictionary(std::initializer_list<std::pair<Variant, Variant>> entries);

  // Godot's bytes_to_var and var_to_bytes, which never make or describe an object.
  static Variant Decode(std::string_view bytes);
  std::string Encode() const;

  VariantType type() const { return godot.type_of(this); }
  bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }

  // The value inside. T must be laid out as the Variant's type is, which must not be nil.
  template <class T>
  const T& payload() const {
    return *static_cast<const T*>(godot.payload_of[type()](const_cast<Variant*>(this)));
  }

  // These convert as GDScript does. What is not a number is 0, and nil is empty text.
  bool ToBool() const { return godot.booleanize(this) != 0; }
  int64_t ToInt() const;
  double ToReal() const;
  std::string ToText() const;
  std::vector<Variant> ToItems() const;  // Of an Array.
  std::string ToBytes() const;           // Of a PackedByteArray.

  // Whether it is, and holds, no Object, RID, Callable or Signal. Those mean nothing in a replay.
  bool IsPlainData() const { return IsPlainData(/*depth=*/0); }

  // An item of a Dictionary or an Array, or nil.
  Variant operator[](const Variant& key) const;
  void Put(const Variant& key, const Variant& value);

  // A property, or nil if there is none or the object has been freed.
  Variant Get(const Name& property) const;

  template <std::same_as<Variant>... Arguments>
  Variant Call(const Name& method, const Arguments&... arguments) const {
    const std::array<const void*, sizeof...(arguments)> pointers = {&arguments...};
    Variant result;
    GDExtensionCallError error;
    godot.call(const_cast<Variant*>(this), method.get(), pointers.data(), pointers.size(), &result,
               &error);
    return result;
  }

 private:
  bool IsPlainData(int depth) const;

  std::array<uint64_t, 3> opaque_{};  // All zeros is nil.
};

}  // namespace reel_godot
