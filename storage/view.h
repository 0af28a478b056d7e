// A stored match, whole and up to date. What a caller may see of it is decided in services/access.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/match/match_view.h"
#include "reel/v1/store.pb.h"
#include "storage/database.h"

namespace reel {

class StoredView final : public MatchView {
 public:
  // Each returns whether to go on. It is given a `from` that would start with the item in hand.
  template <class Item>
  using NoteVisitor = std::function<bool(std::string_view from, TrackId track, const Item& item)>;
  using ClipVisitor = std::function<bool(const v1::StoredClip& clip)>;

  // Fails with NotFound if there is no such match.
  static absl::StatusOr<std::unique_ptr<StoredView>> Open(const Database& database,
                                                          const std::string& id);

  const v1::StoredMatch& entry() const { return entry_; }  // As of the last summary.
  void Shed() { delete entry_.release_ledger(); }          // Until the next.

  absl::StatusOr<v1::Summary> Summary() override;
  // Of what had been received before this second of the Unix epoch began, but with today's players.
  absl::StatusOr<v1::Summary> SummaryBefore(int64_t second);
  absl::StatusOr<std::string> PackedHeader() override;
  absl::StatusOr<v1::Header> Listing() override;

  absl::Status VisitEvents(std::string_view from, const NoteVisitor<v1::Event>& visit) const;
  absl::Status VisitRoster(const NoteVisitor<v1::Player>& visit) const;
  absl::StatusOr<std::vector<Event>> Events() override;
  absl::StatusOr<std::vector<RosterEntry>> Roster() override;

  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override;
  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override;
  absl::Status ReadWindow(TrackId track, Tick window, uint64_t from_number, Tick through,
                          std::vector<Chunk>& chunks) override;
  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override;

  // By name, starting with `from`.
  absl::Status VisitClips(std::string_view from, const ClipVisitor& visit) const;
  // A filtered clip, as a complete match with one track.
  std::unique_ptr<MatchView> ViewOf(const v1::StoredClip& clip) const;

 private:
  StoredView(const Database& database, std::string id) : database_(database), id_(std::move(id)) {}

  absl::Status Refresh();
  absl::StatusOr<std::string> Load(std::string_view key, std::string_view what) const;
  template <class Message>
  absl::Status Visit(std::string_view prefix, std::string_view from, std::string_view what,
                     const auto& visit) const;
  absl::StatusOr<std::optional<Tick>> NearestWindow(TrackId track, Tick tick,
                                                    Database::Direction direction);
  absl::Status ReadChunks(const std::string& prefix, uint64_t from_number,
                          std::vector<Chunk>& chunks, auto go_on);

  const Database& database_;
  std::string id_;
  v1::StoredMatch entry_;
  std::string data_;    // The prefix of the match's keys,
  std::string chunks_;  // and of those of the chunks that are read, which may be a clip's.
};

}  // namespace reel
