// One store, and all that its callers share: group commit, closing silent matches, and telling
// those at the live edge of what has come. services/caller.h is how a route reads from it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/statusor.h"

#include "core/match/wall_clock.h"
#include "services/access/gate.h"
#include "services/config.h"
#include "services/feed.h"
#include "services/pulse.h"
#include "services/watchers.h"
#include "storage/store.h"

namespace reel {

struct NodeOptions {
  DatabaseOptions database;
  // Recorders send a heartbeat every two seconds, even while their game is paused.
  Duration abandon_after = std::chrono::seconds(30);
  std::function<int64_t()> now_ms = UnixMilliseconds;
  Config config;
};

// Safe to use from any thread.
class Node {
 public:
  // Given each record's verdict, or the failure that leaves them all to be sent again.
  using Settled = std::function<void(const absl::StatusOr<std::span<const absl::Status>>&)>;

  static absl::StatusOr<std::unique_ptr<Node>> Open(const std::filesystem::path& directory,
                                                    NodeOptions options = {});
  // Commits what is waiting.
  ~Node();

  // Returns at once. All that is submitted while one write is under way shares the next. `settled`
  // is called after the sync, on the committing thread and in the order of submission.
  void Submit(const Grant& grant, std::vector<v1::Record> records, Settled settled);

  const NodeOptions& options() const { return options_; }
  int64_t now_ms() const { return options_.now_ms(); }
  Gate& gate() { return gate_; }
  Watchers& watchers() { return watchers_; }  // By match.
  Pulse& pulse() { return pulse_; }
  Feeds& feeds() { return feeds_; }
  const Store& store() const { return *store_; }
  // Not OK while writes are failing.
  absl::Status health() const;

 private:
  struct Submission {
    size_t records;
    std::map<size_t, absl::Status> denied;  // By their place among them.
    Settled settled;
  };

  Node(std::unique_ptr<Store> store, NodeOptions options, const std::vector<std::string>& live);

  void Run();
  void AbandonSilent();
  void Commit(const std::vector<v1::Record>& records, const std::vector<Submission>& submissions);

  const std::unique_ptr<Store> store_;
  const NodeOptions options_;
  Gate gate_{options_.config.tokens};
  Watchers watchers_;
  Pulse pulse_;
  Feeds feeds_;
  std::map<std::string, int64_t> last_heard_;  // Of live matches. The committing thread's own.
  int64_t last_sweep_ms_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable submitted_;
  std::vector<v1::Record> records_;
  std::vector<Submission> submissions_;
  absl::Status health_;
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace reel
