// Every chance that the codec learns in the course of a window.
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
  std::array<Chance, 128> changed;  // While it is hot. See HotContext.
  ColdModel next_cold;
  ScalarModel scalar;
  PlaceModel place;                // Of a text in the lexicon, or the length of a list.
  std::array<Chance, 2> longer;    // Whether a list of texts goes on, by whether it used to.
  std::array<Chance, 32> element;  // Whether an element of a list has changed.
};

// Whether a field, at a spawn, differs from the entity that it is modelled on. It stands apart
// because many fields need nothing else.
using DiffersModel = std::array<Chance, 16>;

struct ComponentModel {
  std::array<Chance, 2> differs;
  std::array<ColdModel, 2> first_cold;  // Of entities whose last component this is.
};

struct FrameModel {
  Chance same_gap;
  NumberModel<5> gap;

  std::array<Chance, 2> more_ended;
  NumberModel<8> ended;
  std::array<Chance, 256> changed;  // Of a hot entity, by its history.
  std::array<Chance, 2> more_woken;
  NumberModel<8> woken;

  struct Spawn {
    std::array<Chance, 2> more;
    Chance known;
    Chance next_handle;
    NumberModel<8> handle;
    NumberModel<6> id;
    std::array<Chance, 2> born;
    std::array<NumberModel<6>, 2> like;
    std::array<Chance, 2> same_parts;
  };
  std::array<Spawn, 2> spawn;  // By whether this is a keyframe.
  NumberModel<6> part;

  EventModel events;
  SpellingModel spelling;
};

// What the bits of a frame are spent on. Each field has an account of its own after these.
enum Account : size_t {
  kEntityAccount,
  kWakingAccount,
  kSpawnAccount,
  kEventAccount,
  kFirstFieldAccount
};

// All of a window's models. They are numbered: the frame's, each component's, one for entities with
// no component, each field's DiffersModel, and each field's FieldModel. The large ones are made
// when first needed, since most fields lie still.
class Model {
 public:
  struct Field {
    // What every flag needs comes first, and shares a line of the cache.
    const FieldPlan* plan;
    Layout::Field layout;
    std::optional<FieldId> cue;
    FieldMemory memory;
    FieldModel model;
  };

  // How many chances each has.
  static std::vector<size_t> Sizes(const Layout& layout);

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
  std::span<Chance> chances(size_t number);

 private:
  ComponentModel& NewComponent(ComponentId id);
  Field& NewField(uint32_t index);
  void Prime(size_t number);

  const Layout& layout_;
  const Baseline& baseline_;
  FrameModel frame_;
  std::vector<std::unique_ptr<ComponentModel>> components_;
  std::vector<DiffersModel> differs_;
  std::vector<std::unique_ptr<Field>> fields_;
};

}  // namespace reel::codec
