// The service's logic, free of any transport: group commit, closing silent matches, and reads that
// follow the live edge.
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

#include "core/match/cursor.h"
#include "core/match/wall_clock.h"
#include "services/watchers.h"
#include "storage/store.h"

namespace reel {

struct NodeOptions {
  DatabaseOptions database;
  // Recorders send a heartbeat every two seconds, even while their game is paused.
  Duration abandon_after = std::chrono::seconds(30);
  std::function<int64_t()> now_ms = UnixMilliseconds;
  Weights weights;  // For highlights.
};

// A cursor, and the watch that says when to poll it again.
struct Reading {
  Cursor cursor;
  Watchers::Watch watch;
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
  void Submit(std::vector<v1::Record> records, Settled settled);

  // `wake` is as for Watchers::Add. The reading must not outlive the node.
  absl::StatusOr<Reading> Read(const ClipRequest& request, std::function<void()> wake);

  // Gives nothing until the match has reached the tick that is asked for, so watch it first.
  absl::StatusOr<std::optional<v1::ListHighlightsResponse>> ListHighlights(
      const v1::ListHighlightsRequest& request) const {
    return store_->ListHighlights(request, options_.weights);
  }
  Watchers::Watch Watch(const std::string& match, std::function<void()> wake) {
    return watchers_.Add(match, std::move(wake));
  }

  const Store& store() const { return *store_; }
  // Not OK while writes are failing.
  absl::Status health() const;

 private:
  struct Submission {
    size_t records;
    Settled settled;
  };

  Node(std::unique_ptr<Store> store, NodeOptions options, const std::vector<std::string>& live);

  void Run();
  void AbandonSilent();
  void Commit(const std::vector<v1::Record>& records, const std::vector<Submission>& submissions);

  const std::unique_ptr<Store> store_;
  const NodeOptions options_;
  Watchers watchers_;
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
