// Which team a player is on. The recorder, the service and the command line all ask this class, so
// they cannot disagree about who may have a team's track.
#pragma once

#include <string>

#include "reel/match.h"

namespace reel {

// A player is on the team that a track last gave them, for as long as that track goes on saying so.
class Membership {
 public:
  // Call this with each of the player's roster entries, in order of tick and then of track.
  void Update(TrackId track, const RosterEntry& entry) {
    const bool names_team = !entry.away && !entry.team.empty();
    if (!names_team) {
      if (track == track_) Change("", entry.since);
    } else if (entry.team != team_) {
      Change(entry.team, entry.since);
      track_ = track;
    } else if (track < track_) {
      track_ = track;
    }
  }

  const std::string& team() const { return team_; }  // Empty for none.
  Tick since() const { return since_; }

 private:
  void Change(const std::string& team, Tick tick) {
    if (team == team_) return;
    team_ = team;
    since_ = tick;
  }

  std::string team_;
  Tick since_ = 0;
  TrackId track_ = kMainTrack;  // The lowest track that has named this team.
};

}  // namespace reel
