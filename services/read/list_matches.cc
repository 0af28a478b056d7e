#include "services/read/list_matches.h"

#include <algorithm>
#include <vector>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"
#include "services/read/match_filter.h"
#include "services/read/page.h"
#include "services/read/shard_answers.h"

namespace reel {
namespace {

class MatchListing final : public Reply {
 public:
  MatchListing(RequestContext& context, size_t page_size) : Reply(context), page_size_(page_size) {}

  absl::Status AddShard(uint32_t shard, const v1::ListMatchesRequest& request) {
    return pages_.Ask(context(), shard, request);
  }

 private:
  struct ShardResult {
    bool used_up() const { return taken == page.items_size(); }
    const internal::ShardPage::Item& next() const { return page.items(taken); }

    uint32_t shard;
    internal::ShardPage page;
    int taken = 0;  // How many of its items have been merged.
  };

  absl::StatusOr<Part> Next() override {
    REEL_ASSIGN_OR_RETURN(const bool have_all, pages_.Poll());
    if (!have_all) return Part();
    for (auto& [shard, page] : pages_.Take()) results_.push_back({shard, std::move(page)});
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
          results_, {}, [](const ShardResult& result) { return result.next().played_ms(); });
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
  ShardAnswers<internal::ShardPage, kListShardRoute, ListShard> pages_;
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

  REEL_ASSIGN_OR_RETURN(const MatchFilter filter, MatchFilter::Of(request));
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), filter.access()).status());
  // A match's links are on any shard.
  const std::string only_match = request.links_of().empty() ? context.grant().match : "";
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

absl::StatusOr<internal::ShardPage> ListShard(RequestContext& context, uint32_t shard,
                                              const v1::ListMatchesRequest& request) {
  REEL_ASSIGN_OR_RETURN(const MatchFilter filter, MatchFilter::Of(request));
  Page<internal::ShardPage> page(request.page_size());
  const auto add = [&](const CatalogHit& hit, AuthorisedView& match) -> absl::StatusOr<bool> {
    internal::ShardPage::Item item;
    v1::ListMatchesResponse::Listing& listing = *item.mutable_listing();
    v1::Summary& summary = *listing.mutable_summary();
    REEL_ASSIGN_OR_RETURN(summary, match.SummaryAsOpened());
    REEL_ASSIGN_OR_RETURN(const bool passes, filter.Passes(match, hit, summary));
    if (!passes) return true;
    *listing.mutable_header() = hit.listing;
    summary.clear_pinned_clips();
    summary.clear_gaps();
    summary.clear_tracks();
    if (summary.has_link()) {
      summary.mutable_link()->set_url(context.node().UrlOfLink(summary.link().id()));
    }
    item.set_played_ms(summary.played_ms());
    item.set_page_token(hit.from);
    return page.Add(&internal::ShardPage::add_items, item, hit.from);
  };
  REEL_ASSIGN_OR_RETURN(const std::string next,
                        context.SearchMatches(shard, filter.access(), filter.query(), add));
  page.StopAt(next);
  return page.Finish();
}

}  // namespace reel
