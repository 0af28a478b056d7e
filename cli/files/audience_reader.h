// The steps of a match as a reader of one audience would be sent them.
#pragma once

#include <deque>
#include <set>
#include <string>

#include "core/codec/step_reader.h"
#include "core/model/membership.h"
#include "recorder/roster.h"

namespace reel {

class AudienceReader final : public StepReader {
 public:
  // The reader must outlive it.
  AudienceReader(StepReader& reader, std::string audience);

  const MatchHeader& header() const override { return reader_.header(); }
  absl::StatusOr<bool> Next(Step& step) override;
  bool drained() const override { return reader_.drained(); }

  // The audiences of the tracks of which something has been left out.
  const std::set<std::string>& left_out() const { return left_out_; }

 private:
  // For a player, who has a team's tracks only while they are on it.
  struct Followed {
    explicit Followed(const Schema& schema)
        : frame(schema), roster(schema, Roster::Absences::kNoted) {}

    Frame frame;
    Roster roster;
    bool shown = false;  // On the last step.
  };

  absl::Status FollowTeams(Step& step);
  void KeepWhileOnTeam(const Track& track, Delta& delta);

  StepReader& reader_;
  const std::string audience_;
  const std::string player_;  // Empty unless the audience is one.
  Membership membership_;
  std::deque<Followed> followed_;  // By track.
  std::set<std::string> left_out_;
};

}  // namespace reel
