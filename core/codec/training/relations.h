// Finds how each field relates to the others of its entity: which predict its value, which it
// copies, and which one's changes are the best context for its own.
#pragma once

#include <span>

#include "core/codec/training/history.h"

namespace reel::codec {

// Adds predictors, copies and cues to the baseline's parameters, and drops the common values that
// go unused. `changes` counts each field's changes in the history. The baseline is expected to
// serve `reuse` times as many windows as the history has.
void ChooseRelationParams(const Layout& layout, const TrainingHistory& history,
                          std::span<const size_t> changes, double reuse, Baseline& baseline);

}  // namespace reel::codec
