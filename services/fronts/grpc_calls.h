// The calls of the gRPC front that stream or wait. Each owns itself until gRPC is done with it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "grpcpp/support/server_callback.h"

#include "core/match/status.h"
#include "services/fronts/task_pool.h"
#include "services/node.h"

namespace reel {

// The two libraries number their codes alike.
inline grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), Message(status)};
}

class RecordCall final : public grpc::ServerBidiReactor<v1::RecordRequest, v1::RecordResponse> {
 public:
  static RecordCall* Start(Node& node) {
    const auto call = std::make_shared<RecordCall>(node);
    call->self_ = call;
    const std::lock_guard lock(call->mutex_);
    call->Proceed();
    return call.get();
  }

  explicit RecordCall(Node& node) : node_(node) {}

 private:
  // A writer that outruns the disk is held back by gRPC's flow control.
  static constexpr size_t kMaxUnsettledBytes = 4 << 20;
  static constexpr size_t kRecordOverhead = 256;
  static constexpr int kMaxRecords = 4096;  // In one request, and refused but not yet reported.

  void OnReadDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    reading_ = false;
    if (ok && request_.records_size() > kMaxRecords) {
      End(InvalidArgument("a request may carry {} records", kMaxRecords));
    }
    if (!ok) End(absl::OkStatus());
    if (!outcome_) {
      const size_t bytes =
          request_.ByteSizeLong() + kRecordOverhead * (request_.records_size() + 1);
      unsettled_bytes_ += bytes;
      auto& records = *request_.mutable_records();
      node_.Submit(
          {std::make_move_iterator(records.begin()), std::make_move_iterator(records.end())},
          [self = self_, bytes](const auto& verdicts) { self->Settle(bytes, verdicts); });
    }
    Proceed();
  }

  void Settle(size_t bytes, const absl::StatusOr<std::span<const absl::Status>>& verdicts) {
    const std::lock_guard lock(mutex_);
    unsettled_bytes_ -= bytes;
    if (!verdicts.ok()) {
      broken_ = true;
      outcome_ = Unavailable("{}", Message(verdicts.status()));
    }
    for (const absl::Status& verdict : broken_ ? std::span<const absl::Status>() : *verdicts) {
      if (!verdict.ok()) {
        v1::RecordResponse::Refusal& refusal = *unsent_.add_refusals();
        refusal.set_record(settled_);
        refusal.set_code(verdict.raw_code());
        refusal.set_message(Message(verdict));
      }
      unsent_.set_settled(++settled_);
    }
    Proceed();
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    writing_ = false;
    if (!ok) {
      broken_ = true;
      End(absl::CancelledError());
    }
    Proceed();
  }

  void OnDone() override { const auto last = std::move(self_); }

  void End(absl::Status outcome) {
    if (!outcome_) outcome_ = std::move(outcome);
  }

  // Starts whatever can be started.
  void Proceed() {
    if (finished_) return;
    if (!reading_ && !outcome_ && unsettled_bytes_ < kMaxUnsettledBytes &&
        unsent_.refusals_size() < kMaxRecords) {
      reading_ = true;
      StartRead(&request_);
    }
    if (writing_) return;
    if (!broken_ && unsent_.settled() > 0) {
      writing_ = true;
      response_ = std::exchange(unsent_, {});
      StartWrite(&response_);
    } else if (outcome_ && unsettled_bytes_ == 0) {
      finished_ = true;
      Finish(ToGrpc(*outcome_));
    }
  }

  Node& node_;
  std::shared_ptr<RecordCall> self_;
  std::mutex mutex_;
  v1::RecordRequest request_;
  v1::RecordResponse response_;
  v1::RecordResponse unsent_;
  uint64_t settled_ = 0;
  size_t unsettled_bytes_ = 0;
  std::optional<absl::Status> outcome_;  // Once set, nothing more is read.
  bool broken_ = false;                  // Nothing more is acknowledged.
  bool reading_ = false;
  bool writing_ = false;
  bool finished_ = false;
};

// A call that asks the node again, on the pool, each time that its match has changed. It holds no
// thread while it waits, and is never asking twice at once.
template <class Reactor>
class PollingCall : public Reactor {
 public:
  template <class Call, class... Arguments>
  static Call* Start(Arguments&&... arguments) {
    const auto call = std::make_shared<Call>(std::forward<Arguments>(arguments)...);
    call->self_ = call;
    call->Wake();
    return call.get();
  }

 protected:
  explicit PollingCall(TaskPool& pool) : pool_(pool) {}

  // It ends by calling Finish, Rest, or whatever leads to Resume.
  virtual void Pump() = 0;

  void Wake() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(woken_, true) || !resting_) return;
    Schedule();
  }

  // Until the next Wake, which may have come already.
  void Rest() {
    const std::lock_guard lock(mutex_);
    resting_ = true;
    if (woken_) Schedule();
  }

  void Resume() {
    const std::lock_guard lock(mutex_);
    Schedule();
  }

  void OnCancel() final {
    cancelled_ = true;
    Wake();
  }

  bool cancelled() const { return cancelled_; }

 private:
  void Schedule() {
    resting_ = woken_ = false;
    pool_.Post([self = self_] { self->Pump(); });
  }

  void OnDone() final { const auto last = std::move(self_); }

  TaskPool& pool_;
  std::shared_ptr<PollingCall> self_;
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  bool resting_ = true;
  bool woken_ = false;
};

// Holds one response at a time, so a client that stops reading costs no more than that.
class ClipCall final : public PollingCall<grpc::ServerWriteReactor<v1::ReadResponse>> {
 public:
  ClipCall(Node& node, TaskPool& pool, ClipRequest request)
      : PollingCall(pool), node_(node), request_(std::move(request)) {}

 private:
  absl::StatusOr<Cursor::Progress> Poll() {
    if (cancelled()) return absl::CancelledError();
    if (!reading_) {
      REEL_ASSIGN_OR_RETURN(reading_, node_.Read(request_, [this] { Wake(); }));
    }
    return reading_->cursor.Poll(response_);
  }

  void Pump() override {
    const absl::StatusOr<Cursor::Progress> progress = Poll();
    if (!progress.ok() || *progress == Cursor::Progress::kDone) {
      reading_.reset();
      Finish(ToGrpc(progress.status()));
    } else if (*progress == Cursor::Progress::kResponse) {
      StartWrite(&response_);
    } else {
      Rest();
    }
  }

  void OnWriteDone(bool ok) override {
    if (!ok) OnCancel();
    Resume();
  }

  Node& node_;
  const ClipRequest request_;
  std::optional<Reading> reading_;
  v1::ReadResponse response_;
};

class HighlightsCall final : public PollingCall<grpc::ServerUnaryReactor> {
 public:
  HighlightsCall(Node& node, TaskPool& pool, const v1::ListHighlightsRequest& request,
                 v1::ListHighlightsResponse& response)
      : PollingCall(pool), node_(node), request_(request), response_(response) {}

 private:
  void Pump() override {
    if (!watch_) watch_ = node_.Watch(request_.match(), [this] { Wake(); });
    absl::StatusOr<std::optional<v1::ListHighlightsResponse>> page = absl::CancelledError();
    if (!cancelled()) page = node_.ListHighlights(request_);
    if (page.ok() && !*page) return Rest();
    watch_.reset();
    if (page.ok()) response_ = **std::move(page);
    Finish(ToGrpc(page.status()));
  }

  Node& node_;
  const v1::ListHighlightsRequest& request_;
  v1::ListHighlightsResponse& response_;
  std::optional<Watchers::Watch> watch_;
};

}  // namespace reel
