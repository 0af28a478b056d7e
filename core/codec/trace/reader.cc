#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/trace/header.h"
#include "core/codec/trace/trace.h"
#include "core/codec/trace/values.h"
#include "reel/limits.h"

namespace reel {
namespace {

using JsonMember = simdjson::ondemand::field;
using Names = absl::flat_hash_map<std::string_view, uint32_t>;

// Whether the line has NaN or Infinity without quotes, as Python's json module writes by default.
bool HasBareNonNumber(std::string_view line) {
  for (const std::string_view word : {"NaN", "Infinity"}) {
    for (size_t at = line.find(word); at != std::string_view::npos; at = line.find(word, at + 1)) {
      const size_t before = line.substr(0, at).find_last_not_of(" -");
      if (before == std::string_view::npos) continue;
      const bool starts_value = line[before] == ':' || line[before] == ',' || line[before] == '[';
      if (starts_value) return true;
    }
  }
  return false;
}

class TraceReader final : public StepReader {
 public:
  explicit TraceReader(std::shared_ptr<InputBytes> input)
      : name_(input->name()), lines_(std::move(input)) {}

  absl::Status ReadHeader(std::string id) {
    const absl::StatusOr<std::optional<std::string_view>> line = lines_.Next();
    if (!line.ok()) return WithLineNumber(line.status());
    if (!*line) return InvalidArgument("{}: the file is empty", name_);
    absl::StatusOr<MatchHeader> header = ParseTraceHeader(**line, std::move(id));
    if (!header.ok()) return WithLineNumber(header.status());
    header_ = *std::move(header);
    frame_ = Frame(header_.schema);
    for (const ComponentSpec& component : header_.schema.components()) {
      components_.emplace(component.name, fields_.size());
      Names& names = fields_.emplace_back();
      for (const FieldSpec& field : component.fields) names.emplace(field.name, names.size());
    }
    return absl::OkStatus();
  }

  const MatchHeader& header() const override { return header_; }

  absl::StatusOr<bool> Next(Step& step) override {
    const absl::StatusOr<std::optional<std::string_view>> line = lines_.Next();
    if (!line.ok()) return WithLineNumber(line.status());
    if (!*line) return false;
    step.Clear();
    Delta& delta = step.on(kMainTrack);
    try {
      step.tick = ReadLine(**line, delta);
    } catch (const BadTrace& error) {
      return WithLineNumber(InvalidArgument("{}", error.what()));
    } catch (const simdjson::simdjson_error& error) {
      const char* cause = HasBareNonNumber(**line)
                              ? R"(write NaN and Infinity in quotes, as in "NaN")"
                              : error.what();
      return WithLineNumber(InvalidArgument("not valid JSON ({})", cause));
    }
    REEL_RETURN_IF_ERROR(WithLineNumber(delta.DropInvalid(header_.schema, TrackKind::kState)));
    REEL_RETURN_IF_ERROR(WithLineNumber(frame_.Apply(step.tick, delta)));
    return true;
  }

 private:
  absl::Status WithLineNumber(const absl::Status& status) const {
    return status.ok() ? status
                       : At(fmt::format("{}: line {}", name_, lines_.line_number()), status);
  }

  Tick ReadLine(std::string_view line, Delta& delta) {
    padded_.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
    // On-Demand checks only what it is asked for, so the line's syntax is checked whole first.
    const simdjson::error_code error =
        checker_.parse(padded_.data(), line.size(), /*realloc_if_needed=*/false).error();
    if (error != simdjson::SUCCESS && error != simdjson::NUMBER_ERROR) {
      throw simdjson::simdjson_error(error);
    }
    simdjson::ondemand::document document =
        parser_.iterate(padded_.data(), line.size(), padded_.size());
    if (document.type() != JsonType::object) throw BadTrace("a tick must be an object");

    // Removals apply first, wherever in the line they stand, so it is read in two passes.
    std::optional<Tick> tick;
    DuplicateKeyChecker keys;
    removed_.clear();
    for (JsonMember member : document.get_object()) {
      const std::string_view key = member.unescaped_key();
      if (key == "tick" || key == "remove" || key == "set" || key == "events") keys.Add(key);
      if (key == "tick") tick = ReadTick(member.value());
      if (key == "remove" && member.value().type() != JsonType::null) {
        ReadRemovals(member.value(), delta);
      }
    }
    if (!tick) throw BadTrace("\"tick\" is missing");
    document.rewind();
    for (JsonMember member : document.get_object()) {
      const std::string_view key = member.unescaped_key();
      if (member.value().type() == JsonType::null) continue;
      if (key == "set") ReadEntities(member.value(), delta);
      if (key != "events") continue;
      for (JsonValue event :
           ExpectType(member.value(), JsonType::array, "\"events\"").get_array()) {
        delta.Emit(ReadEvent(event));
      }
    }
    return *tick;
  }

