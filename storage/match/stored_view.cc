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

// A note's key goes on from its tick to its track.
TrackId TrackIn(std::string_view key) { return keys::Number(key.substr(sizeof(Tick))); }

Tick WindowOf(const Chunk& chunk) { return chunk.envelope.window; }
std::pair<Tick, uint64_t> PlaceOf(const Chunk& chunk) {
  return {chunk.envelope.window, chunk.envelope.number};
}

}  // namespace

absl::StatusOr<std::unique_ptr<StoredView>> StoredView::Open(
    std::shared_ptr<const Database> database, std::shared_ptr<const HotMatches> hot,
    std::shared_ptr<Archive> archive, const std::string& id) {
  std::unique_ptr<StoredView> view(
      new StoredView(std::move(database), std::move(hot), std::move(archive), id));
  REEL_RETURN_IF_ERROR(view->Refresh());
  view->chunks_ = view->data_ = keys::Data(view->entry_.serial());
  return view;
}

void StoredView::WithHot(const auto& look) const {
  const std::shared_ptr<const HotMatch> match = chunks_ == data_ ? hot_->Find(id_) : nullptr;
  if (match == nullptr) return;
  const std::lock_guard lock(match->mutex());
  if (data_.empty() || match->entry().serial() == entry_.serial()) look(*match);
}

absl::Status StoredView::Refresh() {
  bool hot = false;
  WithHot([&](const HotMatch& match) {
    if (!entry_.has_ledger() || entry_.applied() != match.entry().applied()) entry_ = match.entry();
    hot = true;
  });
  if (!hot) {
    REEL_ASSIGN_OR_RETURN(internal::StoredMatch entry, LoadEntry(*database_, id_));
    if (!data_.empty() && entry.serial() != entry_.serial())
      return NotFound("match {} has been deleted", Quoted(id_));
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

absl::Status StoredView::Read(const std::string& prefix, uint64_t from_number,
                              const std::function<bool(const Envelope&)>& go_on,
                              std::vector<Chunk>& chunks) const {
  const auto read_stub = [&](const v1::Run& stub, std::vector<Chunk>& into) -> absl::Status {
    if (archive_ == nullptr)
      return FailedPrecondition(
          "match {} has been archived, and no configuration says where; give --config",
          Quoted(id_));
    absl::Status status = archive_->Read(id_, stub, into);
    if (!absl::IsNotFound(status)) return status;
    StoredView now(*this);
    REEL_RETURN_IF_ERROR(now.Refresh());
    return now.entry_.file().hash() == stub.archived().file().hash()
               ? DataLoss("its file has gone from the archive")
               : Unavailable("match {} has just been archived anew", Quoted(id_));
  };
  return Named(ReadRuns(*database_, prefix, from_number, go_on, read_stub, chunks));
}

absl::Status StoredView::Named(const absl::Status& status) const {
  return absl::IsDataLoss(status) ? At("match " + Quoted(id_), status) : status;
}

// Nothing changed between this second and the next that has a moment. Should there be none, the one
// that is given shows nothing.
absl::StatusOr<internal::Moment> StoredView::MomentFrom(int64_t second) const {
  internal::Moment found;
  const auto search = [&](const internal::Moments& some) {
    const auto first =
        std::ranges::lower_bound(some.moments(), second, {}, &internal::Moment::second);
    if (first != some.moments().end()) found = *first;
    return !some.moments().empty() && some.moments(0).second() <= second;
  };
  bool certain = false;
  WithHot([&](const HotMatch& match) { certain = search(match.moments()); });
  if (certain) return found;
  REEL_RETURN_IF_ERROR(Named(ScanMessages<internal::Moments>(
      *database_, keys::Moments(data_), keys::Join("", std::max<int64_t>(0, second)),
      [&](std::string_view /*key*/, const internal::Moments& some) {
        search(some);
        return false;
      })));
  return found;
}

absl::StatusOr<v1::Summary> StoredView::Summary() {
  if (chunks_ == data_) REEL_RETURN_IF_ERROR(Refresh());
  return entry_.ledger().summary();
}

absl::StatusOr<v1::Summary> StoredView::SummaryBefore(int64_t second) {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, Summary());
  if (entry_.changed_second() < second) return summary;
  REEL_ASSIGN_OR_RETURN(const internal::Moment then, MomentFrom(second));

  summary.set_state(then.state());
  summary.set_bytes(then.bytes());
  summary.set_windows(then.windows());
  then.has_last_tick() ? summary.mutable_ticks()->set_to(then.last_tick()) : summary.clear_ticks();
  while (summary.tracks_size() > static_cast<int>(then.tracks()))
    summary.mutable_tracks()->RemoveLast();
  while (then.state() != v1::Summary::STATE_COMPLETE && !summary.gaps().empty() &&
         summary.gaps().rbegin()->from() > summary.ticks().to()) {
    summary.mutable_gaps()->RemoveLast();
  }
  if (then.tag_changes() != entry_.tag_changes()) {
    internal::StoredTags tags;
    if (then.tag_changes() > 0) {
      REEL_ASSIGN_OR_RETURN(const std::string bytes,
                            Load(keys::Tags(data_, then.tag_changes()), "tags"));
      if (!ParseQuietly(bytes, tags))
        return DataLoss("match {} has damage in its tags", Quoted(id_));
    }
    summary.mutable_tags()->Swap(tags.mutable_tags());
  }
  return summary;
}

absl::StatusOr<std::string> StoredView::PackedHeader() {
  return Load(keys::Header(data_), "header");
}

absl::StatusOr<v1::Header> StoredView::Listing() {
  REEL_ASSIGN_OR_RETURN(const std::string bytes, Load(keys::Listing(entry_.serial()), "listing"));
  v1::Header listing;
  if (!ParseQuietly(bytes, listing))
    return DataLoss("match {} has damage in its listing", Quoted(id_));
  return listing;
}

template <class Item>
absl::Status StoredView::VisitNotes(const std::string& prefix, std::string_view from,
                                    Direction direction, const NoteVisitor<Item>& visit) const {
  const auto visit_note = [&](std::string_view key, const Item& item) {
    return visit(key, TrackIn(key), item);
  };
  return Named(ScanMessages<Item>(*database_, prefix, from, visit_note, direction));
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
  return VisitNotes(keys::RosterOf(data_, player), "", Direction::kForward, visit);
}

absl::Status StoredView::VisitTopic(std::string_view topic, Tick from, Direction direction,
                                    const NoteVisitor<v1::Event>& visit) const {
  const Tick edge = direction == Direction::kForward ? from : from + 1;
  return VisitNotes(keys::Topic(data_, topic), keys::Join("", edge), direction, visit);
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
  bool certain = false;
  WithHot([&](const HotMatch& match) {
    const std::vector<Chunk>& tail = match.tail(track);
    const auto after = std::ranges::upper_bound(tail, tick, {}, WindowOf);
    if (after != tail.end()) window = WindowOf(*after);
    certain = after != tail.begin();
  });
  if (certain) return window;
  REEL_ASSIGN_OR_RETURN(const std::optional<Tick> stored,
                        NearestWindow(*database_, chunks_, track, tick, Direction::kForward));
  return stored ? stored : window;
}

absl::Status StoredView::ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                                    std::vector<Chunk>& chunks) {
  std::vector<Chunk> hot;
  bool certain = false;
  WithHot([&](const HotMatch& match) {
    const std::vector<Chunk>& tail = match.tail(track);
    const std::pair from(window, from_number);
    certain = !tail.empty() &&
              (PlaceOf(tail.front()) <= from ||
               (WindowOf(tail.front()) == window && tail.front().envelope.opens_window()));
    const auto first = std::ranges::lower_bound(tail, from, {}, PlaceOf);
    hot.assign(first, std::find_if(first, tail.end(), [&](const Chunk& chunk) {
                 return WindowOf(chunk) != window || chunk.envelope.first_tick > through;
               }));
  });
  if (!certain) {
    const size_t before = chunks.size();
    REEL_RETURN_IF_ERROR(Read(
        keys::Window(chunks_, track, window), from_number,
        [&](const Envelope& last) { return last.first_tick <= through; }, chunks));
    if (chunks.size() > before)
      hot.erase(hot.begin(), std::ranges::upper_bound(hot, PlaceOf(chunks.back()), {}, PlaceOf));
  }
  chunks.insert(chunks.end(), std::make_move_iterator(hot.begin()),
                std::make_move_iterator(hot.end()));
  return absl::OkStatus();
}

