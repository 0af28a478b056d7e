#include "core/codec/trace/header.h"

#include <cmath>
#include <set>

#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"

namespace reel {
namespace {

using HeaderJson = nlohmann::json;
constexpr int64_t kTraceVersion = 1;

bool IsWhole(const HeaderJson& json) {
  if (json.is_number_unsigned()) return json.get<uint64_t>() <= INT64_MAX;
  if (!json.is_number_float()) return json.is_number();
  const auto value = json.get<double>();
  return value == std::trunc(value) && std::abs(value) <= static_cast<double>(kMaxTick);
}

// Reads an object's members, and keeps the first error. A null member counts as absent.
class MemberReader {
 public:
  explicit MemberReader(const HeaderJson& object) : object_(object) {
    if (!object.is_object()) status_ = InvalidArgument("it must be an object");
  }

  const absl::Status& status() const { return status_; }

  void Require(std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (Find(key) == nullptr) status_.Update(InvalidArgument("\"{}\" is missing", key));
    }
  }

  std::string Text(const char* key) {
    return Get<std::string>(key, &HeaderJson::is_string, "a string").value_or("");
  }
  bool Flag(const char* key) {
    return Get<bool>(key, &HeaderJson::is_boolean, "true or false").value_or(false);
  }
  std::optional<double> Real(const char* key) {
    return Get<double>(key, &HeaderJson::is_number, "a number");
  }
  std::optional<int64_t> Whole(const char* key) {
    return Get<int64_t>(key, IsWhole, "a whole number");
  }
  const HeaderJson& Array(const char* key) {
    return FindOfType(key, &HeaderJson::is_array, "an array");
  }
  const HeaderJson& Object(const char* key) {
    return FindOfType(key, &HeaderJson::is_object, "an object");
  }

  template <class Enum>
  Enum Word(const char* key, std::optional<Enum> (*parse)(std::string_view), Enum otherwise = {}) {
    const std::string text = Text(key);
    const std::optional<Enum> value = parse(text);
    if (Find(key) != nullptr && !value) {
      status_.Update(InvalidArgument("{} is not a known {}", Quoted(text), key));
    }
    return value.value_or(otherwise);
  }

  const HeaderJson* Find(const char* key) const {
    const auto found = object_.find(key);
    return found == object_.end() || found->is_null() ? nullptr : &*found;
  }
  void Fail(const absl::Status& error) { status_.Update(error); }

 private:
  const HeaderJson& FindOfType(const char* key, auto is_right, const char* kind) {
    static const HeaderJson null;
    const HeaderJson* member = Find(key);
    if (member == nullptr) return null;
    if (std::invoke(is_right, *member)) return *member;
    status_.Update(InvalidArgument("\"{}\" must be {}", key, kind));
    return null;
  }

  template <class T>
  std::optional<T> Get(const char* key, auto is_right, const char* kind) {
    const HeaderJson& member = FindOfType(key, is_right, kind);
    return member.is_null() ? std::nullopt : std::optional(member.get<T>());
  }

  const HeaderJson& object_;
  absl::Status status_;
};

// How an error refers to a component or a field: by its name, or by its position if it has none.
std::string NameOrNumber(const std::string& prefix, const std::string& name, size_t place) {
  return name.empty() ? fmt::format("number {}", place) : Quoted(prefix + name);
}

// Each is {"component": …, "name": …}, or just the name.
std::vector<FormerName> ParseFormerNames(MemberReader& field) {
  std::vector<FormerName> names;
  for (const HeaderJson& entry : field.Array("formerly")) {
    if (entry.is_string()) {
      names.push_back({.name = entry.get<std::string>()});
      continue;
    }
    MemberReader former(entry);
    former.Require({"name"});
    names.push_back({former.Text("component"), former.Text("name")});
    field.Fail(At("a former name", former.status()));
  }
  return names;
}

std::optional<bool> ParsePitchUp(std::string_view spelling) {
  if (spelling != "up" && spelling != "down") return std::nullopt;
  return spelling == "up";
}

// They are an engine's name, or an object.
absl::StatusOr<Axes> ParseAxesMember(const HeaderJson& json) {
  if (json.is_string()) {
    if (const std::optional<Axes> axes = ParseAxes(json.get<std::string>())) return *axes;
    return InvalidArgument("{} is not unity, unreal, godot or quake",
                           Quoted(json.get<std::string>()));
  }
  MemberReader members(json);
  const Axes usual;
  const Axes axes{
      members.Word("up", ParseAxis, usual.up), members.Word("handedness", ParseHandedness),
      members.Word("forward", ParseAxis, usual.forward), members.Word("pitch", ParsePitchUp)};
  REEL_RETURN_IF_ERROR(members.status());
  return axes;
}

absl::StatusOr<ComponentSpec> ParseComponent(const HeaderJson& json, size_t place) {
  MemberReader members(json);
  members.Require({"name"});
  ComponentSpec component{.name = members.Text("name")};
  for (const HeaderJson& entry : members.Array("fields")) {
    MemberReader field(entry);
    field.Require({"name", "type"});
    const FieldSpec& spec = component.fields.emplace_back(
        FieldSpec{field.Text("name"),
                  field.Word("type", ParseFieldType),
                  field.Flag("list"),
                  {field.Word("role", ParseRole), field.Word("blend", ParseBlend),
                   field.Real("scale"), field.Whole("wrap"), field.Real("step"),
                   ParseFormerNames(field), field.Flag("personal")}});
    if (field.status().ok()) continue;
    std::string where =
        "field " + NameOrNumber(component.name + ".", spec.name, component.fields.size());
    if (spec.name.empty()) where += " of component " + NameOrNumber("", component.name, place);
    return At(where, field.status());
  }
  REEL_RETURN_IF_ERROR(
      At("component " + NameOrNumber("", component.name, place), members.status()));
  return component;
}

absl::StatusOr<std::vector<ComponentSpec>> ParseComponents(const HeaderJson& array) {
  std::vector<ComponentSpec> components;
  for (const HeaderJson& entry : array) {
    const size_t place = components.size() + 1;
    REEL_ASSIGN_OR_RETURN(components.emplace_back(), ParseComponent(entry, place));
  }
  return components;
}

absl::StatusOr<Tags> TagsIn(const HeaderJson& object) {
  Tags tags;
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string()) return InvalidArgument("tag {} must be a string", Quoted(key));
    tags[key] = value.get<std::string>();
  }
  return tags;
}

