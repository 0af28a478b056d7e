// One call's way into the node. It is all that a route is given, and it shows nothing that
// Authorise has not allowed.
#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

#include "services/access/guarded_view.h"
#include "services/node.h"

namespace reel {

// For one thread at a time. The node must outlive it.
class Caller {
 public:
  // `wake` is as for Watchers::Watch.
  Caller(Node& node, Grant grant, std::function<void()> wake)
      : node_(node), grant_(std::move(grant)), wake_(std::move(wake)) {}

  const Grant& grant() const { return grant_; }
  int64_t now_ms() const { return node_.now_ms(); }
  const Config& config() const { return node_.options().config; }

  absl::StatusOr<std::shared_ptr<GuardedView>> Show(const Ask& ask);
  // As Store::Browse, of the matches that this caller may browse.
  absl::Status Browse(
      const std::string& player, const std::string& from,
      const std::function<absl::StatusOr<bool>(std::string_view from, GuardedView& match)>& visit);
  absl::StatusOr<std::string> MintForPlayer(const std::string& match, const std::string& player,
                                            double seconds);

  // Submits one of an admin's records. The call is woken when it has been settled.
  absl::StatusOr<std::future<absl::Status>> Order(v1::Record record);
  absl::StatusOr<std::unique_ptr<Backup>> BackUp();

  // From now on, wakes the call when the match that it was last shown changes. A delayed caller's
  // changes once a second, when every call is woken anyway.
  void Watch();
  bool watching() const { return watching_; }
  // Whether that match is live and short of this tick, in which case the call is not woken for it
  // until then. A delayed caller is never told.
  bool Await(Tick tick);
  // For Feed::After, once it is watching.
  uint64_t epoch() const;
  Feeds& feeds() const { return node_.feeds(); }
  Metrics& metrics() const { return node_.metrics(); }
  bool IsLight(const std::string& match) const { return node_.store()->IsLight(match); }

 private:
  Node& node_;
  const Grant grant_;
  std::function<void()> wake_;
  std::string match_;
  bool delayed_ = false;
  bool watching_ = false;
  std::optional<Watchers::Watch> watch_;
};

}  // namespace reel
