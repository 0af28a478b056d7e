// The coding parameters, which say how each field is predicted. An encoder trains them on the match
// so far and sends them in a baseline. All the searching is therefore done once, by the encoder.
//
// Predictors work on a value's "level", which is the value in 32-bit fixed point. A "move" is the
// difference between two successive levels.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/codec/window/layout.h"
#include "core/codec/window/numbers.h"

namespace reel::codec {

// A set of values, each with an index, in order. A residual is a difference of indexes in the
// coarsest quantiser that holds the value exactly, so nothing is lost, and a float that is really a
// whole number or a count of steps costs no more than an int.
struct Quantiser {
  enum class Kind : uint8_t { kSteps, kFloats, kDoubles, kIntegers };

  Kind kind = Kind::kIntegers;
  // For kSteps: the value at index n is n * times / over, and the index of a level is about
  // level * gain / 2^shift.
  double times = 1;
  double over = 1;
  int32_t gain = 0;
  uint8_t shift = 0;
};

// One term of a linear predictor of a value's move: a source, times gain / 2^shift.
struct Term {
  enum class Source : uint8_t {
    kLevel,       // The present level of `field` in the same entity.
    kTimedLevel,  // The same, times the ticks since the last frame.
    kMove,        // The last move of `field`, if it was among the entity's latest changes.
    kOwnLevel,
    kOwnMove,
    kOwnTimedMove,  // Scaled by State::gap_ratio.
    kOwnMoveBefore,
    kPeerMove,  // The last move of this field in any entity.
  };
  static constexpr int kGainBits = 20;

  bool names_field() const { return source <= Source::kMove; }

  Source source = Source::kOwnMove;
  FieldId field;
  int32_t gain = 0;
  uint8_t shift = 0;
};

using Predictor = std::vector<Term>;

// Another field of the same entity whose value, or whose previous value, this one often takes.
struct Copy {
  FieldId field;
  bool previous = false;
};

struct FieldParams {
  static constexpr size_t kMaxQuantisers = 3;
  static constexpr size_t kMaxPredictors = 3;
  static constexpr size_t kMaxTerms = 4;
  static constexpr size_t kMaxCommon = 255;

  // An int's level is its low 32 bits, and a real's is its value times 2^point.
  int8_t point = 0;
  // The coarsest comes first, and the last holds every value of the field's type.
  std::vector<Quantiser> quantisers;
  std::vector<Predictor> predictors;
  std::optional<Copy> copy;
  std::optional<FieldId> cue;  // A field whose changes are a context for whether this one changes.
  std::vector<uint64_t> common;  // Frequent values, the most frequent first.
};

using CodingParams = std::vector<FieldParams>;  // In the order of Layout::fields.

// For a window that has no baseline.
CodingParams DefaultParams(const Layout& layout);
// The quantiser that holds every value of a type.
Quantiser NativeQuantiser(FieldType type);
// Gives nothing if the step is too fine or too coarse for levels with this point.
std::optional<Quantiser> StepQuantiser(double times, double over, int point);

// Writes or reads the parameters of the fields that are `listed`. Returns false if the input is
// corrupt.
template <class Coder>
bool CodeParams(Coder& coder, const Layout& layout, CodingParams& params,
                std::vector<bool>& listed);

}  // namespace reel::codec
