#include "reader.h"

#include "background.h"
#include "source.h"

namespace reel_godot {
namespace {

Variant ArrayOfIds(const uint64_t* ids, size_t count) {
  std::vector<Variant> items;
  for (const uint64_t id : std::span(ids, count)) items.emplace_back(static_cast<int64_t>(id));
  return Variant::Array(items);
}

Variant ValueOf(const reel_datum& datum) {
  switch (datum.type) {
    case REEL_DATUM_BOOL:
      return datum.integer != 0;
    case REEL_DATUM_INT:
      return datum.integer;
    case REEL_DATUM_REAL:
      return datum.number;
    case REEL_DATUM_TEXT:
      return datum.text;
    default:
      return {};
  }
}

}  // namespace

void Reader::Register() {
  ScriptClass<Reader> reader("ReelNativeReader");
  reader.Method<&Reader::Open>("open");
  reader.Method<&Reader::Advance>("advance");
  reader.Method<&Reader::Wait>("wait");
  reader.Method<&Reader::SetPaused>("set_paused");
  reader.Method<&Reader::SetSpeed>("set_speed");
  reader.Method<&Reader::Seek>("seek");
  reader.Method<&Reader::GoLive>("go_live");
  reader.Method<&Reader::Describe>("describe");
  reader.Method<&Reader::Changes>("get_changes");
  reader.Method<&Reader::ComponentsOf>("get_components");
  reader.Method<&Reader::FindProperty>("find_property");
  reader.Method<&Reader::Read>("read");
}

Reader::~Reader() {
  if (player_ != nullptr) RunInBackground([player = player_] { reel_player_free(player); });
}

std::string Reader::Open(const Dictionary& source, const Dictionary& request) {
  const SourceHandle opened = Source(source).Open();
  if (opened == nullptr) return reel_last_error();
  const std::string match = request["match"].ToText();
  const std::string kind = request["kind"].ToText();

  if (kind == "kill_cam") {
    // Even where no token is asked for, a developer should see what players will.
    const reel_play_options options{.size = sizeof(options), .prefer_cut = 1};
    const std::string victim = request["victim"].ToText();
    return ErrorOf(reel_play_kill_cam(opened.get(), match.c_str(), victim.c_str(),
                                      request["tick"].ToInt(), &options, &player_));
  }
  if (kind == "range") {
    return ErrorOf(reel_play_range(opened.get(), match.c_str(), request["from"].ToInt(),
                                   request["to"].ToInt(), nullptr, &player_));
  }
  if (kind == "clip") {
    const std::string name = request["name"].ToText();
    return ErrorOf(reel_play_clip(opened.get(), match.c_str(), name.c_str(), nullptr, &player_));
  }
  return ErrorOf(reel_spectate(opened.get(), match.c_str(), nullptr, &player_));
}

Dictionary Reader::Advance(double seconds) {
  reel_view view{.size = sizeof(view)};
  const reel_result result = reel_advance(player_, seconds, &view);
  const std::string error = ErrorOf(result);
  const uint32_t schema_size = view.components + view.fields;
  if (std::exchange(schema_size_, schema_size) != schema_size && view.has_frame != 0) ReadSchema();

  std::vector<Variant> events;
  for (uint32_t index = 0; index < view.events; ++index)
    events.push_back(EventAt(static_cast<int32_t>(index)));
  return {Variant::Dictionary({{"error", error},
                               {"is_not_found", result == REEL_NOT_FOUND},
                               {"state", int64_t{view.state}},
                               {"has_frame", view.has_frame != 0},
                               {"tick", view.tick},
                               {"tick_rate", view.tick_rate},
                               {"first_tick", view.first_tick},
                               {"last_tick", view.last_tick},
                               {"jumped", view.jumped != 0},
                               {"catching_up", view.catching_up != 0},
                               {"events", Variant::Array(events)}})};
}

void Reader::ReadSchema() {
  const reel_list* components = reel_get_replay(player_)->components;
  for (size_t index = 0; index < reel_list_count(components); ++index) {
    const reel_component_info& component = *reel_component_at(components, index);
    component_names_[component.component] = component.name;
  }
  for (PropertyReader& property : properties_) property.FindFields(components);
}

// Or nil.
Variant Reader::EventAt(int32_t index) {
  reel_event event{.size = sizeof(event)};
  if (reel_get_event(player_, index, &event) != REEL_OK) return {};
  Variant data = Variant::Dictionary({});
  for (size_t item = 0; item < reel_list_count(event.data); ++item) {
    const reel_datum& datum = *reel_datum_at(event.data, item);
    data.Put(datum.key, ValueOf(datum));
  }
  return Variant::Dictionary({{"tick", event.tick},
                              {"type", event.type},
                              {"actor", event.actor},
                              {"target", event.target},
                              {"data", data}});
}

Dictionary Reader::Describe() {
  Variant description = Variant::Dictionary({});
  const Variant death = EventAt(REEL_DEATH);
  if (!death.is_nil()) description.Put("death", death);
  const reel_replay* replay = reel_get_replay(player_);
  if (replay != nullptr && replay->clip != nullptr) {
    description.Put("subject", replay->clip->subject);
    description.Put("title", replay->clip->title);
  }
  return {description};
}

Dictionary Reader::Changes(int64_t tick) {
  reel_changes changes{.size = sizeof(changes)};
  reel_get_changes(player_, static_cast<double>(tick), &changes);
  return {Variant::Dictionary({{"appeared", ArrayOfIds(changes.appeared, changes.appeared_count)},
                               {"changed", ArrayOfIds(changes.changed, changes.changed_count)},
                               {"ended", ArrayOfIds(changes.ended, changes.ended_count)}})};
}

Array Reader::ComponentsOf(int64_t tick, int64_t entity) {
  std::vector<reel_component> components(component_names_.size());
  const size_t count = reel_get_components(player_, static_cast<double>(tick), entity,
                                           components.data(), components.size());
  components.resize(count);
  std::vector<Variant> names;
  names.reserve(count);
  for (const reel_component component : components) names.push_back(component_names_[component]);
  return {Variant::Array(names)};
}

int64_t Reader::FindProperty(const std::string& component, const std::string& name) {
  const auto [entry, is_new] = property_numbers_.try_emplace({component, name}, properties_.size());
  if (is_new) {
    PropertyReader& property = properties_.emplace_back(component, name);
    const reel_replay* replay = reel_get_replay(player_);
    if (replay != nullptr) property.FindFields(replay->components);
  }
  return entry->second;
}

Variant Reader::Read(double tick, int64_t entity, int64_t property, const Variant& otherwise) {
  if (property < 0 || property >= std::ssize(properties_)) return otherwise;
  return properties_[property].Read(player_, tick, entity).value_or(otherwise);
}

}  // namespace reel_godot
