#include "services/read/levels.h"

#include <map>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "core/model/levels.h"
#include "core/model/topics.h"
#include "reel/limits.h"
#include "services/cluster/wire.h"
#include "services/read/shard_answers.h"
#include "storage/db/keys.h"
#include "storage/match/levels.h"

namespace reel {
namespace {

// Asks the match's shard for the map, and then the map's shard for the level.
class LevelReply final : public Reply {
 public:
  explicit LevelReply(RequestContext& context) : Reply(context) {}

  absl::Status Start(const v1::ReadLevelRequest& request) {
    return map_.Ask(context(), context().node().ShardOf(request.match()), request);
  }

 private:
  absl::StatusOr<Part> Next() override {
    REEL_ASSIGN_OR_RETURN(const bool has_map, map_.Poll());
    if (!has_map) return Part();
    for (const auto& [shard, id] : map_.Take()) {
      REEL_RETURN_IF_ERROR(level_.Ask(context(), context().node().ShardOf(id.map()), id));
    }
    REEL_ASSIGN_OR_RETURN(const bool has_level, level_.Poll());
    if (!has_level) return Part();
    return PartOf(level_.Take().begin()->second, /*last=*/true);
  }

  ShardAnswers<v1::LevelId, kMapOfMatchRoute, FindMapOfMatch> map_;
  ShardAnswers<v1::Level, kLevelOfMapRoute, ReadLevelOfMap> level_;
};

// Merges the shards' lists. A page's token is the key of its first level.
class LevelListing final : public Reply {
 public:
  explicit LevelListing(RequestContext& context) : Reply(context) {}

  absl::Status Start(const v1::ListLevelsRequest& request) {
    const Node& node = context().node();
    for (uint32_t shard = 0; shard < node.shards(); ++shard) {
      if (request.has_only() && shard != node.ShardOf(request.only().map())) continue;
      REEL_RETURN_IF_ERROR(answers_.Ask(context(), shard, request));
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Part> Next() override {
    REEL_ASSIGN_OR_RETURN(const bool have_all, answers_.Poll());
    if (!have_all) return Part();
    std::map<std::string, v1::LevelInfo> by_key;
    for (const auto& [shard, answer] : answers_.Take()) {
      for (const v1::LevelInfo& info : answer.levels()) by_key[keys::Level("", info.id())] = info;
    }
    v1::ListLevelsResponse page;
    for (const auto& [key, info] : by_key) {
      if (std::cmp_equal(page.levels_size(), kMaxPageSize)) {
        page.set_next_page_token(key);
        break;
      }
      *page.add_levels() = info;
    }
    return PartOf(page, /*last=*/true);
  }

  ShardAnswers<v1::ListLevelsResponse, kShardLevelsRoute, ListShardLevels> answers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> ReadLevel(RequestContext& context,
                                                 const v1::ReadLevelRequest& request) {
  auto reply = std::make_unique<LevelReply>(context);
  REEL_RETURN_IF_ERROR(reply->Start(request));
  return reply;
}

absl::StatusOr<std::unique_ptr<Reply>> ListLevels(RequestContext& context,
                                                  const v1::ListLevelsRequest& request) {
  // A recorder may ask whether it needs to send its level. The whole list could name maps that have
  // not been announced.
  const bool may_record = Authorise(context.grant(), {Permission::kRecord}).ok();
  const Permission permission =
      request.has_only() && may_record ? Permission::kRecord : Permission::kReviewAll;
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), {permission}).status());
  auto reply = std::make_unique<LevelListing>(context);
  REEL_RETURN_IF_ERROR(reply->Start(request));
  return reply;
}

absl::StatusOr<v1::LevelId> FindMapOfMatch(RequestContext& context, uint32_t /*shard*/,
                                           const v1::ReadLevelRequest& request) {
  REEL_ASSIGN_OR_RETURN(const auto match, context.OpenMatch({Permission::kLevel, request.match()}));
  REEL_RETURN_IF_ERROR(CheckTick(request.tick()));
  REEL_ASSIGN_OR_RETURN(const v1::Summary summary, match->Summary());
  REEL_ASSIGN_OR_RETURN(const v1::Header listing, match->Listing());
  Tick tick = request.has_tick() ? request.tick() : summary.ticks().from();
  if (!request.has_tick() && listing.map().empty()) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Event> first,
                          match->Nearest(topics::kMaps, 0, Direction::kForward));
    if (first) tick = std::max(tick, first->tick);
  }
  MatchHeader header = FromWire(listing);
  REEL_RETURN_IF_ERROR(match->SetMapAt(tick, header).status());
  if (header.map.empty()) return NotFound("match {} names no map", Quoted(request.match()));
  return LevelIdOf(header.map, header.map_version);
}

absl::StatusOr<v1::Level> ReadLevelOfMap(RequestContext& context, uint32_t shard,
                                         const v1::LevelId& id) {
  const std::shared_ptr<const Store> store = context.node().shard(shard).store();
  for (const v1::LevelId& candidate : {id, LevelIdOf(id.map(), "")}) {
    REEL_ASSIGN_OR_RETURN(std::optional<v1::Level> level, LoadLevel(store->database(), candidate));
    if (level) return *std::move(level);
  }
  return NoSuchLevel(id);
}

absl::StatusOr<v1::ListLevelsResponse> ListShardLevels(RequestContext& context, uint32_t shard,
                                                       const v1::ListLevelsRequest& request) {
  const std::shared_ptr<const Store> store = context.node().shard(shard).store();
  v1::ListLevelsResponse answer;
  if (request.has_only()) {
    REEL_ASSIGN_OR_RETURN(const auto info, FindLevel(store->database(), request.only()));
    if (info) *answer.add_levels() = *info;
    return answer;
  }
  REEL_ASSIGN_OR_RETURN(const std::vector<v1::LevelInfo> levels,
                        ScanLevels(store->database(), request.page_token(), kMaxPageSize + 1));
  answer.mutable_levels()->Assign(levels.begin(), levels.end());
  return answer;
}

}  // namespace reel
