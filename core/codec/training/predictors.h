// Fits linear predictors to a field, by robust regression on a sample of its changes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/codec/window/params.h"

namespace reel::codec {

// One change to a field. The move and the spacing are in levels.
struct Observation {
  double move = 0;
  double spacing = 1;  // The step of the quantiser that holds the value.
  uint8_t quantiser = 0;
  // How likely the change is with no predictor, on a scale where an exact prediction has 1.
  double likelihood = 0;
  std::vector<int32_t> sources;  // One for each candidate term.
};

// How likely a residual of this size is, on the scale of Observation::likelihood.
double Likelihood(double residual, double spacing);

// Each observation stands for `weight` changes still to come. A predictor is kept only if it would
// save more on those than it costs to send. The candidates' gains are ignored.
std::vector<Predictor> FitPredictors(std::span<const Term> candidates,
                                     std::vector<Observation> observations, double weight);

}  // namespace reel::codec
