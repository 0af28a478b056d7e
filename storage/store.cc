// Opening a store, and its catalog.
#include "storage/store.h"

#include <algorithm>

#include "core/match/highlights.h"
#include "core/match/response_stream.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"
#include "reel/limits.h"
#include "storage/keys.h"

namespace reel {
namespace {

constexpr uint64_t kStoreVersion = 1;
constexpr size_t kPageBytes = 1 << 20;

// A page ends at the size asked for, or before it would trouble gRPC.
class PageBudget {
 public:
  explicit PageBudget(size_t asked)
      : items_(asked == 0 ? kMaxPageSize : std::min(asked, kMaxPageSize)) {}

  bool Admits(size_t bytes) {
    if (items_ == 0 || bytes_ > kPageBytes) return false;
    --items_;
    bytes_ += bytes;
    return true;
  }

 private:
  size_t items_;
  size_t bytes_ = 0;
};

absl::Status CheckVersion(Database& database, const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> stored, database.Get(keys::kVersion));
  if (!stored)
    return database.Write({{std::string(keys::kVersion), keys::Join("", {kStoreVersion})}});
  if (keys::Number(*stored) <= kStoreVersion) return absl::OkStatus();
  return Unimplemented("the store in {} has format {}, and this Reel reads up to {}; upgrade Reel",
                       directory.string(), keys::Number(*stored), kStoreVersion);
}

}  // namespace

absl::StatusOr<v1::StoredMatch> LoadMatch(const Database& database, const std::string& id) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database.Get(keys::Match(id)));
  if (!bytes) return NotFound("there is no match {}", Quoted(id));
  v1::StoredMatch match;
  if (!match.ParseFromString(*bytes))
    return DataLoss("the entry of match {} is damaged", Quoted(id));
  return match;
}

absl::StatusOr<std::string> LoadPackedHeader(const Database& database, uint64_t serial) {
  REEL_ASSIGN_OR_RETURN(std::optional<std::string> bytes, database.Get(keys::Header(serial)));
  if (!bytes) return DataLoss("the match's header is missing from the store");
  return *std::move(bytes);
}

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& directory,
                                                   const DatabaseOptions& options) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::Open(directory, options));
  REEL_RETURN_IF_ERROR(CheckVersion(*database, directory));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::StatusOr<v1::MatchInfo> Store::GetMatch(const v1::GetMatchRequest& request) const {
  REEL_ASSIGN_OR_RETURN(const v1::StoredMatch match, LoadMatch(*database_, request.match()));
  v1::MatchInfo info;
  REEL_ASSIGN_OR_RETURN(*info.mutable_packed_header(),
                        LoadPackedHeader(*database_, match.serial()));
  *info.mutable_summary() = match.ledger().summary();
  return info;
}

absl::StatusOr<v1::ListMatchesResponse> Store::ListMatches(
    const v1::ListMatchesRequest& request) const {
  v1::ListMatchesResponse page;
  PageBudget budget(request.page_size());
  absl::Status status;
  const auto add = [&](std::string_view key, std::string_view value) {
    v1::ListMatchesResponse::Listing listing;
    if (!ParseQuietly(value, *listing.mutable_header()))
      status = DataLoss("a match's listing is damaged");
    const absl::StatusOr<v1::StoredMatch> match = LoadMatch(*database_, listing.header().id());
    status.Update(match.status());
    if (!status.ok()) return false;
    v1::Summary& summary = *listing.mutable_summary() = match->ledger().summary();
    summary.clear_gaps();
    summary.clear_players();
    summary.clear_tracks();
    if (!budget.Admits(listing.ByteSizeLong())) {
      page.set_next_page_token(std::string(key));
      return false;
    }
    *page.add_matches() = std::move(listing);
    return true;
  };
  const std::string from =
      request.page_token().empty() ? keys::Join("", {UINT64_MAX}) : request.page_token();
  const auto look_up = [&](std::string_view serial, std::string_view /*nothing*/) {
    const absl::StatusOr<std::optional<std::string>> listing =
        database_->Get(keys::Listing(keys::Number(serial)));
    status = listing.status();
    return status.ok() && (!*listing || add(serial, **listing));
  };
  constexpr auto kNewestFirst = Database::Direction::kBackward;
  REEL_RETURN_IF_ERROR(
      request.player().empty()
          ? database_->Scan(keys::kListings, from, kNewestFirst, add)
          : database_->Scan(keys::MatchesOf(request.player()), from, kNewestFirst, look_up));
  REEL_RETURN_IF_ERROR(status);
  return page;
}

absl::StatusOr<v1::ListEventsResponse> Store::ListEvents(
    const v1::ListEventsRequest& request) const {
  REEL_ASSIGN_OR_RETURN(const v1::StoredMatch match, LoadMatch(*database_, request.match()));
  const EventQuery query{.type = request.type(), .player = request.player()};
  v1::ListEventsResponse page;
  PageBudget budget(request.page_size());
  absl::Status status;
  const auto add = [&](std::string_view key, std::string_view value) {
    v1::Event event;
    if (!ParseQuietly(value, event)) status = DataLoss("an indexed event is damaged");
    if (!status.ok() || !Matches(query, FromWire(event))) return status.ok();
    if (!budget.Admits(value.size())) {
      page.set_next_page_token(std::string(key));
      return false;
    }
    *page.add_events() = std::move(event);
    return true;
  };
  REEL_RETURN_IF_ERROR(database_->Scan(keys::Events(match.serial()), request.page_token(),
                                       Database::Direction::kForward, add));
  REEL_RETURN_IF_ERROR(status);
  return page;
}

absl::StatusOr<std::optional<v1::ListHighlightsResponse>> Store::ListHighlights(
    const v1::ListHighlightsRequest& request, const Weights& configured) const {
  HighlightQuery query = FromWire(request);
  query.weights.insert(configured.begin(), configured.end());
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<MatchView> view, View(query.match));
  REEL_ASSIGN_OR_RETURN(const std::optional<std::vector<Highlight>> found,
                        FindHighlights(*view, query));
  if (!found) return std::nullopt;
  v1::ListHighlightsResponse page;
  PageBudget budget(kMaxPageSize);
  for (uint64_t rank = keys::Number(request.page_token()); rank < found->size(); ++rank) {
    v1::Highlight highlight = ToWire((*found)[rank]);
    if (!budget.Admits(highlight.ByteSizeLong())) {
      page.set_next_page_token(keys::Join("", {rank}));
      break;
    }
    *page.add_highlights() = std::move(highlight);
  }
  return page;
}

absl::StatusOr<std::vector<std::string>> Store::LiveMatches() const {
  std::vector<std::string> ids;
  REEL_RETURN_IF_ERROR(database_->Scan(keys::kLive, "", Database::Direction::kForward,
                                       [&](std::string_view id, std::string_view /*value*/) {
                                         ids.emplace_back(id);
                                         return true;
                                       }));
  return ids;
}

}  // namespace reel
