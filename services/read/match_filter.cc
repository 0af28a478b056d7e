#include "services/read/match_filter.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/model/checks.h"
#include "core/model/segments.h"
#include "core/model/topics.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "storage/db/folding.h"

namespace reel {

absl::StatusOr<MatchFilter> MatchFilter::Of(const v1::ListMatchesRequest& request) {
  REEL_RETURN_IF_ERROR(CheckLabel("the search", request.search()));
  if (std::cmp_greater(request.tags_size(), kMaxTags)) {
    return InvalidArgument("a listing may ask for {} tags", kMaxTags);
  }
  MatchFilter filter(request);
  if (filter.query_.words.size() > kMaxSearchWords) {
    return InvalidArgument("a search may have {} words", kMaxSearchWords);
  }
  return filter;
}

MatchFilter::MatchFilter(const v1::ListMatchesRequest& request)
    : request_(request),
      query_{.words = FoldedWords(request.search()),
             .since_ms = request.since_ms(),
             .from = request.page_token()} {
  if (request.has_until_ms()) query_.until_ms = request.until_ms();
  std::vector<std::set<Term>>& wanted = query_.terms;
  if (!request.player().empty()) wanted.push_back({terms::Player(request.player())});
  if (const std::string& id = request.mentioning(); !id.empty()) {
    wanted.push_back({terms::Player(id), terms::Mention(id)});
  }
  if (!request.links_of().empty()) wanted.push_back({terms::LinkTo(request.links_of())});
  for (const v1::Tag& tag : request.tags()) wanted.push_back({terms::Tag(tag.key(), tag.value())});
  if (!request.map().empty()) wanted.push_back({terms::Map(request.map())});
  if (!request.game().empty()) wanted.push_back({terms::Game(request.game())});
}

AccessRequest MatchFilter::access() const {
  const bool needs_admin =
      request_.with_links() || !request_.links_of().empty() || !request_.mentioning().empty();
  return {needs_admin ? Permission::kAdminister : Permission::kBrowse, request_.links_of()};
}

absl::StatusOr<bool> MatchFilter::Passes(AuthorisedView& match, const CatalogHit& hit,
                                         const v1::Summary& summary) const {
  if (!PassesListing(hit.listing, summary)) return false;
  if (hit.is_from_index() && match.HidesNoTicks()) return true;
  REEL_ASSIGN_OR_RETURN(const bool has_map, HasMap(match, hit.listing));
  if (!has_map) return false;
  REEL_ASSIGN_OR_RETURN(const bool has_player, HasPlayer(match));
  if (!has_player) return false;
  return HasWords(match, hit.listing);
}

bool MatchFilter::PassesListing(const v1::Header& header, const v1::Summary& summary) const {
  if (!request_.links_of().empty()) {
    if (summary.link().match() != request_.links_of()) return false;
  } else if (summary.has_link() && !request_.with_links()) {
    return false;
  }
  if (summary.played_ms() < query_.since_ms || summary.played_ms() >= query_.until_ms) return false;
  if (!request_.game().empty() && header.game() != request_.game()) return false;
  if (request_.tags().empty()) return true;

  Tags tags = FromWire(header.tags());
  MergeTags(summary.tags(), tags);
  MergeTags(summary.private_tags(), tags);
  return std::ranges::all_of(request_.tags(), [&](const v1::Tag& wanted) {
    const auto found = tags.find(wanted.key());
    return found != tags.end() && found->second == wanted.value();
  });
}

absl::StatusOr<bool> MatchFilter::HasMap(AuthorisedView& match, const v1::Header& header) const {
  bool found = request_.map().empty() || header.map() == request_.map();
  const auto in_segment = [&](const Event& segment) {
    found = MapNamedBy(segment) == request_.map();
    return !found;
  };
  if (!found) {
    REEL_RETURN_IF_ERROR(match.VisitTopic(topics::kMaps, 0, Direction::kForward, in_segment));
  }
  return found;
}

absl::StatusOr<bool> MatchFilter::HasPlayer(AuthorisedView& match) const {
  const std::string& player = request_.player();
  bool found = player.empty();
  const auto in_roster = [&](auto /*from*/, TrackId /*track*/, const v1::Player& change) {
    found = change.id() == player;
    return !found;
  };
  const auto in_events = [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
    found = event.actor() == player || event.target() == player;
    return !found;
  };
  if (!found) REEL_RETURN_IF_ERROR(match.VisitRoster("", in_roster));
  if (!found) REEL_RETURN_IF_ERROR(match.VisitEvents("", in_events));
  return found;
}

absl::StatusOr<bool> MatchFilter::HasWords(AuthorisedView& match, const v1::Header& header) const {
  std::vector<std::string> missing = query_.words;
  // Returns whether any word is still missing.
  const auto look_in = [&](std::initializer_list<std::string_view> texts) {
    for (const std::string_view text : texts) {
      if (missing.empty()) break;
      const std::string folded = Folded(text);
      std::erase_if(
          missing, [&](const std::string& word) { return folded.find(word) != std::string::npos; });
    }
    return !missing.empty();
  };
  const auto in_roster = [&](auto /*from*/, TrackId /*track*/, const v1::Player& change) {
    return look_in({change.id(), change.name()});
  };
  const auto in_segment = [&](const Event& segment) { return look_in({MapNamedBy(segment)}); };

  look_in({header.id(), header.game(), header.map()});
  if (!missing.empty()) REEL_RETURN_IF_ERROR(match.VisitRoster("", in_roster));
  if (!missing.empty()) {
    REEL_RETURN_IF_ERROR(match.VisitTopic(topics::kMaps, 0, Direction::kForward, in_segment));
  }
  return missing.empty();
}

}  // namespace reel
