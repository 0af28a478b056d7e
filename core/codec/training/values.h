// Chooses the parameters that follow from a field's own values: their range, their steps, and which
// of them are common.
#pragma once

#include <cstdint>
#include <vector>

#include "core/codec/window/params.h"

namespace reel::codec {

// Sets the point, quantisers and common values from the values that the field changed to.
void ChooseValueParams(const FieldSpec& field, std::vector<uint64_t> words, FieldParams& params);

// How far apart the quantiser's values lie around this one.
double Spacing(const Quantiser& quantiser, double value);

}  // namespace reel::codec
