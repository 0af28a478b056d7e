#include "reel/client.h"

#include <functional>
#include <mutex>

#include "core/client/endpoints.h"
#include "core/client/record_stream.h"
#include "core/match/catalog_service.h"
#include "core/match/highlights.h"
#include "core/match/kill_cam.h"
#include "core/match/response_stream.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "reel/v1/service.grpc.pb.h"

namespace reel {
namespace {

using Clock = std::chrono::system_clock;

class RemoteStream final : public ResponseStream {
 public:
  using Reader = grpc::ClientReader<v1::ReadResponse>;
  using Call = std::function<std::unique_ptr<Reader>(v1::Playback::Stub&, grpc::ClientContext*)>;

  // A request that is not valid fails with `refusal`, and is never sent.
  RemoteStream(std::shared_ptr<Endpoints> endpoints, absl::Status refusal,
               std::optional<Duration> timeout, Call call)
      : endpoints_(std::move(endpoints)), call_(std::move(call)) {
    refusal.Update(endpoints_->status());
    if (!refusal.ok()) outcome_ = std::move(refusal);
    if (timeout) deadline_ = Clock::now() + *timeout;
  }

  ~RemoteStream() override {
    Cancel();
    if (reader_ != nullptr) reader_->Finish();
  }

  void Cancel() override {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    if (context_ != nullptr) context_->TryCancel();
  }

 private:
  absl::StatusOr<bool> Receive(v1::ReadResponse& response) override {
    while (!outcome_) {
      if (reader_ == nullptr) Dial();
      if (reader_->Read(&response)) {
        attempts_ = endpoints_->size();  // Another node would start again from the beginning.
        return true;
      }
      const absl::Status status =
          endpoints_->Conclude(endpoint_, std::exchange(reader_, nullptr)->Finish());
      if (absl::IsUnavailable(status) && attempts_ < endpoints_->size()) continue;
      outcome_ = absl::IsDeadlineExceeded(status) ? ClipTimedOut() : status;
    }
    REEL_RETURN_IF_ERROR(*outcome_);
    return false;
  }

  // Opening a call blocks until it has connected, so it waits for the first read.
  void Dial() {
    {
      const std::lock_guard lock(mutex_);
      context_ = endpoints_->NewContext();
      context_->set_deadline(deadline_);
      if (cancelled_) context_->TryCancel();
    }
    ++attempts_;
    endpoint_ = endpoints_->Pick();
    reader_ = call_(endpoints_->at(endpoint_).playback, context_.get());
  }

  const std::shared_ptr<Endpoints> endpoints_;
  const Call call_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::optional<absl::Status> outcome_;
  size_t endpoint_ = 0;
  size_t attempts_ = 0;
  std::mutex mutex_;
  bool cancelled_ = false;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<Reader> reader_;
};

class RemoteService final : public CatalogService {
 public:
  RemoteService(const std::string& addresses, ClientOptions options)
      : endpoints_(std::make_shared<Endpoints>(addresses, std::move(options))) {}

  std::unique_ptr<ChunkStream> Read(const ReadRequest& request) override {
    return std::make_unique<RemoteStream>(
        endpoints_, CheckName("the match's id", request.match), request.timeout,
        [wire = ToWire(request)](v1::Playback::Stub& stub, auto* context) {
          return stub.Read(context, wire);
        });
  }

  std::unique_ptr<ChunkStream> KillCam(const KillCamRequest& request) override {
    absl::Status refusal = CheckName("the match's id", request.match);
    refusal.Update(Validate(request));
    return std::make_unique<RemoteStream>(
        endpoints_, refusal, request.timeout,
        [wire = ToWire(request)](v1::Playback::Stub& stub, auto* context) {
          return stub.KillCam(context, wire);
        });
  }

  std::unique_ptr<ChunkSink> NewSink() override {
    std::call_once(recording_, [&] { records_ = NewRecordStream(endpoints_); });
    return NewRecordSink(records_);
  }

 private:
  using Catalog = v1::Catalog::Stub;

  absl::StatusOr<v1::MatchInfo> Ask(const v1::GetMatchRequest& request) override {
    return Call(&Catalog::GetMatch, request);
  }
  absl::StatusOr<v1::ListMatchesResponse> Ask(const v1::ListMatchesRequest& request) override {
    return Call(&Catalog::ListMatches, request);
  }
  absl::StatusOr<v1::ListEventsResponse> Ask(const v1::ListEventsRequest& request) override {
    return Call(&Catalog::ListEvents, request);
  }
  absl::StatusOr<v1::ListHighlightsResponse> Ask(const v1::ListHighlightsRequest& request,
                                                 Duration timeout) override {
    absl::StatusOr<v1::ListHighlightsResponse> page =
        Call(&Catalog::ListHighlights, request, timeout);
    if (request.has_through_tick() && absl::IsDeadlineExceeded(page.status()))
      return HighlightsTimedOut();
    return page;
  }

  template <class Request, class Response>
  absl::StatusOr<Response> Call(grpc::Status (Catalog::*method)(grpc::ClientContext*,
                                                                const Request&, Response*),
                                const Request& request,
                                std::optional<Duration> patience = std::nullopt) {
    absl::Status status = endpoints_->status();
    const Duration timeout = patience.value_or(endpoints_->options().call_timeout);
    for (size_t attempt = 0; attempt < endpoints_->size(); ++attempt) {
      const std::unique_ptr<grpc::ClientContext> context = endpoints_->NewContext();
      context->set_deadline(Clock::now() + timeout);
      const size_t endpoint = endpoints_->Pick();
      Catalog& catalog = endpoints_->at(endpoint).catalog;
      Response response;
      status = endpoints_->Conclude(endpoint, (catalog.*method)(context.get(), request, &response));
      if (status.ok()) return response;
      if (!absl::IsUnavailable(status)) break;
    }
    if (!absl::IsDeadlineExceeded(status)) return status;
    return DeadlineExceeded("reeld gave no answer within {:g} s", timeout.count() / 1000.0);
  }

  const std::shared_ptr<Endpoints> endpoints_;
  std::once_flag recording_;
  std::shared_ptr<RecordChannel> records_;
};

}  // namespace

std::unique_ptr<Service> Connect(const std::string& addresses, ClientOptions options) {
  return std::make_unique<RemoteService>(addresses, std::move(options));
}

}  // namespace reel
