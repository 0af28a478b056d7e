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

  // Lists the shard at once if it is read on this node, and otherwise asks a holder.
  absl::Status AddShard(uint32_t shard, const v1::ListMatchesRequest& request) {
    ShardResult& result = results_.emplace_back(ShardResult{shard});
    if (context().ReadsLocally(shard)) {
      REEL_ASSIGN_OR_RETURN(result.page, ListShard(context(), shard, request));
    } else {
      result.upstream =
          Forward(context(), shard, /*match=*/"", kListShardRoute, request.SerializeAsString());
    }
    return absl::OkStatus();
  }

 private:
  struct ShardResult {
    bool used_up() const { return taken == page.items_size(); }
    const internal::ShardPage::Item& next() const { return page.items(taken); }

    uint32_t shard;
    std::unique_ptr<Reply> upstream;  // Null once the page has come.
    internal::ShardPage page;
    int taken = 0;  // How many of its items have been merged.
  };

  absl::StatusOr<Part> Next() override {
    bool waiting = false;
    for (ShardResult& result : results_) {
      if (result.upstream == nullptr) continue;
      REEL_ASSIGN_OR_RETURN(const Part part, result.upstream->Poll());
      if (part.message == nullptr) {
        waiting = true;
        continue;
      }
      ParseQuietly(*part.message, result.page);
      result.upstream.reset();
    }
    if (waiting) return Part();
    return PartOf(Merge(), /*last=*/true);
  }

  v1::ListMatchesResponse Merge() {
    Page<v1::ListMatchesResponse> page(page_size_);
    while (true) {
      std::erase_if(results_, [](const ShardResult& result) {
        return result.used_up() && result.page.next_page_token().empty();
      });
      // If a shard's page is used up, its next page may have the newest match.
      if (results_.empty() || std::ranges::any_of(results_, &ShardResult::used_up)) break;
      ShardResult& newest = *std::ranges::max_element(
          results_, {}, [](const ShardResult& result) { return result.next().created_ms(); });
      if (!page.Add(&v1::ListMatchesResponse::add_matches, newest.next().listing(), "")) break;
      ++newest.taken;
    }

    internal::ShardTokens next_page;
    for (const ShardResult& result : results_) {
      (*next_page.mutable_tokens())[result.shard] =
          result.used_up() ? result.page.next_page_token() : result.next().page_token();
    }
    page.StopAt(next_page.SerializeAsString());
    return page.Finish();
  }

  const size_t page_size_;
  std::vector<ShardResult> results_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> ListMatches(RequestContext& context,
                                                   const v1::ListMatchesRequest& request) {
  const Node& node = context.node();
  internal::ShardTokens from;
  const bool parsed = ParseQuietly(request.page_token(), from);
  const auto& tokens = from.tokens();
  const auto is_unknown_shard = [&](const auto& token) { return token.first >= node.shards(); };
  if (!parsed || std::ranges::any_of(tokens, is_unknown_shard)) {
    return InvalidArgument("the page token is not one that this service gave");
  }

  const std::string& only_match = context.grant().match;
  const auto may_have_more = [&](uint32_t shard) {
    if (!only_match.empty()) return shard == node.ShardOf(only_match);
    return tokens.empty() || tokens.contains(shard);
  };
  auto listing = std::make_unique<MatchListing>(context, request.page_size());
  v1::ListMatchesRequest shard_request = request;
  for (uint32_t shard = 0; shard < node.shards(); ++shard) {
    if (!may_have_more(shard)) continue;
    shard_request.set_page_token(tokens.contains(shard) ? tokens.at(shard) : "");
    REEL_RETURN_IF_ERROR(listing->AddShard(shard, shard_request));
  }
  return listing;
}

}  // namespace reel
