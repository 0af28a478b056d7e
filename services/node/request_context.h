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
  // `wake` is as for Notifier::Watch. A call that another node has forwarded is for one shard.
  RequestContext(Node& node, Grant grant, std::function<void()> wake,
                 std::optional<uint32_t> forwarded = std::nullopt)
      : node_(node), grant_(std::move(grant)), wake_(std::move(wake)), forwarded_(forwarded) {}

  Node& node() const { return node_; }
  const std::function<void()>& wake() const { return wake_; }
  const std::optional<uint32_t>& forwarded() const { return forwarded_; }
  const Grant& grant() const { return grant_; }
  int64_t now_ms() const { return node_.now_ms(); }
  const Config& config() const { return node_.options().config; }

  // Whether the shard is to be read here. If not, the call is for
  // services/read/cluster_forwarding.h.
  bool Serves(uint32_t shard) const;

  absl::StatusOr<std::shared_ptr<AuthorisedView>> Show(const AccessRequest& ask);
  // As Store::Browse, of the matches that this caller may browse.
  absl::Status Browse(uint32_t shard, const std::string& player, const std::string& from,
                      const std::function<absl::StatusOr<bool>(std::string_view from,
                                                               AuthorisedView& match)>& visit);
  absl::StatusOr<std::string> MintForPlayer(const std::string& match, const std::string& player,
                                            double seconds);

  // Submits one of an admin's records. The call is woken when it has been settled.
  absl::StatusOr<std::future<absl::Status>> Order(internal::Record record);
  absl::StatusOr<std::unique_ptr<Backup>> BackUp(uint32_t shard);

  // Makes this the match to watch, though it has not been shown.
  void Attend(const std::string& match) { match_ = match; }
  // From now on, wakes the call when the match that it was last shown changes. A delayed caller's
  // changes once a second, when every call is woken anyway.
  void Watch();
  bool watching() const { return watching_; }
  // Whether that match is live and short of this tick, in which case the call is not woken for it
  // until then. A delayed caller is never told.
  bool Await(Tick tick);
  // Not OK if more of the match that it was shown will not be coming to this node.
  absl::Status CheckWorthWaiting() const;
  // For Feed::After, once it is watching.
  uint64_t epoch() const;
  FeedRegistry& feeds() const { return node_.feeds(); }
  Metrics& metrics() const { return node_.metrics(); }
  bool IsLight(const std::string& match) const { return node_.StoreOf(match)->IsLight(match); }

 private:
  Node& node_;
  const Grant grant_;
  const std::function<void()> wake_;
  const std::optional<uint32_t> forwarded_;
  const Shard* shown_ = nullptr;
  std::string match_;
  bool delayed_ = false;
  bool watching_ = false;
  std::optional<Notifier::Watch> watch_;
};

}  // namespace reel
