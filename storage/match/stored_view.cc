#include "storage/match/stored_view.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/ledger.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "storage/archive/archive.h"
#include "storage/db/keys.h"
#include "storage/db/runs.h"

namespace reel {
namespace {

// An index key has the tick first, and then the track.
TrackId TrackIn(std::string_view key) { return keys::Number(key.substr(sizeof(Tick))); }

Tick WindowOf(const Chunk& chunk) { return chunk.envelope.window; }
std::pair<Tick, uint64_t> SortKeyOf(const Chunk& chunk) {
  return {chunk.envelope.window, chunk.envelope.number};
}

}  // namespace

absl::StatusOr<std::unique_ptr<StoredView>> StoredView::Open(
    std::shared_ptr<const Database> database, std::shared_ptr<const HotMatches> hot,
    std::shared_ptr<Archive> archive, const std::string& id) {
  std::unique_ptr<StoredView> view(
      new StoredView(std::move(database), std::move(hot), std::move(archive), id));
  REEL_RETURN_IF_ERROR(view->Refresh());
  view->data_ = keys::Data(view->entry_.serial());
  view->chunks_ = view->data_;
  return view;
}

void StoredView::WithHot(const auto& read) const {
  if (is_clip()) return;
  const std::shared_ptr<const HotMatch> match = hot_->Find(id_);
  if (match == nullptr) return;
  const MutexLock lock(match->mutex());
  // Once the view is open, a later match with the same id is not this one.
  const bool is_opening = data_.empty();
  if (is_opening || match->entry().serial() == entry_.serial()) read(*match);
}

absl::Status StoredView::Refresh() {
  bool hot = false;
  WithHot([&](const HotMatch& match) {
    if (!entry_.has_ledger() || entry_.applied() != match.entry().applied()) entry_ = match.entry();
    hot = true;
  });
  if (!hot) {
    REEL_ASSIGN_OR_RETURN(internal::StoredMatch entry, LoadEntry(*database_, id_));
    if (!data_.empty() && entry.serial() != entry_.serial()) {
      return NotFound("match {} has been {}", Quoted(id_),
                      entry.replaced() ? "replaced" : "deleted");
    }
    entry_ = std::move(entry);
  }
  return entry_.serial() != 0 ? absl::OkStatus() : NotFound("there is no match {}", Quoted(id_));
}

absl::StatusOr<std::string> StoredView::Load(std::string_view key, std::string_view what) const {
  REEL_ASSIGN_OR_RETURN(std::optional<std::string> bytes, database_->Get(key));
  if (bytes) return *std::move(bytes);
  REEL_RETURN_IF_ERROR(StoredView(*this).Refresh());  // It may have been deleted just now.
  return DataLoss("match {} has lost its {}", Quoted(id_), what);
}

absl::Status StoredView::ReadChunks(const std::string& prefix, uint64_t from_number,
                                    const std::function<bool(const Envelope&)>& should_continue,
                                    std::vector<Chunk>& chunks) const {
  const auto read_stub = [&](const v1::Run& stub, std::vector<Chunk>& into) -> absl::Status {
    if (archive_ == nullptr) {
      return FailedPrecondition(
          "match {} has been archived, and no configuration says where; give --config",
          Quoted(id_));
    }
    absl::Status status = archive_->Read(id_, stub, into);
    if (!absl::IsNotFound(status)) return status;
    StoredView latest(*this);
    REEL_RETURN_IF_ERROR(latest.Refresh());
    if (latest.entry_.file().hash() == stub.archived().file().hash()) {
      return DataLoss("its file has gone from the archive");
    }
    return Unavailable("match {} has just been archived anew", Quoted(id_));
  };
  return AddMatchToError(
      ReadRuns(*database_, prefix, from_number, should_continue, read_stub, chunks));
}

absl::Status StoredView::AddMatchToError(const absl::Status& status) const {
  return absl::IsDataLoss(status) ? At("match " + Quoted(id_), status) : status;
}

// A moment is saved only for a second in which the match changed. So the first moment from `second`
// on also says how the match stood at `second`. If there is none, this returns an empty one, which
// shows nothing of the match.
absl::StatusOr<internal::Moment> StoredView::MomentFrom(int64_t second) const {
  internal::Moment found;
  const auto search = [&](const internal::Moments& batch) {
    const auto first =
        std::ranges::lower_bound(batch.moments(), second, {}, &internal::Moment::second);
    if (first != batch.moments().end()) found = *first;
  };
  bool memory_suffices = false;
  WithHot([&](const HotMatch& match) {
    const internal::Moments& unsealed = match.moments();
    search(unsealed);
    memory_suffices = !unsealed.moments().empty() && unsealed.moments(0).second() <= second;
  });
  if (memory_suffices) return found;

  const auto search_first = [&](std::string_view /*key*/, const internal::Moments& batch) {
    search(batch);
    return false;
  };
  const std::string from = keys::Join("", std::max<int64_t>(0, second));
  REEL_RETURN_IF_ERROR(AddMatchToError(
      ScanMessages<internal::Moments>(*database_, keys::Moments(data_), from, search_first)));
  return found;
}

absl::StatusOr<v1::Summary> StoredView::Summary() {
  if (!is_clip()) REEL_RETURN_IF_ERROR(Refresh());
  return entry_.ledger().summary();
}

absl::StatusOr<v1::Summary> StoredView::SummaryBefore(int64_t second) {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, Summary());
  if (entry_.changed_second() < second) return summary;
  REEL_ASSIGN_OR_RETURN(const internal::Moment then, MomentFrom(second));

