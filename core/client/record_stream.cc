#include "core/client/record_stream.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/client/endpoints.h"
#include "core/client/tokens.h"
#include "core/match/status.h"
#include "reel/v1/service.grpc.pb.h"

namespace reel {
namespace {

// gRPC's cost is per message, so each carries all that is waiting, up to these.
constexpr size_t kRequestBytes = 512 << 10;
constexpr int kRequestRecords = 1024;
constexpr Duration kRetry(100);
// So that a backend that hands out bad tokens is not hammered for more.
constexpr Duration kRetryForToken(1000);

class RecordStream final : public RecordChannel {
 public:
  RecordStream(std::shared_ptr<Endpoints> endpoints, std::shared_ptr<Tokens> tokens)
      : endpoints_(std::move(endpoints)), tokens_(std::move(tokens)), thread_([this] { Run(); }) {}

  ~RecordStream() override {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    if (context_ != nullptr) context_->TryCancel();
    changed_.notify_all();
  }

  void Send(v1::Record record, Settled settled) override {
    if (!endpoints_->status().ok()) return settled(endpoints_->status());
    const std::lock_guard lock(mutex_);
    unsettled_.push_back({std::move(record), std::move(settled)});
    changed_.notify_all();
  }

  absl::Status trouble() const override {
    const std::lock_guard lock(mutex_);
    return trouble_;
  }

 private:
  using Stream = grpc::ClientReaderWriter<v1::RecordRequest, v1::RecordResponse>;

  struct Waiting {
    v1::Record record;
    Settled settled;
  };

  void Run() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return stopping_ || !unsettled_.empty(); });
      if (stopping_) return;
      lock.unlock();
      const absl::StatusOr<std::string> token = tokens_->Current();
      const absl::Status outcome = token.ok() ? Converse(*token) : token.status();
      const bool refused = absl::IsUnauthenticated(outcome);
      const bool hopeless =
          refused ? !tokens_->Drop(*token)
                  : absl::IsPermissionDenied(outcome) || absl::IsInvalidArgument(outcome);
      lock.lock();
      for (; hopeless && !unsettled_.empty(); unsettled_.pop_front())
        unsettled_.front().settled(outcome);
      const bool refused_again = refused && absl::IsUnauthenticated(trouble_);
      trouble_ = outcome;
      changed_.wait_for(lock, refused_again || !token.ok() ? kRetryForToken : kRetry,
                        [&] { return stopping_; });
    }
  }

  // One stream, from its opening until it breaks.
  absl::Status Converse(const std::string& token) {
    {
      const std::lock_guard lock(mutex_);
      if (stopping_) return absl::CancelledError();
      context_ = NewContext(token);
      sent_ = 0;
      broken_ = false;
    }
    const size_t endpoint = endpoints_->Pick();
    v1::Recording::Stub stub(endpoints_->at(endpoint).channel);
    const std::unique_ptr<Stream> stream = stub.Record(context_.get());
    std::thread listener([&] { Listen(*stream); });
    for (v1::RecordRequest request; NextRequest(request) && stream->Write(request);)
      request.Clear();
    listener.join();
    return endpoints_->Conclude(endpoint, stream->Finish());
  }

  bool NextRequest(v1::RecordRequest& request) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || broken_ || sent_ < unsettled_.size(); });
    if (stopping_ || broken_) return false;
    for (size_t bytes = 0; sent_ < unsettled_.size() && request.records_size() < kRequestRecords;
         ++sent_) {
      bytes += unsettled_[sent_].record.ByteSizeLong();
      if (bytes > kRequestBytes && !request.records().empty()) break;
      *request.add_records() = unsettled_[sent_].record;
    }
    return true;
  }

  void Listen(Stream& stream) {
    uint64_t settled = 0;
    for (v1::RecordResponse response; stream.Read(&response);) {
      const std::lock_guard lock(mutex_);
      trouble_ = absl::OkStatus();
      auto refusal = response.refusals().begin();
      for (; settled < response.settled() && sent_ > 0; ++settled, --sent_) {
        absl::Status verdict;
        if (refusal != response.refusals().end() && refusal->record() == settled) {
          verdict = {static_cast<absl::StatusCode>(refusal->code()), refusal->message()};
          ++refusal;
        }
        unsettled_.front().settled(verdict);
        unsettled_.pop_front();
      }
    }
    const std::lock_guard lock(mutex_);
    broken_ = true;
    changed_.notify_all();
  }

  const std::shared_ptr<Endpoints> endpoints_;
  const std::shared_ptr<Tokens> tokens_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Waiting> unsettled_;
  size_t sent_ = 0;  // How many of them have gone out on this stream.
  std::unique_ptr<grpc::ClientContext> context_;
  absl::Status trouble_;
  bool broken_ = false;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace

std::shared_ptr<RecordChannel> NewRecordStream(std::shared_ptr<Endpoints> endpoints,
                                               std::shared_ptr<Tokens> tokens) {
  return std::make_shared<RecordStream>(std::move(endpoints), std::move(tokens));
}

}  // namespace reel
