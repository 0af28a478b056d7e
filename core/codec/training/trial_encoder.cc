#include "core/codec/training/trial_encoder.h"

#include "core/codec/window/frame_writer.h"

namespace reel::codec {

void Rehearsal::Run(const Layout& layout, const Baseline& baseline, const History& history,
                    const std::function<void(Model&)>& then) {
  FrameWriter writer(*this, layout, baseline);
  history.Replay(layout, [&](const Frame& frame, const Delta& delta) {
    if (delta.keyframe()) writer.state().BuryAll();
    writer.Write(frame, delta.keyframe(), /*opens_chunk=*/false);
    tallying = then != nullptr;
  });
  if (then) then(writer.model());
}

}  // namespace reel::codec
