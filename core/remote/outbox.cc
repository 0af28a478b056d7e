#include "core/remote/outbox.h"

namespace reel {

v1::RecordRequest Outbox::NextRequest() {
  // gRPC's cost is per message, so each carries all that is waiting, up to these.
  constexpr size_t kBytes = 512 << 10;
  constexpr int kRecords = 1024;
  v1::RecordRequest request;
  for (size_t bytes = 0; has_unsent() && request.records_size() < kRecords; ++sent_) {
    const v1::Record& record = *unsettled_[sent_].record;
    bytes += record.GetCachedSize();
    if (bytes > kBytes && !request.records().empty()) break;
    *request.add_records() = record;
  }
  return request;
}

void Outbox::Settle(const v1::RecordResponse& response) {
  auto refusal = response.refusals().begin();
  for (; settled_ < response.settled() && sent_ > 0; ++settled_, --sent_) {
    absl::Status verdict;
    if (refusal != response.refusals().end() && refusal->record() == settled_) {
      verdict = {static_cast<absl::StatusCode>(refusal->code()), refusal->message()};
      ++refusal;
    }
    unsettled_.front().settled(verdict);
    unsettled_.pop_front();
  }
}

}  // namespace reel
