#include "tools/reel/event_rows.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "cli/files/field_names.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/codec/clip_reader.h"
#include "core/codec/label.h"
#include "core/codec/merger.h"
#include "core/model/segments.h"
#include "core/query/requests.h"
#include "reel/limits.h"

namespace reel {
namespace {

Json JsonOfWord(FieldType type, uint64_t word) {
  if (type == FieldType::kBool) return word != 0;
  if (type == FieldType::kDouble) return ExactJson(FromWord<double>(word));
  // Its shortest spelling, so that 0.1 is not 0.10000000149.
  if (type == FieldType::kFloat) {
    return ExactJson(std::stod(fmt::format("{}", FromWord<float>(word))));
  }
  if (type == FieldType::kEntity && word > kMaxTick) return std::to_string(word);
  return ExactJson(FromWord<int64_t>(word));
}

Json JsonOfText(FieldType type, std::string_view text) {
  return type == FieldType::kBytes ? absl::Base64Escape({text.data(), text.size()})
                                   : std::string(text);
}

Json JsonOfField(const FieldSpec& spec, const Component& component, uint32_t index) {
  if (!spec.is_blob()) return JsonOfWord(spec.type, component.words[index]);
  std::string_view blob = component.blob(index);
  if (!spec.list) return JsonOfText(spec.type, blob);
  Json list = Json::array();
  while (!blob.empty()) {
    list.push_back(spec.is_text() ? JsonOfText(spec.type, TakeText(blob))
                                  : JsonOfWord(spec.type, TakeWord(blob)));
  }
  return list;
}

// Gives the field of the first of the player's entities that has it, or else null.
Json FieldOfPlayer(const Frame& frame, const std::string& player, FieldId field) {
  if (player.empty() || !frame.schema().Has(field)) return nullptr;
  std::string label;
  for (const auto& [id, entity] : frame.entities()) {
    const Component* component = entity->Find(field.component);
    if (component != nullptr && ReadLabel(frame.schema(), *entity, Role::kPlayer, label) &&
        label == player) {
      return JsonOfField(frame.schema().field(field), *component, field.index);
    }
  }
  return nullptr;
}

// Events that are less than a window apart share a range, so no window is decoded for nothing. Each
// range starts a tick early, for the players whom its first event removes.
std::vector<TickRange> RangesAround(const std::vector<Event>& events, const MatchHeader& header) {
  const Tick window_ticks = header.TicksIn(kShortestWindowSeconds);
  std::vector<TickRange> ranges;
  for (const Event& event : events) {
    if (ranges.empty() || event.tick - ranges.back().to > window_ticks + 1) {
      ranges.push_back({std::max<Tick>(0, event.tick - 1)});
    }
    ranges.back().to = event.tick;
  }
  return ranges;
}

class EventRowReader {
 public:
  EventRowReader(const OpenedSource& opened, const EventRowsQuery& query)
      : opened_(opened), query_(query) {}

  absl::StatusOr<EventRows> Read() {
    const MatchInfo& match = opened_.info;
    FindJoinedFields(match.header.schema);
    result_.damage = match.damage;
    if (!match.ticks) return result_;
    if (!query_.map.empty()) {
      REEL_ASSIGN_OR_RETURN(segments_,
                            opened_.source->Events({opened_.match(), std::string(kSegment)}));
    }
    if (!match.header.Indexes(query_.events.type)) {
      REEL_RETURN_IF_ERROR(Decode(*match.ticks));
      result_.damage = opened_.DamageIn(*match.ticks, reader_->damage());
      return result_;
    }

    REEL_ASSIGN_OR_RETURN(
        std::vector<Event> events,
        opened_.source->Events({opened_.match(), query_.events.type, query_.events.player}));
    std::erase_if(events, [&](const Event& event) { return !IsWanted(event); });
    if (query_.joined.empty()) {
      for (const Event& event : events) AddRow(event);
      return result_;
    }
    for (const TickRange range : RangesAround(events, match.header)) {
      REEL_RETURN_IF_ERROR(Decode(range));
    }
    if (reader_ != nullptr) {
      std::ranges::copy(reader_->damage(), std::back_inserter(result_.damage));
    }
    return result_;
  }

 private:
  bool IsWanted(const Event& event) const {
    const bool is_listed = !query_.events.type.empty() || opened_.info.header.Indexes(event.type);
    return is_listed && Matches(query_.events, event) &&
           (query_.map.empty() || MapOf(event) == query_.map);
  }

