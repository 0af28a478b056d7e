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
    if (record.has_claim()) return match == nullptr ? Create(record) : Take(*match, record);
    if (match == nullptr) return NotFound("it was never claimed");
    if (record.has_abandon()) {
      Move(*match, v1::Summary::STATE_LIVE, v1::Summary::STATE_ABANDONED);
      return absl::OkStatus();
    }
    if (record.writer() != match->writer()) return NotTheWriter(*match, record);
    REEL_RETURN_IF_ERROR(record.has_chunks() ? Append(*match, record)
                         : record.has_end()  ? End(*match, record.end())
                         : record.has_heartbeat()
                             ? absl::OkStatus()
                             : Unimplemented("this service does not know the record's kind"));
    Move(*match, v1::Summary::STATE_ABANDONED, v1::Summary::STATE_LIVE);
    return absl::OkStatus();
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

  absl::Status Create(const v1::Record& record) {
    REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(record.claim().packed_header()));
    if (header.id != record.match())
      return InvalidArgument("its header names match {}", Quoted(header.id));
    v1::StoredMatch& match = matches_[header.id].match;
    match.set_serial(keys::Number(Get(keys::kSerial)) + 1);
    match.set_writer(record.writer());
    *match.mutable_ledger() = NewLedger();
    header.schema = {};
    changes_[std::string(keys::kSerial)] = keys::Join("", {match.serial()});
    changes_[keys::Header(match.serial())] = record.claim().packed_header();
    changes_[keys::Listing(match.serial())] = ToWire(header).SerializeAsString();
    return absl::OkStatus();
  }

  absl::Status Take(v1::StoredMatch& match, const v1::Record& record) {
    if (std::ranges::count(match.fenced(), record.writer()) > 0) return NotTheWriter(match, record);
    REEL_ASSIGN_OR_RETURN(const MatchHeader header, UnpackHeader(record.claim().packed_header()));
    REEL_ASSIGN_OR_RETURN(const MatchHeader stored,
                          UnpackHeader(Get(keys::Header(match.serial()))));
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
    const std::string key = keys::Chunk(match.serial(), envelope);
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
    Index(keys::Events(match.serial()), envelope, notes.events, &Event::tick);
    Index(keys::Roster(match.serial()), envelope, notes.roster, &RosterEntry::since);
    for (const RosterEntry& entry : notes.roster) IndexPlayer(entry.player, match);
    for (const Event& event : notes.events) {
      IndexPlayer(event.actor, match);
      IndexPlayer(event.target, match);
    }
    return absl::OkStatus();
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

  static absl::Status End(v1::StoredMatch& match, const v1::Record::End& end) {
    if (IsComplete(match)) return absl::OkStatus();
    Tags tags;
    MergeTags(end.tags(), tags);
    REEL_RETURN_IF_ERROR(EnterTags(*match.mutable_ledger(), tags));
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
