
#include "storage/store.h"

#include "core/match/status.h"
#include "core/match/wire.h"
#include "storage/keys.h"

namespace reel {
namespace {

constexpr uint64_t kStoreVersion = 1;

absl::Status CheckVersion(Database& database, const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> stored, database.Get(keys::kVersion));
  if (!stored)
    return database.Write({{std::string(keys::kVersion), keys::Join("", {kStoreVersion})}});
  if (keys::Number(*stored) <= kStoreVersion) return absl::OkStatus();
  return Unimplemented("the store in {} has format {}, and this Reel reads up to {}; upgrade Reel",
                       directory.string(), keys::Number(*stored), kStoreVersion);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::filesystem::path& directory,
                                                   const DatabaseOptions& options) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Database> database, Database::Open(directory, options));
  REEL_RETURN_IF_ERROR(CheckVersion(*database, directory));
  return std::unique_ptr<Store>(new Store(std::move(database)));
}

absl::StatusOr<std::unique_ptr<StoredView>> Store::View(const std::string& match) const {
  return StoredView::Open(*database_, match);
}

absl::Status Store::Browse(
    const std::string& player, const std::string& from,
    const std::function<bool(std::string_view, const v1::Header&)>& visit) const {
  absl::Status status;
  const auto show = [&](std::string_view serial, std::string_view value) {
    v1::Header listing;
    if (!ParseQuietly(value, listing)) status = DataLoss("a match's listing is damaged");
    return status.ok() && visit(serial, listing);
  };
  const auto look_up = [&](std::string_view serial, std::string_view /*nothing*/) {
    const absl::StatusOr<std::optional<std::string>> listing =
        database_->Get(keys::Listing(keys::Number(serial)));
    status = listing.status();
    return status.ok() && (!*listing || show(serial, **listing));
  };
  const std::string start = from.empty() ? keys::Join("", {UINT64_MAX}) : from;
  constexpr auto kNewestFirst = Database::Direction::kBackward;
  REEL_RETURN_IF_ERROR(
      player.empty() ? database_->Scan(keys::kListings, start, kNewestFirst, show)
                     : database_->Scan(keys::MatchesOf(player), start, kNewestFirst, look_up));
  return status;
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
