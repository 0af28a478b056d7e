// Keeps a timeline around a playhead, by playing a strip's steps into frames of today's schema.
// Going back, it plays forward from the checkpoint before, so each frame is still made only once.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "playback/schema_translator.h"
#include "playback/step_buffer.h"
#include "reel/timeline.h"

namespace reel {

class Projector {
 public:
  // It keeps `history` ticks behind the playhead, as far as the strip has them.
  Projector(Binding binding, Tick history)
      : binding_(std::move(binding)), history_(history), timeline_(history) {}

  // Makes the timeline cover this tick, which the strip must. Appends the events that are later
  // than `after`, up to the tick.
  absl::Status Cover(const Strip& strip, double tick, double after, std::vector<Event>& events);
  // For when the strip has started again.
  void Clear();

  const Timeline& timeline() const { return timeline_; }
  const Compatibility& compatibility() const { return binding_.compatibility(); }

 private:
  using Place = Strip::Steps::const_iterator;

  // Moves to this step from the one before, or with no merger from the last checkpoint.
  absl::StatusOr<const Frame*> Play(const Place& place);
  absl::Status ExtendBack(const Strip& strip, double tick);

  Binding binding_;
  Tick history_;
  Timeline timeline_;
  std::optional<Merger> merger_;  // At the last step that was played.
};

}  // namespace reel
