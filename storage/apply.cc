// The one function by which a store changes.
#include <algorithm>
#include <map>

#include "core/match/ledger.h"
#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"
#include "storage/keys.h"
#include "storage/store.h"

namespace reel {
namespace {

// Each method gives a record's verdict. A failure of the database is no verdict: it is kept apart,
// and fails the whole transaction.
class Transaction {
 public:
  explicit Transaction(Database& database) : database_(database) {}

  absl::Status Apply(const v1::Record& record) {
    v1::StoredMatch* match = Find(record.match());
    if (match == nullptr)
      return record.has_claim() ? Create(record) : NotFound("it was never claimed");
    const v1::Moment before = MomentOf(*match);
    absl::Status verdict = Change(*match, record);
    const int64_t second = record.received_ms() / 1000;
    if (second > match->changed_second()) {
      std::string moment = before.SerializeAsString();
      if (moment == MomentOf(*match).SerializeAsString()) return verdict;
      changes_[keys::Join(keys::Moments(DataOf(*match)), {static_cast<uint64_t>(second)})] =
          std::move(moment);
      match->set_changed_second(second);
    }
    return verdict;
  }

  absl::Status Commit() {
    REEL_RETURN_IF_ERROR(failure_);
    for (const auto& [id, open] : matches_) {
      std::string bytes = open.match.SerializeAsString();
      if (bytes == open.before) continue;
      changes_[keys::Match(id)] = std::move(bytes);
      if (IsLive(open.match) == open.was_live) continue;
      changes_[keys::Live(id)] = open.was_live ? std::nullopt : std::optional<std::string>("");
    }
    return database_.Write(changes_);
  }

 private:
  struct OpenMatch {
    v1::StoredMatch match;
    std::string before;
    bool was_live = false;
  };

  static v1::Summary::State StateOf(const v1::StoredMatch& match) {
    return match.ledger().summary().state();
  }
  static bool IsLive(const v1::StoredMatch& match) {
    return StateOf(match) == v1::Summary::STATE_LIVE;
  }
  static bool IsComplete(const v1::StoredMatch& match) {
    return StateOf(match) == v1::Summary::STATE_COMPLETE;
  }

  static std::string DataOf(const v1::StoredMatch& match) { return keys::Data(match.serial()); }

  static v1::Moment MomentOf(const v1::StoredMatch& match) {
    const v1::Summary& summary = match.ledger().summary();
    v1::Moment moment;
    moment.set_state(summary.state());
    if (summary.has_ticks()) moment.set_last_tick(summary.ticks().to());
    moment.set_bytes(summary.bytes());
    moment.set_windows(summary.windows());
    moment.set_tracks(summary.tracks_size());
    moment.set_tag_changes(match.tag_changes());
    return moment;
  }

  static void Move(v1::StoredMatch& match, v1::Summary::State from, v1::Summary::State to) {
    if (StateOf(match) == from) match.mutable_ledger()->mutable_summary()->set_state(to);
  }

  static absl::Status NotTheWriter(const v1::StoredMatch& match, const v1::Record& record) {
    if (std::ranges::count(match.fenced(), record.writer()) > 0) {
      return FailedPrecondition("another writer has taken it over, and this one is fenced");
    }
    return FailedPrecondition("this writer has no claim on it");
  }

  // Empty if the key is absent.
  std::string Get(std::string_view key) {
    if (const auto changed = changes_.find(key); changed != changes_.end())
      return changed->second.value_or("");
    absl::StatusOr<std::optional<std::string>> stored = database_.Get(key);
    failure_.Update(stored.status());
    return std::move(stored).value_or(std::nullopt).value_or("");
  }

  v1::StoredMatch* Find(const std::string& id) {
    if (const auto open = matches_.find(id); open != matches_.end()) return &open->second.match;
    std::string bytes = Get(keys::Match(id));
    if (bytes.empty()) return nullptr;
    OpenMatch& open = matches_[id];
    if (!open.match.ParseFromString(bytes))
      failure_.Update(DataLoss("the entry of match {} is damaged", Quoted(id)));
    open.before = std::move(bytes);
    open.was_live = IsLive(open.match);
    return &open.match;
  }

