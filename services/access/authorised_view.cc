#include "services/access/authorised_view.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/base/status.h"
#include "core/model/audience.h"
#include "core/model/membership.h"
#include "core/model/notes.h"
#include "core/model/wire.h"
#include "storage/db/keys.h"

namespace reel {
namespace {

bool IsPrivate(const v1::Track& track) { return track.audience() != kEveryone; }
bool IsForATeam(const v1::Track& track) { return track.audience().starts_with(kTeamPrefix); }

}  // namespace

std::shared_ptr<AuthorisedView> AuthorisedView::AsPlayer(const std::string& player) const {
  Visibility visibility = visibility_;
  visibility.player = player;
  return std::make_shared<AuthorisedView>(std::make_unique<StoredView>(*stored_),
                                          std::move(visibility), clock_);
}

std::shared_ptr<AuthorisedView> AuthorisedView::AsVictim(const std::string& player) const {
  auto view = std::make_shared<AuthorisedView>(
      std::make_unique<StoredView>(*stored_), Visibility{.player = player, .own_deaths_only = true},
      clock_);
  view->OnPrivateTracks(on_private_tracks_);
  return view;
}

void AuthorisedView::ReleaseCaches() {
  spans_.clear();
  track_owners_.clear();
  own_roster_ = std::vector<RosterChange>();
  own_roster_as_of_ = 0;
  private_readers_.reset();
  stored_->ReleaseLedger();
}

bool AuthorisedView::HidesNoTicks() const {
  if (visibility_.delay_seconds > 0 || visibility_.own_deaths_only) return false;
  return ShowsEverything() ||
         std::ranges::none_of(stored_->entry().ledger().summary().tracks(), IsPrivate);
}

absl::StatusOr<v1::Summary> AuthorisedView::DelayedSummary() {
  if (visibility_.delay_seconds <= 0) {
    received_before_ms_ = std::numeric_limits<int64_t>::max();
    return stored_->Summary();
  }
  // The cutoff moves a whole second at a time, so a delayed viewer gets a second in each message.
  const bool complete = stored_->entry().ledger().summary().state() == v1::Summary::STATE_COMPLETE;
  const int64_t second = clock_.CutoffSecond(visibility_.delay_seconds, complete);
  received_before_ms_ = second * 1000;
  return stored_->SummaryBefore(second);
}

absl::StatusOr<v1::Summary> AuthorisedView::Summary() {
  REEL_ASSIGN_OR_RETURN(v1::Summary summary, DelayedSummary());
  return ShownPartOf(std::move(summary));
}

absl::StatusOr<v1::Summary> AuthorisedView::SummaryAsOpened() {
  if (visibility_.delay_seconds > 0) return Summary();
  received_before_ms_ = std::numeric_limits<int64_t>::max();
  return ShownPartOf(stored_->entry().ledger().summary());
}

absl::StatusOr<v1::Summary> AuthorisedView::ShownPartOf(v1::Summary summary) {
  if (visibility_.while_public && !summary.is_public()) return NeedsToken();
  if (!ShowsEverything()) REEL_RETURN_IF_ERROR(WithholdFrom(summary));
  if (on_private_tracks_ && std::ranges::any_of(summary.tracks(), IsPrivate)) on_private_tracks_();
  return summary;
}

absl::Status AuthorisedView::WithholdFrom(v1::Summary& summary) {
  summary.clear_private_tags();
  summary.clear_pinned();
  summary.clear_pinned_clips();
  horizon_ = summary.has_ticks() ? summary.ticks().to() : -1;
  has_team_tracks_ = std::ranges::any_of(summary.tracks(), IsForATeam);
  if (has_team_tracks_) REEL_RETURN_IF_ERROR(LoadOwnRoster());

  spans_.clear();
  auto all_tracks = std::exchange(*summary.mutable_tracks(), {});
  for (v1::Track& track : all_tracks) {
    const std::string_view owner = PlayerOf(track.audience());
    if (!owner.empty()) track_owners_.emplace(owner);
    std::vector<TickRange> spans = SpansIn(track.audience());
    if (spans.empty()) continue;
    spans_[track.id()] = std::move(spans);
    *summary.add_tracks() = std::move(track);
  }
  if (visibility_.own_deaths_only) summary.clear_tags();
  return absl::OkStatus();
}

absl::Status AuthorisedView::LoadOwnRoster() {
  const uint64_t changes = stored_->entry().roster_changes();
  if (visibility_.player.empty() || changes == own_roster_as_of_) return absl::OkStatus();
  std::map<std::string, RosterChange> in_order;
  const auto take = [&](std::string_view place, TrackId track, const v1::Player& entry) {
    in_order.emplace(place, RosterChange{track, FromWire(entry)});
    return true;
  };
  REEL_RETURN_IF_ERROR(stored_->VisitRosterOf(visibility_.player, take));
  REEL_RETURN_IF_ERROR(stored_->VisitRosterOf("", take));
  own_roster_.clear();
  for (auto& [place, change] : in_order) own_roster_.push_back(std::move(change));
  own_roster_as_of_ = changes;
  return absl::OkStatus();
}

bool AuthorisedView::is_private_reader() const {
  const auto is_own = [](const RosterChange& change) { return !change.entry.player.empty(); };
  return track_owners_.contains(visibility_.player) ||
         (has_team_tracks_ && std::ranges::any_of(own_roster_, is_own));
}

absl::StatusOr<std::shared_ptr<const AuthorisedView::Players>> AuthorisedView::PrivateReaders() {
  const std::tuple as_of(stored_->entry().roster_changes(), has_team_tracks_, track_owners_.size());
  if (private_readers_ != nullptr && private_readers_as_of_ == as_of) return private_readers_;
  Players private_readers = track_owners_;
  const auto take = [&](auto /*from*/, TrackId /*track*/, const v1::Player& entry) {
    if (!entry.id().empty()) private_readers.insert(entry.id());
    return true;
  };
  if (has_team_tracks_) REEL_RETURN_IF_ERROR(stored_->VisitRoster("", take));
  if (private_readers_ == nullptr || private_readers != *private_readers_) {
    private_readers_ = std::make_shared<Players>(std::move(private_readers));
  }
  private_readers_as_of_ = as_of;
  return private_readers_;
}

std::vector<TickRange> AuthorisedView::SpansIn(std::string_view audience) const {
  if (!AlwaysReads(audience_, audience)) return {};
  if (visibility_.everything || audience == kEveryone) return {{0, horizon_}};
  if (visibility_.player.empty()) return {};
  if (audience.starts_with(kTeamPrefix)) return SpansOnTeam(audience.substr(kTeamPrefix.size()));
  if (PlayerOf(audience) == visibility_.player) return {{0, horizon_}};
  return {};
}

std::vector<TickRange> AuthorisedView::SpansOnTeam(std::string_view team) const {
  std::vector<TickRange> spans;
  Membership membership;
  bool was_on_team = false;
  for (const auto& [track, entry] : own_roster_) {
    if (entry.since > horizon_) break;
    if (entry.player.empty()) {
      membership = {};
    } else {
      membership.Update(track, entry);
    }
    const bool is_on_team = membership.team() == team;
    if (is_on_team && !was_on_team) spans.push_back({entry.since, horizon_});
    if (was_on_team && !is_on_team) spans.back().to = entry.since - 1;
    was_on_team = is_on_team;
  }
  return spans;
}

const TickRange* AuthorisedView::SpanAt(TrackId track, Tick tick) const {
  static constexpr TickRange kAlways{0, kMaxTick};
  if (ShowsEverything()) return &kAlways;
  const auto spans = spans_.find(track);
  if (spans == spans_.end()) return nullptr;
  const auto span = std::ranges::find_if(
      spans->second, [&](TickRange one) { return one.from <= tick && tick <= one.to; });
  return span == spans->second.end() ? nullptr : &*span;
}

bool AuthorisedView::Shows(TrackId track, const v1::Event& event) const {
  if (SpanAt(track, event.tick()) == nullptr) return false;
  if (!visibility_.own_deaths_only) return true;
  return event.type() == kSegment ||
         (event.type() == kKill && event.target() == visibility_.player);
}

absl::Status AuthorisedView::VisitRoster(std::string_view from,
                                         const StoredView::NoteVisitor<v1::Player>& visit) const {
  const auto filter = [&](std::string_view key, TrackId track, const v1::Player& change) {
    const bool shown = !change.id().empty() && SpanAt(track, change.since()) != nullptr;
    if (!shown) return true;
    return visit(key, track, change);
  };
  if (visibility_.own_deaths_only) return stored_->VisitRosterOf(visibility_.player, filter);
  return stored_->VisitRoster(from, filter);
}

absl::StatusOr<std::vector<RosterEntry>> AuthorisedView::Roster() {
  std::vector<RosterEntry> roster;
  REEL_RETURN_IF_ERROR(
      VisitRoster("", [&](auto /*from*/, TrackId /*track*/, const v1::Player& change) {
        roster.push_back(FromWire(change));
        return true;
      }));
  return roster;
}

absl::Status AuthorisedView::VisitEvents(std::string_view from,
                                         const StoredView::NoteVisitor<v1::Event>& visit) const {
  const auto filter = [&](std::string_view key, TrackId track, const v1::Event& event) {
    if (!Shows(track, event)) return true;
    return visit(key, track, event);
  };
  return stored_->VisitEvents(from, filter);
}

absl::Status AuthorisedView::VisitTopic(std::string_view topic, Tick from, Direction direction,
                                        const EventVisitor& visit) {
  const auto filter = [&](auto /*from*/, TrackId track, const v1::Event& event) {
    if (!Shows(track, event)) return true;
    return visit(FromWire(event));
  };
  return stored_->VisitTopic(topic, from, direction, filter);
}

absl::StatusOr<std::vector<Event>> AuthorisedView::EventsIn(TickRange ticks) {
  std::vector<Event> events;
  const auto take = [&](auto /*from*/, TrackId track, const v1::Event& event) {
    if (event.tick() > ticks.to) return false;
    if (Shows(track, event)) events.push_back(FromWire(event));
    return true;
  };
  REEL_RETURN_IF_ERROR(stored_->VisitEvents(keys::Join("", ticks.from), take));
  return events;
}

// A chunk decodes only with those before it in its window, so the caller must have been in the
// audience from the window's first tick to the chunk's last.
absl::Status AuthorisedView::ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                                        std::vector<v1::Run>& runs) {
  const TickRange* span = SpanAt(track, window);
  if (span == nullptr) return absl::OkStatus();
  window_span_start_ = span->from;
  ChunkSelection shown = selection;
  shown.starts_by = std::min(shown.starts_by, span->to);
  shown.ends_by = std::min(shown.ends_by, span->to);
  shown.received_before_ms = std::min(shown.received_before_ms, received_before_ms_);
  return stored_->ReadWindow(track, window, shown, runs);
}

