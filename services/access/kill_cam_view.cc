#include "services/access/kill_cam_view.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/model/audience.h"
#include "core/model/run.h"
#include "core/model/wire.h"

namespace reel {

absl::StatusOr<std::shared_ptr<KillCamView>> KillCamView::Open(
    std::shared_ptr<AuthorisedView> match, Tick death) {
  std::shared_ptr<KillCamView> view(new KillCamView(std::move(match), death));
  REEL_RETURN_IF_ERROR(view->TakeNewPieces());
  return view->pieces_ > 0 ? view : nullptr;
}

absl::Status KillCamView::TakeNewPieces() {
  if (whole_) return absl::OkStatus();
  REEL_ASSIGN_OR_RETURN(std::optional<StoredView::JoinedPieces> pieces,
                        match_->ReadKillCam(death_, pieces_));
  if (!pieces) return absl::OkStatus();
  if (pieces->first_number == 0) {
    runs_.clear();
    baselines_.clear();
  }
  v1::KillCamPiece& piece = pieces->joined;
  pieces_ = piece.number() + 1;
  ticks_ = FromWire(piece.ticks());
  whole_ = piece.last();
  for (v1::Run& run : *piece.mutable_runs()) {
    if (!IsWellFormed(run)) return DataLoss("a kill cam that was cut is malformed");
    if (run.is_baseline()) {
      REEL_RETURN_IF_ERROR(UnpackRun(run, baselines_[run.track()]));
      continue;
    }
    if (run.track() == kMainTrack && run.parts_after() == 0) reached_ = LastTickOf(run);
    runs_[run.track()].push_back(std::move(run));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> KillCamView::IsCuttingRunUp() {
  if (reached_ < death_) REEL_RETURN_IF_ERROR(TakeNewPieces());
  return reached_ < death_ && !whole_;
}

absl::StatusOr<v1::Summary> KillCamView::Summary() {
  // The match is read first, so that if it has ended, every piece is there to be found.
  REEL_ASSIGN_OR_RETURN(const v1::Summary match, match_->Summary());
  REEL_RETURN_IF_ERROR(TakeNewPieces());
  const bool is_live = match.state() == v1::Summary::STATE_LIVE;
  const bool more_pieces = !whole_ && is_live && match_->writers_first_tick() <= death_;
  if (!more_pieces && !reached_) return NotFound("the recorder could not cut this kill cam");

  v1::Summary summary;
  // Bytes tracks go only as far as the match does.
  const bool is_ahead = is_live && reached_ > match.ticks().to();
  summary.set_state(more_pieces || is_ahead ? v1::Summary::STATE_LIVE
                                            : v1::Summary::STATE_COMPLETE);
  if (reached_) {
    *summary.mutable_ticks() =
        ToWire(TickRange{match.ticks().from(), std::min(*reached_, match.ticks().to())});
  }
  for (const v1::Track& track : match.tracks()) {
    if (track.id() != kMainTrack && track.audience() == kEveryone) continue;
    *summary.add_tracks() = track;
    if (track.kind() == v1::Track::KIND_BYTES) bytes_tracks_.insert(track.id());
  }
  return summary;
}

absl::StatusOr<std::optional<Tick>> KillCamView::WindowAt(TrackId track, Tick tick) {
  if (bytes_tracks_.contains(track)) return match_->WindowAt(track, tick);
  const std::vector<v1::Run>& own = runs_[track];
  const auto after = std::ranges::upper_bound(own, tick, {}, &v1::Run::window);
  if (after == own.begin()) return std::nullopt;
  return std::prev(after)->window();
}

absl::StatusOr<std::optional<Tick>> KillCamView::WindowAfter(TrackId track, Tick tick) {
  if (bytes_tracks_.contains(track)) return match_->WindowAfter(track, tick);
  const std::vector<v1::Run>& own = runs_[track];
  const auto after = std::ranges::upper_bound(own, tick, {}, &v1::Run::window);
  if (after == own.end()) return std::nullopt;
  return after->window();
}

absl::Status KillCamView::ReadWindow(TrackId track, Tick window, const ChunkSelection& selection,
                                     std::vector<v1::Run>& runs) {
  if (bytes_tracks_.contains(track)) {
    return match_->ReadWindow(track, window, selection, runs);
  }
  for (const v1::Run& run : runs_[track]) {
    if (run.window() == window) REEL_RETURN_IF_ERROR(selection.Pack(run, runs));
  }
  return absl::OkStatus();
}

absl::Status KillCamView::ReadBaseline(TrackId track, WriterId /*writer*/, uint64_t number,
                                       std::vector<Chunk>& chunks) {
  for (const Chunk& chunk : baselines_[track]) {
    const Envelope& envelope = chunk.envelope;
    if (envelope.number - envelope.parts_before != number) continue;
    chunks.push_back(chunk);
    if (envelope.parts_after == 0) return absl::OkStatus();
  }
  return DataLoss("a kill cam that was cut lacks its baseline");
}

}  // namespace reel
