#include "core/query/requests.h"

#include <algorithm>
#include <array>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {

v1::ReadRequest ToWire(const ReadRequest& request) {
  v1::ReadRequest wire;
  wire.set_match(request.match);
  if (request.from) wire.set_from_tick(*request.from);
  if (request.to) wire.set_to_tick(*request.to);
  wire.set_follow(request.follow);
  return wire;
}

v1::ListMatchesRequest ToWire(const MatchQuery& query) {
  v1::ListMatchesRequest wire;
  wire.set_player(query.player);
  wire.set_page_token(query.page_token);
  wire.set_search(query.search);
  SetTags(query.tags, *wire.mutable_tags());
  wire.set_game(query.game);
  wire.set_map(query.map);
  if (query.since_ms) wire.set_since_ms(*query.since_ms);
  if (query.until_ms) wire.set_until_ms(*query.until_ms);
  wire.set_page_size(std::min(query.page_size, kMaxPageSize));
  wire.set_with_links(query.with_links);
  wire.set_links_of(query.links_of);
  wire.set_mentioning(query.mentioning);
  return wire;
}

v1::TagRequest ToWire(const TagRequest& request) {
  v1::TagRequest wire;
  wire.set_match(request.match);
  SetTags(request.set, *wire.mutable_set());
  wire.mutable_remove()->Assign(request.remove.begin(), request.remove.end());
  wire.set_is_public(request.is_public);
  return wire;
}

v1::Erasure ToWire(const Erasure& erasure) {
  v1::Erasure wire;
  wire.set_id(erasure.id);
  wire.set_player_sha256(erasure.player_sha256);
  wire.mutable_fields()->Assign(erasure.fields.begin(), erasure.fields.end());
  wire.set_time_ms(erasure.time_ms);
  wire.set_every_match(erasure.every_match);
  return wire;
}

MatchChange FromWire(const v1::Change& wire) {
  static_assert(static_cast<int>(MatchChange::Kind::kDeleted) == v1::Change::KIND_DELETED);
  return {wire.cursor(), wire.match(), static_cast<MatchChange::Kind>(wire.kind()), wire.time_ms()};
}

std::string_view Spell(MatchChange::Kind kind) {
  constexpr std::array<std::string_view, 4> kNames = {"started", "completed", "abandoned",
                                                      "deleted"};
  const auto index = static_cast<size_t>(kind);
  return index < kNames.size() ? kNames[index] : "other";
}

Erasure FromWire(const v1::Erasure& wire) {
  return {wire.id(),
          wire.player_sha256(),
          {wire.fields().begin(), wire.fields().end()},
          wire.time_ms(),
          wire.every_match()};
}

LevelInfo FromWire(const v1::LevelInfo& wire) {
  return {.map = wire.id().map(),
          .version = wire.id().version(),
          .sha256 = wire.sha256(),
          .bytes = wire.bytes(),
          .triangles = wire.triangles(),
          .added_ms = wire.added_ms()};
}

ReadRequest FromWire(const v1::ReadRequest& wire) {
  ReadRequest request{.match = wire.match(), .follow = wire.follow()};
  if (wire.has_from_tick()) request.from = wire.from_tick();
  if (wire.has_to_tick()) request.to = wire.to_tick();
  return request;
}

v1::KillCamRequest ToWire(const KillCamRequest& request) {
  v1::KillCamRequest wire;
  wire.set_match(request.match);
  wire.set_victim(request.victim);
  if (request.at) wire.set_at_tick(*request.at);
  if (request.at_seconds) wire.set_at_seconds(*request.at_seconds);
  wire.set_exact(request.exact);
  if (request.seconds_before) wire.set_seconds_before(*request.seconds_before);
  if (request.seconds_after) wire.set_seconds_after(*request.seconds_after);
  wire.set_prefer_cut(request.prefer_cut);
  return wire;
}

KillCamRequest FromWire(const v1::KillCamRequest& wire) {
  KillCamRequest request{.match = wire.match(),
                         .victim = wire.victim(),
                         .exact = wire.exact(),
                         .prefer_cut = wire.prefer_cut()};
  if (wire.has_at_tick()) request.at = wire.at_tick();
  if (wire.has_at_seconds()) request.at_seconds = wire.at_seconds();
  if (wire.has_seconds_before()) request.seconds_before = wire.seconds_before();
  if (wire.has_seconds_after()) request.seconds_after = wire.seconds_after();
  return request;
}

v1::SpectateRequest ToWire(const SpectateRequest& request) {
  v1::SpectateRequest wire;
  wire.set_match(request.match);
  return wire;
}

v1::ClipRequest ToWire(const ClipRequest& request) {
  v1::ClipRequest wire;
  wire.set_match(request.match);
  wire.set_name(request.name);
  return wire;
}

bool Matches(const EventQuery& query, const Event& event) {
  return (query.type.empty() || event.type == query.type) &&
         (query.player.empty() || event.actor == query.player || event.target == query.player);
}

absl::Status CheckIsIndexed(MatchView& match, const std::string& type) {
  if (type.empty()) return absl::OkStatus();
  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match.Listing());
  if (FromWire(listing).Indexes(type)) return absl::OkStatus();
  return FailedPrecondition(
      "match {} keeps events of type {} out of its index; they are in its frames, where \"reel "
      "events --type\" finds them",
      Quoted(listing.id()), Quoted(type));
}

}  // namespace reel
