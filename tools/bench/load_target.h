// reeld or Redis, with the connections that load it. Latencies count from when each request was
// due, so a server that falls behind cannot hide it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tools/bench/client_pool.h"
#include "tools/bench/encoded_match.h"
#include "tools/bench/server_process.h"

namespace reel::bench {

class LoadTarget {
 public:
  // Records `from` to `to`, inclusive, to be sent under the id `match`. The range that has the
  // first record claims the match, and the one that has the last ends it.
  struct RecordRange {
    std::string match;
    size_t from;
    size_t to;
  };

  enum class Front { kGrpc, kHttp };
  struct ReeldOptions {
    bool with_tokens = true;
    Front front = Front::kGrpc;
    std::string config;  // In TOML.
  };

  // `encoded` must outlive the target. The server keeps its data in `directory`.
  static absl::StatusOr<std::unique_ptr<LoadTarget>> StartReeld(const EncodedMatch& encoded,
                                                                const std::string& directory,
                                                                const ReeldOptions& options);
  // A cluster always asks for tokens. Connections go to its nodes in turn.
  static absl::StatusOr<std::unique_ptr<LoadTarget>> StartCluster(const EncodedMatch& encoded,
                                                                  const std::string& directory);
  static absl::StatusOr<std::unique_ptr<LoadTarget>> StartRedis(const EncodedMatch& encoded,
                                                                const std::string& directory);
  virtual ~LoadTarget() = default;

  // Each opens a connection and gives its number, counting from 0.
  virtual absl::StatusOr<size_t> AddWriter() = 0;
  virtual absl::StatusOr<size_t> AddReader() = 0;
  // Sends them as one message, or one Redis pipeline. `due` is a time, as Seconds() gives it.
  virtual absl::Status Write(size_t writer, std::span<const RecordRange> ranges, double due) = 0;
  virtual absl::Status RequestKillCam(size_t reader, const std::string& match,
                                      const EncodedMatch::Death& death, double due) = 0;

  // These handle responses: those that have come, those that come before a time, or all that are
  // still awaited.
  absl::Status Poll();
  absl::Status PollUntil(double time);
  absl::Status WaitForResponses();
  ServerProcess& server() { return *server_; }

  uint64_t record_bytes = 0;    // Of all that has been written, without the protocol's framing.
  uint64_t kill_cam_bytes = 0;  // Of every response.
  std::vector<double> acknowledgements_ms;
  std::vector<double> kill_cams_ms;            // Until the first response.
  std::vector<std::string> sampled_kill_cams;  // The first response of one in a hundred.

 protected:
  // `count` is a running total of the connection's records or commands.
  void ExpectAcknowledgement(size_t writer, uint64_t count, double due);
  void HandleAcknowledgement(size_t writer, uint64_t count);
  void ExpectKillCam(size_t reader, uint32_t call, double due) {
    pending_kill_cams_[{reader, call}] = due;
  }
  void HandleKillCam(size_t reader, uint32_t call, std::string_view message);
  // A subclass turns each message into a call to one of the two handlers above.
  virtual absl::Status HandleMessage(size_t client, uint32_t call, std::string_view message) = 0;

  std::unique_ptr<ServerProcess> server_;
  ClientPool clients_;

 private:
  struct PendingWrite {
    uint64_t count;
    double due;
  };

  std::map<size_t, std::deque<PendingWrite>> unacknowledged_;  // By writer.
  size_t unacknowledged_count_ = 0;
  std::map<std::pair<size_t, uint32_t>, double>
      pending_kill_cams_;  // When due, by reader and call.
};

}  // namespace reel::bench
