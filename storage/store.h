// Matches, their chunks and the index of their events.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "core/match/cursor.h"
#include "reel/v1/catalog.pb.h"
#include "reel/v1/record.pb.h"
#include "reel/v1/store.pb.h"
#include "storage/database.h"

namespace reel {

// One thread at a time may call Apply. The rest may be called from any, at any time.
class Store {
 public:
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::filesystem::path& directory,
                                                     const DatabaseOptions& options = {});

  // The only way in which a store changes. Applies the records in order, in one synced write, and
  // says of each whether it was accepted. The outcome depends on the store and the records alone.
  // If the call itself fails, nothing has been promised, and the records may be sent again.
  absl::StatusOr<std::vector<absl::Status>> Apply(std::span<const v1::Record> records);

  // The view must not outlive the store.
  absl::StatusOr<std::unique_ptr<MatchView>> View(const std::string& match) const;

  absl::StatusOr<v1::MatchInfo> GetMatch(const v1::GetMatchRequest& request) const;
  absl::StatusOr<v1::ListMatchesResponse> ListMatches(const v1::ListMatchesRequest& request) const;
  absl::StatusOr<v1::ListEventsResponse> ListEvents(const v1::ListEventsRequest& request) const;
  // Gives nothing while a live match has yet to reach the tick that is asked for.
  absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
      const v1::ListHighlightsRequest& request, const Weights& configured) const;
  absl::StatusOr<std::vector<std::string>> LiveMatches() const;

 private:
  explicit Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  std::unique_ptr<Database> database_;
};

// Fails with NotFound if there is no such match.
absl::StatusOr<v1::StoredMatch> LoadMatch(const Database& database, const std::string& id);
absl::StatusOr<std::string> LoadPackedHeader(const Database& database, uint64_t serial);

}  // namespace reel
