#include "services/ingest/record_session.h"

#include <map>
#include <utility>

#include "core/base/status.h"
#include "core/model/record.h"
#include "core/model/wire.h"
#include "reel/limits.h"
#include "services/access/policy.h"
#include "services/runtime/audit.h"

namespace reel {
namespace {

constexpr size_t kMaxUnsettledBytes = 4 << 20;

}  // namespace

RecordSession::RecordSession(std::vector<GroupCommitter*> committers, const NodeOptions& options,
                             Metrics& metrics, Grant grant)
    : committers_(std::move(committers)),
      options_(options),
      metrics_(metrics),
      grant_(std::move(grant)),
      streams_(committers_.size()) {
  const absl::Status allowed = Authorise(grant_, {Permission::kRecord}).status();
  if (!allowed.ok()) Close(allowed);
}

bool RecordSession::has_room() const {
  const MutexLock lock(mutex_);
  return !outcome_ && unsettled_bytes_ < kMaxUnsettledBytes &&
         unsent_.refusals_size() < kMaxRecordsPerRequest;
}

bool RecordSession::HandleRequest(std::string_view bytes, std::function<void()> wake) {
  internal::Commit parsed;
  if (!ParseQuietly(bytes, parsed)) {
    Close(InvalidArgument("the request is not a reel.v1.RecordRequest"));
    return false;
  }
  const size_t records = parsed.records_size();
  if (records > kMaxRecordsPerRequest) {
    Close(InvalidArgument("a request may carry {} records", kMaxRecordsPerRequest));
    return false;
  }
  Request request{.bytes = bytes.size() + kRecordOverhead * (records + 1), .wake = std::move(wake)};
  std::map<uint32_t, Submission> parts = SplitByShard(parsed, request);
  // Even a request with nothing to commit goes to a committer, which settles it in its turn.
  if (parts.empty()) parts.try_emplace(0);
  request.shards_pending = parts.size();

  MutexLock lock(mutex_);
  unsettled_bytes_ += request.bytes;
  Request& waiting = requests_.emplace_back(std::move(request));
  for (auto& [shard, part] : parts) {
    if (streams_[shard] == nullptr) streams_[shard] = std::make_shared<OrderedStream>();
    part.stream = streams_[shard];
    part.bytes = parts.size() == 1
                     ? waiting.bytes
                     : part.request.ByteSizeLong() + kRecordOverhead * part.request.records_size();
    part.on_settled = [this, &waiting, number = shard](const auto& verdicts) {
      OnSettled(waiting, number, verdicts);
    };
  }
  lock.unlock();
  for (auto& [shard, part] : parts) committers_[shard]->Submit(std::move(part));
  return true;
}

std::map<uint32_t, Submission> RecordSession::SplitByShard(internal::Commit& records,
                                                           Request& request) const {
  request.verdicts.reserve(records.records_size());
  request.shards.reserve(records.records_size());
  std::map<uint32_t, Submission> parts;
  bool has_refused = false;
  for (internal::Record& record : *records.mutable_records()) {
    absl::Status allowed = Authorise(grant_, {Permission::kRecord, record.match()}).status();
    if (!allowed.ok() && !std::exchange(has_refused, true)) {
      metrics_.forbidden_calls.Increment();
      Audit(options_.log, &grant_, {"refuse", record.match(), "a record", allowed});
    }
    if (allowed.ok() && record.has_claim()) {
      Audit(options_.log, &grant_, {"record", record.match()});
    }
    if (!IsFromWriter(record)) {
      allowed.Update(Unimplemented("this service takes no record of that kind from a writer"));
    }
    const uint32_t shard =
        allowed.ok() ? options_.config.cluster.ShardOf(record.match()) : kNoShard;
    if (allowed.ok()) parts[shard].request.add_records()->Swap(&record);
    request.shards.push_back(shard);
    request.verdicts.push_back(std::move(allowed));
  }
  return parts;
}

void RecordSession::OnSettled(Request& request, uint32_t shard,
                              const absl::StatusOr<std::span<const absl::Status>>& verdicts) {
  std::vector<std::function<void()>> wakes;
  {
    const MutexLock lock(mutex_);
    request.failure.Update(verdicts.status());
    if (verdicts.ok()) {
      size_t next = 0;
      for (size_t i = 0; i < request.shards.size(); ++i) {
        if (request.shards[i] == shard) request.verdicts[i] = (*verdicts)[next++];
      }
    }
    --request.shards_pending;
    while (!requests_.empty() && requests_.front().shards_pending == 0) {
      AddToResponse(requests_.front());
      wakes.push_back(std::move(requests_.front().wake));
      requests_.pop_front();
    }
  }
  for (const std::function<void()>& wake : wakes) wake();
}

void RecordSession::AddToResponse(const Request& request) {
  unsettled_bytes_ -= request.bytes;
  if (failed_) return;
  if (!request.failure.ok()) {
    failed_ = true;
    outcome_ = request.failure;
    return;
  }

  const int before = unsent_.refusals_size();
  for (const absl::Status& verdict : request.verdicts) {
    if (!verdict.ok()) {
      v1::RecordResponse::Refusal& refusal = *unsent_.add_refusals();
      refusal.set_record(settled_records_);
      refusal.set_code(verdict.raw_code());
      refusal.set_message(Message(verdict));
    }
    ++settled_records_;
    unsent_.set_settled(settled_records_);
  }
  const int refused = unsent_.refusals_size() - before;
  metrics_.records.Increment(static_cast<double>(request.verdicts.size()) - refused);
  metrics_.refusals.Increment(refused);
  metrics_.acknowledgement.Observe(SecondsSince(request.arrived));
}

void RecordSession::Close(const absl::Status& outcome) {
  const MutexLock lock(mutex_);
  if (!outcome_) outcome_ = outcome;
}

std::optional<v1::RecordResponse> RecordSession::NextResponse() {
  const MutexLock lock(mutex_);
  if (unsent_.settled() == 0) return std::nullopt;
  return std::exchange(unsent_, {});
}

std::optional<absl::Status> RecordSession::outcome() const {
  const MutexLock lock(mutex_);
  const bool all_reported = unsettled_bytes_ == 0 && unsent_.settled() == 0;
  return all_reported ? outcome_ : std::nullopt;
}

}  // namespace reel
