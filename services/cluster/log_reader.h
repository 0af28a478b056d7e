// Reads a stream in order. Its leader echoes each message as it is stored, and what is missed is
// asked for by number. So there is no consumer, whose state NATS could lose along with a server.
//
// Only the leader is asked, though any replica could answer faster. In NATS 2.9, a server that has
// lost the lead can keep a message that was never committed, in place of the one that was.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <string>
#include <vector>

#include "core/port/mutex.h"
#include "services/cluster/cluster.h"

namespace reel {

// For one thread at a time.
class LogReader {
 public:
  // The cluster must outlive it.
  LogReader(Cluster& cluster, uint32_t shard);

  // Drops what it has received, and goes on after this message. The stream is known to reach
  // `last`.
  void Seek(uint64_t after, uint64_t last);
  // Gives the next messages, or none if the first does not come in time.
  std::vector<std::string> Read(Duration timeout);
  bool behind() const;  // Whether it knows of more messages.

 private:
  void OnEcho(const NatsConnection::Message& echo);
  void OnAnswer(const NatsConnection::Message& answer);
  void Buffer(uint64_t sequence, std::string_view bytes);
  // The messages that are missing and have not been requested lately. They then count as requested.
  std::vector<uint64_t> TakeSequencesToRequest();

  NatsConnection& connection_;
  const NatsConnection::Stream stream_;
  const std::string inbox_;

  mutable Mutex mutex_;
  std::condition_variable next_arrived_;
  uint64_t next_ ABSL_GUARDED_BY(mutex_) = 1;  // The next message to give.
  uint64_t last_ ABSL_GUARDED_BY(mutex_) = 0;  // The last that is known to exist.
  std::map<uint64_t, std::string> buffered_ ABSL_GUARDED_BY(mutex_);
  size_t buffered_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<uint64_t, std::chrono::steady_clock::time_point> requested_at_ ABSL_GUARDED_BY(mutex_);
  NatsConnection::Subscription echoes_;
  NatsConnection::Subscription answers_;
};

}  // namespace reel