  Tick ReadTick(JsonValue value) const {
    Tick tick = 0;
    try {
      tick = FromWord<Tick>(ReadWord(value, FieldType::kInt));
    } catch (const BadTrace& error) {
      throw BadTrace("\"tick\": {}", error.what());
    }
    if (tick < 0 || tick > kMaxTick) throw BadTrace("tick {} is not from 0 to {}", tick, kMaxTick);
    if (tick <= frame_.tick()) {
      throw BadTrace("tick {} comes after tick {}; ticks must rise", tick, frame_.tick());
    }
    return tick;
  }

  void ReadRemovals(JsonValue value, Delta& delta) {
    for (JsonValue id : ExpectType(value, JsonType::array, "\"remove\"").get_array()) {
      removed_.push_back(ReadWord(id, FieldType::kEntity));
      delta.Remove(removed_.back());
    }
    std::ranges::sort(removed_);
  }

  void ReadEntities(JsonValue value, Delta& delta) {
    seen_.clear();
    for (JsonMember entry : ExpectType(value, JsonType::object, "\"set\"").get_object()) {
      const EntityId id = ParseEntityId(entry.unescaped_key());
      seen_.push_back(id);
      try {
        ReadEntity(entry.value(), id, delta);
      } catch (const BadTrace& error) {
        throw BadTrace("entity {}: {}", id, error.what());
      }
    }
    std::ranges::sort(seen_);
    if (const auto duplicate = std::ranges::adjacent_find(seen_); duplicate != seen_.end()) {
      throw BadTrace("entity {} is set twice", *duplicate);
    }
  }

  void ReadEntity(JsonValue value, EntityId id, Delta& delta) {
    const Entity* old = std::ranges::binary_search(removed_, id) ? nullptr : frame_.Find(id);
    if (old == nullptr) delta.Spawn(id);
    DuplicateKeyChecker keys;
    for (JsonMember part : ExpectType(value, JsonType::object, "it").get_object()) {
      const std::string_view name = part.unescaped_key();
      const auto component = components_.find(name);
      if (component == components_.end()) {
        throw BadTrace("the header has no component {}", Quoted(name));
      }
      keys.Add(name);
      const bool is_new = old == nullptr || old->Find(component->second) == nullptr;
      ReadComponent(part.value(), id, component->second, is_new, delta);
    }
  }

  void ReadComponent(JsonValue value, EntityId id, ComponentId component, bool is_new,
                     Delta& delta) {
    if (value.type() == JsonType::null) {
      delta.Drop(id, component);
      return;
    }
    const ComponentSpec& spec = header_.schema.component(component);
    if (is_new) delta.Add(id, component);
    given_.assign(spec.fields.size(), false);
    for (JsonMember member : ExpectType(value, JsonType::object, "a component").get_object()) {
      const std::string_view name = member.unescaped_key();
      const auto found = fields_[component].find(name);
      if (found == fields_[component].end()) {
        throw BadTrace("component {} has no field {}", Quoted(spec.name), Quoted(name));
      }
      const FieldId field{component, found->second};
      try {
        if (given_[field.index]) throw BadTrace("it is given twice");
        given_[field.index] = true;
        ReadField(member.value(), id, field, delta);
      } catch (const BadTrace& error) {
        throw BadTrace("field {}: {}", Quoted(header_.schema.NameOf(field)), error.what());
      }
    }
    const auto missing = std::find(given_.begin(), given_.end(), false);
    if (is_new && missing != given_.end()) {
      throw BadTrace("component {} is new to it, so must give every field, but lacks {}",
                     Quoted(spec.name), Quoted(spec.fields[missing - given_.begin()].name));
    }
  }

  void ReadField(JsonValue value, EntityId id, FieldId field, Delta& delta) {
    const FieldSpec& spec = header_.schema.field(field);
    if (!spec.is_blob()) {
      delta.SetWord(id, field, ReadWord(value, spec.type));
      return;
    }
    blob_.clear();
    ReadBlob(value, spec, blob_);
    delta.SetBlob(id, field, blob_);
  }

  std::string name_;
  LineReader lines_;
  MatchHeader header_;
  Names components_;
  std::vector<Names> fields_;  // By component.
  Frame frame_;
  simdjson::dom::parser checker_;
  simdjson::ondemand::parser parser_;

  // Scratch for one line.
  std::string padded_;
  std::string blob_;
  std::vector<EntityId> removed_;
  std::vector<EntityId> seen_;
  std::vector<bool> given_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<StepReader>> OpenTrace(std::shared_ptr<InputBytes> input,
                                                      std::string id) {
  auto reader = std::make_unique<TraceReader>(std::move(input));
  REEL_RETURN_IF_ERROR(reader->ReadHeader(std::move(id)));
  return reader;
}

}  // namespace reel
