#include "services/read/list_matches.h"

#include <algorithm>
#include <vector>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"
#include "services/read/catalog.h"
#include "services/read/cluster_forwarding.h"
#include "services/read/page.h"

namespace reel {
namespace {

class MatchListing final : public Reply {
 public:
  MatchListing(RequestContext& context, size_t page_size) : Reply(context), page_size_(page_size) {}

  absl::Status Ask(uint32_t shard, const v1::ListMatchesRequest& request) {
    ShardResult& part = parts_.emplace_back(ShardResult{shard});
    if (context().Serves(shard)) {
      REEL_ASSIGN_OR_RETURN(part.page, ListShard(context(), shard, request));
    } else {
      part.upstream = Forward(context(), shard, "", kListShardRoute, request.SerializeAsString());
    }
    return absl::OkStatus();
  }

 private:
  struct ShardResult {
    bool used_up() const { return taken == page.items_size(); }
    const internal::ShardPage::Item& next() const { return page.items(taken); }

    uint32_t shard;
    std::unique_ptr<Reply> upstream;  // Until its page has come.
    internal::ShardPage page;
    int taken = 0;
  };

  absl::StatusOr<Part> Next() override {
    bool waiting = false;
    for (ShardResult& part : parts_) {
      if (part.upstream == nullptr) continue;
      REEL_ASSIGN_OR_RETURN(const Part turn, part.upstream->Poll());
      waiting = waiting || turn.message == nullptr;
      if (turn.message == nullptr) continue;
      ParseQuietly(*turn.message, part.page);
      part.upstream.reset();
    }
    return waiting ? Part() : PartOf(Merge(), /*last=*/true);
  }

  v1::ListMatchesResponse Merge() {
    Page<v1::ListMatchesResponse> page(page_size_);
    while (true) {
      std::erase_if(parts_, [](const ShardResult& part) {
        return part.used_up() && part.page.next_page_token().empty();
      });
      // A shard that has more to give may have the newest.
      if (parts_.empty() || std::ranges::any_of(parts_, &ShardResult::used_up)) break;
      ShardResult& newest = *std::ranges::max_element(
          parts_, {}, [](const ShardResult& part) { return part.next().created_ms(); });
      if (!page.Add(&v1::ListMatchesResponse::add_matches, newest.next().listing(), "")) break;
      ++newest.taken;
    }
    internal::ShardTokens rest;
    for (const ShardResult& part : parts_)
      (*rest.mutable_tokens())[part.shard] =
          part.used_up() ? part.page.next_page_token() : part.next().page_token();
    page.StopAt(rest.SerializeAsString());
    return page.Finish();
  }

  const size_t page_size_;
  std::vector<ShardResult> parts_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> ListMatches(RequestContext& context,
                                                   const v1::ListMatchesRequest& request) {
  const Node& node = context.node();
  internal::ShardTokens from;
  const bool parsed = ParseQuietly(request.page_token(), from);
  if (!parsed || std::ranges::any_of(from.tokens(),
                                     [&](const auto& one) { return one.first >= node.shards(); }))
    return InvalidArgument("the page token is not one that this service gave");
  auto listing = std::make_unique<MatchListing>(context, request.page_size());
  v1::ListMatchesRequest part = request;
  const std::string& only = context.grant().match;
  for (uint32_t shard = 0; shard < node.shards(); ++shard) {
    if (only.empty() ? !from.tokens().empty() && !from.tokens().contains(shard)
                     : shard != node.ShardOf(only))
      continue;
    part.set_page_token(from.tokens().contains(shard) ? from.tokens().at(shard) : "");
    REEL_RETURN_IF_ERROR(listing->Ask(shard, part));
  }
  return listing;
}

}  // namespace reel
