#include "core/remote/backlog.h"

#include <algorithm>
#include <utility>

#include "core/file/file_blocks.h"
#include "core/port/output_file.h"

namespace reel {
namespace {

// A record that has waited this long marks an outage. The spool is synced as often, and whatever
// has failed is tried again as often.
constexpr std::chrono::seconds kOutage(1);
// A kill cam that is held up for longer has missed its player.
constexpr std::chrono::seconds kTooLate(5);
constexpr std::chrono::seconds kLongestClose(5);
// Closing gives up on a service that has been silent for this long, or sooner if a call has failed.
constexpr Duration kClosingPatience(2000);
constexpr Duration kClosingPatienceInTrouble(300);

size_t CostOf(const v1::Record& record) { return record.GetCachedSize() + kRecordOverhead; }

}  // namespace

void Backlog::Books::Settle(const v1::Record& record, const absl::Status& verdict) {
  const std::lock_guard lock(mutex);
  if (!status.ok() || !no_room.ok()) return;
  if (record.has_claim() && absl::IsResourceExhausted(verdict)) {
    no_room = verdict;
    return;
  }
  // A store that has been restored lacks the start of the open window, but takes the next. And the
  // match can go on without a clip, or a track other than the main one, that the service objects
  // to.
  const bool is_extra =
      record.has_share() || record.has_clip_chunks() || record.chunks().track() != kMainTrack;
  const bool can_go_on = absl::IsAborted(verdict) || (is_extra && absl::IsInvalidArgument(verdict));
  if (!verdict.ok() && !can_go_on) {
    status = verdict;
    return;
  }
  refusal.Update(verdict);
  answered = true;
  flight_bytes -= CostOf(record);
  unacknowledged_bytes -= CostOf(record);
  flights.pop_front();
}

void Backlog::Allow(const SinkLimits& limits) {
  const std::lock_guard lock(mutex_);
  limits_ = limits;
  if (limits.spool_bytes == 0) return;
  if (!limits.spool_directory.empty()) {
    directories_.push_back(limits.spool_directory);
    Warn(Spool::Prepare(limits.spool_directory));
  }
  if (!channel_->service_name().empty()) directories_.push_back(DefaultSpoolDirectory());
}

void Backlog::Add(v1::Record record) {
  SharedRecord shared = MakeSharedRecord(std::move(record));
  books_->unacknowledged_bytes += CostOf(*shared);
  waiting_bytes_ += CostOf(*shared);
  const std::lock_guard lock(mutex_);
  if (claim_ == nullptr) claim_ = shared;
  // A game server is often killed as its match ends.
  const bool ends = shared->has_end();
  ending_ = ending_ || ends;
  waiting_.push_back(std::move(shared));
  Advance();
  if (ends) SecureSpool();
}

void Backlog::Tend() {
  const std::lock_guard lock(mutex_);
  RetryClaim();
  Advance();
  if (Clock::now() - spool_checked_ >= kOutage) SecureSpool();
  WarnOfTrouble();
  DeliverOldSpools();
}

void Backlog::Close() {
  const Clock::time_point deadline = Clock::now() + kLongestClose;
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(closed_, true)) return;
    ending_ = true;
    Advance();
    SecureSpool();
  }
  AwaitService(deadline);

  const std::lock_guard lock(mutex_);
  Advance();
  SecureSpool();
  DeliverOldSpools();
  if (delivery_ && pending_bytes() == 0) delivery_->WaitUntil(deadline);
  delivery_.reset();
  if (pending_bytes() == 0) return;
  if (spool_ != nullptr && spool_fault_.ok()) {
    Warn(Unavailable("what the service has not taken is in {}", spool_->path().string()));
  } else if (spool_fault_.ok()) {
    Warn(DataLoss("what the service has not taken is in no spool"));
  } else {
    Warn(DataLoss("what the service has not taken is lost: {}", Message(spool_fault_)));
  }
  spool_.reset();
  unsent_bytes_ = 0;
  waiting_.clear();
  directories_.clear();
}

void Backlog::AwaitService(Clock::time_point deadline) {
  constexpr Duration kBetweenLooks(20);
  Clock::time_point progressed = Clock::now();
  for (size_t before = pending_bytes(); before > 0; before = pending_bytes()) {
    const Clock::time_point now = Clock::now();
    const absl::Status trouble = channel_->trouble();
    if (!trouble.ok() && !absl::IsUnavailable(trouble)) return;
    const Duration patience = trouble.ok() ? kClosingPatience : kClosingPatienceInTrouble;
    if (now >= deadline || now - progressed >= patience || !status().ok() || !no_room().ok())
      return;
    Tend();
    const size_t unsettled = books_->unsettled.bytes();
    books_->unsettled.Await(unsettled - std::min<size_t>(unsettled, 1), kBetweenLooks, *channel_)
        .IgnoreError();
    if (pending_bytes() < before) progressed = Clock::now();
  }
}

