// Cuts a kill cam for each death, from the match's own chunks. It works in short slices on the
// recorder's thread, so that the main track never waits behind it.
#pragma once

#include <chrono>
#include <deque>
#include <memory>

#include "recorder/history.h"
#include "recorder/kill_cam_writer.h"
#include "recorder/warnings.h"

namespace reel {

class KillCamCutter {
 public:
  // Whether this match's kill cams have to be cut by the recorder.
  static bool IsNeeded(const MatchHeader& header, const RecorderOptions& options,
                       const ChunkSink& sink);

  // All of these must outlive it.
  KillCamCutter(const MatchWriter& match, const History& history, const RecorderOptions& options,
                ChunkSink& sink, Warnings& warnings);
  ~KillCamCutter();

  // Call these two for every step, before and after the MatchWriter writes it.
  void BeforeWrite(const Step& step);
  void AfterWrite(const Step& step);
  // Call it with every chunk that the MatchWriter produces.
  void Add(const Chunk& chunk);

  // Works for one time slice. Returns whether more could be done now.
  bool CutSome();
  // Sends what has been cut, though more is to come.
  void Flush();
  // For when no more ticks will come. What is not done within a second is cut short.
  void Finish();

 private:
  // The kill cams of the deaths on one tick, which share their decoding.
  class Cut;
  using Deaths = std::vector<const Event*>;

  void CountTeamKill(const Event& kill);
  // `earlier_on_tick` came before the segment's event, so they belong to the segment that ends.
  void StartSegment(Tick tick, const Deaths& earlier_on_tick);
  // `tail` is how many ticks to show after the deaths.
  void StartCut(Tick tick, Tick tail, const Deaths& deaths);
  std::vector<KillCamWriter::PrivateTrack> PrivateTracksOf(const std::string& victim) const;

  const MatchWriter& match_;
  const History& history_;
  const RecorderOptions& options_;
  ChunkSink& sink_;
  Warnings& warnings_;

  // No kill cam starts before this: the start of the segment, or of this recording.
  std::optional<Tick> earliest_;
  int64_t net_cross_team_kills_ = 0;       // Kills between teams, minus kills within a team.
  std::deque<std::unique_ptr<Cut>> cuts_;  // The next to have a slice comes first.
};

}  // namespace reel