  // Any other event on a segment's tick is taken to be of the segment that is ending.
  std::string MapOf(const Event& event) const {
    const bool counts_own_tick =
        event.type == kSegment || event.tick == opened_.info.ticks.value_or(TickRange()).from;
    std::string map = opened_.info.header.map;
    for (const Event& segment : segments_) {
      if (segment.tick > event.tick || (segment.tick == event.tick && !counts_own_tick)) break;
      if (std::string named = MapNamedBy(segment); !named.empty()) map = std::move(named);
    }
    return map;
  }

  // A field may be added to the schema part way through the match.
  void FindJoinedFields(const Schema& schema) {
    for (const JoinedField& joined : query_.joined) {
      if (fields_.contains(joined.field)) continue;
      const std::optional<FieldId> id = FindFieldNamed(schema, joined.field);
      if (!id) continue;
      fields_[joined.field] = *id;
      result_.known_fields.insert(joined.field);
    }
  }

  absl::Status Decode(TickRange range) {
    std::unique_ptr<ChunkStream> stream =
        opened_.source->Read({opened_.match(), range.from, range.to});
    if (reader_ == nullptr) {
      REEL_ASSIGN_OR_RETURN(reader_, ClipReader::Open(std::move(stream)));
    } else {
      REEL_RETURN_IF_ERROR(reader_->Reopen(std::move(stream)));
    }
    Merger merger(reader_->header().schema);
    for (Step step;;) {
      REEL_ASSIGN_OR_RETURN(const bool more, reader_->Next(step));
      if (!more) return absl::OkStatus();
      const std::vector<Event> events = WantedEventsIn(step);
      const Frame before = events.empty() ? Frame() : merger.frame();
      REEL_RETURN_IF_ERROR(merger.Apply(step));
      if (!events.empty()) FindJoinedFields(merger.frame().schema());
      for (const Event& event : events) Join(event, before, merger.frame(), AddRow(event));
    }
  }

  std::vector<Event> WantedEventsIn(const Step& step) const {
    std::vector<Event> events;
    for (const Delta& delta : step.tracks) {
      for (Event event : delta.events()) {
        event.tick = step.tick;
        if (IsWanted(event)) events.push_back(std::move(event));
      }
    }
    return events;
  }

  Json& AddRow(const Event& event) {
    Json& row = result_.rows.emplace_back(Json{{"match", opened_.match()}});
    row.update(ToJson(event));
    return row;
  }

  // Many games remove a player on the tick of their death, who is then taken as they last were.
  void Join(const Event& event, const Frame& before, const Frame& now, Json& row) const {
    for (const JoinedField& joined : query_.joined) {
      Json& value = row[joined.column()];
      const auto field = fields_.find(joined.field);
      if (field == fields_.end()) continue;
      const std::string& player = joined.is_of_actor ? event.actor : event.target;
      value = FieldOfPlayer(now, player, field->second);
      if (value.is_null()) value = FieldOfPlayer(before, player, field->second);
    }
  }

  const OpenedSource& opened_;
  const EventRowsQuery& query_;
  std::vector<Event> segments_;
  std::map<std::string, FieldId> fields_;  // Those of the joined fields that have been found.
  std::unique_ptr<ClipReader> reader_;
  EventRows result_;
};

}  // namespace

absl::StatusOr<std::vector<JoinedField>> ParseJoinedFields(const std::vector<std::string>& lists) {
  std::vector<JoinedField> fields;
  for (const std::string& list : lists) {
    std::optional<bool> is_of_actor;
    for (absl::string_view item : absl::StrSplit(list, ',')) {
      item = absl::StripAsciiWhitespace(item);
      if (absl::ConsumePrefix(&item, "actor:")) is_of_actor = true;
      if (absl::ConsumePrefix(&item, "target:")) is_of_actor = false;
      if (!is_of_actor || !absl::StrContains(item, '.')) {
        return WrongUsage(fmt::format(
            "--with: {} is not actor: or target: and then fields, as in target:body.x,body.y",
            Quoted(list)));
      }
      const JoinedField field{*is_of_actor, std::string(item)};
      if (std::ranges::count(fields, field.column(), &JoinedField::column) == 0) {
        fields.push_back(field);
      }
    }
  }
  return fields;
}

absl::StatusOr<EventRows> ReadEventRows(const OpenedSource& opened, const EventRowsQuery& query) {
  return EventRowReader(opened, query).Read();
}

}  // namespace reel
