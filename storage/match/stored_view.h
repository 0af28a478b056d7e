// A stored match, whole and up to date. What a caller may see of it is decided in services/access.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/query/match_view.h"
#include "internal/store.pb.h"
#include "storage/db/database.h"
#include "storage/match/hot_match.h"

namespace reel {

class Archive;

class StoredView final : public MatchView {
 public:
  // Each returns whether to go on. It is given a `from` that would start with the item in hand.
  template <class Item>
  using NoteVisitor = std::function<bool(std::string_view from, TrackId track, const Item& item)>;
  using ClipVisitor = std::function<bool(const internal::StoredClip& clip)>;

  // Fails with NotFound if there is no such match.
  static absl::StatusOr<std::unique_ptr<StoredView>> Open(std::shared_ptr<const Database> database,
                                                          std::shared_ptr<const HotMatches> hot,
                                                          std::shared_ptr<Archive> archive,
                                                          const std::string& id);

  const internal::StoredMatch& entry() const { return entry_; }  // As of the last summary.
  void Shed() { delete entry_.release_ledger(); }                // Until the next.

  absl::StatusOr<v1::Summary> Summary() override;
  // Of what had been received before this second of the Unix epoch began.
  absl::StatusOr<v1::Summary> SummaryBefore(int64_t second);
  absl::StatusOr<std::string> PackedHeader() override;
  absl::StatusOr<v1::Header> Listing() override;

  absl::Status VisitEvents(std::string_view from, const NoteVisitor<v1::Event>& visit) const;
  // An entry with no id says that everyone has gone, since another writer starts on its tick. The
  // entries of the player "" are just those.
  absl::Status VisitRoster(std::string_view from, const NoteVisitor<v1::Player>& visit) const;
  absl::Status VisitRosterOf(std::string_view player, const NoteVisitor<v1::Player>& visit) const;
  absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                          const NoteVisitor<v1::Event>& visit) const;
  absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) override;
  absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                          const EventVisitor& visit) override;
  absl::StatusOr<std::vector<RosterEntry>> Roster() override;

  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override;
  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override;
  absl::Status ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                          std::vector<Chunk>& chunks) override;
  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override;

  // The pieces of the kill cam that was cut for a death, from this number on.
  using PieceVisitor = std::function<bool(const v1::KillCamPiece& piece)>;
  absl::Status VisitKillCam(Tick death, const std::string& victim, uint32_t from,
                            const PieceVisitor& visit) const;

  // By name, starting with `from`.
  absl::Status VisitClips(std::string_view from, const ClipVisitor& visit) const;
  // A filtered clip, as a complete match with one track.
  std::unique_ptr<MatchView> ViewOf(const internal::StoredClip& clip) const;

 private:
  StoredView(std::shared_ptr<const Database> database, std::shared_ptr<const HotMatches> hot,
             std::shared_ptr<Archive> archive, std::string id)
      : database_(std::move(database)),
        hot_(std::move(hot)),
        archive_(std::move(archive)),
        id_(std::move(id)) {}

  absl::Status Refresh();
  // Shows `look` what is in memory, if anything is. That must come before the database is asked,
  // since what leaves the one has already entered the other.
  void WithHot(const auto& look) const;
  absl::StatusOr<internal::Moment> MomentFrom(int64_t second) const;
  absl::StatusOr<std::string> Load(std::string_view key, std::string_view what) const;
  absl::Status Read(const std::string& prefix, uint64_t from_number,
                    const std::function<bool(const Envelope&)>& go_on,
                    std::vector<Chunk>& chunks) const;
  template <class Item>
  absl::Status VisitNotes(const std::string& prefix, std::string_view from, Direction direction,
                          const NoteVisitor<Item>& visit) const;
  absl::Status Named(const absl::Status& status) const;

  std::shared_ptr<const Database> database_;
  std::shared_ptr<const HotMatches> hot_;
  std::shared_ptr<Archive> archive_;  // May be null.
  std::string id_;
  internal::StoredMatch entry_;
  std::string data_;    // The prefix of the match's keys,
  std::string chunks_;  // and of those of the chunks that are read, which may be a clip's.
};

}  // namespace reel
