// What every Service shares, near or far: turning the catalog's pages into the public types.
#pragma once

#include "absl/status/statusor.h"

#include "reel/source.h"
#include "reel/v1/catalog.pb.h"

namespace reel {

class CatalogService : public Service {
 public:
  absl::StatusOr<MatchInfo> Info(const std::string& match) final;
  absl::StatusOr<std::vector<Event>> Events(const EventQuery& query) final;
  absl::StatusOr<std::vector<Highlight>> Highlights(const HighlightQuery& query) final;
  absl::StatusOr<MatchPage> List(const MatchQuery& query) final;

 protected:
  virtual absl::StatusOr<v1::MatchInfo> Ask(const v1::GetMatchRequest& request) = 0;
  virtual absl::StatusOr<v1::ListMatchesResponse> Ask(const v1::ListMatchesRequest& request) = 0;
  virtual absl::StatusOr<v1::ListEventsResponse> Ask(const v1::ListEventsRequest& request) = 0;
  virtual absl::StatusOr<v1::ListHighlightsResponse> Ask(const v1::ListHighlightsRequest& request,
                                                         Duration timeout) = 0;
};

}  // namespace reel
