#include "core/remote/grpc/record_stream.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "core/base/status.h"
#include "core/remote/grpc/endpoints.h"
#include "core/remote/token_cache.h"
#include "reel/v1/service.grpc.pb.h"

namespace reel {
namespace {

constexpr Duration kRetry(100);
// So that a backend that hands out bad tokens is not hammered for more.
constexpr Duration kRetryForToken(1000);

class RecordStream final : public RecordChannel {
 public:
  RecordStream(std::shared_ptr<Endpoints> endpoints, std::shared_ptr<TokenCache> tokens)
      : endpoints_(std::move(endpoints)), tokens_(std::move(tokens)), thread_([this] { Run(); }) {}

  ~RecordStream() override {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    if (context_ != nullptr) context_->TryCancel();
    changed_.notify_all();
  }

  absl::Status connection_status() const override {
    const std::lock_guard lock(mutex_);
    return connection_status_;
  }
  std::string service_name() const override { return endpoints_->service_name(); }

 private:
  using Stream = grpc::ClientReaderWriter<v1::RecordRequest, v1::RecordResponse>;

  void OnRecordQueued() override {
    if (!endpoints_->status().ok()) {
      RefuseAll(endpoints_->status());
      return;
    }
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  void Run() {
    if (!endpoints_->status().ok()) return;
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return stopping_ || has_unanswered(); });
      if (stopping_) return;
      lock.unlock();
      const absl::StatusOr<std::string> token = tokens_->Current();
      const absl::Status outcome = token.ok() ? Converse(*token) : token.status();
      // Nothing is given up on: the service may be given a key, or its clock be put right, and what
      // waits meanwhile goes to the spool.
      const bool refused = !token.ok() || absl::IsUnauthenticated(outcome) ||
                           absl::IsPermissionDenied(outcome) || absl::IsInvalidArgument(outcome);
      if (refused && token.ok()) tokens_->Drop(*token);
      lock.lock();
      const bool refused_again = refused && std::exchange(refused_, refused);
      const bool needs_help = refused && !tokens_->renewable();
      connection_status_ =
          needs_help || outcome.ok() ? outcome : Unavailable("{}", Message(outcome));
      changed_.wait_for(lock, refused_again ? kRetryForToken : kRetry, [&] { return stopping_; });
    }
  }

  // One stream, from its opening until it breaks.
  absl::Status Converse(const std::string& token) {
    {
      const std::lock_guard lock(mutex_);
      if (stopping_) return absl::CancelledError();
      context_ = NewContext(token);
      StartStream();
      broken_ = false;
    }
    const size_t endpoint = endpoints_->Pick();
    v1::Recording::Stub stub(endpoints_->at(endpoint).channel);
    const std::unique_ptr<Stream> stream = stub.Record(context_.get());
    std::thread listener([&] { Listen(*stream); });
    for (v1::RecordRequest request; WaitForRequest(request) && stream->Write(request);) {
    }
    listener.join();
    return endpoints_->Conclude(endpoint, stream->Finish());
  }

  bool WaitForRequest(v1::RecordRequest& request) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || broken_ || has_unsent(); });
    if (stopping_ || broken_) return false;
    request = NextRequest();
    return true;
  }

  void Listen(Stream& stream) {
    for (v1::RecordResponse response; stream.Read(&response);) {
      const std::lock_guard lock(mutex_);
      connection_status_ = absl::OkStatus();
      refused_ = false;
      HandleResponse(response);
    }
    const std::lock_guard lock(mutex_);
    broken_ = true;
    changed_.notify_all();
  }

  const std::shared_ptr<Endpoints> endpoints_;
  const std::shared_ptr<TokenCache> tokens_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::unique_ptr<grpc::ClientContext> context_;
  absl::Status connection_status_;
  bool refused_ = false;  // A token has been, since the service last answered.
  bool broken_ = false;
  bool stopping_ = false;
  std::jthread thread_;
};

}  // namespace

std::shared_ptr<RecordChannel> NewRecordStream(std::shared_ptr<Endpoints> endpoints,
                                               std::shared_ptr<TokenCache> tokens) {
  return std::make_shared<RecordStream>(std::move(endpoints), std::move(tokens));
}

}  // namespace reel
