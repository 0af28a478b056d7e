// Leaves whole tracks out of a stream of chunks, without decoding any.
#pragma once

#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "core/model/notes.h"

namespace reel {

class TrackFilter {
 public:
  // `keeps` is called once for each track but the main one, which is always kept.
  explicit TrackFilter(std::function<bool(const Track&)> keeps) : keeps_(std::move(keeps)) {}

  // Takes the stream's next chunks, and gives those to pass on.
  std::vector<Chunk> Filter(std::vector<Chunk> chunks) {
    std::vector<Chunk> passed;
    for (Chunk& chunk : chunks) {
      const TrackId track = chunk.envelope.track;
      if (!kept_.contains(track)) {
        const absl::StatusOr<Notes> notes = Notes::Parse(chunk.envelope);
        if (notes.ok() && notes->track) kept_[track] = keeps_(*notes->track);
      }
      // A baseline comes before the chunk that declares its track, so it has to wait for that.
      std::vector<Chunk>& waiting = undecided_[track];
      waiting.push_back(std::move(chunk));
      if (!kept_.contains(track)) continue;
      if (kept_[track]) {
        for (Chunk& ready : waiting) passed.push_back(std::move(ready));
      }
      waiting.clear();
    }
    return passed;
  }

 private:
  const std::function<bool(const Track&)> keeps_;
  std::map<TrackId, bool> kept_ = {{kMainTrack, true}};
  std::map<TrackId, std::vector<Chunk>> undecided_;
};

}  // namespace reel
