// A schema says what a game records: components, and the typed fields of each. It travels with
// every match, which is how tools read a game that they have never seen.
//
//   reel::Schema schema;
//   auto x = schema.Add<float>("body", "x", {.role = reel::Role::kPositionX});
//   auto items = schema.Add<std::vector<std::string>>("bag", "items");
//
// A Schema is a value that is cheap to copy. Const methods may be called from any thread.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace reel {

using EntityId = uint64_t;
using ComponentId = uint32_t;  // A component's index in its schema.

enum class FieldType : uint8_t { kBool = 1, kInt, kFloat, kDouble, kString, kBytes, kEntity };

// How a field is sampled between ticks.
enum class Blend : uint8_t {
  kByRole,  // Linear for positions and angles, and step for the rest.
  kStep,
  kLinear,
  kRotation,  // For a list of quaternions, each as x, y, z, w.
};

// What a field means to tools that know nothing of the game.
enum class Role : uint8_t {
  kNone,
  kPositionX,  // Metres after scaling. The header's Axes say which way these five point.
  kPositionY,
  kPositionZ,
  kYaw,     // Degrees after scaling.
  kPitch,   // Degrees after scaling.
  kPlayer,  // The id by which events name the player whom this entity stands for.
  kName,
  kTeam,
  kHealth,
  kViewLag,    // How far in the past this player sees the others, in ticks after scaling.
  kTeleports,  // A counter: when it changes, the entity jumps and is not blended.
  // A player's, or else a team's: that of the entity or, if it has none, the field's own name.
  kScore,
  kArea,       // The entity is an area, such as smoke, with this radius in metres after scaling.
  kObjective,  // Text. Unless it is empty, the entity is or carries this, such as "bomb".
  // A player's shape, in metres after scaling. The first three are heights above the position.
  kEyeHeight,
  kBoundsBottom,
  kBoundsTop,
  kBoundsRadius,  // Half the width.
};

struct FormerName {
  std::string component;  // Empty for the field's own.
  std::string name;

  bool operator==(const FormerName&) const = default;
};

struct FieldOptions {
  Role role = Role::kNone;
  Blend blend = Blend::kByRole;
  std::optional<double> scale;  // Value times scale gives metres or degrees.
  std::optional<int64_t> wrap;  // The period of a cyclic int. Other values are kept exactly too.
  // Rounds a float or double to the nearest multiple of this when it is recorded.
  std::optional<double> step;
  // What the field was called in earlier builds. Builds, exports and the viewer follow these.
  std::vector<FormerName> formerly;
  // It is about the entity's player, as an address or a line of chat is. `reel erase` blanks it.
  bool personal = false;

  bool operator==(const FieldOptions&) const = default;
};

struct FieldSpec {
  std::string name;
  FieldType type = FieldType::kInt;
  bool list = false;
  FieldOptions options;

  bool is_text() const { return type == FieldType::kString || type == FieldType::kBytes; }
  bool is_real() const { return type == FieldType::kFloat || type == FieldType::kDouble; }
  bool is_number() const { return is_real() || type == FieldType::kInt; }
  // Whether a value is held as bytes. Every other value fits in one 64-bit word.
  bool is_blob() const { return list || is_text(); }
  bool operator==(const FieldSpec&) const = default;
};

struct ComponentSpec {
  std::string name;
  std::vector<FieldSpec> fields;

  bool operator==(const ComponentSpec&) const = default;
};

// Identifies a field within its schema.
struct FieldId {
  ComponentId component = 0;
  uint32_t index = 0;

  bool operator==(const FieldId&) const = default;
};

// A FieldId that knows its C++ type: bool, int64_t, float, double, std::string, Bytes, EntityRef,
// or a std::vector of one of them.
template <class T>
struct Field : FieldId {};

struct Bytes {
  std::string data;

  bool operator==(const Bytes&) const = default;
};

struct EntityRef {
  EntityId id = 0;

