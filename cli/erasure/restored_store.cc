#include "cli/erasure/restored_store.h"

#include <algorithm>
#include <limits>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "cli/erasure/erasure.h"
#include "cli/parallel.h"
#include "cli/sources/match_filters.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/wall_clock.h"
#include "core/query/requests.h"
#include "services/embedded/local_records.h"
#include "services/node/node.h"
#include "storage/match/store.h"
#include "storage/match/store_records.h"

namespace reel {
namespace {

// Only a match that is not live can be rewritten. Those that are not rewritten can be resumed.
absl::Status AbandonLiveMatches(Store& store) {
  REEL_ASSIGN_OR_RETURN(const std::vector<std::string> live, store.LiveMatches());
  internal::Commit commit;
  for (const std::string& match : live) {
    internal::Record& record = *commit.add_records();
    record.set_match(match);
    record.set_received_ms(UnixMilliseconds());
    record.mutable_abandon()->set_silent_since_ms(std::numeric_limits<int64_t>::max());
  }
  return store.Apply(commit).status();
}

// A shard that went on with its log would differ from the other holders, and none would know.
absl::Status ForgetLog(Store& store) {
  internal::Commit commit;
  internal::LogPlace& place = *commit.add_records()->mutable_place();
  place.set_shard(store.totals().place().shard());
  place.set_shards(store.totals().place().shards());
  return store.Apply(commit).status();
}

// An erasure has only the hash of its player's id. This gives the ids of the store that have one of
// these hashes, by hash.
absl::StatusOr<std::map<std::string, std::string>> FindPlayers(
    Service& service, const std::set<std::string>& hashes) {
  using Ids = std::set<std::string>;
  const auto read = [&](const MatchInfo& listed) -> absl::StatusOr<Ids> {
    REEL_ASSIGN_OR_RETURN(const MatchInfo match, service.Info(listed.header.id));
    REEL_ASSIGN_OR_RETURN(Ids ids, IndexedPlayers(service, match));
    for (const Tags* tags : {&match.header.tags, &match.header.private_tags}) {
      for (const auto& [key, value] : *tags) ids.insert(value);
    }
    return ids;
  };
  std::map<std::string, std::string> found;
  const auto take = [&](const MatchInfo& /*match*/, const absl::StatusOr<Ids>& ids) {
    if (absl::IsNotFound(ids.status())) return absl::OkStatus();  // It is a link that has expired.
    for (const std::string& id : ids.value_or(Ids())) {
      if (std::string hash = HashOfPlayer(id); hashes.contains(hash)) found[std::move(hash)] = id;
    }
    return ids.status();
  };
  REEL_ASSIGN_OR_RETURN(const std::vector<MatchInfo> matches,
                        ListAll(service, MatchQuery{.with_links = true}));
  REEL_RETURN_IF_ERROR(ForEachInParallel(matches, "rosters searched", read, take));
  return found;
}

absl::Status EraseAgain(Service& service, PlayerToErase player, bool every_match,
                        ReappliedErasures& result) {
  REEL_ASSIGN_OR_RETURN(ErasurePlan plan, PlanErasure(service, std::move(player), every_match));
  REEL_RETURN_IF_ERROR(CarryOut(service, plan));
  for (const MatchInfo& match : plan.matches) {
    if (!match.link) result.matches.push_back(match.header.id);
  }
  for (const auto& [match, failure] : plan.failures) {
    if (!absl::IsDataLoss(failure)) return At("match " + Quoted(match), failure);
    REEL_RETURN_IF_ERROR(service.Delete({match, /*force=*/true}));
    result.damage.push_back(
        fmt::format("match {} is left out, since it has an erased player and {}", Quoted(match),
                    Message(failure)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> HasErasures(const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Store> store, Store::Open(directory));
  REEL_ASSIGN_OR_RETURN(const std::vector<v1::Erasure> known, ReadErasures(store->database()));
  return !known.empty();
}

absl::StatusOr<ReappliedErasures> ReapplyErasures(const std::filesystem::path& directory,
                                                  std::vector<v1::Erasure> erasures,
                                                  const internal::BackupOrigin& origin,
                                                  const ArchiveConfig& archive) {
  ReappliedErasures result;
  if (erasures.empty()) return result;
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(directory));
  REEL_ASSIGN_OR_RETURN(const std::vector<v1::Erasure> known, ReadErasures(store->database()));
  std::set<uint64_t> ids;
  for (const v1::Erasure& erasure : known) ids.insert(erasure.id());
  std::erase_if(erasures,
                [&](const v1::Erasure& erasure) { return !ids.insert(erasure.id()).second; });
  if (erasures.empty()) return result;
  // Without the bucket, a rewritten match would seem newer than the one there, and would replace
  // it.
  if (origin.has_archive() && archive.bucket.url.empty()) {
    return FailedPrecondition(
        "players have been erased since this backup, and erasing them again needs its archive; "
        "give --config");
  }
  result.erasures = erasures.size();
  result.needs_new_log = store->totals().has_place();
  REEL_RETURN_IF_ERROR(AbandonLiveMatches(*store));
  if (result.needs_new_log) REEL_RETURN_IF_ERROR(ForgetLog(*store));
  store.reset();

  NodeOptions options{.archives = false, .reclaim_on_close = true, .changes_shard = true};
  options.config.archive = archive;
  REEL_ASSIGN_OR_RETURN(const std::shared_ptr<Node> node,
                        Node::Open(directory, std::move(options)));
  if (!archive.bucket.url.empty() && node->shard(0).store()->restored_from_ms()) {
    return Unavailable("{} cannot be read, so erased players cannot be erased again",
                       archive.bucket.url);
  }
  const std::unique_ptr<Service> service = NewLocalService(node);

  std::set<std::string> hashes;
  for (const v1::Erasure& erasure : erasures) hashes.insert(erasure.player_sha256());
  REEL_ASSIGN_OR_RETURN(const auto players, FindPlayers(*service, hashes));
  std::ranges::sort(erasures, {}, &v1::Erasure::time_ms);
  for (const v1::Erasure& wire : erasures) {
    const Erasure erasure = FromWire(wire);
    if (const auto found = players.find(erasure.player_sha256); found != players.end()) {
      REEL_RETURN_IF_ERROR(EraseAgain(*service, {.id = found->second, .fields = erasure.fields},
                                      erasure.every_match, result));
    }
    REEL_RETURN_IF_ERROR(service->RecordErasure(erasure));
  }
  return result;
}

}  // namespace reel