nlohmann::ordered_json Number(double value) {
  if (IsWhole(value)) return static_cast<int64_t>(value);
  return value;
}

nlohmann::ordered_json FormatField(const FieldSpec& field) {
  const FieldOptions& options = field.options;
  nlohmann::ordered_json json = {{"name", field.name}, {"type", Spell(field.type)}};
  if (field.list) json["list"] = true;
  if (options.blend != Blend::kByRole) json["blend"] = Spell(options.blend);
  if (options.scale) json["scale"] = Number(*options.scale);
  if (options.wrap) json["wrap"] = *options.wrap;
  if (options.step) json["step"] = Number(*options.step);
  if (options.role != Role::kNone) json["role"] = Spell(options.role);
  if (options.personal) json["personal"] = true;
  for (const FormerName& former : options.formerly) {
    nlohmann::ordered_json& name = json["formerly"].emplace_back(former.name);
    if (!former.component.empty()) name = {{"component", former.component}, {"name", former.name}};
  }
  return json;
}

nlohmann::ordered_json ComponentsToJson(std::span<const ComponentSpec> components) {
  auto json = nlohmann::ordered_json::array();
  for (const ComponentSpec& component : components) {
    auto fields = nlohmann::ordered_json::array();
    for (const FieldSpec& field : component.fields) fields.push_back(FormatField(field));
    json.push_back({{"name", component.name}, {"fields", std::move(fields)}});
  }
  return json;
}

nlohmann::ordered_json FormatAxes(const Axes& axes) {
  if (!Spell(axes).empty()) return Spell(axes);
  return {{"up", Spell(axes.up)},
          {"handedness", Spell(axes.handedness)},
          {"forward", Spell(axes.forward)},
          {"pitch", axes.pitch_up ? "up" : "down"}};
}

// Parses the line as a JSON object in which no key is given twice.
absl::StatusOr<HeaderJson> ParseHeaderJson(std::string_view line) {
  if (line[line.find_first_not_of(" \t\r")] != '{') {
    const bool utf16 = line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF");
    return InvalidArgument(
        "{}", utf16 ? "the file is UTF-16; save it as UTF-8" : "not a trace or a .reel file");
  }
  if (line.size() > 4 * kMaxHeaderBytes) {
    return InvalidArgument("the header is over the limit of {} MiB", 4 * kMaxHeaderBytes >> 20);
  }
  std::vector<std::set<std::string>> keys;  // For each object that is open.
  std::optional<std::string> duplicate;
  const auto watch = [&](int /*depth*/, HeaderJson::parse_event_t event, const HeaderJson& parsed) {
    if (event == HeaderJson::parse_event_t::object_start) keys.emplace_back();
    if (event == HeaderJson::parse_event_t::object_end) keys.pop_back();
    if (event == HeaderJson::parse_event_t::key) {
      const auto key = parsed.get<std::string>();
      const bool is_new = keys.back().insert(key).second;
      if (!is_new) duplicate = key;
    }
    return true;
  };
  HeaderJson json = HeaderJson::parse(line, watch, /*allow_exceptions=*/false);
  if (duplicate) return InvalidArgument("{} is given twice", Quoted(*duplicate));
  if (json.is_discarded()) {
    return InvalidArgument("the header is not valid JSON on one line, in UTF-8");
  }
  return absl::StatusOr<HeaderJson>(absl::in_place, std::move(json));
}

}  // namespace

