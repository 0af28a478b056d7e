#include "services/cluster/log_follower.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr Duration kBetweenSyncs(10);
// Each holder sends an entry every second, so after this something has happened to the log.
constexpr auto kSuspiciousSilence = 2s;
constexpr auto kToMakeAStream = 5s;  // For each holder in turn, since NATS mishandles a race.

}  // namespace

absl::Status LogFollower::TakePlace() {
  const std::shared_ptr<Store> store = parts_.writer.store();
  place_ = store->totals().place();
  const uint32_t shards = cluster_.config().shards();
  // A store that has never been in a cluster has every match, as shard 0 of 1 would.
  const uint32_t its_shards = std::max(place_.shards(), 1U);
  if (store->position() > 0 && (place_.shard() != shard_ || its_shards != shards))
    return FailedPrecondition(
        "the store in {} has shard {} of {}, and the configuration asks for shard {} of {}",
        parts_.writer.directory().string(), place_.shard(), its_shards, shard_, shards);
  if (place_.log() != stream_.name) {
    place_.Clear();
    place_.set_log(stream_.name);
    place_.set_shard(shard_);
    place_.set_shards(shards);
    place_.set_base(store->position());
  }
  parts_.appender.SetBase(place_.has_base() ? std::optional(place_.base()) : std::nullopt);
  return absl::OkStatus();
}

Duration LogFollower::Step() {
  const bool audible = verified_ && parts_.appender.current() && parts_.appender.health().ok();
  if (Submission silent{parts_.writer.Sweep(audible)}; !silent.request.records().empty())
    parts_.committer.Submit(std::move(silent));
  if (!verified_) {
    const absl::Status status = Verify();
    if (!status.ok()) Report(status);
    if (!status.ok()) return absl::IsUnavailable(status) ? 100ms : 1000ms;
    verified_ = true;
    progressed_ = Clock::now();
  }
  eraser_.Step(parts_.writer.store()->totals().last_deleted_entry());
  const std::vector<std::string> entries = reader_.Read(50ms);
  if (entries.empty()) {
    verified_ = Clock::now() < progressed_ + kSuspiciousSilence;
    return 0ms;
  }
  progressed_ = Clock::now();
  const absl::Status status = Apply(entries);
  Report(status);
  verified_ = status.ok();
  if (!verified_) return 1000ms;
  return reader_.behind()
             ? 0ms
             : std::chrono::duration_cast<Duration>(progressed_ + kBetweenSyncs - Clock::now());
}

absl::Status LogFollower::Verify() {
  REEL_RETURN_IF_ERROR(parts_.writer.failure());
  REEL_RETURN_IF_ERROR(TakePlace());  // The store may have been opened again.
  const uint64_t reached = place_.sequence();
  REEL_ASSIGN_OR_RETURN(const NatsConnection::Extent extent, MeasureOrMake());
  if (extent.first > reached + 1)
    return DataLoss(
        "the log has been trimmed to entry {}, past this node's place at {}; start it from a "
        "backup of another holder",
        extent.first, reached);
  if (extent.last < reached)
    return DataLoss("the log ends at entry {}, and this node has applied {}; NATS has lost data",
                    extent.last, reached);
  if (reached > 0 && extent.first <= reached) {
    const absl::StatusOr<std::string> entry = cluster_.log_bus().Get(stream_, reached);
    if (!entry.ok()) return Unavailable("{}", Message(entry.status()));
    internal::Proposal proposal;
    ParseQuietly(*entry, proposal);
    if (proposal.node() != place_.node() || proposal.number() != place_.number())
      return DataLoss(
          "entry {} of the log is not the one that this node applied; NATS has lost data", reached);
  }
  reader_.Seek(reached, extent.last);
  return absl::OkStatus();
}

absl::StatusOr<NatsConnection::Extent> LogFollower::MeasureOrMake() {
  const size_t rank = cluster_.config().RankFor(shard_).value_or(0);
  absl::StatusOr<NatsConnection::Extent> extent = cluster_.log_bus().Measure(stream_);
  if (extent.ok() && !extent->as_configured && rank == 0) Configure(/*exists=*/true).IgnoreError();
  if (!absl::IsNotFound(extent.status())) return extent;
  if (place_.sequence() > 0) return DataLoss("the log has gone; NATS has lost data");
  if (Clock::now() >= started_ + rank * kToMakeAStream)
    REEL_RETURN_IF_ERROR(Configure(/*exists=*/false));
  return Unavailable("the log is being made");
}

