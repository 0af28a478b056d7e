// What a field's neighbours say about it: what predicts it, what it copies, and what cues it.
#pragma once

#include <span>

#include "core/codec/training/training.h"

namespace reel::codec {

// Adds predictors, copies and cues to the plan, and drops the common values that go unused.
// `changes` counts each field's changes in the history, which the baseline will serve `reuse`
// times.
void PlanRelations(const Layout& layout, const History& history, std::span<const size_t> changes,
                   double reuse, Baseline& baseline);

}  // namespace reel::codec