  absl::Status Change(v1::StoredMatch& match, const v1::Record& record) {
    if (record.has_claim()) return Take(match, record);
    if (record.has_abandon()) {
      Move(match, v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
      return absl::OkStatus();
    }
    if (record.writer() != match.writer()) return NotTheWriter(match, record);
    REEL_RETURN_IF_ERROR(Obey(match, record));
    Move(match, v1::Summary::STATE_ABANDONED, v1::Summary::STATE_LIVE);
    return absl::OkStatus();
  }

  absl::Status Obey(v1::StoredMatch& match, const v1::Record& record) {
    switch (record.change_case()) {
      case v1::Record::kChunks:
        return Append(match, record);
      case v1::Record::kClipChunks:
        return AppendToClip(match, record);
      case v1::Record::kShare:
        return Share(match, record);
      case v1::Record::kEnd:
        return End(match, record.end());
      case v1::Record::kHeartbeat:
        return absl::OkStatus();
      default:
        return Unimplemented("this service does not know the record's kind");
    }
  }

  absl::Status Create(const v1::Record& record) {
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(record.claim().packed_header()));
    if (header.id != record.match())
      return InvalidArgument("its header names match {}", Quoted(header.id));
    v1::StoredMatch& match = matches_[header.id].match;
    match.set_serial(keys::Number(Get(keys::kSerial)) + 1);
    match.set_writer(record.writer());
    *match.mutable_ledger() = NewLedger();
    match.set_least_delay_seconds(header.least_delay_seconds);
    match.set_clips_only(header.clips_only);
    changes_[std::string(keys::kSerial)] = keys::Join("", {match.serial()});
    changes_[keys::Header(DataOf(match))] = record.claim().packed_header();
    changes_[keys::Listing(match.serial())] = ListingOf(header).SerializeAsString();
    return absl::OkStatus();
  }

  absl::Status Take(v1::StoredMatch& match, const v1::Record& record) {
    if (std::ranges::count(match.fenced(), record.writer()) > 0) return NotTheWriter(match, record);
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(record.claim().packed_header()));
    REEL_ASSIGN_OR_RETURN(const MatchHeader stored, UnpackHeader(Get(keys::Header(DataOf(match)))));
    if (header.origin != stored.origin)
      return AlreadyExists("its id is taken by another recording");
    if (header.schema != stored.schema || header.tick_rate != stored.tick_rate) {
      return AlreadyExists("its id is taken by a match with another schema or tick rate");
    }
    if (record.writer() != match.writer()) {
      const v1::Summary& summary = match.ledger().summary();
      if (IsComplete(match)) return AlreadyExists("its id is taken by a match that is complete");
      // Another track may have got a chunk further than the main one before the writer died.
      Tick reached = summary.has_ticks() ? summary.ticks().to() : -1;
      for (const auto& [track, edge] : match.ledger().edges()) {
        if (edge.has_window()) reached = std::max(reached, edge.last_tick());
      }
      if (record.claim().first_tick() <= reached) {
        return AlreadyExists("it has reached tick {}, so a new writer cannot start at tick {}",
                             reached, record.claim().first_tick());
      }
      match.add_fenced(match.writer());
      match.set_writer(record.writer());
    }
    Move(match, v1::Summary::STATE_ABANDONED, v1::Summary::STATE_LIVE);
    return absl::OkStatus();
  }

  absl::Status Append(v1::StoredMatch& match, const v1::Record& record) {
    if (record.chunks().writer() != record.writer())
      return InvalidArgument("the chunks are another writer's");
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(UnpackRun(record.chunks(), chunks));
    for (Chunk& chunk : chunks) {
      chunk.envelope.received_ms = record.received_ms();
      REEL_RETURN_IF_ERROR(Append(match, chunk));
    }
    return absl::OkStatus();
  }

  absl::Status Append(v1::StoredMatch& match, const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    const std::string key = keys::Chunk(DataOf(match), envelope);
    if (IsRepeat(match.ledger(), envelope)) {
      v1::Run stored;
      if (stored.ParseFromString(Get(key)) && stored.checksum() == envelope.checksum &&
          stored.payloads() == chunk.payload) {
        return absl::OkStatus();
      }
      return AlreadyExists("chunk {} of track {} was sent before, with other bytes",
                           envelope.number, envelope.track);
    }
    if (IsComplete(match)) return FailedPrecondition("it is complete, and takes no more chunks");
    REEL_ASSIGN_OR_RETURN(const Notes notes, Enter(*match.mutable_ledger(), chunk));
    changes_[key] = RunOf(chunk).SerializeAsString();
    Index(keys::Events(DataOf(match)), envelope, notes.events, &Event::tick);
    Index(keys::Roster(DataOf(match)), envelope, notes.roster, &RosterEntry::since);
    match.set_roster_changes(match.roster_changes() + notes.roster.size());
    if (!notes.tags.empty()) KeepTags(match);
    for (const RosterEntry& entry : notes.roster) IndexPlayer(entry.player, match);
    for (const Event& event : notes.events) {
      IndexPlayer(event.actor, match);
      IndexPlayer(event.target, match);
    }
    return absl::OkStatus();
  }

