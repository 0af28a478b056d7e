// Encodes one victim's kill cam, and sends it in pieces.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "recorder/delta_filter.h"
#include "recorder/kill_cam_visibility.h"
#include "recorder/match_writer.h"

namespace reel {

// One tick of the tracks from which kill cams are cut.
struct CutTick {
  struct PrivateTrack {
    Frame frame;
    Delta changes;
  };

  Tick tick;
  bool after_gap;
  const Frame& frame;  // Of the public tracks, merged.
  const Delta& changes;
  std::span<const EntityRoles> entities;
  const std::map<TrackId, PrivateTrack>& private_tracks;
};

class KillCamWriter {
 public:
  // A state track of the victim's own, or of their team's, with the ticks that they may have of it.
  struct PrivateTrack {
    Track track;
    TickRange ticks;
    bool shown = false;  // On the last tick that was written.
  };

  // It sends the first piece at once. The header and the sink must outlive it.
  KillCamWriter(const MatchHeader& header, Tick death, TickRange ticks,
                KillCamVisibility visibility, std::vector<PrivateTrack> tracks, ChunkSink& sink);
  KillCamWriter(const KillCamWriter&) = delete;
  KillCamWriter& operator=(const KillCamWriter&) = delete;

  // Says that the victim is on this team from this tick on, which ends their view of other teams'
  // tracks.
  void NoteTeam(const std::string& team, Tick tick);

  absl::Status Write(const CutTick& tick);
  // Sends all that has been written. After `last`, nothing more may be written.
  absl::Status Flush(bool last);

  const std::string& victim() const { return visibility_.victim; }

 private:
  void CreateWriter();
  // Fills `step_` with what the victim may see of the tick.
  void FilterStep(const CutTick& tick);
  void Send(bool last);

  const MatchHeader& header_;
  const KillCamVisibility visibility_;
  std::vector<PrivateTrack> tracks_;
  ChunkSink& sink_;
  DeltaFilter filter_;
  std::optional<MatchWriter> writer_;  // Made by the first Write, to keep a death's tick cheap.
  KillCamPiece next_;
  std::vector<Chunk> unsent_;
  Tick sent_through_;

  // These are members only so that their memory is used again on each tick.
  std::vector<const EntityRoles*> shown_;
  Step step_;
};

}  // namespace reel
