// One store, and all that its callers share. services/caller.h is how a route reads from it, and
// services/intake.h how a recorder writes.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>

#include "absl/status/statusor.h"

#include "services/access/gate.h"
#include "services/committer.h"
#include "services/feed.h"
#include "services/janitor.h"
#include "services/pulse.h"

namespace reel {

// Safe to use from any thread.
class Node {
 public:
  // Counts as an open call for as long as it lives.
  using Place = std::shared_ptr<void>;

  static absl::StatusOr<std::unique_ptr<Node>> Open(const std::filesystem::path& directory,
                                                    NodeOptions options = {});
  // Commits what is waiting.
  ~Node();

  // For a node with no threads: does a round of all that they would.
  void Step();

  // Fails if the node is draining, or has as many calls as it has memory for. The public
  // is held to half of them, so that it cannot crowd out recorders and kill cams.
  absl::StatusOr<Place> Enter(bool anonymous = false);
  // Takes no new calls, ends those that would wait, and gives the rest their time to finish.
  void Drain();
  // Not OK once that has begun.
  absl::Status serving() const;
  // Not OK while recorders should go elsewhere.
  absl::Status health() const;

  const NodeOptions& options() const { return options_; }
  int64_t now_ms() const { return options_.now_ms(); }
  Metrics& metrics() { return metrics_; }
  Gate& gate() { return gate_; }
  Watchers& watchers() { return watchers_; }  // By match.
  Pulse& pulse() { return pulse_; }
  Feeds& feeds() { return feeds_; }
  Committer& committer() { return committer_; }
  std::shared_ptr<const Store> store() const { return keeper_.store(); }

 private:
  Node(const std::filesystem::path& directory, NodeOptions options)
      : options_(std::move(options)), keeper_(directory, options_, metrics_) {}

  void Commit();
  void Clean(const std::stop_token& stop);

  const NodeOptions options_;
  Metrics metrics_;
  StoreKeeper keeper_;
  Gate gate_{options_.config.tokens};
  Watchers watchers_;
  Pulse pulse_;
  Feeds feeds_;
  Committer committer_{keeper_, options_, metrics_, watchers_};
  Janitor janitor_{keeper_, committer_, options_, metrics_};
  std::atomic<size_t> calls_ = 0;
  std::atomic<bool> draining_ = false;
  std::thread committing_;
  std::jthread cleaning_;
};

}  // namespace reel
