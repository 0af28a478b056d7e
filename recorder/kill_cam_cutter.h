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
  // Whether this match needs any.
  static bool IsNeeded(const MatchHeader& header, const RecorderOptions& options,
                       const ChunkSink& sink);

  // All of these must outlive it.
  KillCamCutter(const MatchWriter& match, const History& history, const SightTest& could_see,
                ChunkSink& sink, Warnings& warnings);
  ~KillCamCutter();

  // Every step is shown to these two, before and after the match's writer has it.
  void BeforeWrite(const Step& step);
  void AfterWrite(const Step& step);
  void Add(const Chunk& chunk);

  // Works for a moment. Gives whether there is more that could be done now.
  bool CutSome();
  // Sends what has been cut, though more is to come.
  void Flush();
  // For when no more ticks will come. What is not done within a second is cut short.
  void Finish();

 private:
  // The kill cams of the deaths on one tick, which share their decoding.
  class Cut;
  using Deaths = std::vector<const Event*>;

  void WeighTeams(const Event& kill);
  // The deaths that came before it on its tick are the last of the segment that ends.
  void StartSegment(Tick tick, const Deaths& earlier_on_tick);
  void StartCut(Tick tick, Tick tail, const Deaths& deaths);
  std::vector<KillCamWriter::PrivateTrack> PrivateTracksOf(const std::string& victim) const;

  const MatchWriter& match_;
  const History& history_;
  const SightTest& could_see_;
  ChunkSink& sink_;
  Warnings& warnings_;

  std::optional<Tick> earliest_;           // The start of the segment, or of this recording.
  int64_t kills_across_teams_ = 0;         // Less those within one.
  std::deque<std::unique_ptr<Cut>> cuts_;  // The next to have a slice comes first.
};

}  // namespace reel
