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

#include "absl/status/statusor.h"

#include "services/access/authorised_view.h"
#include "services/node/node.h"

namespace reel {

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
  // Visits a shard's matches as the store does, but only those that this caller may browse.
  absl::Status VisitMatches(
      uint32_t shard, const std::string& player, const std::string& from,
      const std::function<absl::StatusOr<bool>(std::string_view from, AuthorisedView& match)>&
          visit);
  absl::StatusOr<std::string> MintForPlayer(const std::string& match, const std::string& player,
                                            double seconds);

  // The call is woken when the record has been committed or refused.
  absl::StatusOr<std::future<absl::Status>> SubmitAdminRecord(internal::Record record);
  absl::StatusOr<std::unique_ptr<Backup>> BackUp(uint32_t shard);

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
  std::optional<Notifier::Watch> watch_;
};

}  // namespace reel
