// One writer's records, from when they are made until they are acknowledged. They stand in three
// lines, oldest first: in flight, in the spool alone, and waiting behind a spool that is full. In
// an outage the spool has those in flight too, so that a crash loses none.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>

#include "core/match/in_flight.h"
#include "core/match/spool.h"

namespace reel {

// Safe to use from any thread. What only looks never waits for the disk.
class Backlog {
 public:
  explicit Backlog(std::shared_ptr<RecordChannel> channel) : channel_(std::move(channel)) {}
  // Leaves whatever is pending in the spool.
  ~Backlog();

  absl::Status Allow(const SinkLimits& limits);
  // The claim comes first.
  void Add(v1::Record record);
  void Tend();

  absl::Status status() const;
  size_t memory_bytes() const;
  size_t pending_bytes() const;
  absl::Status Drain(size_t bytes, Duration patience);
  absl::Status Save(const std::filesystem::path& path);

 private:
  using Clock = std::chrono::steady_clock;

  struct Flight {
    SharedRecord record;
    Clock::time_point since;
  };

  // Shared with the channel, which may settle records after the backlog has gone.
  struct Books {
    std::mutex mutex;
    std::deque<Flight> flights;  // A refused one stays, with all that follow it.
    absl::Status status;
    std::atomic<size_t> unacknowledged_bytes = 0;
    std::atomic<size_t> flight_bytes = 0;
    InFlight unsettled;
  };

  // These need the mutex.
  void Advance();
  bool NeedsSpool() const;
  void OpenSpool();
  void SpoolWaiting(uint64_t limit);
  bool CanFly() const;
  void Fly(const SharedRecord& record);
  bool spool_has_unsent() const { return spool_ != nullptr && unsent_offset_ < spool_->size(); }

  std::deque<Flight> flights() const;

  const std::shared_ptr<RecordChannel> channel_;
  const std::shared_ptr<Books> books_ = std::make_shared<Books>();
  std::atomic<size_t> waiting_bytes_ = 0;

  std::mutex mutex_;
  SinkLimits limits_;
  SharedRecord claim_;
  std::unique_ptr<Spool> spool_;
  uint64_t unsent_offset_ = 0;
  bool spool_full_ = false;
  Clock::time_point synced_;
  std::deque<SharedRecord> waiting_;
  bool ending_ = false;
};

}  // namespace reel
