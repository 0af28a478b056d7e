#include "storage/repair/reindex.h"

#include <map>

#include "core/base/status.h"
#include "core/base/text.h"
#include "services/config/config.h"
#include "storage/db/directory.h"
#include "tools/reel/context.h"
#include "tools/reel/print.h"

namespace reel {
namespace {

// In a cluster, a new store is marked with its shard, but not yet with a log to follow.
absl::StatusOr<std::unique_ptr<Store>> OpenShard(const std::string& directory, uint32_t shard,
                                                 const ClusterConfig& cluster) {
  if (!cluster.enabled()) return Store::Open(directory);
  const std::filesystem::path home = ShardDirectory(directory, shard);
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Store> store, Store::Open(home));
  GiveToOwnerOf(directory, home);
  if (!store->totals().place().log().empty()) {
    return FailedPrecondition(
        "{} follows the cluster's log, so only that may change it; reindex into an empty directory",
        home.string());
  }
  if (store->position() > 0) return store;
  internal::Commit mark;
  internal::LogPlace& place = *mark.add_records()->mutable_place();
  place.set_shard(shard);
  place.set_shards(cluster.shards());
  REEL_RETURN_IF_ERROR(store->Apply(mark).status());
  return store;
}

absl::Status RebuildCatalog(const Context& context, const std::string& node) {
  const ServiceOptions& service = context.service;
  if (service.data.empty() || service.config.empty()) {
    return WrongUsage("give the store as --data DIR, and its bucket as --config FILE");
  }
  REEL_ASSIGN_OR_RETURN(Config config, LoadConfig(service.config));
  if (config.archive.bucket.url.empty()) {
    return InvalidArgument("{}: it has no [archive]", service.config);
  }
  if (const absl::Status chosen = ChooseNode(config, node); !chosen.ok()) {
    return WrongUsage(Message(chosen));
  }

  std::map<uint32_t, std::unique_ptr<Store>> stores;
  for (uint32_t shard = 0; shard < config.cluster.shards(); ++shard) {
    if (!config.cluster.RankFor(shard)) continue;
    REEL_ASSIGN_OR_RETURN(stores[shard], OpenShard(service.data, shard, config.cluster));
  }
  Bucket bucket(config.archive.bucket);
  const absl::StatusOr<ReindexResult> result = Reindex(bucket, [&](const std::string& match) {
    return stores[config.cluster.ShardOf(match)].get();
  });
  REEL_RETURN_IF_ERROR(At(config.archive.bucket.url, result.status()));
  if (context.json) {
    PrintJson({{"added", result->added},
               {"known", result->known},
               {"levels", result->levels},
               {"damage", result->damage}});
  } else {
    fmt::print("Added {} match{} to {}, which knew of {} more\n", result->added,
               result->added == 1 ? "" : "es", Printable(service.data), result->known);
    if (result->levels > 0) {
      fmt::print("Added {} level{}\n", result->levels, result->levels == 1 ? "" : "s");
    }
  }
  return ReportDamage(result->damage);
}

}  // namespace

void AddReindex(Command& program, Context& context) {
  const auto node = std::make_shared<std::string>();
  Command verb = context.AddVerb(program, "reindex", "Rebuild a store's catalog from its archive");
  verb.Add("--node", "NAME", *node, "For a cluster: the node whose shards are to be rebuilt");
  verb.Examples({"reel reindex --data replays --config reeld.toml"});
  verb.Run([&context, node] { return RebuildCatalog(context, *node); });
}

}  // namespace reel
