// Sending records to a service, whatever the transport.
//
// A SendQueue holds one sender's records until the service has answered for each. Any number of
// queues share a RecordChannel, which puts their records on one Record stream in the order in which
// they were pushed. services/ingest/record_session.h is the service's end of that stream.
#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "core/model/record.h"
#include "core/port/mutex.h"
#include "reel/sink.h"

namespace reel {

class RecordChannel;

// One thread at a time may call Push and Resume. The rest may be called from any thread.
// Sizes are as MemoryCostOf gives them.
class SendQueue {
 public:
  // Says whether a refusal halts the queue. A halted queue keeps the refused record and all that
  // follow it, whatever the service says of those.
  using IsFatal = bool (*)(const v1::Record& record, const absl::Status& refusal);

  struct Refusals {
    uint64_t count = 0;
    absl::Status first;
  };

  struct Halt {
    absl::Status refusal;  // OK unless the queue has halted.
    bool at_claim = false;
  };

  explicit SendQueue(std::shared_ptr<RecordChannel> channel, IsFatal is_fatal = nullptr);

  // Never blocks. The record is sent even if the queue is destroyed first.
  void Push(SharedRecord record);

  // Sends a halted queue's records again. Requires: unanswered_bytes() is 0.
  void Resume();

  // Blocks until at most `bytes` are unanswered. It gives up once no answer has come for as long as
  // `timeout`, and at once if the channel has an error that will not pass by itself.
  absl::Status WaitUntilUnanswered(size_t bytes, Duration timeout,
                                   const std::stop_token& stop = {}) const;

  // Gives the refusals since the last call that did not halt the queue.
  Refusals TakeRefusals();

  Halt halt() const;
  std::vector<SharedRecord> records() const;  // Oldest first.
  Duration oldest_age() const;                // 0 if it is empty.
  size_t bytes() const;
  size_t unanswered_bytes() const;  // The same as bytes(), unless it has halted.
  bool has_been_answered() const;   // Whether any record has left the queue.

 private:
  friend class RecordChannel;
  struct State;

  void Send(SharedRecord record);

  const std::shared_ptr<RecordChannel> channel_;
  const std::shared_ptr<State> state_;
};

// A transport derives from this, and moves the requests and responses. Safe to use from any thread.
class RecordChannel {
 public:
  virtual ~RecordChannel() = default;

  // Why records are not getting through, if that is known. It is Unavailable if that may pass with
  // no one's help.
  virtual absl::Status connection_status() const { return absl::OkStatus(); }
  // The same for every channel to one service, in any process. Empty if it has no lasting name.
  virtual std::string service_name() const { return ""; }

  // The rest is for the transport.

  bool has_unanswered() const;
  bool has_unsent() const;  // On the present stream.

  // Call it for each new stream. Every unanswered record is then sent again.
  void StartStream();
  v1::RecordRequest NextRequest();
  void HandleResponse(const v1::RecordResponse& response);
  // Answers for every record, when no stream can ever be opened.
  void RefuseAll(const absl::Status& refusal);

 private:
  friend class SendQueue;

  struct Entry {
    SharedRecord record;
    std::shared_ptr<SendQueue::State> queue;
  };

  // Tells the transport that there is more to send. It is called with no lock held, on the sender's
  // thread, and must not block.
  virtual void OnRecordQueued() = 0;

  void Enqueue(Entry entry);
  void AnswerOldest(const absl::Status& answer) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable Mutex mutex_;
  std::deque<Entry> unanswered_ ABSL_GUARDED_BY(mutex_);
  size_t sent_ ABSL_GUARDED_BY(mutex_) = 0;        // How many of those are on the present stream.
  uint64_t answered_ ABSL_GUARDED_BY(mutex_) = 0;  // On the present stream.
};

}  // namespace reel