// Reel's recorder gives a team a new baseline whenever it gains a player, but another might not.
absl::Status AuthorisedView::ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                                          std::vector<Chunk>& chunks) {
  absl::Status status = stored_->ReadBaseline(track, writer, number, chunks);
  if (chunks.empty() || chunks.front().envelope.window >= window_span_start_) return status;
  chunks.clear();
  return DataLoss(
      "part of track {} is withheld: its baseline is from before the player joined the team",
      track);
}

absl::Status AuthorisedView::VisitClips(std::string_view from,
                                        const StoredView::ClipVisitor& visit) {
  REEL_RETURN_IF_ERROR(LoadOwnRoster());
  return stored_->VisitClips(from, [&](const internal::StoredClip& stored) {
    // A team's clip is for those who were on it at the clip's end.
    const Tick tick = std::min(stored.clip().ticks().to(), horizon_);
    const auto includes = [&](const std::string& viewer) {
      return std::ranges::any_of(
          SpansIn(viewer), [&](TickRange span) { return span.from <= tick && tick <= span.to; });
    };
    const bool shown =
        visibility_.everything || (stored.received_ms() < received_before_ms_ &&
                                   std::ranges::any_of(stored.clip().viewers(), includes));
    if (!shown) return true;
    return visit(stored);
  });
}

}  // namespace reel
