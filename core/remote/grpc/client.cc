#include "reel/client.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "grpcpp/generic/generic_stub.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "core/port/mutex.h"
#include "core/remote/grpc/endpoints.h"
#include "core/remote/grpc/record_stream.h"
#include "core/remote/token_cache.h"
#include "core/remote/transport.h"

namespace reel {
namespace {

// One gRPC call, whose methods block.
class BlockingCall {
 public:
  BlockingCall(std::unique_ptr<grpc::ClientContext> context, Deadline deadline)
      : context_(std::move(context)) {
    if (deadline != Deadline::max()) {
      context_->set_deadline(std::chrono::system_clock::now() +
                             (deadline - Deadline::clock::now()));
    }
    context_->set_initial_metadata_corked(true);
  }

  ~BlockingCall() {
    if (call_ == nullptr) return;
    Cancel();
    Finish();
  }

  void Send(const Endpoint& endpoint, std::string_view route, const std::string& request) {
    call_ = grpc::GenericStub(endpoint.channel)
                .PrepareCall(context_.get(), std::string(route), &queue_);
    call_->StartCall(nullptr);  // Corked, so it completes with the write.
    grpc::Slice slice(request);
    call_->WriteLast(grpc::ByteBuffer(&slice, 1), {}, this);
    Await();
  }

  std::optional<grpc::Slice> Read() {
    grpc::ByteBuffer buffer;
    grpc::Slice bytes;
    call_->Read(&buffer, this);
    if (!Await() || !buffer.DumpToSingleSlice(&bytes).ok()) return std::nullopt;
    return bytes;
  }

  grpc::Status Finish() {
    grpc::Status status;
    call_->Finish(&status, this);
    Await();
    call_.reset();
    return status;
  }

  void Cancel() { context_->TryCancel(); }

 private:
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue_.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue_;
  const std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
};

// A call with retries. Until the first message arrives, it tries each address once, and one fresh
// token. A call that was reset, as a load balancer does when it has just lost a backend, is tried a
// few times more.
class GrpcClientCall final : public ClientCall {
 public:
  GrpcClientCall(std::shared_ptr<Endpoints> endpoints, std::shared_ptr<TokenCache> tokens,
                 std::string_view route, std::string request, Deadline deadline)
      : endpoints_(std::move(endpoints)),
        tokens_(std::move(tokens)),
        route_(route),
        request_(std::move(request)),
        deadline_(deadline) {}

  absl::StatusOr<bool> Receive(google::protobuf::MessageLite& message) override {
    while (!outcome_) {
      if (attempt_ == nullptr) REEL_RETURN_IF_ERROR(StartCall());
      if (const std::optional<grpc::Slice> bytes = attempt_->Read()) {
        answered_ = true;
        const std::string_view text(reinterpret_cast<const char*>(bytes->begin()), bytes->size());
        if (ParseQuietly(text, message)) return true;
        return DataLoss("the service's answer is not a {}", message.GetTypeName());
      }
      const grpc::Status outcome = attempt_->Finish();
      const absl::Status status = endpoints_->HandleOutcome(endpoint_, outcome);
      {
        const MutexLock lock(mutex_);
        attempt_.reset();
      }
      if (!PrepareToTryAgain(outcome)) outcome_ = status;
    }
    REEL_RETURN_IF_ERROR(*outcome_);
    return false;
  }

  void Cancel() override {
    const MutexLock lock(mutex_);
    cancelled_ = true;
    if (attempt_ != nullptr) attempt_->Cancel();
    interrupted_.notify_all();
  }

 private:
  // Returns false if trying again would not help. It may pause first.
  bool PrepareToTryAgain(const grpc::Status& outcome) {
    constexpr int kMaxResets = 4;
    constexpr Duration kFirstResetPause(25);
    const grpc::StatusCode code = outcome.error_code();
    if (code == grpc::UNAUTHENTICATED) {
      tokens_->Invalidate(token_);
      if (!tokens_->renewable() || answered_ || renewed_) return false;
      renewed_ = true;
      return true;
    }
    if (answered_) return false;
    if (code == grpc::UNAVAILABLE) {
      ++unreachable_count_;
      if (unreachable_count_ < endpoints_->size()) return true;
    }

    // A reset shows as any of these, depending on the code that it carries.
    const bool was_reset = (code == grpc::UNAVAILABLE && !WasNeverConnected(outcome)) ||
                           code == grpc::INTERNAL || code == grpc::CANCELLED;
    if (!was_reset || resets_ == kMaxResets) return false;
    const Duration pause = kFirstResetPause * (1 << resets_);
    ++resets_;
    MutexLock lock(mutex_);
    interrupted_.wait_for(lock, pause,
                          [&]() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return cancelled_; });
    return !cancelled_;
  }

  absl::Status StartCall() {
    REEL_RETURN_IF_ERROR(endpoints_->status());
    REEL_ASSIGN_OR_RETURN(token_, tokens_->Current());
    endpoint_ = endpoints_->Pick();
    {
      const MutexLock lock(mutex_);
      if (cancelled_) return absl::CancelledError("the read was cancelled");
      attempt_ = std::make_unique<BlockingCall>(NewContext(token_), deadline_);
    }
    attempt_->Send(endpoints_->at(endpoint_), route_, request_);
    return absl::OkStatus();
  }

  const std::shared_ptr<Endpoints> endpoints_;
  const std::shared_ptr<TokenCache> tokens_;
  const std::string_view route_;
  const std::string request_;
  const Deadline deadline_;
  std::string token_;
  size_t endpoint_ = 0;
  size_t unreachable_count_ = 0;
  int resets_ = 0;
  bool renewed_ = false;
  bool answered_ = false;
  std::optional<absl::Status> outcome_;

  Mutex mutex_;
  std::condition_variable interrupted_;
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
  // Only the receiving thread changes this, with the mutex held, so that thread may use it without.
  std::unique_ptr<BlockingCall> attempt_;
};

class GrpcTransport final : public Transport {
 public:
  GrpcTransport(std::shared_ptr<Endpoints> endpoints, std::string token, TokenSource renew)
      : endpoints_(std::move(endpoints)),
        tokens_(std::make_shared<TokenCache>(std::move(token), std::move(renew))) {}

  std::unique_ptr<ClientCall> Call(std::string_view route, std::string request,
                                   Deadline deadline) override {
    return std::make_unique<GrpcClientCall>(endpoints_, tokens_, route, std::move(request),
                                            deadline);
  }

  std::shared_ptr<RecordChannel> Records() override {
    std::call_once(records_created_, [&] { records_ = NewRecordStream(endpoints_, tokens_); });
    return records_;
  }

  std::shared_ptr<Transport> WithTokens(TokenSource tokens) override {
    return std::make_shared<GrpcTransport>(endpoints_, "", std::move(tokens));
  }

 private:
  const std::shared_ptr<Endpoints> endpoints_;
  const std::shared_ptr<TokenCache> tokens_;
  std::once_flag records_created_;
  std::shared_ptr<RecordChannel> records_;
};

}  // namespace

std::unique_ptr<Service> Connect(const std::string& addresses, const ClientOptions& options) {
  return NewService(std::make_shared<GrpcTransport>(std::make_shared<Endpoints>(addresses, options),
                                                    options.token, options.renew_token),
                    {.call = options.call_timeout, .outage = options.outage_timeout});
}

}  // namespace reel
