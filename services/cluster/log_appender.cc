#include "services/cluster/log_appender.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr auto kProbeInterval = 1s;
constexpr auto kCurrentFor = 3s;
// Longer than JetStream takes to elect a leader, which is from 4 to 9 s.
constexpr auto kDeliveryTimeout = 10s;
constexpr auto kDeliveryTimeoutWhenDisconnected = 1s;
// How long a receipt is waited for before the entry is sent again.
constexpr auto kResendAfterAppend = 1000ms;
constexpr auto kResendAfterFailure = 100ms;
// How long the other holders are waited for after the first receipt. Waiting for them all means
// that what has been acknowledged can be read through any node. A holder that misses this is not
// waited for again until it has caught up.
constexpr auto kOtherHoldersTimeout = 500ms;

}  // namespace

LogAppender::LogAppender(Cluster& cluster, uint32_t shard)
    : cluster_(cluster),
      shard_(shard),
      stream_(cluster.LogOf(shard)),
      node_(cluster.config().node) {
  const std::vector<std::string>& holders = cluster.config().holders[shard];
  prompt_holders_.insert(holders.begin(), holders.end());
  prompt_holders_.erase(node_);
  receipts_ = cluster.log_connection().Subscribe(cluster.ReceiptSubject(node_, shard),
                                                 [this](const NatsConnection::Message& message) {
                                                   internal::Receipt receipt;
                                                   if (ParseQuietly(message.bytes, receipt)) {
                                                     OnReceipt(receipt);
                                                   }
                                                 });
}

absl::Status LogAppender::failure() const { return cluster_.log_connection().status(); }

absl::Status LogAppender::health() const {
  const MutexLock lock(mutex_);
  return holders_health_;
}

// A probe is an empty entry. Its receipts tell a holder that it is at the log's end, and tell any
// node whether the holders will take records again.
void LogAppender::Maintain() {
  const bool is_holder = cluster_.config().RankFor(shard_).has_value();
  const bool needs_probes = is_holder || room_ == 0 || !health().ok();
  if (!needs_probes || Clock::now() < probe_due_) return;
  internal::Commit probe;
  Commit(probe).IgnoreError();
}

absl::StatusOr<std::vector<absl::Status>> LogAppender::Commit(internal::Commit& commit) {
  internal::Proposal proposal;
  proposal.set_node(node_);
  proposal.set_run(cluster_.run_id());
  proposal.set_applied(applied_);
  proposal.set_acknowledged(acknowledged_);
  proposal.mutable_records()->Swap(commit.mutable_records());
  probe_due_ = Clock::now() + kProbeInterval;

  MutexLock lock(mutex_);
  // Numbers come from the clock, so that a node that restarts goes on from beyond where it was.
  number_ = std::max<uint64_t>(number_ + 1, 1000 * cluster_.options().now_ms());
  proposal.set_number(number_);
  if (base_) proposal.set_base(*base_);
  while (!recent_entries_.empty() &&
         recent_entries_.begin()->second.sent_at + kCurrentFor < Clock::now()) {
    recent_entries_.erase(recent_entries_.begin());
  }
  const SentEntry& entry = recent_entries_[number_];

  const absl::Status delivered = Deliver(proposal.SerializeAsString(), entry, lock);
  NoteDelivery(delivered);
  REEL_RETURN_IF_ERROR(delivered);
  WaitForOtherHolders(entry, lock);
  REEL_ASSIGN_OR_RETURN(std::vector<absl::Status> verdicts,
                        ReadReceipts(entry, proposal.records_size()));
  if (!verdicts.empty()) acknowledged_ = proposal.number();
  return verdicts;
}