void Backlog::Advance() {
  if (!NeedsSpool()) {
    if (spool_ != nullptr) std::exchange(spool_, nullptr)->Remove();
    spool_fault_ = absl::OkStatus();
  } else if (spool_ == nullptr && spool_fault_.ok()) {
    ReplaceSpool();
  }
  SpoolWaiting();
  FlyFromSpool();
  for (; !waiting_.empty() && !spool_has_unsent() && CanFly(); waiting_.pop_front()) {
    Fly(waiting_.front());
    waiting_bytes_ -= CostOf(*waiting_.front());
    spool_lacks_flights_ = true;
  }
}

void Backlog::FlyFromSpool() {
  while (spool_has_unsent() && CanFly()) {
    const absl::StatusOr<SharedRecord> record = spool_->Read(unsent_offset_);
    Warn(At("the match will have a gap", record.status()));
    if (!record.ok()) continue;
    unsent_bytes_ -= CostOf(**record);
    Fly(*record);
  }
  // What is left over was damaged.
  if (!spool_has_unsent()) books_->unacknowledged_bytes -= unsent_bytes_.exchange(0);
}

bool Backlog::CanFly() const {
  return status().ok() && no_room().ok() &&
         (spool_ == nullptr || books_->flight_bytes <= limits_.memory_bytes / 4);
}

void Backlog::Fly(const SharedRecord& record) {
  {
    const std::lock_guard lock(books_->mutex);
    books_->flights.push_back({record, Clock::now()});
  }
  books_->flight_bytes += CostOf(*record);
  Send(record);
}

void Backlog::Send(const SharedRecord& record) {
  books_->unsettled.Add(CostOf(*record));
  channel_->Send(record, [books = books_, record](const absl::Status& verdict) {
    books->Settle(*record, verdict);
    books->unsettled.Settle(CostOf(*record));
  });
}

// A service that has all the live matches that it has memory for has room again when one ends.
void Backlog::RetryClaim() {
  const absl::Status refusal = no_room();
  if (refusal.ok() || books_->unsettled.bytes() > 0) return;
  if (claimed_ == Clock::time_point()) Warn(refusal);
  if (Clock::now() - claimed_ < kOutage) return;
  claimed_ = Clock::now();
  {
    const std::lock_guard lock(books_->mutex);
    books_->no_room = absl::OkStatus();
  }
  for (const Flight& flight : flights()) Send(flight.record);
}

void Backlog::WarnOfTrouble() {
  absl::Status refusal;
  {
    const std::lock_guard lock(books_->mutex);
    refusal = std::exchange(books_->refusal, absl::OkStatus());
  }
  Warn(At("the service left something out", refusal));

  // An outage is told of once it has lasted, and what needs someone's help at once.
  const absl::Status trouble = pending_bytes() > 0 ? channel_->trouble() : absl::OkStatus();
  if (trouble.code() == warned_.code() || (absl::IsUnavailable(trouble) && keeping_up())) return;
  warned_ = trouble;
  Warn(trouble);
}

void Backlog::Warn(const absl::Status& trouble) {
  if (!trouble.ok()) limits_.warn(trouble);
}

// This writer's claim goes first, so that an old spool's End cannot close the match under it.
void Backlog::DeliverOldSpools() {
  if (!books_->answered || std::exchange(looked_for_old_spools_, true)) return;
  const std::string prefix = SpoolPrefix(channel_->service_name());
  if (prefix.empty()) return;
  std::vector<std::filesystem::path> spools;
  for (const std::filesystem::path& directory : directories_) {
    const auto found = SpoolsIn(directory, prefix);
    if (found.ok()) spools.insert(spools.end(), found->begin(), found->end());
  }
  if (!spools.empty()) delivery_.emplace(std::move(spools), channel_, limits_.warn);
}

bool Backlog::NeedsSpool() const {
  if (directories_.empty() || pending_bytes() == 0) return false;
  if (ending_ || spool_has_unsent() || memory_bytes() > limits_.memory_bytes / 4) return true;
  const std::lock_guard lock(books_->mutex);
  return !books_->status.ok() ||
         (!books_->flights.empty() && Clock::now() - books_->flights.front().since > kOutage);
}

