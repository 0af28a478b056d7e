// Keeps a timeline around a playhead, by turning a StepBuffer's steps into frames of today's
// schema. Going back, it plays forward from the checkpoint before, so each frame is still made only
// once.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "playback/schema_translator.h"
#include "playback/step_buffer.h"
#include "reel/timeline.h"

namespace reel {

class FrameBuilder {
 public:
  // It keeps `history` ticks behind the playhead, as far as the buffer has them.
  FrameBuilder(SchemaTranslator translator, Tick history)
      : translator_(std::move(translator)), history_(history), timeline_(history) {}

  // Makes the timeline cover this tick, and appends the events that are later than `after`, up to
  // the tick. Requires: the buffer covers the tick.
  absl::Status Cover(const StepBuffer& buffer, double tick, double after,
                     std::vector<Event>& events);
  // Call it after a seek, since the buffer's steps may no longer join up with the timeline.
  void Clear();

  const Timeline& timeline() const { return timeline_; }
  const Compatibility& compatibility() const { return translator_.compatibility(); }

 private:
  using StepIterator = StepBuffer::Steps::const_iterator;

  // Builds this step's frame. It follows on from the step before, or starts from the last
  // checkpoint if there is no merger.
  absl::StatusOr<const Frame*> Play(const StepIterator& position);
  // Prepends the frames from the previous checkpoint on.
  absl::Status ExtendBack(const StepBuffer& buffer, double tick);

  SchemaTranslator translator_;
  Tick history_;
  Timeline timeline_;
  std::optional<Merger> merger_;  // At the last step that was played.
};

}  // namespace reel