absl::Status LogAppender::Deliver(const std::string& bytes, const SentEntry& entry,
                                  MutexLock& lock) {
  const auto is_over = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return entry.first_receipt_at || stopping_;
  };
  while (!stopping_) {
    lock.unlock();
    absl::Status appended = cluster_.log_connection().Append(stream_, bytes);
    const bool is_disconnected = !failure().ok();
    lock.lock();
    receipt_arrived_.wait_for(lock, appended.ok() ? kResendAfterAppend : kResendAfterFailure,
                              is_over);
    if (entry.first_receipt_at) return absl::OkStatus();

    const auto timeout = is_disconnected ? kDeliveryTimeoutWhenDisconnected : kDeliveryTimeout;
    if (Clock::now() <= entry.sent_at + timeout) continue;
    if (appended.ok()) return Unavailable("no holder of shard {} is following its log", shard_);
    if (is_disconnected) return appended;
    return Unavailable("the log of shard {} has no leader, or no quorum ({})", shard_,
                       Message(appended));
  }
  return Unavailable("the service is stopping");
}

void LogAppender::NoteDelivery(const absl::Status& delivered) {
  const bool is_failing = !delivered.ok();
  const bool was_failing = failing_.exchange(is_failing);
  if (is_failing == was_failing || stopping_) return;
  if (is_failing) {
    cluster_.options().log({LogEntry::kError,
                            "the log takes no records",
                            {{"log", stream_.name}, {"cause", Message(delivered)}}});
  } else {
    cluster_.options().log({LogEntry::kInfo, "the log takes records", {{"log", stream_.name}}});
  }
}

void LogAppender::WaitForOtherHolders(const SentEntry& entry, MutexLock& lock) {
  const auto is_missing = [&](const std::string& holder) {
    return !entry.receipts.contains(holder);
  };
  const auto is_over = [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || std::ranges::none_of(prompt_holders_, is_missing);
  };
  receipt_arrived_.wait_until(lock, *entry.first_receipt_at + kOtherHoldersTimeout, is_over);
  std::erase_if(prompt_holders_, is_missing);
}

absl::StatusOr<std::vector<absl::Status>> LogAppender::ReadReceipts(const SentEntry& entry,
                                                                    size_t records) {
  const internal::Receipt* with_verdicts = nullptr;
  holders_health_ = FromWire(entry.receipts.begin()->second.trouble());
  room_ = SIZE_MAX;
  for (const auto& [holder, receipt] : entry.receipts) {
    number_ = std::max(number_, receipt.highest_number());
    if (!receipt.has_highest_number()) with_verdicts = &receipt;
    if (!receipt.has_trouble()) holders_health_ = absl::OkStatus();
    room_ = std::min(room_, receipt.room());
  }
  if (with_verdicts == nullptr) {
    return Unavailable("the holders of shard {} cannot say what became of the records", shard_);
  }

  std::vector<absl::Status> verdicts(records);
  for (const v1::RecordResponse::Refusal& refusal : with_verdicts->refusals()) {
    if (refusal.record() < records) {
      verdicts[refusal.record()] = {static_cast<absl::StatusCode>(refusal.code()),
                                    refusal.message()};
    }
  }
  return verdicts;
}

void LogAppender::OnReceipt(const internal::Receipt& receipt) {
  const MutexLock lock(mutex_);
  const auto found = recent_entries_.find(receipt.number());
  if (receipt.run() != cluster_.run_id() || found == recent_entries_.end()) return;
  SentEntry& entry = found->second;
  const Clock::time_point now = Clock::now();
  if (!entry.first_receipt_at) entry.first_receipt_at = now;
  if (now < *entry.first_receipt_at + kOtherHoldersTimeout / 2) {
    prompt_holders_.insert(receipt.holder());
  }
  if (receipt.holder() == node_) {
    current_until_ = std::max(current_until_, entry.sent_at + kCurrentFor);
  }
  if (receipt.number() != number_) return;
  entry.receipts.try_emplace(receipt.holder(), receipt);
  receipt_arrived_.notify_one();
}

void LogAppender::SetBase(std::optional<uint64_t> base) {
  const MutexLock lock(mutex_);
  base_ = base;
}

void LogAppender::Stop() {
  const MutexLock lock(mutex_);
  stopping_ = true;
  receipt_arrived_.notify_one();
}

bool LogAppender::keeping_up() const {
  const MutexLock lock(mutex_);
  return prompt_holders_.contains(node_);
}

bool LogAppender::is_current() const {
  const MutexLock lock(mutex_);
  return Clock::now() < current_until_;
}

}  // namespace reel
