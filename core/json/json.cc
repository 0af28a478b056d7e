#include "core/json/json.h"

#include <cmath>

#include "reel/limits.h"

namespace reel {
namespace {

Json ScalarToJson(const Scalar& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* integer = std::get_if<int64_t>(&value)) return ExactJson(*integer);
  if (const auto* real = std::get_if<double>(&value)) return ExactJson(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  return nullptr;
}

}  // namespace

std::string Dump(const Json& json) {
  return json.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

Json ExactJson(int64_t number) {
  const bool is_exact = number >= -kMaxTick && number <= kMaxTick;
  return is_exact ? Json(number) : Json(std::to_string(number));
}

Json ExactJson(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  return number;
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json ToJson(const Event& event) {
  Json json = {{"tick", event.tick},
               {"type", event.type},
               {"actor", OrNull(event.actor)},
               {"target", OrNull(event.target)},
               {"data", Json::object()}};
  for (const auto& [key, value] : event.data) json["data"][key] = ScalarToJson(value);
  if (event.weight) json["weight"] = ExactJson(*event.weight);
  return json;
}

Json ToJson(const RosterEntry& change) {
  return {{"tick", change.since},
          {"player", change.player},
          {"name", change.name},
          {"team", change.team},
          {"away", change.away}};
}

Json ToJson(const std::vector<TickRange>& ranges) {
  Json json = Json::array();
  for (const TickRange range : ranges) {
    json.push_back({{"from_tick", range.from}, {"to_tick", range.to}});
  }
  return json;
}

Json ToJson(const MatchInfo& match) {
  const MatchHeader& header = match.header;
  Tags tags = header.private_tags;
  Json private_keys = Json::array();
  for (const auto& [key, value] : tags) private_keys.push_back(key);
  tags.insert(header.tags.begin(), header.tags.end());
  return {{"match", header.id},
          {"game", header.game},
          {"map", header.map},
          {"map_version", header.map_version},
          {"build", header.build},
          {"start_ms", header.start_ms != 0 ? Json(header.start_ms) : Json()},
          {"played_ms", match.played_ms != 0 ? Json(match.played_ms) : Json()},
          {"tags", tags},
          {"private_tags", private_keys},
          {"live", match.state == MatchState::kLive},
          {"state", Spell(match.state)},
          {"tick_rate", header.tick_rate},
          {"first_tick", match.ticks ? Json(match.ticks->from) : Json()},
          {"last_tick", match.ticks ? Json(match.ticks->to) : Json()},
          {"bytes", match.bytes},
          {"windows", match.windows}};
}

Json ToFullJson(const MatchInfo& match) {
  Json json = ToJson(match);
  for (const char* list : {"players", "tracks"}) json[list] = Json::array();
  for (const RosterEntry& entry : match.players) {
    json["players"].push_back(
        {{"player", entry.player}, {"name", entry.name}, {"team", entry.team}});
  }
  for (const Track& track : match.tracks) {
    json["tracks"].push_back({{"id", track.id},
                              {"name", track.name},
                              {"kind", Spell(track.kind)},
                              {"audience", track.audience}});
  }
  const Axes& axes = match.header.axes;
  json["axes"] = {{"up", Spell(axes.up)},
                  {"handedness", Spell(axes.handedness)},
                  {"forward", Spell(axes.forward)},
                  {"pitch", axes.pitch_up ? "up" : "down"}};
  json["maps"] = match.maps;
  json["gaps"] = ToJson(match.gaps);
  json["pinned"] = match.pinned;
  json["pinned_clips"] = ToJson(match.pinned_clips);
  json["public"] = match.is_public;
  json["link"] = match.link ? ToJson(*match.link) : Json();
  json["damage"] = match.damage;
  return json;
}

Json ToJson(const SharedClip& clip) {
  return {{"name", clip.name},        {"from_tick", clip.ticks.from},
          {"to_tick", clip.ticks.to}, {"subject", OrNull(clip.subject)},
          {"title", clip.title},      {"viewers", clip.viewers}};
}

Json ToJson(const MatchChange& change) {
  return {{"cursor", change.cursor},
          {"match", change.match},
          {"change", Spell(change.kind)},
          {"time_ms", change.time_ms}};
}

Json ToJson(const Link& link) {
  return {{"link", link.id},
          {"url", OrNull(link.url)},
          {"match", link.match},
          {"expires_ms", link.expires_ms}};
}

Json LinkToJson(const MatchInfo& link) {
  Json json = ToJson(link.link.value_or(Link()));
  json["from_tick"] = link.ticks.value_or(TickRange()).from;
  json["to_tick"] = link.ticks.value_or(TickRange()).to;
  return json;
}

Json ToJson(const std::string& match, const Highlight& highlight) {
  Json json = {{"match", match},
               {"player", highlight.player},
               {"from_tick", highlight.ticks.from},
               {"to_tick", highlight.ticks.to},
               {"score", highlight.score},
               {"title", highlight.title},
               {"events", Json::array()}};
  for (const Event& event : highlight.events) json["events"].push_back(ToJson(event));
  return json;
}

}  // namespace reel