absl::StatusOr<MatchHeader> ParseTraceHeader(std::string_view line, std::string id) {
  REEL_ASSIGN_OR_RETURN(const HeaderJson json, ParseHeaderJson(line));
  if (!json.contains("trace")) {
    return InvalidArgument("not a trace: the first line must be a header, with \"trace\":1");
  }
  MemberReader members(json);
  members.Require({"trace"});
  if (const auto version = members.Whole("trace"); version && *version != kTraceVersion) {
    return Unimplemented("the trace is of version {}, and this Reel reads version {}", *version,
                         kTraceVersion);
  }
  members.Require({"tick_rate", "components"});
  REEL_ASSIGN_OR_RETURN(std::vector<ComponentSpec> components,
                        ParseComponents(members.Array("components")));
  MatchHeader header{.id = std::move(id),
                     .game = members.Text("game"),
                     .map = members.Text("map"),
                     .map_version = members.Text("map_version"),
                     .build = members.Text("build"),
                     .start_ms = members.Whole("start_ms").value_or(0),
                     .tick_rate = members.Real("tick_rate").value_or(0),
                     .schema = Schema(std::move(components))};
  header.least_delay_seconds = members.Real("least_delay_seconds").value_or(0);
  header.clips_only = members.Flag("clips_only");
  KillCamRules& rules = header.kill_cams;
  rules.seconds_before = members.Real("killcam_seconds_before").value_or(rules.seconds_before);
  rules.seconds_after = members.Real("killcam_seconds_after").value_or(rules.seconds_after);
  rules.show_everything = members.Flag("killcams_show_everything");
  if (const HeaderJson* given = members.Find("axes")) {
    const absl::StatusOr<Axes> axes = ParseAxesMember(*given);
    if (!axes.ok()) return At("\"axes\"", axes.status());
    header.axes = *axes;
  }
  REEL_ASSIGN_OR_RETURN(header.tags, TagsIn(members.Object("tags")));
  REEL_ASSIGN_OR_RETURN(header.private_tags, TagsIn(members.Object("private_tags")));
  for (const HeaderJson& type : members.Array("unindexed")) {
    if (!type.is_string()) return InvalidArgument("\"unindexed\" must hold strings");
    header.unindexed.push_back(type.get<std::string>());
  }
  REEL_RETURN_IF_ERROR(members.status());
  REEL_RETURN_IF_ERROR(Validate(header));
  return header;
}

std::string FormatTraceHeader(const MatchHeader& header) {
  nlohmann::ordered_json json = {{"trace", kTraceVersion}};
  if (!header.game.empty()) json["game"] = header.game;
  if (!header.map.empty()) json["map"] = header.map;
  if (!header.map_version.empty()) json["map_version"] = header.map_version;
  if (!header.build.empty()) json["build"] = header.build;
  if (header.start_ms != 0) json["start_ms"] = header.start_ms;
  json["tick_rate"] = Number(header.tick_rate);
  if (!header.tags.empty()) json["tags"] = header.tags;
  if (!header.private_tags.empty()) json["private_tags"] = header.private_tags;
  if (!header.unindexed.empty()) json["unindexed"] = header.unindexed;
  if (header.least_delay_seconds > 0) {
    json["least_delay_seconds"] = Number(header.least_delay_seconds);
  }
  if (header.clips_only) json["clips_only"] = true;
  const KillCamRules& rules = header.kill_cams;
  if (rules.seconds_before != KillCamRules().seconds_before) {
    json["killcam_seconds_before"] = Number(rules.seconds_before);
  }
  if (rules.seconds_after != KillCamRules().seconds_after) {
    json["killcam_seconds_after"] = Number(rules.seconds_after);
  }
  if (rules.show_everything) json["killcams_show_everything"] = true;
  if (header.axes != Axes()) json["axes"] = FormatAxes(header.axes);
  json["components"] = ComponentsToJson(header.schema.components());
  return json.dump();
}

absl::StatusOr<std::vector<ComponentSpec>> ParseAddedComponents(std::string_view array) {
  // As an object, it is held to the same rules as a header.
  REEL_ASSIGN_OR_RETURN(const HeaderJson json,
                        ParseHeaderJson(fmt::format(R"({{"components":{}}})", array)));
  return ParseComponents(json["components"]);
}

std::string FormatComponents(std::span<const ComponentSpec> components) {
  return ComponentsToJson(components).dump();
}

}  // namespace reel
