#include "services/cluster/log_reader.h"

#include <algorithm>

namespace reel {
namespace {

// The answers to this many requests must not come to more than NATS will hold for one client, which
// is 64 MB.
constexpr uint64_t kMaxOpenRequests = 32;
constexpr Duration kRequestAgainAfter(250);
constexpr size_t kMaxMessagesPerRead = 4 * kMaxOpenRequests;
constexpr size_t kMaxBufferedBytes = 16 << 20;

}  // namespace

LogReader::LogReader(Cluster& cluster, uint32_t shard)
    : connection_(cluster.log_connection()),
      stream_(cluster.LogOf(shard)),
      inbox_(cluster.InboxSubject("entries", std::to_string(shard))),
      echoes_(connection_.Subscribe(stream_.echo, std::bind_front(&LogReader::OnMessage, this))),
      answers_(connection_.Subscribe(inbox_, std::bind_front(&LogReader::OnMessage, this))) {}

void LogReader::Seek(uint64_t after, uint64_t last) {
  const MutexLock lock(mutex_);
  next_ = after + 1;
  last_ = last;
  buffered_.clear();
  buffered_bytes_ = 0;
  requested_at_.clear();
}

void LogReader::OnMessage(const NatsConnection::Message& message) {
  const MutexLock lock(mutex_);
  if (message.sequence < next_) return;
  last_ = std::max(last_, message.sequence);
  const bool wanted =
      message.sequence < next_ + kMaxOpenRequests || buffered_bytes_ < kMaxBufferedBytes;
  if (wanted) {
    const bool is_new = buffered_.try_emplace(message.sequence, message.bytes).second;
    if (is_new) buffered_bytes_ += message.bytes.size();
  }
  if (message.sequence == next_) next_arrived_.notify_one();
}

std::vector<uint64_t> LogReader::TakeSequencesToRequest() {
  const MutexLock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  requested_at_.erase(requested_at_.begin(), requested_at_.lower_bound(next_));
  std::vector<uint64_t> missing;
  for (uint64_t sequence = next_; sequence <= last_ && sequence < next_ + kMaxOpenRequests;
       ++sequence) {
    if (buffered_.contains(sequence) || now < requested_at_[sequence] + kRequestAgainAfter) {
      continue;
    }
    requested_at_[sequence] = now;
    missing.push_back(sequence);
  }
  return missing;
}

std::vector<std::string> LogReader::Read(Duration timeout) {
  for (const uint64_t sequence : TakeSequencesToRequest()) {
    connection_.RequestMessage(stream_, sequence, inbox_);
  }
  MutexLock lock(mutex_);
  const auto has_next = [this]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return buffered_.contains(next_);
  };
  next_arrived_.wait_for(lock, timeout, has_next);
  std::vector<std::string> messages;
  while (messages.size() < kMaxMessagesPerRead && has_next()) {
    messages.push_back(std::move(buffered_.extract(next_).mapped()));
    buffered_bytes_ -= messages.back().size();
    ++next_;
  }
  return messages;
}

bool LogReader::behind() const {
  const MutexLock lock(mutex_);
  return next_ <= last_;
}

}  // namespace reel
