#include "core/codec/window/baseline.h"

#include "core/codec/window/frame_reader.h"
#include "core/codec/window/frame_writer.h"
#include "core/base/status.h"

namespace reel::codec {

Baseline::Baseline(const Layout& layout)
    : plan(FirstPlan(layout)), planned(plan.size()), priors(Model::Sizes(layout).size()) {}

std::string WriteBaseline(const Layout& layout, const Frame& frame, Baseline& baseline) {
  RangeWriter coder;
  CodePlan(coder, layout, baseline.plan, baseline.planned);
  CodePriors(coder, Model::Sizes(layout), baseline.priors);
  FrameWriter writer(coder, layout, baseline);
  writer.Write(frame, /*keyframe=*/true);
  baseline.state = std::move(writer.state());
  baseline.state.BuryAll();
  return coder.Finish();
}

absl::StatusOr<std::shared_ptr<const Baseline>> ReadBaseline(const Layout& layout,
                                                             std::string_view payload) {
  auto baseline = std::make_shared<Baseline>(layout);
  RangeReader coder(payload);
  if (!CodePlan(coder, layout, baseline->plan, baseline->planned))
    return DataLoss("its baseline's plan does not decode");
  CodePriors(coder, Model::Sizes(layout), baseline->priors);
  FrameWalk<RangeReader> walk(coder, layout, *baseline);
  Script none;
  if (!walk.Walk(none, /*keyframe=*/true, nullptr) || coder.overrun())
    return DataLoss("its baseline does not decode");
  baseline->state = std::move(walk.state());
  baseline->state.BuryAll();
  return baseline;
}

}  // namespace reel::codec