absl::Status StoredView::ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                      std::vector<Chunk>& chunks) {
  return Read(
      keys::Baselines(chunks_, track, writer), number,
      [](const Envelope& last) { return last.parts_after > 0; }, chunks);
}

absl::Status StoredView::VisitKillCam(Tick death, const std::string& victim, uint32_t from,
                                      const PieceVisitor& visit) const {
  return Named(ScanMessages<v1::KillCamPiece>(
      *database_, keys::KillCam(entry_.serial(), death, victim), keys::Join("", from),
      [&](std::string_view /*number*/, const v1::KillCamPiece& piece) { return visit(piece); }));
}

absl::Status StoredView::VisitClips(std::string_view from, const ClipVisitor& visit) const {
  return Named(ScanMessages<internal::StoredClip>(
      *database_, keys::Clips(data_), from,
      [&](std::string_view /*name*/, const internal::StoredClip& clip) { return visit(clip); }));
}

std::unique_ptr<MatchView> StoredView::ViewOf(const internal::StoredClip& clip) const {
  std::unique_ptr<StoredView> view(new StoredView(*this));
  view->chunks_ = keys::ClipData(data_, clip.writer(), clip.own());
  v1::Ledger& ledger = *view->entry_.mutable_ledger() = NewLedger();
  *ledger.mutable_summary()->mutable_ticks() = clip.clip().ticks();
  Complete(ledger, std::nullopt);
  return view;
}

}  // namespace reel