  bool operator==(const EntityRef&) const = default;
};

// The element type of a std::vector. For any other type, it is that type itself.
template <class T>
struct ElementOf {
  using Type = T;
};
template <class T>
struct ElementOf<std::vector<T>> {
  using Type = T;
};

template <class T>
inline constexpr bool kIsList = !std::same_as<T, typename ElementOf<T>::Type>;

template <class T>
constexpr FieldType TypeOf() {
  if constexpr (kIsList<T>) {
    return TypeOf<typename T::value_type>();
  } else if constexpr (std::same_as<T, bool>) {
    return FieldType::kBool;
  } else if constexpr (std::integral<T>) {
    return FieldType::kInt;
  } else if constexpr (std::floating_point<T>) {
    return sizeof(T) == sizeof(float) ? FieldType::kFloat : FieldType::kDouble;
  } else if constexpr (std::same_as<T, std::string>) {
    return FieldType::kString;
  } else if constexpr (std::same_as<T, Bytes>) {
    return FieldType::kBytes;
  } else {
    static_assert(std::same_as<T, EntityRef>, "this is not a type that a field can have");
    return FieldType::kEntity;
  }
}

class Schema {
 public:
  Schema() : Schema(std::vector<ComponentSpec>()) {}
  explicit Schema(std::vector<ComponentSpec> components);

  // Adds a field, and its component if that is new. Mistakes are reported by Validate().
  template <class T>
  Field<T> Add(std::string_view component, std::string_view name, FieldOptions options = {}) {
    return {AddField(component, {std::string(name), TypeOf<T>(), kIsList<T>, std::move(options)})};
  }
  FieldId AddField(std::string_view component, FieldSpec field);
  // Finds the component, or adds it with no fields.
  ComponentId AddComponent(std::string_view name);

  std::span<const ComponentSpec> components() const { return data_->components; }
  const ComponentSpec& component(ComponentId id) const { return data_->components[id]; }
  const FieldSpec& field(FieldId id) const { return component(id.component).fields[id.index]; }
  size_t field_count() const { return data_->field_count; }  // In all its components.
  bool Has(FieldId id) const {
    return id.component < components().size() && id.index < component(id.component).fields.size();
  }

  std::optional<ComponentId> FindComponent(std::string_view name) const;
  std::optional<FieldId> FindField(std::string_view component, std::string_view name) const;
  // There may be several, since each kind of entity can have its own field in a role.
  const std::vector<FieldId>& FieldsWith(Role role) const {
    return data_->fields_by_role[static_cast<size_t>(role)];
  }
  std::string NameOf(FieldId id) const;  // As in "body.x".

  // These two are for schemas of one match as it grows, in which an id always means the same.
  // Whether this has every id that the other has.
  bool Covers(const Schema& other) const;
  // Adds what the other has and this lacks. Returns whether there was any.
  bool Extend(const Schema& other);

  absl::Status Validate() const;
  bool operator==(const Schema& other) const {
    return data_ == other.data_ || data_->components == other.data_->components;
  }

 private:
  struct Data {
    std::vector<ComponentSpec> components;
    std::array<std::vector<FieldId>, static_cast<size_t>(Role::kBoundsRadius) + 1> fields_by_role;
    size_t field_count = 0;
  };

  // Copies of a schema share their data until one of them is changed.
  Data& Unshare();
  FieldId Append(ComponentId component, FieldSpec field);
  void Index(FieldId id);  // Counts a new field, and files it under its role.

  std::shared_ptr<Data> data_;
};

// The names that traces and messages use. Those of Blend::kByRole and Role::kNone are empty.
std::string_view Spell(FieldType type);
std::string_view Spell(Blend blend);
std::string_view Spell(Role role);
std::optional<FieldType> ParseFieldType(std::string_view spelling);
std::optional<Blend> ParseBlend(std::string_view spelling);
std::optional<Role> ParseRole(std::string_view spelling);

}  // namespace reel
