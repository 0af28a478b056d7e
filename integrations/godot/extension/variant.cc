#include "variant.h"

#include <algorithm>
#include <cstring>

namespace reel_godot {
namespace {

constexpr int kMaxNesting = 64;  // It also ends the walk of a container that holds itself.

int64_t SizeOf(const Variant& container) {
  static const Name size("size");
  return container.Call(size).ToInt();
}

void* PackedArrayIn(const Variant& bytes) { return const_cast<char*>(&bytes.payload<char>()); }

}  // namespace

Variant::Variant(std::string_view text) {
  void* string = nullptr;
  godot.new_string(&string, text.data(), std::ssize(text));
  godot.from_payload[GDEXTENSION_VARIANT_TYPE_STRING](this, &string);
  godot.destroy_string(&string);
}

Variant Variant::Construct(VariantType type, std::initializer_list<const Variant*> arguments) {
  const std::vector<const void*> pointers(arguments.begin(), arguments.end());
  Variant result;
  GDExtensionCallError error;
  godot.construct(type, &result, pointers.data(), static_cast<int32_t>(pointers.size()), &error);
  return result;
}

Variant Variant::Array(std::span<const Variant> items) {
  static const Name append("append");
  Variant array = Construct(GDEXTENSION_VARIANT_TYPE_ARRAY);
  for (const Variant& item : items) array.Call(append, item);
  return array;
}

Variant Variant::Dictionary(std::initializer_list<std::pair<Variant, Variant>> entries) {
  Variant dictionary = Construct(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  for (const auto& [key, value] : entries) dictionary.Put(key, value);
  return dictionary;
}

Variant Variant::Decode(std::string_view bytes) {
  static const Name resize("resize");
  if (bytes.empty()) return {};
  const Variant packed = Construct(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  packed.Call(resize, Variant(static_cast<int64_t>(bytes.size())));
  std::memcpy(godot.byte_at(PackedArrayIn(packed), 0), bytes.data(), bytes.size());

  const void* const argument = PackedArrayIn(packed);
  Variant value;
  godot.bytes_to_var(&value, &argument, 1);
  return value;
}

std::string Variant::Encode() const {
  const Variant packed = Construct(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  const void* const argument = this;
  godot.var_to_bytes(PackedArrayIn(packed), &argument, 1);
  return packed.ToBytes();
}

std::string Variant::ToBytes() const {
  const int64_t size = SizeOf(*this);
  if (size == 0) return "";
  const uint8_t* const bytes = godot.byte_at(PackedArrayIn(*this), 0);
  return {bytes, bytes + size};
}

int64_t Variant::ToInt() const {
  if (type() == GDEXTENSION_VARIANT_TYPE_INT) return payload<int64_t>();
  return type() == GDEXTENSION_VARIANT_TYPE_BOOL && ToBool() ? 1 : 0;
}

double Variant::ToReal() const {
  if (type() == GDEXTENSION_VARIANT_TYPE_FLOAT) return payload<double>();
  return static_cast<double>(ToInt());
}

std::string Variant::ToText() const {
  if (is_nil()) return "";
  void* string = nullptr;
  godot.stringify(this, &string);
  std::string text(godot.string_to_utf8(&string, nullptr, 0), '\0');
  godot.string_to_utf8(&string, text.data(), std::ssize(text));
  godot.destroy_string(&string);
  return text;
}

std::vector<Variant> Variant::ToItems() const {
  std::vector<Variant> items;
  const int64_t size = SizeOf(*this);
  items.reserve(size);
  for (int64_t index = 0; index < size; ++index) items.push_back((*this)[index]);
  return items;
}

bool Variant::IsPlainData(int depth) const {
  static const Name keys("keys");
  static const Name values("values");
  const auto is_plain = [depth](const Variant& item) { return item.IsPlainData(depth + 1); };
  switch (type()) {
    case GDEXTENSION_VARIANT_TYPE_OBJECT:
    case GDEXTENSION_VARIANT_TYPE_RID:
    case GDEXTENSION_VARIANT_TYPE_CALLABLE:
    case GDEXTENSION_VARIANT_TYPE_SIGNAL:
      return false;
    case GDEXTENSION_VARIANT_TYPE_ARRAY:
      return depth < kMaxNesting && std::ranges::all_of(ToItems(), is_plain);
    case GDEXTENSION_VARIANT_TYPE_DICTIONARY:
      return Call(keys).IsPlainData(depth) && Call(values).IsPlainData(depth);
    default:
      return true;
  }
}

Variant Variant::operator[](const Variant& key) const {
  Variant item;
  GDExtensionBool found = 0;
  godot.get(this, &key, &item, &found);
  return found != 0 ? std::move(item) : Variant();
}

void Variant::Put(const Variant& key, const Variant& value) {
  GDExtensionBool done = 0;
  godot.set(this, &key, &value, &done);
}

Variant Variant::Get(const Name& property) const {
  Variant value;
  GDExtensionBool found = 0;
  godot.get_named(this, property.get(), &value, &found);
  return found != 0 ? std::move(value) : Variant();
}

}  // namespace reel_godot
