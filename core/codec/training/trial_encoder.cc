#include "core/codec/training/trial_encoder.h"

#include "core/codec/window/frame_writer.h"

namespace reel::codec {

void TrialEncoder::Run(const Layout& layout, const Baseline& baseline,
                       const TrainingHistory& history, const std::function<void(Model&)>& on_done) {
  FrameWriter writer(*this, layout, baseline);
  history.Replay(layout, [&](const Frame& frame, const Delta& delta) {
    if (delta.keyframe()) writer.state().RetireAll();
    writer.Write(frame, delta.keyframe(), /*opens_chunk=*/false);
    counting = on_done != nullptr;
  });
  if (on_done) on_done(writer.model());
}

}  // namespace reel::codec
