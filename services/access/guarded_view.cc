#include "services/access/guarded_view.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/match/audience.h"
#include "core/match/ledger.h"
#include "core/match/membership.h"
#include "core/match/notes.h"
#include "core/match/status.h"
#include "core/match/wire.h"
#include "storage/keys.h"

namespace reel {
namespace {

// So that a match's information fits in one message.
constexpr size_t kMostPlayerBytes = 1 << 20;

bool IsForAll(const v1::Track& track) { return track.audience() == "all"; }
bool IsForATeam(const v1::Track& track) { return track.audience().starts_with(kTeamPrefix); }

}  // namespace

std::shared_ptr<GuardedView> GuardedView::For(const std::string& player) const {
  Sight sight = sight_;
  sight.player = player;
  return std::make_shared<GuardedView>(std::make_unique<StoredView>(*stored_), std::move(sight),
                                       clock_);
}

std::shared_ptr<GuardedView> GuardedView::AsVictim(const std::string& player) const {
  return std::make_shared<GuardedView>(std::make_unique<StoredView>(*stored_),
                                       Sight{.player = player, .clips_alone = true}, clock_);
}

void GuardedView::Shed() {
  spans_.clear();
  roster_ = std::vector<Change>();
  roster_changes_ = 0;
  insiders_ = std::make_shared<Players>();
  stored_->Shed();
}

absl::StatusOr<v1::Summary> GuardedView::Summary() {
  // Moving a whole second at a time is what gives delayed viewers a second in each message.
  const bool delayed = sight_.delay_seconds > 0;
  const bool complete = stored_->entry().ledger().summary().state() == v1::Summary::STATE_COMPLETE;
  const int64_t second = delayed ? clock_.CutoffSecond(sight_.delay_seconds, complete) : 0;
  received_before_ms_ = delayed ? second * 1000 : std::numeric_limits<int64_t>::max();
  REEL_ASSIGN_OR_RETURN(v1::Summary summary,
                        delayed ? stored_->SummaryBefore(second) : stored_->Summary());
  if (sight_.while_public && !summary.is_public()) return NeedsToken();
  if (ShowsEverything()) return summary;
  summary.clear_pinned();
  summary.clear_pinned_clips();
  horizon_ = summary.has_ticks() ? summary.ticks().to() : -1;
  const bool hides_nothing =
      !delayed && !sight_.clips_alone && std::ranges::all_of(summary.tracks(), IsForAll);
  if (!hides_nothing) REEL_RETURN_IF_ERROR(LoadRoster());
  FindInsiders(summary);

  spans_.clear();
  for (v1::Track& track : std::exchange(*summary.mutable_tracks(), {})) {
    std::vector<TickRange> spans = SpansIn(track.audience());
    if (spans.empty()) continue;
    spans_[track.id()] = std::move(spans);
    *summary.add_tracks() = std::move(track);
  }

  if (hides_nothing) return summary;
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, Roster());
  ListPlayers(roster, kMostPlayerBytes, summary);
  if (sight_.clips_alone) summary.clear_tags();
  return summary;
}

absl::StatusOr<v1::Summary> GuardedView::FullSummary() {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, Summary());
  if (std::cmp_less(summary.players_size(), kMaxPlayers)) return summary;
  REEL_ASSIGN_OR_RETURN(const std::vector<RosterEntry> roster, Roster());
  ListPlayers(roster, kMostPlayerBytes, summary);
  return summary;
}

absl::Status GuardedView::LoadRoster() {
  const uint64_t changes = stored_->entry().roster_changes();
  if (changes == roster_changes_) return absl::OkStatus();
  roster_.clear();
  REEL_RETURN_IF_ERROR(
      stored_->VisitRoster([&](auto /*from*/, TrackId track, const v1::Player& entry) {
        roster_.push_back({track, FromWire(entry)});
        return true;
      }));
  roster_changes_ = changes;
  return absl::OkStatus();
}

void GuardedView::FindInsiders(const v1::Summary& summary) {
  Players insiders;
  for (const v1::Track& track : summary.tracks()) {
    if (track.audience().starts_with(kPlayerPrefix))
      insiders.insert(track.audience().substr(kPlayerPrefix.size()));
  }
  if (std::ranges::any_of(summary.tracks(), IsForATeam)) {
    for (const Change& change : roster_) insiders.insert(change.entry.player);
    insiders.erase("");
  }
  if (insiders != *insiders_) insiders_ = std::make_shared<Players>(std::move(insiders));
}

