#include "core/codec/window/baseline.h"

#include "core/base/status.h"
#include "core/codec/window/frame_reader.h"
#include "core/codec/window/frame_writer.h"

namespace reel::codec {

Baseline::Baseline(const Layout& layout)
    : params(DefaultParams(layout)),
      has_params(params.size()),
      priors(Model::Sizes(layout).size()) {}

std::string WriteBaseline(const Layout& layout, const Frame& frame, Baseline& baseline) {
  RangeEncoder coder;
  CodeParams(coder, layout, baseline.params, baseline.has_params);
  CodePriors(coder, Model::Sizes(layout), baseline.priors);
  FrameWriter writer(coder, layout, baseline);
  writer.Write(frame, /*keyframe=*/true);
  baseline.state = std::move(writer.state());
  baseline.state.RetireAll();
  return coder.Finish();
}

absl::StatusOr<std::shared_ptr<const Baseline>> ReadBaseline(const Layout& layout,
                                                             std::string_view payload) {
  auto baseline = std::make_shared<Baseline>(layout);
  RangeDecoder coder(payload);
  if (!CodeParams(coder, layout, baseline->params, baseline->has_params)) {
    return DataLoss("its baseline's plan does not decode");
  }
  CodePriors(coder, Model::Sizes(layout), baseline->priors);
  FrameCoder<RangeDecoder> frame_coder(coder, layout, *baseline);
  FrameDiff empty_diff;
  const bool valid = frame_coder.CodeFrame(empty_diff, /*keyframe=*/true, nullptr);
  if (!valid || coder.overrun()) return DataLoss("its baseline does not decode");
  baseline->state = std::move(frame_coder.state());
  baseline->state.RetireAll();
  return baseline;
}

}  // namespace reel::codec
