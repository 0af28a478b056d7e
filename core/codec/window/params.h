// How each field is predicted. An encoder learns a plan from the match so far and sends it in a
// baseline, so all the searching is done once, at one end, and a decoder only follows the result.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/codec/window/layout.h"
#include "core/codec/window/numbers.h"

namespace reel::codec {

// A set of values, numbered in order. A miss is counted in places on the coarsest one that holds
// the value, so a float that is really a whole number or a count of steps costs no more than an
// int.
struct Lattice {
  enum class Kind : uint8_t { kSteps, kFloats, kDoubles, kIntegers };

  Kind kind = Kind::kIntegers;
  // For kSteps: the value at place n is n * times / over, and the place of a level is about
  // level * gain / 2^shift.
  double times = 1;
  double over = 1;
  int32_t gain = 0;
  uint8_t shift = 0;
};

// One part of a guess at how far a level moves: a source, times gain / 2^shift.
struct Term {
  enum class Source : uint8_t {
    kLevel,       // Of `field`, in the same entity, as it stands.
    kTimedLevel,  // The same, times the ticks since the last frame.
    kMove,        // Of `field`, if it was among the entity's latest changes.
    kOwnLevel,
    kOwnMove,
    kOwnTimedMove,  // Stretched by how much longer this frame is than the last.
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

// Another field of the same entity whose value, or whose value before, this one often takes.
struct Copy {
  FieldId field;
  bool previous = false;
};

struct FieldPlan {
  static constexpr size_t kLattices = 3;
  static constexpr size_t kPredictors = 3;
  static constexpr size_t kTerms = 4;
  static constexpr size_t kCommon = 255;

  // Predictors work on a value's level: an int's low 32 bits, or a real times 2^point.
  int8_t point = 0;
  std::vector<Lattice> lattices;  // The last holds every value of the field's type.
  std::vector<Predictor> predictors;
  std::optional<Copy> copy;
  std::optional<FieldId> cue;    // A field whose changing hints that this one will.
  std::vector<uint64_t> common;  // Frequent values, the most frequent first.
};

using Plan = std::vector<FieldPlan>;  // In the order of Layout::fields.

// For a window that has no baseline.
Plan FirstPlan(const Layout& layout);
Lattice NativeLattice(FieldType type);
// Gives nothing if the step is too fine or too coarse for levels with this point.
std::optional<Lattice> StepLattice(double times, double over, int point);

// Writes or reads the plans of the fields that are `listed`. Fails on what no writer would write.
template <class Coder>
bool CodePlan(Coder& coder, const Layout& layout, Plan& plan, std::vector<bool>& listed);

}  // namespace reel::codec
