#include "storage/view.h"

#include <algorithm>

#include "core/match/ledger.h"
#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/text.h"
#include "core/match/wire.h"
#include "storage/keys.h"

namespace reel {
namespace {

using Direction = Database::Direction;

// A note's key goes on from its tick to its track.
TrackId TrackIn(std::string_view key) { return keys::Number(key.substr(sizeof(Tick))); }

}  // namespace

absl::StatusOr<std::unique_ptr<StoredView>> StoredView::Open(const Database& database,
                                                             const std::string& id) {
  std::unique_ptr<StoredView> view(new StoredView(database, id));
  REEL_RETURN_IF_ERROR(view->Refresh());
  view->chunks_ = view->data_ = keys::Data(view->entry_.serial());
  return view;
}

absl::Status StoredView::Refresh() {
  REEL_ASSIGN_OR_RETURN(const std::optional<std::string> bytes, database_.Get(keys::Match(id_)));
  if (!bytes) return NotFound("there is no match {}", Quoted(id_));
  if (!ParseQuietly(*bytes, entry_))
    return DataLoss("the entry of match {} is damaged", Quoted(id_));
  return absl::OkStatus();
}

absl::StatusOr<std::string> StoredView::Load(std::string_view key, std::string_view what) const {
  REEL_ASSIGN_OR_RETURN(std::optional<std::string> bytes, database_.Get(key));
  if (!bytes) return DataLoss("match {} has lost its {}", Quoted(id_), what);
  return *std::move(bytes);
}

template <class Message>
absl::Status StoredView::Visit(std::string_view prefix, std::string_view from,
                               std::string_view what, const auto& visit) const {
  Message message;
  bool sound = true;
  REEL_RETURN_IF_ERROR(database_.Scan(prefix, from, Direction::kForward,
                                      [&](std::string_view key, std::string_view value) {
                                        sound = ParseQuietly(value, message);
                                        return sound && visit(key, message);
                                      }));
  return sound ? absl::OkStatus() : DataLoss("match {} has damage in its {}", Quoted(id_), what);
}

absl::StatusOr<v1::Summary> StoredView::Summary() {
  if (chunks_ == data_) REEL_RETURN_IF_ERROR(Refresh());
  return entry_.ledger().summary();
}

absl::StatusOr<v1::Summary> StoredView::SummaryBefore(int64_t second) {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, Summary());
  if (entry_.changed_second() < second) return summary;
  // Nothing had changed between that second and the next that has a moment. Should there be none,
  // this one shows nothing.
  v1::Moment then;
  REEL_RETURN_IF_ERROR(Visit<v1::Moment>(
      keys::Moments(data_), keys::Join("", {static_cast<uint64_t>(std::max<int64_t>(0, second))}),
      "history", [&](std::string_view /*key*/, const v1::Moment& moment) {
        then = moment;
        return false;
      }));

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
    v1::StoredTags tags;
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

absl::Status StoredView::VisitEvents(std::string_view from,
                                     const NoteVisitor<v1::Event>& visit) const {
  return Visit<v1::Event>(keys::Events(data_), from, "events",
                          [&](std::string_view key, const v1::Event& event) {
                            return visit(key, TrackIn(key), event);
                          });
}

absl::Status StoredView::VisitRoster(const NoteVisitor<v1::Player>& visit) const {
  return Visit<v1::Player>(keys::Roster(data_), "", "roster",
                           [&](std::string_view key, const v1::Player& entry) {
                             return visit(key, TrackIn(key), entry);
                           });
}

absl::StatusOr<std::vector<Event>> StoredView::Events() {
  std::vector<Event> events;
  REEL_RETURN_IF_ERROR(
      VisitEvents("", [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
        events.push_back(FromWire(event));
        return true;
      }));
  return events;
}

absl::StatusOr<std::vector<RosterEntry>> StoredView::Roster() {
  std::vector<RosterEntry> roster;
  REEL_RETURN_IF_ERROR(VisitRoster([&](auto /*from*/, TrackId /*track*/, const v1::Player& entry) {
    roster.push_back(FromWire(entry));
    return true;
  }));
  return roster;
}

absl::StatusOr<std::optional<Tick>> StoredView::WindowAt(TrackId track, Tick tick) {
  return NearestWindow(track, tick, Direction::kBackward);
}

absl::StatusOr<std::optional<Tick>> StoredView::WindowAfter(TrackId track, Tick tick) {
  return NearestWindow(track, tick, Direction::kForward);
}

// Looks from just past the chunks of a window that would start on this tick.
absl::StatusOr<std::optional<Tick>> StoredView::NearestWindow(TrackId track, Tick tick,
                                                              Direction direction) {
  std::optional<Tick> window;
  REEL_RETURN_IF_ERROR(database_.Scan(
      keys::Windows(chunks_, track), keys::Join("", {static_cast<uint64_t>(tick), UINT64_MAX}),
      direction, [&](std::string_view key, std::string_view /*value*/) {
        window = static_cast<Tick>(keys::Number(key));
        return false;
      }));
  return window;
}

absl::Status StoredView::ReadChunks(const std::string& prefix, uint64_t from_number,
                                    std::vector<Chunk>& chunks, auto go_on) {
  absl::Status status;
  const absl::Status visited = Visit<v1::Run>(prefix, keys::Join("", {from_number}), "chunks",
                                              [&](std::string_view /*key*/, const v1::Run& run) {
                                                status = UnpackRun(run, chunks);
                                                return status.ok() && go_on();
                                              });
  return status.ok() ? visited : At("match " + Quoted(id_), status);
}

absl::Status StoredView::ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                                    std::vector<Chunk>& chunks) {
  return ReadChunks(keys::Join(keys::Windows(chunks_, track), {static_cast<uint64_t>(window)}),
                    from_number, chunks,
                    [&] { return chunks.back().envelope.first_tick <= through; });
}

absl::Status StoredView::ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                      std::vector<Chunk>& chunks) {
  return ReadChunks(keys::Baselines(chunks_, track, writer), number, chunks,
                    [&] { return chunks.back().envelope.parts_after > 0; });
}

absl::Status StoredView::VisitClips(std::string_view from, const ClipVisitor& visit) const {
  return Visit<v1::StoredClip>(
      keys::Clips(data_), from, "clips",
      [&](std::string_view /*name*/, const v1::StoredClip& clip) { return visit(clip); });
}

std::unique_ptr<MatchView> StoredView::ViewOf(const v1::StoredClip& clip) const {
  std::unique_ptr<StoredView> view(new StoredView(*this));
  view->chunks_ = keys::ClipData(data_, clip.writer(), clip.own());
  v1::Ledger& ledger = *view->entry_.mutable_ledger() = NewLedger();
  *ledger.mutable_summary()->mutable_ticks() = clip.clip().ticks();
  Complete(ledger, std::nullopt);
  return view;
}

}  // namespace reel
