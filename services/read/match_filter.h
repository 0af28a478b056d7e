// The filters of a listing: which matches the index offers, and which of those really pass.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/v1/catalog.pb.h"
#include "services/access/authorised_view.h"
#include "storage/db/catalog_search.h"

namespace reel {

class MatchFilter {
 public:
  // The request must outlive it.
  static absl::StatusOr<MatchFilter> Of(const v1::ListMatchesRequest& request);

  AccessRequest access() const;  // What the caller must be allowed.
  const CatalogQuery& query() const { return query_; }

  // Whether the match passes, going only by what the caller may see of it. The index also knows of
  // private tags, of players on private tracks, and of what a delayed viewer has yet to be shown.
  absl::StatusOr<bool> Passes(AuthorisedView& match, const CatalogHit& hit,
                              const v1::Summary& summary) const;

 private:
  explicit MatchFilter(const v1::ListMatchesRequest& request);

  bool PassesListing(const v1::Header& header, const v1::Summary& summary) const;
  absl::StatusOr<bool> HasMap(AuthorisedView& match, const v1::Header& header) const;
  absl::StatusOr<bool> HasPlayer(AuthorisedView& match) const;
  absl::StatusOr<bool> HasWords(AuthorisedView& match, const v1::Header& header) const;

  const v1::ListMatchesRequest& request_;
  CatalogQuery query_;
};

}  // namespace reel
