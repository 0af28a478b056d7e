#include "services/cluster/log_reader.h"

#include <algorithm>

namespace reel {
namespace {

// Their answers must not come to more than NATS will hold for one client, which is 64 MB.
constexpr uint64_t kAskedAtOnce = 32;
constexpr Duration kBeforeAskingAgain(250);
constexpr size_t kMostEarlyBytes = 16 << 20;

}  // namespace

LogReader::LogReader(Cluster& cluster, uint32_t shard)
    : bus_(cluster.log_bus()),
      stream_(cluster.LogOf(shard)),
      inbox_(cluster.Inbox("entries", std::to_string(shard))),
      echoes_(bus_.Subscribe(stream_.echo, std::bind_front(&LogReader::Hear, this))),
      answers_(bus_.Subscribe(inbox_, std::bind_front(&LogReader::Hear, this))) {}

void LogReader::Seek(uint64_t after, uint64_t last) {
  const std::lock_guard lock(mutex_);
  next_ = after + 1;
  last_ = last;
  early_.clear();
  early_bytes_ = 0;
  asked_.clear();
}

void LogReader::Hear(const NatsConnection::Message& message) {
  const std::lock_guard lock(mutex_);
  if (message.sequence < next_) return;
  last_ = std::max(last_, message.sequence);
  const bool wanted = message.sequence < next_ + kAskedAtOnce || early_bytes_ < kMostEarlyBytes;
  if (wanted && early_.try_emplace(message.sequence, message.bytes).second)
    early_bytes_ += message.bytes.size();
  if (message.sequence == next_) heard_.notify_one();
}

std::vector<uint64_t> LogReader::Missing() {
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  asked_.erase(asked_.begin(), asked_.lower_bound(next_));
  std::vector<uint64_t> missing;
  for (uint64_t sequence = next_; sequence <= last_ && sequence < next_ + kAskedAtOnce;
       ++sequence) {
    if (early_.contains(sequence) || now < asked_[sequence] + kBeforeAskingAgain) continue;
    asked_[sequence] = now;
    missing.push_back(sequence);
  }
  return missing;
}

std::vector<std::string> LogReader::Read(Duration patience) {
  for (const uint64_t sequence : Missing()) bus_.AskFor(stream_, sequence, inbox_);
  std::unique_lock lock(mutex_);
  heard_.wait_for(lock, patience, [&] { return early_.contains(next_); });
  std::vector<std::string> messages;
  for (; messages.size() < 4 * kAskedAtOnce && early_.contains(next_); ++next_) {
    early_bytes_ -= messages.emplace_back(std::move(early_.extract(next_).mapped())).size();
  }
  return messages;
}

bool LogReader::behind() const {
  const std::lock_guard lock(mutex_);
  return next_ <= last_;
}

}  // namespace reel
