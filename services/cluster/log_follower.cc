#include "services/cluster/log_follower.h"

#include "core/base/status.h"
#include "core/model/wire.h"
#include "services/cluster/wire.h"

namespace reel {
namespace {

using namespace std::chrono_literals;

constexpr Duration kMinSyncInterval(10);
constexpr Duration kLogReadTimeout(50);
constexpr Duration kPauseWhenUnavailable(100);
constexpr Duration kPauseAfterFault(1000);
// Each holder sends an entry every second, so after this long with none, the log is checked again.
constexpr auto kMaxLogSilence = 2s;
// Each holder in turn gets this long to create the stream, since NATS mishandles a race to do so.
constexpr auto kCreateStreamTimePerRank = 5s;

}  // namespace

absl::Status LogFollower::LoadPosition() {
  const std::shared_ptr<Store> store = writer_.store();
  position_ = store->totals().place();
  const uint32_t shards = cluster_.config().shards();
  // A store that has never been in a cluster has every match, as shard 0 of 1 would.
  const uint32_t its_shards = std::max(position_.shards(), 1U);
  const bool is_another_shard = position_.shard() != shard_ || its_shards != shards;
  if (store->position() > 0 && is_another_shard) {
    return FailedPrecondition(
        "the store in {} has shard {} of {}, and the configuration asks for shard {} of {}",
        writer_.directory().string(), position_.shard(), its_shards, shard_, shards);
  }
  if (position_.log() != stream_.name) {
    position_.Clear();
    position_.set_log(stream_.name);
    position_.set_shard(shard_);
    position_.set_shards(shards);
    position_.set_base(store->position());
  }
  appender_.SetBase(position_.has_base() ? std::optional(position_.base()) : std::nullopt);
  return absl::OkStatus();
}

Duration LogFollower::Step() {
  SweepStore();
  if (!verified_) {
    if (const absl::Status status = VerifyPosition(); !status.ok()) {
      UpdateFault(status);
      return absl::IsUnavailable(status) ? kPauseWhenUnavailable : kPauseAfterFault;
    }
    verified_ = true;
    progressed_at_ = Clock::now();
  }
  eraser_.Step(writer_.store()->totals().last_deleted_entry());

  const std::vector<std::string> entries = reader_.Read(kLogReadTimeout);
  if (entries.empty()) {
    verified_ = Clock::now() < progressed_at_ + kMaxLogSilence;
    return 0ms;
  }
  progressed_at_ = Clock::now();
  const absl::Status status = Apply(entries);
  UpdateFault(status);
  verified_ = status.ok();
  if (!verified_) return kPauseAfterFault;
  if (reader_.behind()) return 0ms;
  return std::chrono::duration_cast<Duration>(progressed_at_ + kMinSyncInterval - Clock::now());
}

void LogFollower::SweepStore() {
  const bool can_hear_writers = verified_ && appender_.is_current() && appender_.health().ok();
  Submission abandons{.request = writer_.Sweep(can_hear_writers)};
  if (!abandons.request.records().empty()) committer_.Submit(std::move(abandons));
}

absl::Status LogFollower::VerifyPosition() {
  REEL_RETURN_IF_ERROR(writer_.failure());
  REEL_RETURN_IF_ERROR(LoadPosition());  // The store may have been opened again.
  const uint64_t reached = position_.sequence();
  REEL_ASSIGN_OR_RETURN(const NatsConnection::StreamInfo info, GetOrCreateStream());
  if (info.first > reached + 1) {
    return DataLoss(
        "the log has been trimmed to entry {}, past this node's place at {}; start it from a "
        "backup of another holder",
        info.first, reached);
  }
  if (info.last < reached) {
    return DataLoss("the log ends at entry {}, and this node has applied {}; NATS has lost data",
                    info.last, reached);
  }
  if (reached > 0 && info.first <= reached) {
    const absl::StatusOr<std::string> entry = cluster_.log_connection().Get(stream_, reached);
    if (!entry.ok()) return Unavailable("{}", Message(entry.status()));
    internal::Proposal proposal;
    ParseQuietly(*entry, proposal);
    if (proposal.node() != position_.node() || proposal.number() != position_.number()) {
      return DataLoss(
          "entry {} of the log is not the one that this node applied; NATS has lost data", reached);
    }
  }
  reader_.Seek(reached, info.last);
  return absl::OkStatus();
}

absl::StatusOr<NatsConnection::StreamInfo> LogFollower::GetOrCreateStream() {
  const size_t rank = cluster_.config().RankFor(shard_).value_or(0);
  absl::StatusOr<NatsConnection::StreamInfo> info =
      cluster_.log_connection().GetStreamInfo(stream_);
  if (info.ok() && !info->as_configured && rank == 0) {
    ConfigureStream(/*exists=*/true).IgnoreError();
  }
  if (!absl::IsNotFound(info.status())) return info;
  if (position_.sequence() > 0) return DataLoss("the log has gone; NATS has lost data");
  if (Clock::now() >= started_at_ + rank * kCreateStreamTimePerRank) {
    REEL_RETURN_IF_ERROR(ConfigureStream(/*exists=*/false));
  }
  return Unavailable("the log is being made");
}

absl::Status LogFollower::ConfigureStream(bool exists) {
  absl::Status status = cluster_.log_connection().Configure(stream_, exists);
  if (!status.ok() && status != last_configure_status_) {
    cluster_.options().log({LogEntry::kError,
                            exists ? "a log cannot be altered" : "a log cannot be made",
                            {{"log", stream_.name}, {"cause", Message(status)}}});
  }
  last_configure_status_ = status;
  return status;
}

absl::Status LogFollower::Apply(const std::vector<std::string>& entries) {
  auto highest_numbers = writer_.store()->totals().numbers();
  internal::Commit commit;
  // By node. A node waits only for the receipt of its last entry.
  std::map<std::string, AppliedEntry> last_entries;
  for (const std::string& entry : entries) {
    internal::Proposal proposal;
    if (!ParseQuietly(entry, proposal)) {
      return DataLoss("entry {} of the log is damaged", position_.sequence() + 1);
    }
    uint64_t& highest = highest_numbers[proposal.node()];
    if (proposal.acknowledged() > highest) {
      return DataLoss(
          "the log that this node read lacks records that node {} has acknowledged; start it from "
          "a backup of another holder",
          proposal.node());
    }
    REEL_RETURN_IF_ERROR(AdvancePosition(proposal));
    *commit.add_records()->mutable_place() = position_;
    eraser_.OnEntry(proposal, position_.sequence());

    AppliedEntry& last = last_entries[proposal.node()];
    const bool counts = proposal.number() > highest;
    if (!counts && last.counted) continue;
    highest = std::max(highest, proposal.number());
    last = {.counted = counts,
            .first_record = commit.records_size(),
            .records = counts ? proposal.records_size() : 0};
    for (int i = 0; i < last.records; ++i) commit.add_records()->Swap(proposal.mutable_records(i));
    proposal.clear_records();
    proposal.clear_filler();
    last.proposal = std::move(proposal);
  }

  REEL_ASSIGN_OR_RETURN(const std::vector<absl::Status> verdicts, writer_.Commit(commit));
  if (!position_.has_base()) appender_.SetBase(std::nullopt);
  appender_.SetApplied(position_.sequence());
  for (const auto& [node, entry] : last_entries) SendReceipt(entry, verdicts);
  return absl::OkStatus();
}

absl::Status LogFollower::AdvancePosition(const internal::Proposal& proposal) {
  if (position_.has_base() && proposal.has_base()) {
    if (proposal.base() != position_.base()) {
      return DataLoss(
          "node {} began the log with another store than this node's; start it from a backup of "
          "that one",
          proposal.node());
    }
    position_.clear_base();
  }
  position_.set_sequence(position_.sequence() + 1);
  position_.set_node(proposal.node());
  position_.set_number(proposal.number());
  return absl::OkStatus();
}

void LogFollower::SendReceipt(const AppliedEntry& entry,
                              const std::vector<absl::Status>& verdicts) {
  const internal::Proposal& proposal = entry.proposal;
  internal::Receipt& last = last_receipts_[proposal.node()];
  internal::Receipt receipt;
  if (last.number() == proposal.number() && last.run() == proposal.run()) {
    receipt = last;
  } else if (!entry.counted) {
    receipt.set_highest_number(writer_.store()->totals().numbers().at(proposal.node()));
  }
  receipt.set_holder(cluster_.config().node);
  receipt.set_number(proposal.number());
  receipt.set_run(proposal.run());
  for (int i = 0; i < entry.records; ++i) {
    const absl::Status& verdict = verdicts[entry.first_record + i];
    if (verdict.ok()) continue;
    v1::RecordResponse::Refusal& refusal = *receipt.add_refusals();
    refusal.set_record(i);
    refusal.set_code(verdict.raw_code());
    refusal.set_message(Message(verdict));
  }
  if (entry.counted) last = receipt;

  if (const absl::Status health = writer_.health(); !health.ok()) {
    *receipt.mutable_trouble() = ToWire(health);
  }
  receipt.set_room(writer_.room());
  if (proposal.node() == cluster_.config().node) {
    appender_.OnReceipt(receipt);
  } else {
    cluster_.log_connection().Publish(cluster_.ReceiptSubject(proposal.node(), shard_),
                                      receipt.SerializeAsString());
  }
}

void LogFollower::UpdateFault(const absl::Status& status) {
  if (absl::IsUnavailable(status)) return;
  const MutexLock lock(mutex_);
  if (status.ok() && !fault_.ok()) {
    cluster_.options().log({LogEntry::kInfo, "a shard is followed again", {{"log", stream_.name}}});
  } else if (!status.ok() && fault_.ok()) {
    cluster_.options().log({LogEntry::kError,
                            "a shard cannot be followed, and is not served from here",
                            {{"log", stream_.name}, {"cause", Message(status)}}});
  }
  fault_ = status.ok() ? status : Unavailable("shard {}: {}", shard_, Message(status));
}

absl::Status LogFollower::fault() const {
  const MutexLock lock(mutex_);
  return fault_;
}

}  // namespace reel
