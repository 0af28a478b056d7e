#include "services/intake.h"

#include <utility>

#include "core/match/in_flight.h"
#include "core/match/status.h"
#include "reel/limits.h"
#include "services/access/policy.h"

namespace reel {
namespace {

constexpr size_t kMostUnsettledBytes = 4 << 20;

}  // namespace

Intake::Intake(Node& node, Grant grant) : node_(node), grant_(std::move(grant)) {
  if (const absl::Status allowed = Authorise(grant_, {Act::kRecord}).status(); !allowed.ok())
    Close(allowed);
}

bool Intake::has_room() const {
  const std::lock_guard lock(mutex_);
  return !outcome_ && unsettled_bytes_ < kMostUnsettledBytes &&
         unsent_.refusals_size() < kMaxRecordsPerRequest;
}

void Intake::Take(v1::RecordRequest request, size_t bytes, std::function<void()> wake) {
  if (request.records_size() > kMaxRecordsPerRequest)
    return Close(InvalidArgument("a request may carry {} records", kMaxRecordsPerRequest));
  bytes += kRecordOverhead * (request.records_size() + 1);
  Submission submission{.request = std::move(request), .bytes = bytes, .lane = lane_};
  for (int place = 0; const v1::Record& record : submission.request.records()) {
    absl::Status allowed = Authorise(grant_, {Act::kRecord, record.match()}).status();
    if (!IsAWriters(record))
      allowed.Update(Unimplemented("this service takes no record of that kind from a writer"));
    if (!allowed.ok()) submission.denied[place] = std::move(allowed);
    ++place;
  }
  submission.settled = [this, bytes, wake = std::move(wake)](const auto& verdicts) {
    Settle(bytes, verdicts);
    wake();
  };
  {
    const std::lock_guard lock(mutex_);
    unsettled_bytes_ += bytes;
  }
  node_.committer().Submit(std::move(submission));
}

void Intake::Settle(size_t bytes, const absl::StatusOr<std::span<const absl::Status>>& verdicts) {
  const std::lock_guard lock(mutex_);
  unsettled_bytes_ -= bytes;
  if (!verdicts.ok()) outcome_ = verdicts.status();
  for (const absl::Status& verdict : verdicts.value_or(std::span<const absl::Status>())) {
    if (!verdict.ok()) {
      v1::RecordResponse::Refusal& refusal = *unsent_.add_refusals();
      refusal.set_record(settled_);
      refusal.set_code(verdict.raw_code());
      refusal.set_message(Message(verdict));
    }
    unsent_.set_settled(++settled_);
  }
}

void Intake::Close(const absl::Status& outcome) {
  const std::lock_guard lock(mutex_);
  if (!outcome_) outcome_ = outcome;
}

std::optional<v1::RecordResponse> Intake::NextResponse() {
  const std::lock_guard lock(mutex_);
  return unsent_.settled() > 0 ? std::optional(std::exchange(unsent_, {})) : std::nullopt;
}

bool Intake::idle() const {
  const std::lock_guard lock(mutex_);
  return unsettled_bytes_ == 0;
}

std::optional<absl::Status> Intake::outcome() const {
  const std::lock_guard lock(mutex_);
  return unsettled_bytes_ == 0 && unsent_.settled() == 0 ? outcome_ : std::nullopt;
}

}  // namespace reel
