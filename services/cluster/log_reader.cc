#include "services/cluster/log_reader.h"

#include <algorithm>

namespace reel {
namespace {

// The answers to this many requests, which are in Base64, must not come to more than NATS will hold
// for one client, which is 64 MB.
constexpr uint64_t kMaxOpenRequests = 24;
constexpr Duration kRequestAgainAfter(250);
constexpr size_t kMaxMessagesPerRead = 128;
constexpr size_t kMaxBufferedBytes = 16 << 20;

}  // namespace

LogReader::LogReader(Cluster& cluster, uint32_t shard)
    : connection_(cluster.log_connection()),
      stream_(cluster.LogOf(shard)),
      inbox_(cluster.InboxSubject("entries", std::to_string(shard))),
      echoes_(connection_.Subscribe(stream_.echo, std::bind_front(&LogReader::OnEcho, this))),
      answers_(connection_.Subscribe(inbox_, std::bind_front(&LogReader::OnAnswer, this))) {}

void LogReader::Seek(uint64_t after, uint64_t last) {
  const MutexLock lock(mutex_);
  next_ = after + 1;
  last_ = last;
  buffered_.clear();
  buffered_bytes_ = 0;
  requested_at_.clear();
}

void LogReader::OnEcho(const NatsConnection::Message& echo) { Buffer(echo.sequence, echo.bytes); }

void LogReader::OnAnswer(const NatsConnection::Message& answer) {
  const auto message = NatsConnection::ParseAnswer(answer.bytes);
  if (message) Buffer(message->sequence, message->bytes);
}

void LogReader::Buffer(uint64_t sequence, std::string_view bytes) {
  const MutexLock lock(mutex_);
  if (sequence < next_) return;
  last_ = std::max(last_, sequence);
  const bool wanted = sequence < next_ + kMaxOpenRequests || buffered_bytes_ < kMaxBufferedBytes;
  if (wanted) {
    const bool is_new = buffered_.try_emplace(sequence, bytes).second;
    if (is_new) buffered_bytes_ += bytes.size();
  }
  if (sequence == next_) next_arrived_.notify_one();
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
