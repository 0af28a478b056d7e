// The Record stream: requests go to the node as they come, and what it settles is reported.
#include <mutex>
#include <utility>

#include "core/match/status.h"
#include "core/match/wire.h"
#include "services/fronts/grpc_call.h"

namespace reel {
namespace {

class RecordCall final : public Call {
 public:
  explicit RecordCall(const Door& door) : Call(door) {}

 private:
  // A writer that outruns the disk is held back by gRPC's flow control.
  static constexpr size_t kMaxUnsettledBytes = 4 << 20;
  static constexpr size_t kRecordOverhead = 256;
  static constexpr int kMaxRecords = 4096;  // In one request, and refused but not yet reported.

  void Proceed() override {
    if (!std::exchange(begun_, true)) refusal_ = Authorise(grant(), {Act::kRecord}).status();
    const std::lock_guard lock(mutex_);
    while (refusal_.ok() && failure_.ok() && unsettled_bytes_ < kMaxUnsettledBytes &&
           unsent_.refusals_size() < kMaxRecords) {
      const std::optional<std::string> request = Read();
      if (!request) break;
      refusal_ = Submit(*request);
    }
    if (writing()) return;
    if (unsent_.settled() > 0) {
      Write(std::make_shared<std::string>(std::exchange(unsent_, {}).SerializeAsString()));
    } else if (unsettled_bytes_ == 0 && (read_all() || !refusal_.ok() || !failure_.ok())) {
      Finish(failure_.ok() ? refusal_ : failure_);
    }
  }

  absl::Status Submit(const std::string& bytes) {
    v1::RecordRequest request;
    if (!ParseQuietly(bytes, request))
      return InvalidArgument("the request is not a {}", request.GetTypeName());
    auto& records = *request.mutable_records();
    if (records.size() > kMaxRecords)
      return InvalidArgument("a request may carry {} records", kMaxRecords);
    const size_t cost = bytes.size() + kRecordOverhead * (records.size() + 1);
    unsettled_bytes_ += cost;
    node().Submit(
        grant(), {std::make_move_iterator(records.begin()), std::make_move_iterator(records.end())},
        [this, alive = shared_from_this(), cost](const auto& verdicts) { Settle(cost, verdicts); });
    return absl::OkStatus();
  }

  // On the node's thread.
  void Settle(size_t cost, const absl::StatusOr<std::span<const absl::Status>>& verdicts) {
    {
      const std::lock_guard lock(mutex_);
      unsettled_bytes_ -= cost;
      if (!verdicts.ok()) failure_ = Unavailable("{}", Message(verdicts.status()));
      for (const absl::Status& verdict :
           failure_.ok() ? *verdicts : std::span<const absl::Status>()) {
        if (!verdict.ok()) {
          v1::RecordResponse::Refusal& refusal = *unsent_.add_refusals();
          refusal.set_record(settled_);
          refusal.set_code(verdict.raw_code());
          refusal.set_message(Message(verdict));
        }
        unsent_.set_settled(++settled_);
      }
    }
    Wake();
  }

  bool begun_ = false;
  absl::Status refusal_;  // Once it is not OK, nothing more is read.
  std::mutex mutex_;
  absl::Status failure_;  // Likewise, and nothing more is acknowledged.
  v1::RecordResponse unsent_;
  uint64_t settled_ = 0;
  size_t unsettled_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Call> NewRecordCall(const Call::Door& door) {
  return std::make_unique<RecordCall>(door);
}

}  // namespace reel
