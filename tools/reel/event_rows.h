// Turns a match's events into the rows of a table, with the fields of their players joined on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "cli/sources/opened_source.h"
#include "core/json/json.h"

namespace reel {

// A field of an event's actor or target, as it was on the event's tick.
struct JoinedField {
  std::string column() const { return (is_of_actor ? "actor." : "target.") + field; }

  bool is_of_actor = false;
  std::string field;  // COMPONENT.FIELD.
};

// Each list is as in "target:body.x,body.y,actor:aim.yaw". Fails as wrong usage.
absl::StatusOr<std::vector<JoinedField>> ParseJoinedFields(const std::vector<std::string>& lists);

struct EventRowsQuery {
  EventQuery events;  // Its match is ignored.
  std::string map;    // Only the events that happened on this map.
  std::vector<JoinedField> joined;
};

struct EventRows {
  std::vector<Json> rows;
  std::set<std::string> known_fields;  // Those of the joined fields that the match has.
  std::vector<std::string> damage;
};

// It decodes nothing for indexed events with no joined fields. With those it decodes the windows
// that have the events, and for a type that is not indexed it decodes the whole match.
absl::StatusOr<EventRows> ReadEventRows(const OpenedSource& opened, const EventRowsQuery& query);

}  // namespace reel
