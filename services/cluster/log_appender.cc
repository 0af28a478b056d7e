#include "services/cluster/log_appender.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr auto kBetweenPulses = 1s;
constexpr auto kCurrentFor = 3s;
// Longer than JetStream takes to elect a leader, which is from 4 to 9 s.
constexpr auto kPatience = 10s;
constexpr auto kPatienceWhenCutOff = 1s;
// After the first receipt. Waiting for every holder means that what has been acknowledged can be
// read through any node. One that misses this is not waited for until it has caught up.
constexpr auto kForTheRest = 500ms;

}  // namespace

LogAppender::LogAppender(Cluster& cluster, uint32_t shard)
    : cluster_(cluster),
      shard_(shard),
      stream_(cluster.LogOf(shard)),
      node_(cluster.config().node) {
  const std::vector<std::string>& holders = cluster.config().holders[shard];
  prompt_.insert(holders.begin(), holders.end());
  prompt_.erase(node_);
  receipts_ = cluster.log_bus().Subscribe(
      cluster.ReceiptsFor(node_, shard), [this](const NatsConnection::Message& message) {
        if (internal::Receipt receipt; ParseQuietly(message.bytes, receipt)) Take(receipt);
      });
}

absl::Status LogAppender::failure() const { return cluster_.log_bus().status(); }

absl::Status LogAppender::health() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

void LogAppender::Maintain() {
  const bool curious = cluster_.config().RankFor(shard_) || room_ == 0 || !health().ok();
  if (internal::Commit pulse; curious && Clock::now() >= pulse_due_) Commit(pulse).IgnoreError();
}

absl::StatusOr<std::vector<absl::Status>> LogAppender::Commit(internal::Commit& commit) {
  internal::Proposal proposal;
  proposal.set_node(node_);
  proposal.set_run(cluster_.run());
  proposal.set_applied(applied_);
  proposal.mutable_records()->Swap(commit.mutable_records());
  pulse_due_ = Clock::now() + kBetweenPulses;

  std::unique_lock lock(mutex_);
  // From the clock, so that a node that restarts goes on from beyond where it was.
  number_ = std::max<uint64_t>(number_ + 1, 1000 * cluster_.options().now_ms());
  proposal.set_number(number_);
  if (base_) proposal.set_base(*base_);
  while (!rounds_.empty() && rounds_.begin()->second.sent + kCurrentFor < Clock::now())
    rounds_.erase(rounds_.begin());
  const Round& round = rounds_[number_];

  const absl::Status delivered = Deliver(proposal.SerializeAsString(), round, lock);
  if (failing_.exchange(!delivered.ok()) == delivered.ok() && !stopping_)
    cluster_.options().log(
        failing_ ? LogEntry{LogEntry::kError,
                            "the log takes no records",
                            {{"log", stream_.name}, {"cause", Message(delivered)}}}
                 : LogEntry{LogEntry::kInfo, "the log takes records", {{"log", stream_.name}}});
  REEL_RETURN_IF_ERROR(delivered);
  AwaitTheRest(round, lock);
  return Conclude(round, proposal.records_size());
}

absl::Status LogAppender::Deliver(const std::string& entry, const Round& round,
                                  std::unique_lock<std::mutex>& lock) {
  while (!stopping_) {
    lock.unlock();
    const absl::Status appended = cluster_.log_bus().Append(stream_, entry);
    const bool cut_off = !failure().ok();
    lock.lock();
    answered_.wait_for(lock, appended.ok() ? 1000ms : 100ms,
                       [&] { return round.answered || stopping_; });
    if (round.answered) return absl::OkStatus();
    if (Clock::now() > round.sent + (cut_off ? kPatienceWhenCutOff : kPatience))
      return appended.ok() ? Unavailable("no holder of shard {} is following its log", shard_)
             : cut_off     ? appended
                       : Unavailable("the log of shard {} has no leader, or no quorum ({})", shard_,
                                     Message(appended));
  }
  return Unavailable("the service is stopping");
}

void LogAppender::AwaitTheRest(const Round& round, std::unique_lock<std::mutex>& lock) {
  const auto missing = [&](const std::string& holder) { return !round.receipts.contains(holder); };
  answered_.wait_until(lock, *round.answered + kForTheRest,
                       [&] { return stopping_ || std::ranges::none_of(prompt_, missing); });
  std::erase_if(prompt_, missing);
}

absl::StatusOr<std::vector<absl::Status>> LogAppender::Conclude(const Round& round,
                                                                size_t records) {
  const internal::Receipt* telling = nullptr;
  trouble_ = FromWire(round.receipts.begin()->second.trouble());
  room_ = SIZE_MAX;
  for (const auto& [holder, receipt] : round.receipts) {
    number_ = std::max(number_, receipt.highest_number());
    if (!receipt.has_highest_number()) telling = &receipt;
    if (!receipt.has_trouble()) trouble_ = absl::OkStatus();
    room_ = std::min(room_, receipt.room());
  }
  if (telling == nullptr)
    return Unavailable("the holders of shard {} cannot say what became of the records", shard_);
  std::vector<absl::Status> verdicts(records);
  for (const v1::RecordResponse::Refusal& refusal : telling->refusals()) {
    if (refusal.record() < records)
      verdicts[refusal.record()] = {static_cast<absl::StatusCode>(refusal.code()),
                                    refusal.message()};
  }
  return verdicts;
}

void LogAppender::Take(const internal::Receipt& receipt) {
  const std::lock_guard lock(mutex_);
  const auto found = rounds_.find(receipt.number());
  if (receipt.run() != cluster_.run() || found == rounds_.end()) return;
  Round& round = found->second;
  const Clock::time_point now = Clock::now();
  if (!round.answered) round.answered = now;
  if (now < *round.answered + kForTheRest / 2) prompt_.insert(receipt.holder());
  if (receipt.holder() == node_)
    current_until_ = std::max(current_until_, round.sent + kCurrentFor);
  if (receipt.number() != number_) return;
  round.receipts.try_emplace(receipt.holder(), receipt);
  answered_.notify_one();
}

void LogAppender::SetBase(std::optional<uint64_t> base) {
  const std::lock_guard lock(mutex_);
  base_ = base;
}

void LogAppender::Stop() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  answered_.notify_one();
}

bool LogAppender::keeping_up() const {
  const std::lock_guard lock(mutex_);
  return prompt_.contains(node_);
}

bool LogAppender::current() const {
  const std::lock_guard lock(mutex_);
  return Clock::now() < current_until_;
}

}  // namespace reel