  summary.set_state(then.state());
  summary.set_bytes(then.bytes());
  summary.set_windows(then.windows());
  if (then.has_last_tick()) {
    summary.mutable_ticks()->set_to(then.last_tick());
  } else {
    summary.clear_ticks();
  }
  while (summary.tracks_size() > static_cast<int>(then.tracks())) {
    summary.mutable_tracks()->RemoveLast();
  }
  while (then.state() != v1::Summary::STATE_COMPLETE && !summary.gaps().empty() &&
         summary.gaps().rbegin()->from() > summary.ticks().to()) {
    summary.mutable_gaps()->RemoveLast();
  }
  if (then.tag_changes() != entry_.tag_changes()) {
    internal::StoredTags tags;
    if (then.tag_changes() > 0) {
      REEL_ASSIGN_OR_RETURN(const std::string bytes,
                            Load(keys::Tags(data_, then.tag_changes()), "tags"));
      if (!ParseQuietly(bytes, tags)) {
        return DataLoss("match {} has damage in its tags", Quoted(id_));
      }
    }
    summary.mutable_tags()->Swap(tags.mutable_tags());
  }
  return summary;
}

absl::StatusOr<std::string> StoredView::PackedHeader() {
  std::optional<std::string> cached;
  WithHot([&](const HotMatch& match) {
    if (match.packed_header() != nullptr) cached = *match.packed_header();
  });
  if (cached) return *std::move(cached);
  return Load(keys::Header(data_), "header");
}

absl::StatusOr<v1::Header> StoredView::Listing() {
  std::optional<v1::Header> cached;
  WithHot([&](const HotMatch& match) {
    if (match.listing() != nullptr) cached = *match.listing();
  });
  if (cached) return *std::move(cached);
  REEL_ASSIGN_OR_RETURN(const std::string bytes, Load(keys::Listing(entry_.serial()), "listing"));
  v1::Header listing;
  if (!ParseQuietly(bytes, listing)) {
    return DataLoss("match {} has damage in its listing", Quoted(id_));
  }
  return listing;
}

template <class Item>
absl::Status StoredView::VisitNotes(const std::string& prefix, std::string_view from,
                                    Direction direction, const NoteVisitor<Item>& visit) const {
  const auto visit_note = [&](std::string_view key, const Item& item) {
    return visit(key, TrackIn(key), item);
  };
  return AddMatchToError(ScanMessages<Item>(*database_, prefix, from, visit_note, direction));
}

