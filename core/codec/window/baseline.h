// A baseline is all that a window starts from: coding parameters, priors, and an earlier world to
// code its keyframe against.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

#include "core/codec/window/params.h"
#include "core/codec/window/priors.h"
#include "core/codec/window/state.h"
#include "reel/frame.h"

namespace reel::codec {

struct Baseline {
  // Makes the default baseline, for a window that names none.
  explicit Baseline(const Layout& layout);

  CodingParams params;
  std::vector<bool> has_params;  // By field: whether its parameters are sent, or are the default.
  Priors priors;
  State state;  // Every entity in it is retired.
};

// Takes the frame as the baseline's world, and gives the baseline's payload.
std::string WriteBaseline(const Layout& layout, const Frame& frame, Baseline& baseline);
absl::StatusOr<std::shared_ptr<const Baseline>> ReadBaseline(const Layout& layout,
                                                             std::string_view payload);

}  // namespace reel::codec
