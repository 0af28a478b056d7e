// Anything that gives a match tick by tick: a trace, or a stream of chunks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/delta.h"
#include "reel/match.h"

namespace reel {

class StepReader {
 public:
  virtual ~StepReader() = default;

  virtual const MatchHeader& header() const = 0;
  // Overwrites `step` with the next one, or returns false at the end. The first holds the whole
  // world.
  virtual absl::StatusOr<bool> Next(Step& step) = 0;
  // Whether the next step has yet to be fetched, which from a live match means a wait.
  virtual bool drained() const { return false; }

  // The tracks beyond the main one, and the damage, that have been met so far.
  const std::map<TrackId, Track>& tracks() const { return tracks_; }
  const std::vector<std::string>& damage() const { return damage_; }

 protected:
  void Declare(const Track& track) { tracks_[track.id] = track; }
  void ReportDamage(std::string what) { damage_.push_back(std::move(what)); }

 private:
  std::map<TrackId, Track> tracks_;
  std::vector<std::string> damage_;
};

}  // namespace reel
