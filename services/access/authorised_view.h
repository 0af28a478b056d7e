// A stored match as one caller may see it. Routes are given no other way to read one, so what is
// withheld here is withheld from all of them. That includes, for a delayed viewer, all that is too
// recent. The view shows nothing until Summary has been called, and each call of Summary brings it
// up to date.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "core/model/audience.h"
#include "reel/limits.h"
#include "services/access/delay_clock.h"
#include "services/access/policy.h"
#include "storage/match/stored_view.h"

namespace reel {

// The most that a match's information may list of its players, so that it fits in one message.
inline constexpr size_t kMaxPlayerListBytes = 1 << 20;

// For one thread at a time.
class AuthorisedView final : public MatchView {
 public:
  using Players = std::set<std::string, std::less<>>;

  // The clock must outlive it.
  AuthorisedView(std::unique_ptr<StoredView> stored, Visibility visibility, const DelayClock& clock)
      : stored_(std::move(stored)), visibility_(std::move(visibility)), clock_(clock) {}

  const Visibility& visibility() const { return visibility_; }
  uint64_t serial() const { return stored_->entry().serial(); }
  bool archived() const { return stored_->entry().has_file(); }
  bool cuts_kill_cams() const { return stored_->entry().cuts_kill_cams(); }
  Tick writers_first_tick() const { return stored_->entry().writers_first_tick(); }
  // Whether the caller's player is a private reader: one who is, or has been, sent a team's track
  // or a track of their own.
  bool is_private_reader() const;
  // All the players who would be. It gives the same object for as long as they are the same.
  absl::StatusOr<std::shared_ptr<const Players>> PrivateReaders();

  // A view with the same visibility, but for this player, or for no player if that is empty.
  std::shared_ptr<AuthorisedView> AsPlayer(const std::string& player) const;
  // What this player's killcam token is shown. Requires: this view shows everything, or is that
  // token's.
  std::shared_ptr<AuthorisedView> AsVictim(const std::string& player) const;
  // From the next summary on, it also withholds the tracks that this audience is not always sent.
  void LimitTo(std::string audience) { audience_ = std::move(audience); }
  // `notify` is called by each summary that lets the caller read a private track.
  void OnPrivateTracks(std::function<void()> notify) { on_private_tracks_ = std::move(notify); }
  // Frees what the next summary would fetch again.
  void ReleaseCaches();

  // Whether the caller may see every track as it stands now. Requires: Summary has been read.
  bool HidesNoTicks() const;

  absl::StatusOr<v1::Summary> Summary() override;
  // The same, for a view that has only just been opened, and so need not read the match again.
  absl::StatusOr<v1::Summary> SummaryAsOpened();
  absl::StatusOr<std::string> PackedHeader() override { return stored_->PackedHeader(); }
  absl::StatusOr<v1::Header> Listing() override { return stored_->Listing(); }
  absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) override;
  absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                          const EventVisitor& visit) override;
  absl::StatusOr<std::vector<RosterEntry>> Roster() override;
  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override {
    return stored_->WindowAt(track, tick);
  }
  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override {
    return stored_->WindowAfter(track, tick);
  }
  absl::Status ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                          std::vector<v1::Run>& runs) override;
  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override;

  // These are as in StoredView, but skip what is withheld.
  absl::Status VisitEvents(std::string_view from,
                           const StoredView::NoteVisitor<v1::Event>& visit) const;
  absl::Status VisitRoster(std::string_view from,
                           const StoredView::NoteVisitor<v1::Player>& visit) const;
  absl::Status VisitClips(std::string_view from, const StoredView::ClipVisitor& visit);
  // Reads the kill cam that was cut for the caller's own death.
  absl::StatusOr<std::optional<StoredView::JoinedPieces>> ReadKillCam(Tick death,
                                                                      uint32_t from) const {
    return stored_->ReadKillCam(death, visibility_.player, from);
  }
  std::unique_ptr<MatchView> ViewOf(const internal::StoredClip& clip) const {
    return stored_->ViewOf(clip);
  }

 private:
  struct RosterChange {
    TrackId track;
    RosterEntry entry;  // An entry with no player says that everyone has left.
  };

  bool ShowsEverything() const { return visibility_.everything && audience_ == kServerOnly; }
  // The match as it stood when the caller's delay began, or as it stands if there is no delay.
  absl::StatusOr<v1::Summary> DelayedSummary();
  absl::StatusOr<v1::Summary> ShownPartOf(v1::Summary summary);
  absl::Status WithholdFrom(v1::Summary& summary);
  absl::Status LoadOwnRoster();
  // The ticks, up to the last that is visible, for which the caller belongs to this audience.
  std::vector<TickRange> SpansIn(std::string_view audience) const;
  std::vector<TickRange> SpansOnTeam(std::string_view team) const;
  // The visible span of the track that has this tick, or null if the tick is withheld.
  const TickRange* SpanAt(TrackId track, Tick tick) const;
  bool Shows(TrackId track, const v1::Event& event) const;

  const std::unique_ptr<StoredView> stored_;
  const Visibility visibility_;
  const DelayClock& clock_;
  std::string audience_{kServerOnly};
  std::function<void()> on_private_tracks_;

  // These are as of the last summary.
  int64_t received_before_ms_ = 0;
  Tick horizon_ = -1;
  std::map<TrackId, std::vector<TickRange>> spans_;  // The ticks of each track that are visible.
  bool has_team_tracks_ = false;
  Players track_owners_;               // The players who have a track of their own.
  Tick window_span_start_ = kMaxTick;  // Where the span of the last window that was read begins.

  // These are read only when they are needed, and again once the roster has changed.
  std::vector<RosterChange> own_roster_;  // The changes that concern the caller's player.
  uint64_t own_roster_as_of_ = 0;         // How many changes the whole roster had then.
  std::shared_ptr<const Players> private_readers_;
  std::tuple<uint64_t, bool, size_t> private_readers_as_of_;
};

}  // namespace reel
