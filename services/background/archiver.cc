#include "services/background/archiver.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"
#include "storage/archive/object_names.h"
#include "storage/archive/packing.h"
#include "storage/repair/reindex.h"

namespace reel {
namespace {

constexpr Duration kArchiverPause(250);
// The pause doubles after each failure. It grows to half a minute if the bucket has failed, and to
// a quarter of an hour if one match has.
constexpr int kMaxBucketDoublings = 7;
constexpr int kMaxMatchDoublings = 12;

// Whether no record could ever again point the match at this object. That holds however out of date
// the entry is, so no holder can delete what another has just uploaded.
bool IsObsolete(const ObjectName& name, const internal::StoredMatch& entry) {
  if (entry.deleted()) return name.edition <= entry.chunks_edition();
  const bool is_current_file =
      name.edition == entry.file().edition() && name.hash == entry.file().hash();
  if (name.edition < entry.first_edition() || is_current_file) return false;
  return name.edition < entry.chunks_edition() + (NeedsFile(entry) ? 0 : 1);
}

}  // namespace

absl::Status Archiver::CatchUp() {
  const std::shared_ptr<Store> store = writer_.store();
  const std::optional<int64_t> backup_ms = store->restored_from_ms();
  if (!backup_ms) return absl::OkStatus();
  const auto take = [&](internal::Card card) -> std::optional<absl::Status> {
    const std::string match = card.match();
    const absl::StatusOr<internal::StoredMatch> entry = LoadEntry(store->database(), match);
    if (!entry.ok()) return entry.status();
    if (!Supersedes(card.entry(), *entry)) return std::nullopt;
    if (options_.config.cluster.enabled() && card.ByteSizeLong() > kNatsPayloadBytes / 2) {
      return ResourceExhausted("match {} is too large for the cluster's log", Quoted(match));
    }
    internal::Record record;
    *record.mutable_adopt() = std::move(card);
    return CommitRecord(match, std::move(record));
  };
  // The bucket's clock need not agree with the one that the backup was taken by.
  const absl::Time since = absl::FromUnixMillis(*backup_ms) - absl::Hours(24);
  REEL_ASSIGN_OR_RETURN(ReindexResult result, VisitCards(archive_.bucket(), since, take));
  const auto take_level = [&](const std::string& map,
                              internal::Record record) -> std::optional<absl::Status> {
    if (options_.config.cluster.ShardOf(map) != shard_) return std::nullopt;
    return committer_.CommitAndWait(std::move(record));
  };
  REEL_RETURN_IF_ERROR(VisitLevels(archive_.bucket(), since, take_level, result));
  for (const std::string& damage : result.damage) {
    options_.log(
        {LogEntry::kError, "something cannot be taken from the archive", {{"cause", damage}}});
  }
  options_.log({LogEntry::kInfo,
                "the restored store has caught up with the archive",
                {{"matches", std::to_string(result.added)}}});
  return store->MarkCaughtUp();
}

Duration Archiver::Step() {
  if (const absl::Status caught_up = CatchUp(); !caught_up.ok()) return BackOff(caught_up);
  const std::shared_ptr<Store> store = writer_.store();
  int64_t lag = 0;
  bool found_work = levels_.Step(*store);
  absl::Status status;
  for (const Store::Queue queue : {Store::Queue::kOutdated, Store::Queue::kUnarchived}) {
    if (const std::optional<Store::Candidate> oldest =
            store->Oldest(queue).value_or(std::nullopt)) {
      lag = std::max(lag, SecondsOverdue(queue, *oldest));
    }
    const std::optional<std::string> match = NextDueIn(*store, queue);
    if (!match) continue;
    found_work = true;
    const absl::Status outcome = SyncMatch(*store, *match);
    if (outcome.ok()) {
      retries_.erase(*match);
    } else {
      ScheduleRetry(*match, outcome);
    }
    if (!absl::IsAborted(outcome)) status.Update(outcome);
  }
  lag_.Set(lag);
  if (!status.ok()) return BackOff(status);
  if (!found_work) return kArchiverPause;
  if (failures_ > 0) options_.log({LogEntry::kInfo, "archiving has resumed"});
  failures_ = 0;
  return Duration(0);
}

std::optional<std::string> Archiver::NextDueIn(const Store& store, Store::Queue queue) const {
  const auto is_waiting = [&, now = Clock::now()](std::string_view match) {
    const auto retry = retries_.find(match);
    return retry != retries_.end() && now < retry->second.due;
  };
  const std::optional<Store::Candidate> next =
      store.Oldest(queue, is_waiting).value_or(std::nullopt);
  if (!next || SecondsOverdue(queue, *next) < rank_ * kSecondsPerRank) return std::nullopt;
  return next->match;
}

int64_t Archiver::SecondsOverdue(Store::Queue queue, const Store::Candidate& candidate) const {
  const double wait =
      queue == Store::Queue::kUnarchived ? options_.config.archive.after_seconds : 0;
  return options_.now_ms() / 1000 - candidate.since_second - std::llround(wait);
}

void Archiver::ScheduleRetry(const std::string& match, const absl::Status& failure) {
  // A match that another holder has archived never comes up again, so old retries are dropped.
  std::erase_if(retries_, [long_ago = Clock::now() - std::chrono::hours(1)](const auto& retry) {
    return retry.second.due < long_ago;
  });
  Retry& retry = retries_[match];
  const bool is_this_match_only = absl::IsAborted(failure);
  if (is_this_match_only) metrics_.archive_failures.Increment();
  if (is_this_match_only && retry.failures == 0) {
    options_.log({LogEntry::kError,
                  "a match's archiving is put off",
                  {{"match", match}, {"cause", Message(failure)}}});
  }
  retry.failures =
      std::min(retry.failures + 1, is_this_match_only ? kMaxMatchDoublings : kMaxBucketDoublings);
  retry.due = Clock::now() + kArchiverPause * (1 << retry.failures);
}

Duration Archiver::BackOff(const absl::Status& failure) {
  metrics_.archive_failures.Increment();
  if (failures_ == 0) {
    options_.log({LogEntry::kError, "archiving has stopped", {{"cause", Message(failure)}}});
  }
  failures_ = std::min(failures_ + 1, kMaxBucketDoublings);
  return kArchiverPause * (1 << failures_);
}

absl::Status Archiver::SyncMatch(const Store& store, const std::string& match) {
  const auto load = [&] { return LoadEntry(store.database(), match); };
  REEL_ASSIGN_OR_RETURN(internal::StoredMatch entry, load());
  if (IsLive(entry)) return absl::OkStatus();
  // A file made from a damaged copy would take the place of the whole match on the other holders
  // too.
  if (entry.lost_data() && NeedsFile(entry) && !is_only_holder_) {
    return Aborted("this node's copy is damaged, so it is left to another holder");
  }
  const uint64_t edition = entry.edition();
  const uint64_t hash = entry.file().hash();
  absl::Status status;
  if (NeedsFile(entry)) {
    status = Upload(store, match, entry);
  } else if (entry.has_file()) {
    status = PutCard(store, match, entry, /*record=*/nullptr);
  }

  REEL_ASSIGN_OR_RETURN(entry, load());
  const bool changed = entry.edition() != edition || entry.file().hash() != hash;
  if (absl::IsUnavailable(status) && !changed) return status;
  // What cannot be archived stays in the store, and must not hold up the rest.
  if (!status.ok() && !changed) {
    options_.log({LogEntry::kError,
                  "a match cannot be archived",
                  {{"match", match}, {"cause", Message(status)}}});
  }
  REEL_RETURN_IF_ERROR(DeleteObsoleteObjects(match, entry));
  if (!status.ok() && changed) return absl::OkStatus();
  // If the match has changed meanwhile, this leaves it in its queue.
  internal::Record record;
  record.set_bucket_edition(edition);
  return CommitRecord(match, std::move(record));
}

absl::Status Archiver::Upload(const Store& store, const std::string& match,
                              const internal::StoredMatch& entry) {
  REEL_ASSIGN_OR_RETURN(PackedMatch packed,
                        PackMatch(store.database(), archive_, match, entry, writer_.directory()));
  REEL_RETURN_IF_ERROR(
      archive_.bucket().Put(ObjectKey(match, packed.record.file(), kFileExtension), *packed.file));
  REEL_RETURN_IF_ERROR(PutCard(store, match, entry, &packed.record));
  internal::Record record;
  *record.mutable_archive() = std::move(packed.record);
  REEL_RETURN_IF_ERROR(CommitRecord(match, std::move(record)));
  metrics_.archived.Increment();
  return absl::OkStatus();
}

absl::Status Archiver::PutCard(const Store& store, const std::string& match,
                               const internal::StoredMatch& entry,
                               const internal::Record::Archive* record) {
  REEL_ASSIGN_OR_RETURN(std::string card, WriteCard(store.database(), match, entry, record));
  REEL_ASSIGN_OR_RETURN(const internal::StoredMatch now, LoadEntry(store.database(), match));
  if (now.chunks_edition() != entry.chunks_edition() || now.file().hash() != entry.file().hash()) {
    return Unavailable("it changed while its card was being written");
  }
  return archive_.bucket().Put(
      ObjectKey(match, record != nullptr ? record->file() : entry.file(), kCardExtension),
      *InputBytes::InMemory(std::move(card), "its card"));
}

absl::Status Archiver::DeleteObsoleteObjects(const std::string& match,
                                             const internal::StoredMatch& entry) {
  REEL_ASSIGN_OR_RETURN(const std::vector<Bucket::Object> objects,
                        archive_.bucket().List(FolderOf(match)));
  for (const Bucket::Object& object : objects) {
    const std::optional<ObjectName> name = ObjectName::Parse(object.key);
    if (!name || !IsObsolete(*name, entry)) continue;
    // The bucket has just answered, so a failure concerns this object alone.
    if (const absl::Status deleted = archive_.bucket().Delete(object.key); !deleted.ok()) {
      return Aborted("cannot delete {}: {}", object.key, Message(deleted));
    }
  }
  return absl::OkStatus();
}

absl::Status Archiver::CommitRecord(const std::string& match, internal::Record record) {
  record.set_match(match);
  return committer_.CommitAndWait(std::move(record));
}

}  // namespace reel
