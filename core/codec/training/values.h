// What a field's values say by themselves: their range, their steps, and which of them are common.
#pragma once

#include <cstdint>
#include <vector>

#include "core/codec/window/params.h"

namespace reel::codec {

// Sets the plan's point, lattices and common values from the values that the field changed to.
void PlanValues(const FieldSpec& field, std::vector<uint64_t> words, FieldPlan& plan);

// How far apart the lattice's values lie around this one.
double Spacing(const Lattice& lattice, double value);

}  // namespace reel::codec