std::vector<TickRange> GuardedView::SpansIn(std::string_view audience) const {
  if (!AlwaysReads(audience_, audience)) return {};
  if (sight_.everything) return {{0, horizon_}};
  const bool is_someone = !sight_.player.empty();
  if (audience == "all" || (is_someone && audience.starts_with(kPlayerPrefix) &&
                            audience.substr(kPlayerPrefix.size()) == sight_.player))
    return {{0, horizon_}};
  std::vector<TickRange> spans;
  if (!is_someone || !audience.starts_with(kTeamPrefix)) return spans;
  Membership membership;
  bool member = false;
  for (const auto& [track, entry] : roster_) {
    if (entry.since > horizon_) break;
    if (entry.player.empty()) membership = {};
    if (entry.player == sight_.player) membership.Note(track, entry);
    const bool was =
        std::exchange(member, membership.team() == audience.substr(kTeamPrefix.size()));
    if (member && !was) spans.push_back({entry.since, horizon_});
    if (was && !member) spans.back().to = entry.since - 1;
  }
  return spans;
}

const TickRange* GuardedView::SpanAt(TrackId track, Tick tick) const {
  static constexpr TickRange kAlways{0, kMaxTick};
  if (ShowsEverything()) return &kAlways;
  const auto spans = spans_.find(track);
  if (spans == spans_.end()) return nullptr;
  const auto span = std::ranges::find_if(
      spans->second, [&](TickRange one) { return one.from <= tick && tick <= one.to; });
  return span == spans->second.end() ? nullptr : &*span;
}

bool GuardedView::Shows(const Change& change) const {
  return !change.entry.player.empty() && SpanAt(change.track, change.entry.since) != nullptr &&
         (!sight_.clips_alone || change.entry.player == sight_.player);
}

absl::StatusOr<std::vector<RosterEntry>> GuardedView::Roster() {
  REEL_RETURN_IF_ERROR(LoadRoster());
  std::vector<RosterEntry> roster;
  for (const Change& change : roster_) {
    if (Shows(change)) roster.push_back(change.entry);
  }
  return roster;
}

absl::Status GuardedView::VisitEvents(std::string_view from,
                                      const StoredView::NoteVisitor<v1::Event>& visit) const {
  return stored_->VisitEvents(from, [&](std::string_view key, TrackId track,
                                        const v1::Event& event) {
    const bool concerns =
        event.type() == kSegment || (event.type() == kKill && event.target() == sight_.player);
    const bool shown = SpanAt(track, event.tick()) != nullptr && (!sight_.clips_alone || concerns);
    return !shown || visit(key, track, event);
  });
}

absl::StatusOr<std::vector<Event>> GuardedView::EventsIn(TickRange ticks) {
  std::vector<Event> events;
  REEL_RETURN_IF_ERROR(VisitEvents(keys::Join("", ticks.from),
                                   [&](auto /*from*/, TrackId /*track*/, const v1::Event& event) {
                                     if (event.tick() <= ticks.to)
                                       events.push_back(FromWire(event));
                                     return event.tick() <= ticks.to;
                                   }));
  return events;
}

// A chunk decodes only with those before it in its window, so the caller must have been of the
// audience from the window's first tick to the chunk's last.
absl::Status GuardedView::ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                                     std::vector<Chunk>& chunks) {
  const TickRange* span = SpanAt(track, window);
  if (span == nullptr) return absl::OkStatus();
  opened_span_ = span->from;
  absl::Status status =
      stored_->ReadWindow(track, window, from_number, std::min(through, span->to), chunks);
  const auto withheld = [&](const Chunk& chunk) {
    return chunk.envelope.last_tick > span->to || chunk.envelope.received_ms >= received_before_ms_;
  };
  chunks.erase(std::ranges::find_if(chunks, withheld), chunks.end());
  return status;
}

// Reel's recorder gives a team a new baseline whenever it gains a player, but another might not.
absl::Status GuardedView::ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                       std::vector<Chunk>& chunks) {
  absl::Status status = stored_->ReadBaseline(track, writer, number, chunks);
  if (chunks.empty() || chunks.front().envelope.window >= opened_span_) return status;
  chunks.clear();
  return DataLoss(
      "part of track {} is withheld: its baseline is from before the player joined the team",
      track);
}

absl::Status GuardedView::VisitClips(std::string_view from, const StoredView::ClipVisitor& visit) {
  REEL_RETURN_IF_ERROR(LoadRoster());
  return stored_->VisitClips(from, [&](const v1::StoredClip& stored) {
    // A team's clip is for those who were on it at the clip's end.
    const Tick tick = std::min(stored.clip().ticks().to(), horizon_);
    const auto includes = [&](const std::string& viewer) {
      return std::ranges::any_of(
          SpansIn(viewer), [&](TickRange span) { return span.from <= tick && tick <= span.to; });
    };
    const bool shown =
        sight_.everything || (stored.received_ms() < received_before_ms_ &&
                              std::ranges::any_of(stored.clip().viewers(), includes));
    return !shown || visit(stored);
  });
}

}  // namespace reel
