// Every probability that the codec adapts in the course of a window. Priors address them by their
// position, so the order and the sizes of the members here are part of the format.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "core/codec/window/baseline.h"
#include "core/codec/window/events.h"
#include "core/codec/window/scalars.h"
#include "core/codec/window/texts.h"

namespace reel::codec {

// Which cold slot of an entity changes next, as a distance from the last one; 0 for none.
using ColdModel = NumberModel<6>;

struct FieldModel {
  std::array<Probability, 128> changed;  // Whether a hot slot changes.
  ColdModel next_cold;
  ScalarModel scalar;
  NumberModel<6> index_or_length;  // A text's dictionary index, or the change in a list's length.
  // Whether a list of texts goes on. The context is whether the old list did.
  std::array<Probability, 2> longer;
  std::array<Probability, 32> element;  // Whether an element of a list has changed.
};

// Whether a field of a spawn differs from the reference record. It is separate from FieldModel
// because many fields need nothing else.
using DiffersModel = std::array<Probability, 16>;

struct ComponentModel {
  std::array<Probability, 2> differs;
  std::array<ColdModel, 2> first_cold;  // For entities whose last component this is.
};

struct FrameModel {
  Probability same_gap;
  NumberModel<5> gap;

  std::array<Probability, 2> more_ended;
  NumberModel<8> ended;
  std::array<Probability, 256> changed;  // Whether a hot entity changes, by its history.
  std::array<Probability, 2> more_woken;
  NumberModel<8> woken;

  struct Spawn {
    std::array<Probability, 2> more;
    Probability known;
    Probability next_handle;
    NumberModel<8> handle;
    NumberModel<6> id;
    std::array<Probability, 2> born;
    std::array<NumberModel<6>, 2> reference;
    std::array<Probability, 2> same_parts;
  };
  std::array<Spawn, 2> spawn;  // By whether this is a keyframe.
  NumberModel<6> part;

  EventModel events;
  LiteralModel literals;
};

// What the bits of a frame are spent on. Each field has a category of its own after these.
enum CostCategory : size_t { kEntityCost, kWakingCost, kSpawnCost, kEventCost, kFirstFieldCost };

// All of a window's models. They are numbered: the frame's, each component's, one for entities with
// no component, each field's DiffersModel, and each field's FieldModel. The large ones are made
// when first needed, since most fields never change.
class Model {
 public:
  struct Field {
    // What every flag needs comes first, so that it shares a cache line.
    const FieldParams* params;
    Layout::Field layout;
    std::optional<FieldId> cue;
    FieldMemory memory;
    FieldModel model;
  };

  // The number of probabilities in each model, by the model's number.
  static std::vector<size_t> Sizes(const Layout& layout);

  // The arguments must outlive this object.
  Model(const Layout& layout, const Baseline& baseline);

  FrameModel& frame() { return frame_; }
  ComponentModel& component(ComponentId id) {
    return components_[id] != nullptr ? *components_[id] : NewComponent(id);
  }
  DiffersModel& differs(uint32_t field) { return differs_[field]; }
  Field& field(uint32_t index) {
    return fields_[index] != nullptr ? *fields_[index] : NewField(index);
  }
  // Empty for a model that has not been needed.
  std::span<Probability> probabilities(size_t number);

 private:
  ComponentModel& NewComponent(ComponentId id);
  Field& NewField(uint32_t index);
  void ApplyPriors(size_t number);

  const Layout& layout_;
  const Baseline& baseline_;
  FrameModel frame_;
  std::vector<std::unique_ptr<ComponentModel>> components_;
  std::vector<DiffersModel> differs_;
  std::vector<std::unique_ptr<Field>> fields_;
};

}  // namespace reel::codec
