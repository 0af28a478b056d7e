// One call's way into the node. A route reads and changes matches through it alone, and it shows
// nothing that Authorise has not allowed.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "services/access/authorised_view.h"
#include "services/node/node.h"
#include "services/runtime/audit.h"
#include "storage/db/catalog_search.h"

namespace reel {

struct AdminChange {
  // The caller must be an admin of `audit.match`. Nothing is logged if there is no action.
  AuditEntry audit;
  internal::Commit records;  // They are all of one match.
  Permission permission = Permission::kAdminister;
  std::optional<uint32_t> shard;  // For a record that is of no match.
};

// For one thread at a time. The node must outlive it.
class RequestContext {
 public:
  // `wake` is as for Notifier::Watch. `forwarded_shard` is set if another node forwarded the call.
  RequestContext(Node& node, Grant grant, std::function<void()> wake,
                 std::optional<uint32_t> forwarded_shard = std::nullopt)
      : node_(node),
        grant_(std::move(grant)),
        wake_(std::move(wake)),
        forwarded_shard_(forwarded_shard) {}

  Node& node() const { return node_; }
  const std::function<void()>& wake() const { return wake_; }
  const std::optional<uint32_t>& forwarded_shard() const { return forwarded_shard_; }
  const Grant& grant() const { return grant_; }
  int64_t now_ms() const { return node_.now_ms(); }
  const Config& config() const { return node_.options().config; }
  Metrics& metrics() const { return node_.metrics(); }

  // Whether the shard is to be read on this node. If not, the call must be forwarded to a holder.
  bool ReadsLocally(uint32_t shard) const;

  // Checks the request against the caller's grant, and gives the match as the caller may see it.
  // That becomes the call's current match.
  absl::StatusOr<std::shared_ptr<AuthorisedView>> OpenMatch(const AccessRequest& request);
  // The same, for a call that reads what is on the match's tracks. If the caller may see any that
  // are private, that goes in the audit log.
  absl::StatusOr<std::shared_ptr<AuthorisedView>> OpenTracks(const AccessRequest& request);
  void AuditPrivateRead();  // Of the current match. Only the first call has any effect.

  // Returns whether to go on.
  using MatchVisitor = std::function<absl::StatusOr<bool>(const CatalogHit&, AuthorisedView&)>;
  // As SearchCatalog, with each match as the caller may see it. `request` is what the search needs.
  absl::StatusOr<std::string> SearchMatches(uint32_t shard, const AccessRequest& request,
                                            const CatalogQuery& query, const MatchVisitor& visit);
  absl::StatusOr<std::vector<internal::StoredChange>> ReadChanges(uint32_t shard, uint64_t after,
                                                                  size_t limit) const;
  absl::StatusOr<std::string> MintForPlayer(const std::string& match, const std::string& player,
                                            double seconds);

  // The call is woken when the change has been committed or refused. The future has the first of
  // its records' verdicts that is not OK.
  absl::StatusOr<std::future<absl::Status>> Submit(AdminChange change);
  absl::StatusOr<std::unique_ptr<Backup>> BackUp(uint32_t shard);

  const std::string& current_match() const { return match_; }
  // For a call about a match that is not opened on this node.
  void SetCurrentMatch(const std::string& match) { match_ = match; }
  // From now on, wakes the call when its current match changes. What a delayed caller sees changes
  // only once a second, when every call is woken anyway.
  void Watch();
  bool watching() const { return watching_; }
  // Gives whether the current match is live and short of this tick, in which case its changes do
  // not wake the call until it gets there. It always gives false for a delayed caller.
  // Requires: a match has been opened.
  bool SleepUntilTick(Tick tick);
  // Not OK if more of the match that was opened will not be coming to this node.
  absl::Status CheckWorthWaiting() const;
  // It changes whenever what the caller may see does, as Feed::After needs. Requires: watching().
  uint64_t epoch() const;
  // Requires: this node holds the match's shard.
  bool IsCheapToRead(const std::string& match, std::optional<Tick> death) const {
    return node_.StoreOf(match)->IsCheapToRead(match, death);
  }

 private:
  Node& node_;
  const Grant grant_;
  const std::function<void()> wake_;
  const std::optional<uint32_t> forwarded_shard_;
  const Shard* shard_ = nullptr;  // That of the match that was last opened.
  std::string match_;
  bool delayed_ = false;
  bool watching_ = false;
  bool has_audited_read_ = false;
  std::optional<Notifier::Watch> watch_;
};

}  // namespace reel
