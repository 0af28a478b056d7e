#include "core/match/backlog.h"

#include <algorithm>
#include <limits>

#include "core/match/file_blocks.h"
#include "core/match/output_file.h"

namespace reel {
namespace {

// A record that has waited this long marks an outage. The spool is synced as often.
constexpr std::chrono::seconds kOutage(1);

size_t CostOf(const v1::Record& record) { return record.GetCachedSize() + kRecordOverhead; }

}  // namespace

Backlog::~Backlog() {
  ending_ = true;
  Advance();
  if (spool_ == nullptr) return;
  spool_full_ = false;
  SpoolWaiting(std::numeric_limits<uint64_t>::max());
  spool_->Sync();
}

absl::Status Backlog::Allow(const SinkLimits& limits) {
  if (!limits.spool_directory.empty()) REEL_RETURN_IF_ERROR(Spool::Prepare(limits.spool_directory));
  const std::lock_guard lock(mutex_);
  limits_ = limits;
  return absl::OkStatus();
}

void Backlog::Add(v1::Record record) {
  SharedRecord shared = Freeze(std::move(record));
  books_->unacknowledged_bytes += CostOf(*shared);
  waiting_bytes_ += CostOf(*shared);
  const std::lock_guard lock(mutex_);
  if (claim_ == nullptr) claim_ = shared;
  // A game server is often killed as its match ends.
  ending_ = ending_ || shared->has_end();
  waiting_.push_back(std::move(shared));
  Advance();
}

void Backlog::Tend() {
  const std::lock_guard lock(mutex_);
  Advance();
  if (spool_ == nullptr || Clock::now() - synced_ < kOutage) return;
  spool_->Sync();
  synced_ = Clock::now();
}

void Backlog::Advance() {
  if (!NeedsSpool()) {
    if (spool_ != nullptr) std::exchange(spool_, nullptr)->Remove();
  } else if (spool_ == nullptr) {
    OpenSpool();
  }
  if (spool_ != nullptr) SpoolWaiting(limits_.spool_bytes);
  while (spool_has_unsent() && CanFly()) {
    const absl::StatusOr<SharedRecord> record = spool_->Read(unsent_offset_);
    if (record.ok()) {
      Fly(*record);
    } else {
      const std::lock_guard lock(books_->mutex);
      books_->status.Update(record.status());
    }
  }
  for (; !waiting_.empty() && !spool_has_unsent() && CanFly(); waiting_.pop_front()) {
    Fly(waiting_.front());
    waiting_bytes_ -= CostOf(*waiting_.front());
  }
}

bool Backlog::NeedsSpool() const {
  if (limits_.spool_directory.empty() || pending_bytes() == 0) return false;
  if (ending_ || spool_has_unsent() || memory_bytes() > limits_.memory_bytes / 4) return true;
  const std::lock_guard lock(books_->mutex);
  return !books_->status.ok() ||
         (!books_->flights.empty() && Clock::now() - books_->flights.front().since > kOutage);
}

void Backlog::OpenSpool() {
  spool_ = Spool::Create(limits_.spool_directory, *claim_);
  if (spool_ == nullptr) return;
  spool_full_ = !std::ranges::all_of(flights(), [&](const Flight& one) {
    return one.record == claim_ || spool_->Append(*one.record);
  });
  unsent_offset_ = spool_->size();
}

void Backlog::SpoolWaiting(uint64_t limit) {
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const SharedRecord& record = waiting_.front();
    const bool next = !spool_has_unsent() && CanFly();
    spool_full_ =
        spool_full_ || spool_->size() + CostOf(*record) > limit || !spool_->Append(*record);
    if (spool_full_) return;
    if (next) {
      unsent_offset_ = spool_->size();
      Fly(record);
    }
    waiting_bytes_ -= CostOf(*record);
  }
}

bool Backlog::CanFly() const {
  return status().ok() && (spool_ == nullptr || books_->flight_bytes <= limits_.memory_bytes / 4);
}

void Backlog::Fly(const SharedRecord& record) {
  const size_t cost = CostOf(*record);
  {
    const std::lock_guard lock(books_->mutex);
    books_->flights.push_back({record, Clock::now()});
  }
  books_->flight_bytes += cost;
  books_->unsettled.Add(cost);
  channel_->Send(record, [books = books_, cost](const absl::Status& verdict) {
    const std::lock_guard lock(books->mutex);
    // A store that has been restored lacks the start of the open window, but takes the next.
    if (!absl::IsAborted(verdict)) books->status.Update(verdict);
    if (books->status.ok()) {
      books->flights.pop_front();
      books->flight_bytes -= cost;
      books->unacknowledged_bytes -= cost;
    }
    books->unsettled.Settle(cost);
  });
}

std::deque<Backlog::Flight> Backlog::flights() const {
  const std::lock_guard lock(books_->mutex);
  return books_->flights;
}

absl::Status Backlog::status() const {
  const std::lock_guard lock(books_->mutex);
  return books_->status;
}

size_t Backlog::memory_bytes() const { return books_->flight_bytes + waiting_bytes_; }
size_t Backlog::pending_bytes() const { return books_->unacknowledged_bytes; }

absl::Status Backlog::Drain(size_t bytes, Duration patience) {
  for (Tend(); status().ok() && pending_bytes() > bytes; Tend()) {
    const size_t unsettled = books_->unsettled.bytes();
    const size_t excess = pending_bytes() - std::min(bytes, pending_bytes());
    REEL_RETURN_IF_ERROR(
        books_->unsettled.Await(unsettled - std::min(unsettled, excess), patience, *channel_));
  }
  return status();
}

absl::Status Backlog::Save(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  if (claim_ == nullptr) return FailedPrecondition("nothing has been recorded");
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Create(path));
  REEL_RETURN_IF_ERROR(file->Write(Preamble(kSpoolFile) + SpoolBlock(*claim_)));
  const auto write = [&](const SharedRecord& record) {
    return record == claim_ ? absl::OkStatus() : file->Write(SpoolBlock(*record));
  };
  for (const Flight& flight : flights()) REEL_RETURN_IF_ERROR(write(flight.record));
  for (uint64_t offset = unsent_offset_; spool_ != nullptr && offset < spool_->size();) {
    REEL_ASSIGN_OR_RETURN(const SharedRecord record, spool_->Read(offset));
    REEL_RETURN_IF_ERROR(write(record));
  }
  for (const SharedRecord& record : waiting_) REEL_RETURN_IF_ERROR(write(record));
  return file->Commit();
}

}  // namespace reel
