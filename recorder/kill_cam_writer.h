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
  KillCamWriter(const MatchHeader& header, Tick death, TickRange ticks, KillCamSight sight,
                std::vector<PrivateTrack> tracks, ChunkSink& sink);
  KillCamWriter(const KillCamWriter&) = delete;
  KillCamWriter& operator=(const KillCamWriter&) = delete;

  // The victim is on this team from this tick on, so they have no more of any other's tracks.
  void NoteTeam(const std::string& team, Tick tick);

  absl::Status Write(const CutTick& tick);
  // Sends all that has been written. After `last`, nothing may be.
  absl::Status Flush(bool last);

  const std::string& victim() const { return sight_.victim; }

 private:
  void Send(bool last);

  const MatchHeader& header_;
  const KillCamSight sight_;
  std::vector<PrivateTrack> tracks_;
  ChunkSink& sink_;
  Sieve sieve_;
  std::optional<MatchWriter> writer_;  // Made when it is first needed, which is not at the death.
  KillCamPiece next_;
  std::vector<Chunk> unsent_;
  Tick sent_through_;
  std::vector<const EntityRoles*> shown_;  // Scratch,
  Step step_;                              // and likewise.
};

}  // namespace reel