absl::Status LogFollower::Configure(bool exists) {
  const absl::Status status = cluster_.log_bus().Configure(stream_, exists);
  if (std::exchange(configured_, status) != status && !status.ok())
    cluster_.options().log({LogEntry::kError,
                            exists ? "a log cannot be altered" : "a log cannot be made",
                            {{"log", stream_.name}, {"cause", Message(status)}}});
  return configured_;
}

absl::Status LogFollower::Apply(const std::vector<std::string>& entries) {
  auto numbers = parts_.writer.store()->totals().numbers();
  internal::Commit commit;
  std::map<std::string, Applied> latest;  // A node waits for no receipt but that of its last entry.
  for (const std::string& entry : entries) {
    internal::Proposal proposal;
    if (!ParseQuietly(entry, proposal))
      return DataLoss("entry {} of the log is damaged", place_.sequence() + 1);
    if (place_.has_base() && proposal.has_base()) {
      if (proposal.base() != place_.base())
        return DataLoss(
            "node {} began the log with another store than this node's; start it from a backup of "
            "that one",
            proposal.node());
      place_.clear_base();
    }
    place_.set_sequence(place_.sequence() + 1);
    place_.set_node(proposal.node());
    place_.set_number(proposal.number());
    *commit.add_records()->mutable_place() = place_;
    eraser_.Note(proposal, place_.sequence());

    Applied& applied = latest[proposal.node()];
    uint64_t& highest = numbers[proposal.node()];
    const bool counts = proposal.number() > highest;
    if (!counts && applied.records >= 0) continue;
    highest = std::max(highest, proposal.number());
    applied = {.first = commit.records_size(), .records = counts ? proposal.records_size() : -1};
    for (int i = 0; i < applied.records; ++i)
      commit.add_records()->Swap(proposal.mutable_records(i));
    proposal.clear_records();
    proposal.clear_filler();
    applied.proposal = std::move(proposal);
  }
  REEL_ASSIGN_OR_RETURN(const std::vector<absl::Status> verdicts, parts_.writer.Commit(commit));
  if (!place_.has_base()) parts_.appender.SetBase(std::nullopt);
  parts_.appender.SetApplied(place_.sequence());
  for (const auto& [node, applied] : latest) Answer(applied, verdicts);
  return absl::OkStatus();
}

void LogFollower::Answer(const Applied& applied, const std::vector<absl::Status>& verdicts) {
  const internal::Proposal& proposal = applied.proposal;
  internal::Receipt& last = receipts_[proposal.node()];
  internal::Receipt receipt;
  if (last.number() == proposal.number() && last.run() == proposal.run()) {
    receipt = last;
  } else if (applied.records < 0) {
    receipt.set_highest_number(parts_.writer.store()->totals().numbers().at(proposal.node()));
  }
  receipt.set_holder(cluster_.config().node);
  receipt.set_number(proposal.number());
  receipt.set_run(proposal.run());
  for (int i = 0; i < applied.records; ++i) {
    const absl::Status& verdict = verdicts[applied.first + i];
    if (verdict.ok()) continue;
    v1::RecordResponse::Refusal& refusal = *receipt.add_refusals();
    refusal.set_record(i);
    refusal.set_code(verdict.raw_code());
    refusal.set_message(Message(verdict));
  }
  if (applied.records >= 0) last = receipt;
  if (const absl::Status trouble = parts_.writer.health(); !trouble.ok())
    *receipt.mutable_trouble() = ToWire(trouble);
  receipt.set_room(parts_.writer.room());
  proposal.node() == cluster_.config().node
      ? parts_.appender.Take(receipt)
      : cluster_.log_bus().Publish(cluster_.ReceiptsFor(proposal.node(), shard_),
                                   receipt.SerializeAsString());
}

void LogFollower::Report(const absl::Status& status) {
  if (absl::IsUnavailable(status)) return;
  const std::lock_guard lock(mutex_);
  if (fault_.ok() != status.ok())
    cluster_.options().log(
        status.ok()
            ? LogEntry{LogEntry::kInfo, "a shard is followed again", {{"log", stream_.name}}}
            : LogEntry{LogEntry::kError,
                       "a shard cannot be followed, and is not served from here",
                       {{"log", stream_.name}, {"cause", Message(status)}}});
  fault_ = status.ok() ? status : Unavailable("shard {}: {}", shard_, Message(status));
}

absl::Status LogFollower::fault() const {
  const std::lock_guard lock(mutex_);
  return fault_;
}

}  // namespace reel
