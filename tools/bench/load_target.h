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

class Served {
 public:
  // Some of one match's chunks. A match's first piece claims it, and its last ends it.
  struct Piece {
    std::string match;
    size_t from;
    size_t to;
  };

  // The tape must outlive each. They keep their data in `directory`.
  static absl::StatusOr<std::unique_ptr<Served>> StartReeld(const Tape& tape,
                                                            const std::string& directory,
                                                            bool with_tokens);
  // With tokens. Connections go to its nodes in turn.
  static absl::StatusOr<std::unique_ptr<Served>> StartCluster(const Tape& tape,
                                                              const std::string& directory);
  static absl::StatusOr<std::unique_ptr<Served>> StartRedis(const Tape& tape,
                                                            const std::string& directory);
  virtual ~Served() = default;

  // Each gives the connection's number.
  virtual absl::StatusOr<size_t> JoinWriter() = 0;
  virtual absl::StatusOr<size_t> JoinReader() = 0;
  // As one message, or one pipeline.
  virtual absl::Status Write(size_t writer, std::span<const Piece> pieces, double due) = 0;
  virtual absl::Status AskKillCam(size_t reader, const std::string& match, const Tape::Death& death,
                                  double due) = 0;

  absl::Status Listen();
  absl::Status ListenUntil(double time);
  absl::Status AwaitAnswers();
  Child& server() { return *server_; }

  std::vector<double> acknowledgements_ms;
  std::vector<double> kill_cams_ms;         // Until the first response.
  std::vector<std::string> some_kill_cams;  // The first response of one in a hundred.

 protected:
  // Call it with how many of the connection's records or commands will then have been answered.
  void ExpectAcknowledgement(size_t writer, uint64_t count, double due);
  void Acknowledged(size_t writer, uint64_t count);
  void ExpectKillCam(size_t reader, uint32_t call, double due) { asked_[{reader, call}] = due; }
  void Answered(size_t reader, uint32_t call, std::string_view message);
  virtual absl::Status Hear(size_t member, uint32_t call, std::string_view message) = 0;

  std::unique_ptr<Child> server_;
  Crowd crowd_;

 private:
  std::map<size_t, std::deque<std::pair<uint64_t, double>>> unacknowledged_;
  size_t unacknowledged_count_ = 0;
  std::map<std::pair<size_t, uint32_t>, double> asked_;
};

}  // namespace reel::bench
