#include "services/cluster/wire.h"

#include "core/base/status.h"
#include "core/model/wire.h"

namespace reel {

internal::Failure ToWire(const absl::Status& status) {
  internal::Failure failure;
  failure.set_code(status.raw_code());
  failure.set_message(Message(status));
  return failure;
}

absl::Status FromWire(const internal::Failure& failure) {
  return {static_cast<absl::StatusCode>(failure.code()), failure.message()};
}

internal::Bookmark ToWire(const Cursor::Position& position) {
  internal::Bookmark bookmark;
  *bookmark.mutable_ticks() = ToWire(position.ticks);
  bookmark.set_through(position.through);
  for (const auto& [track, place] : position.places) {
    internal::Bookmark::Place& marked = (*bookmark.mutable_places())[track];
    if (place.window) marked.set_window(*place.window);
    marked.set_next_number(place.next_number);
    if (!place.baseline) continue;
    marked.set_baseline_writer(place.baseline->first);
    marked.set_baseline(place.baseline->second);
  }
  return bookmark;
}

Cursor::Position FromWire(const internal::Bookmark& bookmark) {
  Cursor::Position position{.ticks = FromWire(bookmark.ticks()), .through = bookmark.through()};
  for (const auto& [track, marked] : bookmark.places()) {
    Cursor::Place& place = position.places[track];
    if (marked.has_window()) place.window = marked.window();
    place.next_number = marked.next_number();
    if (marked.has_baseline()) place.baseline = {marked.baseline_writer(), marked.baseline()};
  }
  return position;
}

internal::PeerCall::Grant ToWire(const Grant& grant) {
  internal::PeerCall::Grant wire;
  wire.set_scope(static_cast<uint32_t>(grant.scope));
  wire.set_match(grant.match);
  wire.set_player(grant.player);
  wire.set_delay_seconds(grant.delay_seconds);
  wire.set_anonymous(grant.anonymous);
  wire.set_subject(grant.subject);
  for (const Scope scope : grant.other_scopes) wire.add_other_scopes(static_cast<uint32_t>(scope));
  return wire;
}

Grant FromWire(const internal::PeerCall::Grant& wire) {
  Grant grant{.scope = static_cast<Scope>(wire.scope()),
              .match = wire.match(),
              .player = wire.player(),
              .delay_seconds = wire.delay_seconds(),
              .anonymous = wire.anonymous(),
              .subject = wire.subject()};
  for (const uint32_t scope : wire.other_scopes()) {
    grant.other_scopes.push_back(static_cast<Scope>(scope));
  }
  return grant;
}

}  // namespace reel
