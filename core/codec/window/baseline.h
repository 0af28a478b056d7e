// All that a window starts from: a plan, priors, and an earlier world to code its keyframe against.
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
  // The one that stands in where a window names none.
  explicit Baseline(const Layout& layout);

  Plan plan;
  std::vector<bool> planned;  // By field: whether its plan is other than the first.
  Priors priors;
  State state;  // In which every entity is a ghost.
};

// Takes the frame as the baseline's world, and gives the baseline's payload.
std::string WriteBaseline(const Layout& layout, const Frame& frame, Baseline& baseline);
absl::StatusOr<std::shared_ptr<const Baseline>> ReadBaseline(const Layout& layout,
                                                             std::string_view payload);

}  // namespace reel::codec
