#include "services/cluster/log_eraser.h"

#include <algorithm>

#include "core/base/status.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

// NATS's files have up to 8 MiB, and it compacts a Raft log once that has as much. It would
// compress a larger message than these.
constexpr size_t kFillerBytes = 240 << 10;
constexpr int kFillers = 72;

constexpr auto kMinErasureInterval = 30s;  // So that deletions share one.
constexpr auto kEraserRetryInterval = 1s;

}  // namespace

void LogEraser::OnEntry(const internal::Proposal& entry, uint64_t sequence) {
  if (entry.filler().empty()) {
    applied_[entry.node()] = entry.applied();
  } else if (erasing_) {
    ++fillers_seen_;
    last_filler_ = sequence;
  }
}

void LogEraser::Step(uint64_t last_deleted) {
  const bool has_work = erasing_ || last_deleted > erased_through_;
  const bool is_first_holder = cluster_.config().RankFor(shard_) == 0U;
  if (!has_work || !is_first_holder || Clock::now() < next_step_) return;
  absl::Status status;
  if (!erasing_) {
    status = Begin(last_deleted);
  } else if (fillers_sent_ < kFillers) {
    status = AppendFiller();
  } else if (fillers_seen_ >= kFillers && AllHoldersHave(last_filler_)) {
    status = Purge();
  }
  if (!status.ok()) next_step_ = Clock::now() + kEraserRetryInterval;
}

bool LogEraser::AllHoldersHave(uint64_t sequence) const {
  return std::ranges::all_of(cluster_.config().holders[shard_], [&](const std::string& holder) {
    const auto applied = applied_.find(holder);
    return applied != applied_.end() && applied->second >= sequence;
  });
}

absl::Status LogEraser::Begin(uint64_t last_deleted) {
  REEL_ASSIGN_OR_RETURN(const NatsConnection::StreamInfo info,
                        cluster_.log_connection().GetStreamInfo(stream_));
  // A match that is older than the log has left it already.
  erasing_ = info.first <= last_deleted;
  if (!erasing_) erased_through_ = last_deleted;
  fillers_sent_ = 0;
  fillers_seen_ = 0;
  return absl::OkStatus();
}

absl::Status LogEraser::AppendFiller() {
  internal::Proposal entry;  // With no number, it has no effect.
  entry.set_node(cluster_.config().node);
  entry.mutable_filler()->resize(kFillerBytes);
  REEL_RETURN_IF_ERROR(cluster_.log_connection().Append(stream_, entry.SerializeAsString()));
  ++fillers_sent_;
  return absl::OkStatus();
}

absl::Status LogEraser::Purge() {
  REEL_RETURN_IF_ERROR(cluster_.log_connection().PurgeThrough(stream_, last_filler_));
  erasing_ = false;
  next_step_ = Clock::now() + kMinErasureInterval;
  cluster_.options().log({LogEntry::kInfo,
                          "a log has been emptied of deleted matches",
                          {{"log", stream_.name}, {"through", std::to_string(last_filler_)}}});
  return absl::OkStatus();
}

}  // namespace reel