void Backlog::SpoolWaiting() {
  if (spool_ == nullptr || spool_lacks_flights_) return;
  for (; !waiting_.empty() && spool_fault_.ok(); waiting_.pop_front()) {
    const SharedRecord& record = waiting_.front();
    if (spool_->size() + CostOf(*record) > spool_limit()) return;
    const bool is_next = !spool_has_unsent() && CanFly();
    spool_fault_ = spool_->Append(*record);
    Warn(spool_fault_);
    if (!spool_fault_.ok()) return;
    if (is_next) {
      unsent_offset_ = spool_->size();
      Fly(record);
    } else {
      unsent_bytes_ += CostOf(*record);
    }
    waiting_bytes_ -= CostOf(*record);
  }
}

// Syncs the spool. One that has failed is replaced, and so at the end is one that has been too
// small.
void Backlog::SecureSpool() {
  spool_checked_ = Clock::now();
  if (!NeedsSpool()) return;
  if (spool_ != nullptr && spool_fault_.ok()) {
    spool_fault_ = spool_->Sync();
    Warn(spool_fault_);
  }
  if (!spool_fault_.ok() || (ending_ && spool_lacks_flights_)) ReplaceSpool();
}

void Backlog::ReplaceSpool() {
  const bool was_sound = spool_fault_.ok();
  for (const std::filesystem::path& directory : directories_) {
    spool_fault_ = MoveSpoolTo(directory);
    if (spool_fault_.ok()) return;
    if (was_sound) Warn(spool_fault_);
  }
}

// The old spool goes only once the new one has all that is pending, as far as the limit allows.
absl::Status Backlog::MoveSpoolTo(const std::filesystem::path& directory) {
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<Spool> fresh,
                        Spool::Create(directory, SpoolPrefix(channel_->service_name()), *claim_));
  absl::Status status;
  bool lacks_flights = false;
  for (const Flight& flight : flights()) {
    lacks_flights = !spool_has_unsent() && fresh->size() + CostOf(*flight.record) > spool_limit();
    if (lacks_flights) break;
    if (flight.record != claim_) status.Update(fresh->Append(*flight.record));
  }
  const uint64_t unsent_offset = fresh->size();
  size_t moved_bytes = 0;
  status.Update(VisitUnsent([&](const SharedRecord& record) { return fresh->Append(*record); }));
  size_t moved = 0;
  for (; status.ok() && !lacks_flights && moved < waiting_.size(); ++moved) {
    if (fresh->size() + CostOf(*waiting_[moved]) > spool_limit()) break;
    status = fresh->Append(*waiting_[moved]);
    moved_bytes += CostOf(*waiting_[moved]);
  }
  status.Update(fresh->Sync());
  if (!status.ok()) {
    fresh->Remove();
    return status;
  }

  if (spool_ != nullptr) spool_->Remove();
  spool_ = std::move(fresh);
  spool_lacks_flights_ = lacks_flights;
  unsent_offset_ = unsent_offset;
  waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(moved));
  unsent_bytes_ += moved_bytes;
  waiting_bytes_ -= moved_bytes;
  return absl::OkStatus();
}

// Of the records that only the spool has, those that can be read.
absl::Status Backlog::VisitUnsent(const RecordVisitor& visit) const {
  for (uint64_t offset = unsent_offset_; spool_ != nullptr && offset < spool_->size();) {
    const absl::StatusOr<SharedRecord> record = spool_->Read(offset);
    if (record.ok()) REEL_RETURN_IF_ERROR(visit(*record));
  }
  return absl::OkStatus();
}

std::deque<Backlog::Flight> Backlog::flights() const {
  const std::lock_guard lock(books_->mutex);
  return books_->flights;
}

absl::Status Backlog::no_room() const {
  const std::lock_guard lock(books_->mutex);
  return books_->no_room;
}

bool Backlog::keeping_up() const {
  const std::lock_guard lock(books_->mutex);
  if (!books_->status.ok() || !books_->no_room.ok() || waiting_bytes_ + unsent_bytes_ > 0)
    return false;
  return books_->flights.empty() || Clock::now() - books_->flights.front().since < kTooLate;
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
    REEL_RETURN_IF_ERROR(no_room());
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
  REEL_RETURN_IF_ERROR(VisitUnsent(write));
  for (const SharedRecord& record : waiting_) REEL_RETURN_IF_ERROR(write(record));
  return file->Commit();
}

}  // namespace reel
