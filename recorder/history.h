// The last seconds of a match's public state tracks, as they were encoded, which takes a small part
// of the memory that their frames would.
#pragma once

#include <deque>
#include <memory>

#include "reel/source.h"

namespace reel {

class History {
 public:
  // It keeps at least this many ticks, in whole windows.
  explicit History(Tick ticks) : ticks_(ticks) {}

  void Add(const Track& track, const Chunk& chunk);
  // As much of the range as it still has.
  std::unique_ptr<ChunkStream> Read(const MatchHeader& header, TickRange ticks) const;

 private:
  void ForgetBefore(Tick window);

  const Tick ticks_;
  std::deque<Tick> windows_;
  std::deque<Chunk> chunks_;
};

}  // namespace reel
