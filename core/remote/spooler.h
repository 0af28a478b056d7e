// Feeds one writer's records to a send queue, and saves them in a spool while the service is not
// taking them.
//
// A pending record is in one of three places. From the oldest to the newest, they are the send
// queue, the spool alone, and a list in memory behind a spool that is full. In an outage the spool
// has the send queue's records too, so that a crash loses none.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/file/spool.h"
#include "core/port/mutex.h"
#include "core/remote/send_queue.h"
#include "core/remote/spool_delivery.h"

namespace reel {

// Safe to use from any thread. The const methods never wait for the disk.
class Spooler {
 public:
  explicit Spooler(std::shared_ptr<RecordChannel> channel);
  ~Spooler() { Close(); }

  void SetLimits(const SinkLimits& limits);
  // Requires: the first record is the claim.
  void Add(v1::Record record);
  // Sends, spools and retries whatever is due. Call it several times a second.
  void Maintain();
  // Spools what is pending, and then waits for a few seconds while the service is taking it.
  void Close();

  // Whether a record that is added now would be sent at once, to a service that is answering.
  bool keeping_up() const;

  // These are as in ChunkSink.
  absl::Status status() const;
  size_t memory_bytes() const;
  size_t pending_bytes() const;
  absl::Status Drain(size_t bytes, Duration timeout);
  absl::Status SavePending(const std::filesystem::path& path);

 private:
  using Clock = std::chrono::steady_clock;
  using RecordVisitor = std::function<absl::Status(const SharedRecord&)>;

  // Moves records towards the send queue, as far as there is room.
  void Advance() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SpoolWaiting() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SendFromSpool() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SendWaiting() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool CanSend() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void RetryClaim() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WarnOfServiceErrors() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void WarnIfError(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void DeliverOldSpools() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  bool NeedsSpool() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool SpoolHasUnsent() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool Fits(const Spool& spool, const v1::Record& record) const
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void SyncSpool() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void ReplaceSpool() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  absl::Status MoveSpoolTo(const std::filesystem::path& directory)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Visits the records that only the spool has, leaving out any that are damaged.
  absl::Status VisitUnsent(const RecordVisitor& visit) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  void WaitForService(Clock::time_point deadline) ABSL_LOCKS_EXCLUDED(mutex_);

  const std::shared_ptr<RecordChannel> channel_;
  SendQueue queue_;
  // A record that moves is counted in its new place before it is taken off the old one.
  std::atomic<size_t> waiting_bytes_ = 0;
  std::atomic<size_t> unsent_bytes_ = 0;  // Of the records that only the spool has.

  Mutex mutex_;
  SinkLimits limits_ ABSL_GUARDED_BY(mutex_);
  SharedRecord claim_ ABSL_GUARDED_BY(mutex_);
  std::deque<SharedRecord> waiting_ ABSL_GUARDED_BY(mutex_);
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  Clock::time_point claim_retried_ ABSL_GUARDED_BY(mutex_);
  absl::Status last_connection_warning_ ABSL_GUARDED_BY(mutex_);

  std::vector<std::filesystem::path> directories_ ABSL_GUARDED_BY(mutex_);  // The best is first.
  std::unique_ptr<Spool> spool_ ABSL_GUARDED_BY(mutex_);
  uint64_t unsent_offset_ ABSL_GUARDED_BY(mutex_) = 0;
  bool spool_lacks_sent_records_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status spool_error_ ABSL_GUARDED_BY(mutex_);  // Until a sound spool has taken its place.
  Clock::time_point spool_synced_ ABSL_GUARDED_BY(mutex_);

  bool looked_for_old_spools_ ABSL_GUARDED_BY(mutex_) = false;
  std::optional<SpoolDelivery> delivery_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace reel