template <class Item>
absl::Status StoredView::VisitCachedNotes(const std::string& prefix, std::string_view from,
                                          Direction direction,
                                          const NoteVisitor<Item>& visit) const {
  std::optional<IndexCache::Pairs> cached;
  WithHot([&](const HotMatch& match) { cached = match.index().Scan(prefix, from, direction); });
  if (!cached) return VisitNotes(data_ + prefix, from, direction, visit);
  Item item;
  for (const auto& [key, value] : *cached) {
    if (!ParseQuietly(value, item)) return AddMatchToError(DataLoss("its index is damaged"));
    if (!visit(key, TrackIn(key), item)) break;
  }
  return absl::OkStatus();
}

absl::Status StoredView::VisitEvents(std::string_view from,
                                     const NoteVisitor<v1::Event>& visit) const {
  return VisitNotes(keys::Events(data_), from, Direction::kForward, visit);
}

absl::Status StoredView::VisitRoster(std::string_view from,
                                     const NoteVisitor<v1::Player>& visit) const {
  return VisitNotes(keys::Roster(data_), from, Direction::kForward, visit);
}

absl::Status StoredView::VisitRosterOf(std::string_view player,
                                       const NoteVisitor<v1::Player>& visit) const {
  return VisitCachedNotes(keys::RosterOf("", player), "", Direction::kForward, visit);
}

absl::Status StoredView::VisitTopic(std::string_view topic, Tick from, Direction direction,
                                    const NoteVisitor<v1::Event>& visit) const {
  const Tick edge = direction == Direction::kForward ? from : from + 1;
  return VisitCachedNotes(keys::Topic("", topic), keys::Join("", edge), direction, visit);
}

absl::Status StoredView::VisitTopic(std::string_view topic, Tick from, Direction direction,
                                    const EventVisitor& visit) {
  return VisitTopic(topic, from, direction,
                    [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
                      return visit(FromWire(event));
                    });
}

absl::StatusOr<std::vector<Event>> StoredView::EventsIn(TickRange ticks) {
  std::vector<Event> events;
  const auto take = [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
    if (event.tick() > ticks.to) return false;
    events.push_back(FromWire(event));
    return true;
  };
  REEL_RETURN_IF_ERROR(VisitEvents(keys::Join("", ticks.from), take));
  return events;
}

absl::StatusOr<std::vector<RosterEntry>> StoredView::Roster() {
  std::vector<RosterEntry> roster;
  REEL_RETURN_IF_ERROR(
      VisitRoster("", [&](auto /*from*/, TrackId /*track*/, const v1::Player& entry) {
        if (!entry.id().empty()) roster.push_back(FromWire(entry));
        return true;
      }));
  return roster;
}

absl::StatusOr<std::optional<Tick>> StoredView::WindowAt(TrackId track, Tick tick) {
  std::optional<Tick> window;
  WithHot([&](const HotMatch& match) {
    const std::vector<Chunk>& tail = match.tail(track);
    const auto after = std::ranges::upper_bound(tail, tick, {}, WindowOf);
    if (after != tail.begin()) window = WindowOf(after[-1]);
  });
  if (window) return window;
  return NearestWindow(*database_, chunks_, track, tick, Direction::kBackward);
}

absl::StatusOr<std::optional<Tick>> StoredView::WindowAfter(TrackId track, Tick tick) {
  std::optional<Tick> window;
  bool memory_suffices = false;
  WithHot([&](const HotMatch& match) {
    const std::vector<Chunk>& tail = match.tail(track);
    const auto after = std::ranges::upper_bound(tail, tick, {}, WindowOf);
    if (after != tail.end()) window = WindowOf(*after);
    memory_suffices = after != tail.begin();
  });
  if (memory_suffices) return window;
  REEL_ASSIGN_OR_RETURN(const std::optional<Tick> stored,
                        NearestWindow(*database_, chunks_, track, tick, Direction::kForward));
  return stored ? stored : window;
}

