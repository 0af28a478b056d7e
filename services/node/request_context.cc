#include "services/node/request_context.h"

#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "reel/limits.h"
#include "services/cluster/cluster.h"

namespace reel {

bool RequestContext::ReadsLocally(uint32_t shard) const {
  if (forwarded_shard_) return true;
  const Shard::Freshness freshness = node_.shard(shard).freshness();
  if (freshness == Shard::Freshness::kUnconfirmed) {
    // Another holder may be more up to date, so this copy is read only if none can be asked.
    return !node_.cluster()->call_connection().status().ok();
  }
  return freshness == Shard::Freshness::kCurrent;
}

absl::Status RequestContext::CheckWorthWaiting() const {
  if (shard_ == nullptr || shard_->freshness() == Shard::Freshness::kCurrent) {
    return absl::OkStatus();
  }
  return shard_->health();
}

absl::StatusOr<std::shared_ptr<AuthorisedView>> RequestContext::OpenMatch(
    const AccessRequest& request) {
  match_ = request.match;
  shard_ = &node_.shard(node_.ShardOf(match_));
  const std::shared_ptr<const Store> store = shard_->store();
  if (store == nullptr) return Unavailable("the nodes' configurations do not agree");
  absl::StatusOr<std::unique_ptr<StoredView>> stored = store->View(match_);
  REEL_ASSIGN_OR_RETURN(Visibility visibility,
                        Authorise(grant_, request, stored.ok() ? &(*stored)->entry() : nullptr));
  REEL_RETURN_IF_ERROR(stored.status());
  delayed_ = visibility.delay_seconds > 0;
  return std::make_shared<AuthorisedView>(*std::move(stored), std::move(visibility),
                                          shard_->delay_clock());
}

absl::Status RequestContext::VisitMatches(
    uint32_t shard, const std::string& player, const std::string& from,
    const std::function<absl::StatusOr<bool>(std::string_view, AuthorisedView&)>& visit) {
  REEL_RETURN_IF_ERROR(Authorise(grant_, {Permission::kBrowse}).status());
  const auto open_and_visit = [&](std::string_view key,
                                  const std::string& match) -> absl::StatusOr<bool> {
    REEL_ASSIGN_OR_RETURN(const auto view, OpenMatch({Permission::kBrowse, match}));
    return visit(key, *view);
  };
  // A match may be deleted at any moment, even half way through its visit.
  const auto visit_unless_deleted = [&](std::string_view key, const std::string& match) {
    const absl::StatusOr<bool> more = open_and_visit(key, match);
    return absl::IsNotFound(more.status()) ? true : more;
  };
  if (!grant_.match.empty()) return visit_unless_deleted("", grant_.match).status();
  absl::StatusOr<bool> more = true;
  REEL_RETURN_IF_ERROR(node_.shard(shard).store()->VisitMatches(
      player, from, [&](std::string_view key, const v1::Header& listing) {
        more = visit_unless_deleted(key, listing.id());
        return more.value_or(false);
      }));
  return more.status();
}

absl::StatusOr<std::string> RequestContext::MintForPlayer(const std::string& match,
                                                          const std::string& player,
                                                          double seconds) {
  // A match that is not there yet may be on its way, in the caller's own Record stream.
  const absl::StatusOr<std::shared_ptr<AuthorisedView>> view =
      OpenMatch({Permission::kRecord, match});
  if (!absl::IsNotFound(view.status())) {
    REEL_RETURN_IF_ERROR(view.status());
    REEL_ASSIGN_OR_RETURN(const v1::Summary summary, (*view)->Summary());
    if (summary.state() == v1::Summary::STATE_COMPLETE) {
      return FailedPrecondition("match {} is complete, so its recorder can ask for no more tokens",
                                Quoted(match));
    }
  }
  if (!(seconds > 0 && seconds <= kMaxPlayerTokenSeconds)) {
    return InvalidArgument("a player's token lasts for up to {} s, not {} s",
                           kMaxPlayerTokenSeconds, seconds);
  }
  return node_.authenticator().MintForPlayer(
      {.scope = Scope::kKillCam,
       .match = match,
       .player = player,
       .expires_ms = node_.wall_ms() + std::llround(seconds * 1000)});
}

absl::StatusOr<std::future<absl::Status>> RequestContext::SubmitAdminRecord(
    internal::Record record) {
  match_ = record.match();
  REEL_RETURN_IF_ERROR(Authorise(grant_, {Permission::kAdminister, match_}).status());
  REEL_RETURN_IF_ERROR(CheckName("the match's id", match_));
  const auto verdict = std::make_shared<std::promise<absl::Status>>();
  std::future<absl::Status> future = verdict->get_future();
  Submission submission;
  *submission.request.add_records() = std::move(record);
  submission.on_settled = [verdict, &notifier = node_.notifier(),
                           match = match_](const auto& verdicts) {
    verdict->set_value(verdicts.ok() ? verdicts->front() : verdicts.status());
    notifier.Wake(match);
  };
  node_.shard(node_.ShardOf(match_)).committer().Submit(std::move(submission));
  return future;
}

absl::StatusOr<std::unique_ptr<Backup>> RequestContext::BackUp(uint32_t shard) {
  REEL_RETURN_IF_ERROR(Authorise(grant_, {Permission::kBackUp}).status());
  return node_.shard(shard).store()->BackUp();
}

bool RequestContext::SleepUntilTick(Tick tick) {
  if (watch_) watch_->SleepUntil(tick);
  return !delayed_ && shard_->store()->IsLiveBefore(match_, tick);
}

void RequestContext::Watch() {
  watching_ = true;
  if (!delayed_) watch_.emplace(node_.notifier(), match_, wake_);
}

uint64_t RequestContext::epoch() const {
  return watch_ ? watch_->version() : node_.now_ms() / 1000;
}

}  // namespace reel
