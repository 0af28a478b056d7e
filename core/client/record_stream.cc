#include "core/client/record_stream.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/client/endpoints.h"
#include "core/client/tokens.h"
#include "core/match/outbox.h"
#include "core/match/status.h"
#include "reel/v1/service.grpc.pb.h"

namespace reel {
namespace {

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

  void Send(SharedRecord record, Settled settled) override {
    if (!endpoints_->status().ok()) return settled(endpoints_->status());
    const std::lock_guard lock(mutex_);
    outbox_.Add(std::move(record), std::move(settled));
    changed_.notify_all();
  }

  absl::Status trouble() const override {
    const std::lock_guard lock(mutex_);
    return trouble_;
  }

 private:
  using Stream = grpc::ClientReaderWriter<v1::RecordRequest, v1::RecordResponse>;

  void Run() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return stopping_ || !outbox_.empty(); });
      if (stopping_) return;
      lock.unlock();
      const absl::StatusOr<std::string> token = tokens_->Current();
      const absl::Status outcome = token.ok() ? Converse(*token) : token.status();
      const bool refused = absl::IsUnauthenticated(outcome);
      const bool hopeless =
          refused ? !tokens_->Drop(*token)
                  : absl::IsPermissionDenied(outcome) || absl::IsInvalidArgument(outcome);
      lock.lock();
      if (hopeless) outbox_.RefuseAll(outcome);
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
      outbox_.Restart();
      broken_ = false;
    }
    const size_t endpoint = endpoints_->Pick();
    v1::Recording::Stub stub(endpoints_->at(endpoint).channel);
    const std::unique_ptr<Stream> stream = stub.Record(context_.get());
    std::thread listener([&] { Listen(*stream); });
    for (v1::RecordRequest request; NextRequest(request) && stream->Write(request);) {
    }
    listener.join();
    return endpoints_->Conclude(endpoint, stream->Finish());
  }

  bool NextRequest(v1::RecordRequest& request) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || broken_ || outbox_.has_unsent(); });
    if (stopping_ || broken_) return false;
    request = outbox_.NextRequest();
    return true;
  }

  void Listen(Stream& stream) {
    for (v1::RecordResponse response; stream.Read(&response);) {
      const std::lock_guard lock(mutex_);
      trouble_ = absl::OkStatus();
      outbox_.Settle(response);
    }
    const std::lock_guard lock(mutex_);
    broken_ = true;
    changed_.notify_all();
  }

  const std::shared_ptr<Endpoints> endpoints_;
  const std::shared_ptr<Tokens> tokens_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Outbox outbox_;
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
