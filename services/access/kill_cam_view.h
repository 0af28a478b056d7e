// The kill cam that a recorder cut for one death, as a match that a cursor can read. Its state
// tracks are the cut's own. The victim's private bytes tracks are the match's, and it has no public
// ones, since nothing can be left out of a game's own packets.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "services/access/authorised_view.h"

namespace reel {

// For one thread at a time.
class KillCamView final : public MatchView {
 public:
  // `match` is as the victim may see it. Gives null if no such kill cam is kept.
  static absl::StatusOr<std::shared_ptr<KillCamView>> Open(std::shared_ptr<AuthorisedView> match,
                                                           Tick death);

  // The ticks that it will have once all its pieces have come.
  TickRange ticks() const { return ticks_; }

  // Whether more of what comes before the death is on its way. It is cheaper than a summary.
  absl::StatusOr<bool> IsCuttingRunUp();

  // It is live until all of it has come, or no more can.
  absl::StatusOr<v1::Summary> Summary() override;
  absl::StatusOr<std::string> PackedHeader() override { return match_->PackedHeader(); }
  absl::StatusOr<v1::Header> Listing() override { return match_->Listing(); }
  absl::StatusOr<std::vector<Event>> EventsIn(TickRange ticks) override {
    return match_->EventsIn(ticks);
  }
  absl::Status VisitTopic(std::string_view topic, Tick from, Direction direction,
                          const EventVisitor& visit) override {
    return match_->VisitTopic(topic, from, direction, visit);
  }
  absl::StatusOr<std::vector<RosterEntry>> Roster() override { return match_->Roster(); }
  absl::StatusOr<std::optional<Tick>> WindowAt(TrackId track, Tick tick) override;
  absl::StatusOr<std::optional<Tick>> WindowAfter(TrackId track, Tick tick) override;
  absl::Status ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                          std::vector<v1::Run>& runs) override;
  absl::Status ReadBaseline(TrackId track, WriterId writer, uint64_t number,
                            std::vector<Chunk>& chunks) override;

 private:
  KillCamView(std::shared_ptr<AuthorisedView> match, Tick death)
      : match_(std::move(match)), death_(death) {}

  absl::Status TakeNewPieces();

  const std::shared_ptr<AuthorisedView> match_;
  const Tick death_;
  TickRange ticks_;
  uint32_t pieces_ = 0;
  bool whole_ = false;
  std::optional<Tick> reached_;  // The last tick of the main track that has come whole.
  std::map<TrackId, std::vector<v1::Run>> runs_;  // Of windows.
  std::map<TrackId, std::vector<Chunk>> baselines_;
  std::set<TrackId> bytes_tracks_;  // As of the last summary.
};

}  // namespace reel
