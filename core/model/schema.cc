#include "reel/schema.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <set>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "core/model/spelling.h"
#include "reel/limits.h"

namespace reel {
namespace {

// Each is indexed by its enum.
constexpr auto kTypes = std::to_array<std::string_view>(
    {"", "bool", "int", "float", "double", "string", "bytes", "entity"});
constexpr auto kBlends = std::to_array<std::string_view>({"", "step", "linear", "rotation"});
constexpr auto kRoles = std::to_array<std::string_view>(
    {"", "position.x", "position.y", "position.z", "yaw", "pitch", "player", "name", "team",
     "health", "view_lag", "teleports", "score", "area", "objective", "eye_height", "bounds.bottom",
     "bounds.top", "bounds.radius"});

template <class Named>
std::optional<uint32_t> IndexOf(const std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  if (found == all.end()) return std::nullopt;
  return found - all.begin();
}

bool RoleSuitsField(Role role, const FieldSpec& field) {
  if (role == Role::kNone) return true;
  if (field.list || field.type == FieldType::kBytes) return false;
  if (role == Role::kObjective) return field.type == FieldType::kString;
  return IsLabel(role) || field.is_number() || (role == Role::kTeleports && !field.is_text());
}

absl::Status ValidateField(const FieldSpec& field) {
  REEL_RETURN_IF_ERROR(CheckName("its name", field.name));
  const FieldOptions& options = field.options;
  if (Spell(field.type).empty()) return InvalidArgument("it has no known type");
  if (options.scale && !(field.is_number() && std::isfinite(*options.scale))) {
    return InvalidArgument("\"scale\" must be finite, and on a number");
  }
  if (options.wrap && !(field.type == FieldType::kInt && *options.wrap > 0)) {
    return InvalidArgument("\"wrap\" must be above 0, and on an int");
  }
  if (options.step && !(field.is_real() && std::isnormal(*options.step) && *options.step > 0)) {
    return InvalidArgument("\"step\" must be above 0, and on a float or a double");
  }
  if (options.blend == Blend::kLinear && !field.is_number()) {
    return InvalidArgument("only numbers can blend as \"linear\"");
  }
  if (options.blend == Blend::kRotation && !(field.list && field.is_number())) {
    return InvalidArgument("only a list of numbers can blend as \"rotation\"");
  }
  if (options.formerly.size() > kMaxFormerNames) {
    return InvalidArgument("it may have {} former names", kMaxFormerNames);
  }
  for (const FormerName& former : options.formerly) {
    REEL_RETURN_IF_ERROR(CheckLabel("a former component's name", former.component));
    REEL_RETURN_IF_ERROR(CheckName("a former name", former.name));
  }
  if (!RoleSuitsField(options.role, field)) {
    return InvalidArgument("the role \"{}\" does not suit {} {}", Spell(options.role),
                           field.list ? "a list of" : "the type", Spell(field.type));
  }
  return absl::OkStatus();
}

}  // namespace

Schema::Schema(std::vector<ComponentSpec> components)
    : data_(std::make_shared<Data>(Data{std::move(components)})) {
  for (FieldId id; id.component < data_->components.size(); ++id.component) {
    for (id.index = 0; Has(id); ++id.index) Index(id);
  }
}

Schema::Data& Schema::Unshare() {
  if (data_.use_count() > 1) {
    data_ = std::make_shared<Data>(*data_);
  } else {
    // Another thread's copy may have let go of it only just now.
    std::atomic_thread_fence(std::memory_order_acquire);
  }
  return *data_;
}

void Schema::Index(FieldId id) {
  ++data_->field_count;
  const auto role = static_cast<size_t>(field(id).options.role);
  if (role >= data_->fields_by_role.size()) return;
  std::vector<FieldId>& ids = data_->fields_by_role[role];
  ids.insert(std::ranges::upper_bound(ids, id.component, {}, &FieldId::component), id);
}

FieldId Schema::Append(ComponentId component, FieldSpec field) {
  std::vector<FieldSpec>& fields = Unshare().components[component].fields;
  const FieldId id{component, static_cast<uint32_t>(fields.size())};
  fields.push_back(std::move(field));
  Index(id);
  return id;
}

ComponentId Schema::AddComponent(std::string_view name) {
  if (const auto found = FindComponent(name)) return *found;
  ComponentSpec component{.name = std::string(name)};
  Unshare().components.push_back(std::move(component));
  return components().size() - 1;
}

FieldId Schema::AddField(std::string_view component, FieldSpec field) {
  return Append(AddComponent(component), std::move(field));
}

std::optional<ComponentId> Schema::FindComponent(std::string_view name) const {
  return IndexOf(data_->components, name);
}

std::optional<FieldId> Schema::FindField(std::string_view component, std::string_view name) const {
  const auto id = FindComponent(component);
  const auto index = id ? IndexOf(data_->components[*id].fields, name) : std::nullopt;
  if (!index) return std::nullopt;
  return FieldId{*id, *index};
}

bool Schema::Covers(const Schema& other) const {
  if (data_ == other.data_) return true;
  if (components().size() < other.components().size()) return false;
  for (ComponentId id = 0; id < other.components().size(); ++id) {
    if (component(id).fields.size() < other.component(id).fields.size()) return false;
  }
  return true;
}

bool Schema::Extend(const Schema& other) {
  if (Covers(other)) return false;
  if (other.Covers(*this)) {
    data_ = other.data_;
    return true;
  }
  for (FieldId id; id.component < other.components().size(); ++id.component) {
    if (id.component == components().size()) {
      Unshare().components.push_back({.name = other.component(id.component).name});
    }
    for (id.index = component(id.component).fields.size(); other.Has(id); ++id.index) {
      Append(id.component, other.field(id));
    }
  }
  return true;
}

std::string Schema::NameOf(FieldId id) const {
  return component(id.component).name + "." + field(id).name;
}

absl::Status Schema::Validate() const {
  if (components().size() > kMaxComponents || field_count() > kMaxFields) {
    return InvalidArgument("the schema has {} components and {} fields; the limits are {} and {}",
                           components().size(), field_count(), kMaxComponents, kMaxFields);
  }
  std::set<std::string_view> component_names;
  for (const ComponentSpec& spec : components()) {
    REEL_RETURN_IF_ERROR(CheckName("a component's name", spec.name));
    const bool is_new_component = component_names.insert(spec.name).second;
    if (!is_new_component) {
      return InvalidArgument("component {} is declared twice", Quoted(spec.name));
    }
    std::set<std::string_view> field_names;
    for (const FieldSpec& member : spec.fields) {
      absl::Status status = ValidateField(member);
      const bool is_new_field = field_names.insert(member.name).second;
      if (!is_new_field) status = InvalidArgument("it is declared twice");
      if (!status.ok()) return At("field " + Quoted(spec.name + "." + member.name), status);
    }
  }
  return absl::OkStatus();
}

std::string_view Spell(FieldType type) { return SpellIn(kTypes, type); }
std::string_view Spell(Blend blend) { return SpellIn(kBlends, blend); }
std::string_view Spell(Role role) { return SpellIn(kRoles, role); }

std::optional<FieldType> ParseFieldType(std::string_view spelling) {
  return ParseIn<FieldType>(kTypes, spelling);
}
std::optional<Blend> ParseBlend(std::string_view spelling) {
  return ParseIn<Blend>(kBlends, spelling);
}
std::optional<Role> ParseRole(std::string_view spelling) { return ParseIn<Role>(kRoles, spelling); }

}  // namespace reel
