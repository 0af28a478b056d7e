#include "services/ingest/record_session.h"

#include <map>
#include <utility>

#include "core/base/status.h"
#include "core/model/record.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "services/access/policy.h"

namespace reel {
namespace {

constexpr size_t kMostUnsettledBytes = 4 << 20;

}  // namespace

RecordSession::RecordSession(std::vector<GroupCommitter*> committers, const ClusterConfig& cluster,
                             Metrics& metrics, Grant grant)
    : committers_(std::move(committers)),
      cluster_(cluster),
      metrics_(metrics),
      grant_(std::move(grant)),
      streams_(committers_.size()) {
  if (const absl::Status allowed = Authorise(grant_, {Permission::kRecord}).status(); !allowed.ok())
    Close(allowed);
}

bool RecordSession::has_room() const {
  const std::lock_guard lock(mutex_);
  return !outcome_ && unsettled_bytes_ < kMostUnsettledBytes &&
         unsent_.refusals_size() < kMaxRecordsPerRequest;
}

void RecordSession::Take(std::string_view bytes, std::function<void()> wake) {
  internal::Commit request;
  if (!ParseQuietly(bytes, request)) {
    return Close(InvalidArgument("the request is not a reel.v1.RecordRequest"));
  }
  const size_t records = request.records_size();
  if (records > kMaxRecordsPerRequest)
    return Close(InvalidArgument("a request may carry {} records", kMaxRecordsPerRequest));
  Request taken{bytes.size() + kRecordOverhead * (records + 1), std::move(wake)};
  taken.verdicts.reserve(records);
  taken.shards.reserve(records);
  std::map<uint32_t, Submission> parts;
  for (internal::Record& record : *request.mutable_records()) {
    absl::Status& allowed = taken.verdicts.emplace_back(
        Authorise(grant_, {Permission::kRecord, record.match()}).status());
    if (!IsFromWriter(record))
      allowed.Update(Unimplemented("this service takes no record of that kind from a writer"));
    taken.shards.push_back(allowed.ok() ? cluster_.ShardOf(record.match()) : kNoShard);
    if (allowed.ok()) parts[taken.shards.back()].request.add_records()->Swap(&record);
  }
  if (parts.empty()) parts[0];  // So that `wake` is never called from here.
  taken.parts_due = parts.size();

  std::unique_lock lock(mutex_);
  unsettled_bytes_ += taken.bytes;
  Request& waiting = requests_.emplace_back(std::move(taken));
  for (auto& [shard, part] : parts) {
    if (streams_[shard] == nullptr) streams_[shard] = std::make_shared<OrderedStream>();
    part.stream = streams_[shard];
    part.bytes = parts.size() == 1
                     ? waiting.bytes
                     : part.request.ByteSizeLong() + kRecordOverhead * part.request.records_size();
    part.settled = [this, &waiting, number = shard](const auto& verdicts) {
      Settle(waiting, number, verdicts);
    };
  }
  lock.unlock();
  for (auto& [shard, part] : parts) committers_[shard]->Submit(std::move(part));
}

void RecordSession::Settle(Request& request, uint32_t shard,
                           const absl::StatusOr<std::span<const absl::Status>>& verdicts) {
  std::vector<std::function<void()>> wakes;
  {
    const std::lock_guard lock(mutex_);
    request.failure.Update(verdicts.status());
    for (size_t i = 0, next = 0; verdicts.ok() && i < request.shards.size(); ++i) {
      if (request.shards[i] == shard) request.verdicts[i] = (*verdicts)[next++];
    }
    --request.parts_due;
    for (; !requests_.empty() && requests_.front().parts_due == 0; requests_.pop_front()) {
      Report(requests_.front());
      wakes.push_back(std::move(requests_.front().wake));
    }
  }
  for (const std::function<void()>& wake : wakes) wake();
}

void RecordSession::Report(const Request& request) {
  unsettled_bytes_ -= request.bytes;
  if (!request.failure.ok() && !std::exchange(failed_, true)) outcome_ = request.failure;
  if (failed_) return;
  const int before = unsent_.refusals_size();
  for (const absl::Status& verdict : request.verdicts) {
    if (!verdict.ok()) {
      v1::RecordResponse::Refusal& refusal = *unsent_.add_refusals();
      refusal.set_record(settled_);
      refusal.set_code(verdict.raw_code());
      refusal.set_message(Message(verdict));
    }
    unsent_.set_settled(++settled_);
  }
  const int refused = unsent_.refusals_size() - before;
  metrics_.records.Increment(static_cast<double>(request.verdicts.size()) - refused);
  metrics_.refusals.Increment(refused);
  metrics_.acknowledgement.Observe(SecondsSince(request.arrived));
}

void RecordSession::Close(const absl::Status& outcome) {
  const std::lock_guard lock(mutex_);
  if (!outcome_) outcome_ = outcome;
}

std::optional<v1::RecordResponse> RecordSession::NextResponse() {
  const std::lock_guard lock(mutex_);
  return unsent_.settled() > 0 ? std::optional(std::exchange(unsent_, {})) : std::nullopt;
}

std::optional<absl::Status> RecordSession::outcome() const {
  const std::lock_guard lock(mutex_);
  return unsettled_bytes_ == 0 && unsent_.settled() == 0 ? outcome_ : std::nullopt;
}

}  // namespace reel
