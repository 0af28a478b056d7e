// One writer's records, from when they are made until they are acknowledged. They stand in three
// lines, oldest first: in flight, in the spool alone, and waiting behind a spool that is full. In
// an outage the spool has those in flight too, so that a crash loses none.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "core/remote/in_flight.h"
#include "core/remote/record_sink.h"
#include "core/file/spool.h"
#include "core/remote/spool_delivery.h"

namespace reel {

// Safe to use from any thread. What only looks never waits for the disk.
class Backlog {
 public:
  explicit Backlog(std::shared_ptr<RecordChannel> channel) : channel_(std::move(channel)) {}
  ~Backlog() { Close(); }

  void Allow(const SinkLimits& limits);
  // The claim comes first.
  void Add(v1::Record record);
  void Tend();
  // Spools what is pending, and then waits for a few seconds while the service is taking it.
  void Close();

  // Whether a record that is added now would be sent at once, to a service that is answering.
  bool keeping_up() const;
  absl::Status status() const;
  size_t memory_bytes() const;
  size_t pending_bytes() const;
  absl::Status Drain(size_t bytes, Duration patience);
  absl::Status Save(const std::filesystem::path& path);

 private:
  using Clock = std::chrono::steady_clock;
  using RecordVisitor = std::function<absl::Status(const SharedRecord&)>;

  struct Flight {
    SharedRecord record;
    Clock::time_point since;
  };

  // Shared with the channel, which may settle records after the backlog has gone.
  struct Books {
    void Settle(const v1::Record& record, const absl::Status& verdict);

    std::mutex mutex;
    std::deque<Flight> flights;  // One that stops the rest stays, with all that follow it.
    absl::Status status;
    absl::Status no_room;  // The service's refusal of the claim, until that is sent again.
    absl::Status refusal;  // Of a record that was left out, until a warning has told of it.
    std::atomic<size_t> unacknowledged_bytes = 0;
    std::atomic<size_t> flight_bytes = 0;
    std::atomic<bool> answered = false;  // The service has accepted something.
    InFlight unsettled;
  };

  // These need the mutex.
  void Advance();
  void FlyFromSpool();
  bool CanFly() const;
  void Fly(const SharedRecord& record);
  void Send(const SharedRecord& record);
  void RetryClaim();
  void WarnOfTrouble();
  void Warn(const absl::Status& trouble);
  void DeliverOldSpools();

  bool NeedsSpool() const;
  void SpoolWaiting();
  void SecureSpool();
  void ReplaceSpool();
  absl::Status MoveSpoolTo(const std::filesystem::path& directory);
  absl::Status VisitUnsent(const RecordVisitor& visit) const;
  uint64_t spool_limit() const { return ending_ ? UINT64_MAX : limits_.spool_bytes; }
  bool spool_has_unsent() const { return spool_ != nullptr && unsent_offset_ < spool_->size(); }

  void AwaitService(Clock::time_point deadline);
  std::deque<Flight> flights() const;
  absl::Status no_room() const;

  const std::shared_ptr<RecordChannel> channel_;
  const std::shared_ptr<Books> books_ = std::make_shared<Books>();
  std::atomic<size_t> waiting_bytes_ = 0;

  std::mutex mutex_;
  SinkLimits limits_;
  SharedRecord claim_;
  std::deque<SharedRecord> waiting_;
  bool ending_ = false;
  bool closed_ = false;
  Clock::time_point claimed_;
  absl::Status warned_;  // Of the service.

  std::vector<std::filesystem::path> directories_;  // For the spool, the best first.
  std::unique_ptr<Spool> spool_;
  uint64_t unsent_offset_ = 0;
  std::atomic<size_t> unsent_bytes_ = 0;  // Of the records that only the spool has.
  bool spool_lacks_flights_ = false;
  absl::Status spool_fault_;  // Until a sound spool has taken its place.
  Clock::time_point spool_checked_;

  bool looked_for_old_spools_ = false;
  std::optional<SpoolDelivery> delivery_;
};

}  // namespace reel
