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

// For one thread at a time.
class StoredView final : public MatchView {
 public:
  // A visitor returns whether to go on. With each event or change to the roster, it is given the
  // `from` that would make a later call start at that item.
  template <class Item>
  using NoteVisitor = std::function<bool(std::string_view from, TrackId track, const Item& item)>;
  using ClipVisitor = std::function<bool(const internal::StoredClip& clip)>;

  // Fails with NotFound if there is no such match.
  static absl::StatusOr<std::unique_ptr<StoredView>> Open(std::shared_ptr<const Database> database,
                                                          std::shared_ptr<const HotMatches> hot,
                                                          std::shared_ptr<Archive> archive,
                                                          const std::string& id);

  // The entry as it was when the summary was last read.
  const internal::StoredMatch& entry() const { return entry_; }
  // Frees most of the view's memory. entry() has no ledger until the summary is next read.
  void ReleaseLedger() { delete entry_.release_ledger(); }

  absl::StatusOr<v1::Summary> Summary() override;
  // The summary as it stood when this second of Unix time began.
  absl::StatusOr<v1::Summary> SummaryBefore(int64_t second);
  absl::StatusOr<std::string> PackedHeader() override;
  absl::StatusOr<v1::Header> Listing() override;

  absl::Status VisitEvents(std::string_view from, const NoteVisitor<v1::Event>& visit) const;
  // A change with no id says that everyone has left, because another writer starts on its tick.
  // VisitRosterOf("") visits just those changes.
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
  absl::Status ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                          std::vector<v1::Run>& runs) override;
  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override;

  // Some pieces of a kill cam, as one piece that has all their runs and the number of the last.
  struct JoinedPieces {
    uint32_t first_number = 0;
    v1::KillCamPiece joined;
  };
  // Gives the pieces of the kill cam that was cut for a death: from number `from` on, or else all
  // of them. It gives nothing if it knows that there are none from there on.
  absl::StatusOr<std::optional<JoinedPieces>> ReadKillCam(Tick death, const std::string& victim,
                                                          uint32_t from) const;

  // Visits the shared clips in order of name, starting with `from`.
  absl::Status VisitClips(std::string_view from, const ClipVisitor& visit) const;
  // Returns a view of a filtered clip's own chunks, as a complete match with one track.
  std::unique_ptr<MatchView> ViewOf(const internal::StoredClip& clip) const;

 private:
  StoredView(std::shared_ptr<const Database> database, std::shared_ptr<const HotMatches> hot,
             std::shared_ptr<Archive> archive, std::string id)
      : database_(std::move(database)),
        hot_(std::move(hot)),
        archive_(std::move(archive)),
        id_(std::move(id)) {}

  bool is_clip() const { return chunks_ != data_; }

  absl::Status Refresh();
  // If the match is hot, calls `read` on it with its mutex held. Do this before reading the
  // database: whatever has left memory is in the database by then, so nothing is missed.
  void WithHot(const auto& read) const;
  absl::StatusOr<internal::Moment> MomentFrom(int64_t second) const;
  absl::StatusOr<std::string> Load(std::string_view key, std::string_view what) const;
  absl::Status ReadChunks(const std::string& prefix, uint64_t from_number,
                          const std::function<bool(const Envelope&)>& should_continue,
                          std::vector<Chunk>& chunks) const;
  template <class Item>
  absl::Status VisitNotes(const std::string& prefix, std::string_view from, Direction direction,
                          const NoteVisitor<Item>& visit) const;
  // The same for a secondary index. `prefix` is without that of the match's data.
  template <class Item>
  absl::Status VisitCachedNotes(const std::string& prefix, std::string_view from,
                                Direction direction, const NoteVisitor<Item>& visit) const;
  absl::Status AddMatchToError(const absl::Status& status) const;

  std::shared_ptr<const Database> database_;
  std::shared_ptr<const HotMatches> hot_;
  std::shared_ptr<Archive> archive_;  // May be null.
  std::string id_;
  internal::StoredMatch entry_;
  std::string data_;    // The prefix of the match's keys.
  std::string chunks_;  // The prefix of the chunks that are read: data_, or a filtered clip's.
};

}  // namespace reel
