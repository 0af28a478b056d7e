// Filters a match's steps down to what the service would send to one audience.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "core/codec/step_reader.h"
#include "core/model/membership.h"
#include "recorder/roster_tracker.h"

namespace reel {

class AudienceReader final : public StepReader {
 public:
  // The reader must outlive it.
  AudienceReader(StepReader& reader, std::string audience);

  const MatchHeader& header() const override { return header_; }
  absl::StatusOr<bool> Next(Step& step) override;
  bool drained() const override { return reader_.drained(); }

  // Leaves out every bytes track as well.
  void DropPackets() { drops_packets_ = true; }

  // The audiences of the tracks of which something has been left out.
  const std::set<std::string>& left_out() const { return left_out_; }

 private:
  // A player gets a team's tracks only while on that team. So when the audience is a player, every
  // track is replayed, to learn of changes of team and to have the state to show on joining one.
  struct TrackState {
    explicit TrackState(const Schema& schema) : frame(schema) {}

    Frame frame;
    RosterTracker roster{RosterTracker::Absences::kNoted};
    bool shown = false;  // Whether the track was passed on in the last step.
  };

  absl::Status FollowTeams(Step& step);
  void KeepWhileOnTeam(const Track& track, Delta& delta);

  StepReader& reader_;
  MatchHeader header_;
  bool drops_packets_ = false;
  const std::string audience_;
  const std::string player_;  // Empty unless the audience is a player.
  Membership membership_;
  std::deque<TrackState> track_states_;  // By track.
  std::set<std::string> left_out_;
};

}  // namespace reel