absl::Status StoredView::ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                                    std::vector<v1::Run>& runs) {
  std::vector<Chunk> hot;
  bool memory_suffices = false;
  WithHot([&](const HotMatch& match) {
    const std::vector<Chunk>& tail = match.tail(track);
    if (tail.empty()) return;
    const Chunk& oldest = tail.front();
    const bool has_whole_window = WindowOf(oldest) == window && oldest.envelope.opens_window();
    memory_suffices =
        SortKeyOf(oldest) <= std::pair(window, selection.from_number) || has_whole_window;
    const std::span<const Chunk> in_window = std::ranges::equal_range(tail, window, {}, WindowOf);
    if (memory_suffices) {
      selection.Pack(in_window, runs);
    } else {
      hot.assign(in_window.begin(), in_window.end());
    }
  });
  if (memory_suffices) return absl::OkStatus();

  std::vector<Chunk> chunks;
  absl::Status status = ReadChunks(
      keys::Window(chunks_, track, window), selection.from_number,
      [&](const Envelope& last) { return last.first_tick <= selection.starts_by; }, chunks);
  for (Chunk& chunk : hot) {
    // Some of the chunks that were in memory may be in the database as well.
    const bool is_new = chunks.empty() || chunks.back().envelope.number < chunk.envelope.number;
    if (status.ok() && is_new) chunks.push_back(std::move(chunk));
  }
  selection.Pack(chunks, runs);
  return status;
}

absl::Status StoredView::ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                      std::vector<Chunk>& chunks) {
  const size_t before = chunks.size();
  WithHot([&](const HotMatch& match) {
    if (const Chunk* baseline = match.baseline(track, writer, number)) chunks.push_back(*baseline);
  });
  if (chunks.size() > before) return absl::OkStatus();
  return ReadChunks(
      keys::Baselines(chunks_, track, writer), number,
      [](const Envelope& last) { return last.parts_after > 0; }, chunks);
}

absl::StatusOr<std::optional<StoredView::JoinedPieces>> StoredView::ReadKillCam(
    Tick death, const std::string& victim, uint32_t from) const {
  std::optional<std::string> bytes;
  KillCamPieces in_memory;  // Set only if the database is needed as well.
  WithHot([&](const HotMatch& match) {
    const KillCamPieces* hot = match.kill_cam(death, victim);
    if (hot == nullptr) return;
    bytes = hot->From(from);
    if (!bytes) in_memory = *hot;
  });

  JoinedPieces pieces;
  uint32_t sealed = 0;
  if (bytes) {
    pieces.first_number = from;
  } else {
    const absl::StatusOr<uint32_t> read =
        ReadSealedPieces(*database_, keys::KillCam(entry_.serial(), death, victim), pieces.joined);
    REEL_ASSIGN_OR_RETURN(sealed, read.ok() ? read : AddMatchToError(read.status()));
    bytes = in_memory.From(sealed).value_or("");
  }
  if (sealed == 0 && bytes->empty()) return std::nullopt;
  if (!pieces.joined.MergeFromString(*bytes)) {
    return AddMatchToError(DataLoss("a kill cam is damaged"));
  }
  return pieces;
}

absl::Status StoredView::VisitClips(std::string_view from, const ClipVisitor& visit) const {
  return AddMatchToError(ScanMessages<internal::StoredClip>(
      *database_, keys::Clips(data_), from,
      [&](std::string_view /*name*/, const internal::StoredClip& clip) { return visit(clip); }));
}

std::unique_ptr<MatchView> StoredView::ViewOf(const internal::StoredClip& clip) const {
  std::unique_ptr<StoredView> view(new StoredView(*this));
  view->chunks_ = keys::ClipData(data_, clip.writer(), clip.own());
  v1::Ledger& ledger = *view->entry_.mutable_ledger();
  ledger = NewLedger();
  *ledger.mutable_summary()->mutable_ticks() = clip.clip().ticks();
  MarkComplete(ledger, std::nullopt);
  return view;
}

}  // namespace reel
