#include "services/node/request_context.h"

#include <cmath>
#include <utility>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/checks.h"
#include "reel/limits.h"
#include "services/cluster/cluster.h"
#include "storage/match/changes.h"
#include "storage/repair/erasure_folder.h"

namespace reel {
namespace {

bool HasExpired(const internal::StoredMatch& entry, int64_t wall_ms) {
  return IsLink(entry) && wall_ms >= entry.ledger().summary().link().expires_ms();
}

}  // namespace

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
  // A link stops working on time, however long it takes to be deleted.
  if (stored.ok() && HasExpired((*stored)->entry(), node_.wall_ms())) {
    stored = NotFound("link {} has expired", Quoted(match_));
  }
  REEL_ASSIGN_OR_RETURN(Visibility visibility,
                        Authorise(grant_, request, stored.ok() ? &(*stored)->entry() : nullptr));
  REEL_RETURN_IF_ERROR(stored.status());
  delayed_ = visibility.delay_seconds > 0;
  return std::make_shared<AuthorisedView>(*std::move(stored), std::move(visibility),
                                          shard_->delay_clock());
}

absl::StatusOr<std::shared_ptr<AuthorisedView>> RequestContext::OpenTracks(
    const AccessRequest& request) {
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<AuthorisedView> view, OpenMatch(request));
  view->OnPrivateTracks([this] { AuditPrivateRead(); });
  return view;
}

void RequestContext::AuditPrivateRead() {
  // With no keys, nothing is private from any caller, and there is no one to name.
  if (std::exchange(has_audited_read_, true) || !node_.authenticator().has_keys()) return;
  Audit(node_.options().log, &grant_, {"read", match_});
}

absl::StatusOr<std::string> RequestContext::SearchMatches(uint32_t shard,
                                                          const AccessRequest& request,
                                                          const CatalogQuery& query,
                                                          const MatchVisitor& visit) {
  REEL_RETURN_IF_ERROR(Authorise(grant_, request).status());
  absl::Status status;
  const auto goes_on_after = [&](const absl::StatusOr<bool>& more) {
    // A match may be deleted at any moment, even half way through its visit. A token for one match
    // is then refused a link that it could have seen.
    if (absl::IsNotFound(more.status()) || absl::IsPermissionDenied(more.status())) return true;
    status = more.status();
    return more.value_or(false);
  };
  const auto visit_own_match = [&]() -> absl::StatusOr<bool> {
    REEL_ASSIGN_OR_RETURN(const auto view, OpenMatch({request.permission, grant_.match}));
    REEL_ASSIGN_OR_RETURN(v1::Header listing, view->Listing());
    return visit({.listing = std::move(listing)}, *view);
  };
  const auto visit_hit = [&](const CatalogHit& hit) -> absl::StatusOr<bool> {
    REEL_ASSIGN_OR_RETURN(const auto view, OpenMatch({request.permission, hit.listing.id()}));
    return visit(hit, *view);
  };
  std::string next;
  if (!grant_.match.empty() && request.match.empty()) {
    goes_on_after(visit_own_match());
  } else {
    const std::shared_ptr<const Store> store = node_.shard(shard).store();
    const auto take = [&](const CatalogHit& hit) { return goes_on_after(visit_hit(hit)); };
    REEL_ASSIGN_OR_RETURN(next, SearchCatalog(store->database(), query, take));
  }
  REEL_RETURN_IF_ERROR(status);
  return next;
}

absl::StatusOr<std::vector<internal::StoredChange>> RequestContext::ReadChanges(
    uint32_t shard, uint64_t after, size_t limit) const {
  REEL_RETURN_IF_ERROR(Authorise(grant_, {Permission::kReviewAll}).status());
  return reel::ReadChanges(node_.shard(shard).store()->database(), after, limit);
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

absl::StatusOr<std::future<absl::Status>> RequestContext::Submit(AdminChange change) {
  match_ = change.audit.match;
  REEL_RETURN_IF_ERROR(Authorise(grant_, {change.permission, match_}).status());
  const internal::Record& first = change.records.records(0);
  if (!change.shard) REEL_RETURN_IF_ERROR(CheckName("the match's id", first.match()));
  Shard& shard = node_.shard(change.shard.value_or(node_.ShardOf(first.match())));

  Submission submission{.bytes = change.records.ByteSizeLong()};
  // A recording is refused, as a recorder's is, when the disk or the memory for it is short.
  const bool has_level = !first.level().level().packed_file().empty();
  if (first.has_replace() || first.has_claim_link() || has_level) {
    submission.stream = std::make_shared<OrderedStream>();
  }
  submission.request = std::move(change.records);
  const auto verdict = std::make_shared<std::promise<absl::Status>>();
  submission.on_settled = [verdict, &node = node_, grant = grant_,
                           audit = std::move(change.audit)](const auto& verdicts) mutable {
    audit.outcome = verdicts.status();
    if (verdicts.ok()) {
      for (const absl::Status& one : *verdicts) audit.outcome.Update(one);
    }
    if (!audit.action.empty()) Audit(node.options().log, &grant, audit);
    verdict->set_value(audit.outcome);
    node.notifier().Wake(audit.match);
  };
  std::future<absl::Status> future = verdict->get_future();
  shard.committer().Submit(std::move(submission));
  return future;
}

absl::StatusOr<std::unique_ptr<Backup>> RequestContext::BackUp(uint32_t shard) {
  REEL_RETURN_IF_ERROR(Authorise(grant_, {Permission::kAdministerAll}).status());
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Backup> backup, node_.shard(shard).store()->BackUp());
  // Even an empty folder tells a restore something: that no erasure has been lost with it.
  CreateErasureFolder(node_.erasure_folder()).IgnoreError();
  internal::BackupOrigin origin;
  origin.set_erasures(node_.erasure_folder().string());
  origin.set_has_archive(!config().archive.bucket.url.empty());
  backup->set_origin(std::move(origin));
  Audit(node_.options().log, &grant_, {"back up", "", fmt::format("shard {}", shard)});
  return backup;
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