  absl::Status AppendToClip(const v1::StoredMatch& match, const v1::Record& record) {
    const std::string data =
        keys::ClipData(DataOf(match), record.writer(), record.clip_chunks().clip());
    std::vector<Chunk> chunks;
    REEL_RETURN_IF_ERROR(UnpackRun(record.clip_chunks().chunks(), chunks));
    for (const Chunk& chunk : chunks) {
      std::string key = keys::Chunk(data, chunk.envelope);
      if (!IsComplete(match)) {
        changes_[std::move(key)] = RunOf(chunk).SerializeAsString();
      } else if (Get(key).empty()) {
        return FailedPrecondition("it is complete, and takes no more clips");
      }
    }
    return absl::OkStatus();
  }

  absl::Status Share(const v1::StoredMatch& match, const v1::Record& record) {
    const v1::Record::Share& share = record.share();
    REEL_RETURN_IF_ERROR(Validate(FromWire(share.clip())));
    const std::string key = keys::Clips(DataOf(match)) + share.clip().name();
    if (IsComplete(match)) {
      return Get(key).empty() ? FailedPrecondition("it is complete, and takes no more clips")
                              : absl::OkStatus();
    }
    v1::StoredClip stored;
    *stored.mutable_clip() = share.clip();
    stored.set_received_ms(record.received_ms());
    stored.set_writer(record.writer());
    if (share.has_own()) stored.set_own(share.own());
    changes_[key] = stored.SerializeAsString();
    return absl::OkStatus();
  }

  void KeepTags(v1::StoredMatch& match) {
    v1::StoredTags tags;
    *tags.mutable_tags() = match.ledger().summary().tags();
    match.set_tag_changes(match.tag_changes() + 1);
    changes_[keys::Tags(DataOf(match), match.tag_changes())] = tags.SerializeAsString();
  }

  void IndexPlayer(const std::string& player, const v1::StoredMatch& match) {
    if (!player.empty()) changes_[keys::Join(keys::MatchesOf(player), {match.serial()})] = "";
  }

  template <class Item>
  void Index(const std::string& prefix, const Envelope& envelope, const std::vector<Item>& items,
             Tick Item::*tick) {
    for (uint64_t i = 0; i < items.size(); ++i) {
      const auto when = static_cast<uint64_t>(items[i].*tick);
      changes_[keys::Join(prefix, {when, envelope.track, envelope.number, i})] =
          ToWire(items[i]).SerializeAsString();
    }
  }

  absl::Status End(v1::StoredMatch& match, const v1::Record::End& end) {
    if (IsComplete(match)) return absl::OkStatus();
    Tags tags;
    MergeTags(end.tags(), tags);
    REEL_RETURN_IF_ERROR(EnterTags(*match.mutable_ledger(), tags));
    if (!tags.empty()) KeepTags(match);
    Complete(*match.mutable_ledger(),
             end.has_last_tick() ? std::optional(end.last_tick()) : std::nullopt);
    return absl::OkStatus();
  }

  Database& database_;
  Database::Changes changes_;
  std::map<std::string, OpenMatch> matches_;
  absl::Status failure_;
};

}  // namespace

absl::StatusOr<std::vector<absl::Status>> Store::Apply(std::span<const v1::Record> records) {
  Transaction transaction(*database_);
  std::vector<absl::Status> verdicts;
  verdicts.reserve(records.size());
  for (const v1::Record& record : records) {
    const absl::Status verdict = transaction.Apply(record);
    verdicts.push_back(verdict.ok() ? verdict : At("match " + Quoted(record.match()), verdict));
  }
  REEL_RETURN_IF_ERROR(transaction.Commit());
  return verdicts;
}

}  // namespace reel
