#include "services/read/list_changes.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "services/cluster/wire.h"
#include "services/read/page.h"
#include "services/read/shard_answers.h"

namespace reel {
namespace {

using FeedPosition = std::vector<uint64_t>;  // By shard.

absl::StatusOr<FeedPosition> ParseCursor(const std::string& cursor, uint32_t shards) {
  if (cursor.empty()) return FeedPosition(shards);
  FeedPosition position;
  bool is_valid = true;
  for (const absl::string_view number :
       absl::StrSplit(cursor, absl::MaxSplits('.', static_cast<int>(shards)))) {
    is_valid = is_valid && absl::SimpleAtoi(number, &position.emplace_back());
  }
  if (is_valid && position.size() == shards) return position;
  return InvalidArgument("{} is not a cursor that this service gave", Quoted(cursor));
}

class ChangeListing final : public Reply {
 public:
  ChangeListing(RequestContext& context, FeedPosition position,
                const v1::ListChangesRequest& request)
      : Reply(context),
        position_(std::move(position)),
        page_size_(PageSizeFor(request.page_size())),
        wait_until_ms_(context.now_ms() + int64_t{1000} * request.wait_seconds()) {
    context.SetCurrentMatch(kChangesTopic);
    context.Watch();
  }

 private:
  // A shard that is held elsewhere does not wake the call, so it is asked again this often.
  static constexpr int64_t kAskAgainMs = 500;

  absl::StatusOr<Part> Next() override {
    const bool is_time_up =
        context().now_ms() >= wait_until_ms_ || !context().node().serving().ok();
    if (!is_asking_ && (is_time_up || MayHaveNews())) REEL_RETURN_IF_ERROR(AskShards());
    if (!is_asking_) return Part();
    REEL_ASSIGN_OR_RETURN(const bool have_all, answers_.Poll());
    if (!have_all) return Part();
    is_asking_ = false;

    const v1::ListChangesResponse response = Merge();
    if (response.changes().empty() && !is_time_up) return Part();
    return PartOf(response, /*last=*/true);
  }

  bool MayHaveNews() const {
    return context().epoch() != asked_epoch_ || context().now_ms() >= asked_ms_ + kAskAgainMs;
  }

  absl::Status AskShards() {
    is_asking_ = true;
    asked_epoch_ = context().epoch();
    asked_ms_ = context().now_ms();
    internal::ShardChangesRequest request;
    request.set_limit(page_size_);
    for (uint32_t shard = 0; shard < position_.size(); ++shard) {
      request.set_after(position_[shard]);
      REEL_RETURN_IF_ERROR(answers_.Ask(context(), shard, request));
    }
    return absl::OkStatus();
  }

  v1::ListChangesResponse Merge() {
    std::map<std::pair<uint64_t, uint32_t>, v1::Change> in_order;  // By number, and then by shard.
    for (const auto& [shard, answer] : answers_.Take()) {
      for (const internal::StoredChange& stored : answer.changes()) {
        in_order[{stored.number(), shard}] = stored.change();
      }
    }
    v1::ListChangesResponse response;
    size_t bytes = 0;
    for (auto& [key, change] : in_order) {
      if (std::cmp_equal(response.changes_size(), page_size_) || bytes > kPageBytes) break;
      const auto [number, shard] = key;
      position_[shard] = number;
      change.set_cursor(absl::StrJoin(position_, "."));
      bytes += change.ByteSizeLong();
      *response.add_changes() = std::move(change);
    }
    return response;
  }

  FeedPosition position_;
  const size_t page_size_;
  const int64_t wait_until_ms_;
  ShardAnswers<internal::ShardChanges, kShardChangesRoute, ListShardChanges> answers_;
  bool is_asking_ = false;
  std::optional<uint64_t> asked_epoch_;
  int64_t asked_ms_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Reply>> ListChanges(RequestContext& context,
                                                   const v1::ListChangesRequest& request) {
  REEL_RETURN_IF_ERROR(Authorise(context.grant(), {Permission::kReviewAll}).status());
  if (request.wait_seconds() > kMaxChangesWaitSeconds) {
    return InvalidArgument("a request may wait for up to {} s", kMaxChangesWaitSeconds);
  }
  REEL_ASSIGN_OR_RETURN(FeedPosition position,
                        ParseCursor(request.after(), context.node().shards()));
  return std::make_unique<ChangeListing>(context, std::move(position), request);
}

absl::StatusOr<internal::ShardChanges> ListShardChanges(
    RequestContext& context, uint32_t shard, const internal::ShardChangesRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::vector<internal::StoredChange> changes,
                        context.ReadChanges(shard, request.after(), PageSizeFor(request.limit())));
  internal::ShardChanges answer;
  answer.mutable_changes()->Assign(changes.begin(), changes.end());
  return answer;
}

}  // namespace reel
