// Reads a stream in order. Its leader echoes each message as it is stored, and what is missed is
// asked for by number. So there is no consumer, whose state NATS could lose along with a server.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "services/cluster/cluster.h"

namespace reel {

// For one thread at a time.
class LogReader {
 public:
  // The cluster must outlive it.
  LogReader(Cluster& cluster, uint32_t shard);

  // Forgets all that it has heard, and goes on after this message in a stream that reaches `last`.
  void Seek(uint64_t after, uint64_t last);
  // The next messages, or none if that takes longer than this.
  std::vector<std::string> Read(Duration patience);
  bool behind() const;  // Whether it knows of more.

 private:
  void Hear(const NatsConnection::Message& message);
  std::vector<uint64_t> Missing();

  NatsConnection& bus_;
  const NatsConnection::Stream stream_;
  const std::string inbox_;

  mutable std::mutex mutex_;
  std::condition_variable heard_;
  uint64_t next_ = 1;
  uint64_t last_ = 0;
  std::map<uint64_t, std::string> early_;
  size_t early_bytes_ = 0;
  std::map<uint64_t, std::chrono::steady_clock::time_point> asked_;
  NatsConnection::Subscription echoes_;
  NatsConnection::Subscription answers_;
};

}  // namespace reel
