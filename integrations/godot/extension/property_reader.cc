#include "property_reader.h"

#include <algorithm>

namespace reel_godot {
namespace {

const reel_list* FieldsOf(const reel_list* components, const std::string& name) {
  for (size_t index = 0; index < reel_list_count(components); ++index) {
    const reel_component_info* component = reel_component_at(components, index);
    if (component->name == name) return component->fields;
  }
  return nullptr;
}

// Or 0.
reel_field FindField(const reel_list* fields, const std::string& name, std::string_view type) {
  for (size_t index = 0; index < reel_list_count(fields); ++index) {
    const reel_field_info* field = reel_field_at(fields, index);
    if (field->name == name && field->type == type) return field->field;
  }
  return 0;
}

std::optional<std::string_view> ReadBytes(reel_player* player, double tick, uint64_t entity,
                                          reel_field field) {
  const char* bytes = nullptr;
  size_t size = 0;
  if (reel_get_bytes(player, tick, entity, field, &bytes, &size) == 0) return std::nullopt;
  return std::string_view(bytes, size);
}

}  // namespace

void PropertyReader::FindFields(const reel_list* components) {
  const reel_list* fields = FieldsOf(components, component_);
  if (fields == nullptr) return;
  encoded_ = FindField(fields, name_ + kEncodedSuffix, "bytes");
  layout_ = nullptr;
  for (const Layout& layout : Layouts()) {
    parts_.clear();
    for (const char* suffix : layout.suffixes) {
      const reel_field field = FindField(fields, name_ + suffix, layout.field_type());
      if (field == 0) break;
      parts_.push_back(field);
    }
    if (parts_.size() == layout.suffixes.size()) {
      layout_ = &layout;
      return;
    }
  }
}

std::optional<Variant> PropertyReader::Read(reel_player* player, double tick,
                                            uint64_t entity) const {
  const std::string_view encoded =
      encoded_ != 0 ? ReadBytes(player, tick, entity, encoded_).value_or("") : "";
  if (encoded.empty()) return layout_ != nullptr ? ReadParts(player, tick, entity) : std::nullopt;
  if (encoded == kNotRecorded) return std::nullopt;
  Variant value = Variant::Decode(encoded);
  // A file may come from a stranger, who could have put an object's id in it.
  if (!value.IsPlainData()) return std::nullopt;
  return value;
}

std::optional<Variant> PropertyReader::ReadParts(reel_player* player, double tick,
                                                 uint64_t entity) const {
  int64_t integer = 0;
  double real = 0;
  switch (layout_->part_type) {
    case PartType::kBool:
      if (reel_get_int(player, tick, entity, parts_[0], &integer) == 0) return std::nullopt;
      return Variant(integer != 0);
    case PartType::kInt64:
      if (reel_get_int(player, tick, entity, parts_[0], &integer) == 0) return std::nullopt;
      return Variant(integer);
    case PartType::kDouble:
      if (reel_get_real(player, tick, entity, parts_[0], &real) == 0) return std::nullopt;
      return Variant(real);
    case PartType::kInt32: {
      std::array<int32_t, kMaxParts> payload{};
      for (size_t part = 0; part < parts_.size(); ++part) {
        if (reel_get_int(player, tick, entity, parts_[part], &integer) == 0) return std::nullopt;
        payload[part] = static_cast<int32_t>(integer);
      }
      return Variant(layout_->type, payload.data());
    }
    case PartType::kFloat: {
      std::array<float, kMaxParts> payload{};
      for (size_t part = 0; part < parts_.size(); ++part) {
        if (reel_get_real(player, tick, entity, parts_[part], &real) == 0) return std::nullopt;
        payload[part] = static_cast<float>(real);
      }
      return Variant(layout_->type, payload.data());
    }
    case PartType::kText:
      break;
  }
  const std::optional<std::string_view> bytes = ReadBytes(player, tick, entity, parts_[0]);
  if (!bytes) return std::nullopt;
  const Variant text(*bytes);
  return Variant::Construct(layout_->type, {&text});
}

}  // namespace reel_godot
