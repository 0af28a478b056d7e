// Trains a baseline on the last few windows. Nothing here is part of the format, so better training
// would make smaller matches that today's decoders can still read.
#pragma once

#include "core/codec/training/history.h"
#include "core/codec/window/baseline.h"

namespace reel::codec {

// Gives a baseline with coding parameters and priors. WriteBaseline adds its world.
Baseline TrainBaseline(const Layout& layout, const TrainingHistory& history);

}  // namespace reel::codec
