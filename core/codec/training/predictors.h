// Finding what predicts a field, by robust regression on a sample of its changes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/codec/window/params.h"

namespace reel::codec {

// One change to a field. All is in levels.
struct Observation {
  double move = 0;
  double spacing = 1;  // Of the lattice that the value is on.
  uint8_t lattice = 0;
  // How likely the change is with no predictor, on a scale where an exact guess has 1.
  double likelihood = 0;
  std::vector<int32_t> sources;  // One for each candidate term.
};

// On that scale, how likely a guess that is this far out makes the value.
double Likelihood(double miss, double spacing);

// Each observation stands for `weight` changes still to come, against which a predictor must earn
// its own bytes. The candidates have no gains.
std::vector<Predictor> FitPredictors(std::span<const Term> candidates,
                                     std::vector<Observation> observations, double weight);

}  // namespace reel::codec
