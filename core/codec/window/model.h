// Every chance that the codec learns in the course of a window.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/codec/window/events.h"
#include "core/codec/window/scalars.h"
#include "core/codec/window/texts.h"

namespace reel::codec {

// Which cold slot of an entity changes next, as a distance from the last one; 0 for none.
using ColdModel = NumberModel<6>;

struct FieldModel {
  std::array<Chance, 64> changed;  // While it is hot. See HotContext.
  std::array<Chance, 8> differs;   // At a spawn, from the entity that it is modelled on.
  ColdModel next_cold;
  ScalarModel scalar;
  PlaceModel place;                // Of a text in the lexicon, or the length of a list.
  std::array<Chance, 2> longer;    // Whether a list of texts goes on, by whether it used to.
  std::array<Chance, 32> element;  // Whether an element of a list has changed.
};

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

// Makes each field's model when it is first needed, since most fields of most games lie still.
class Model {
 public:
  explicit Model(const Layout& layout)
      : fields_(layout.fields().size()), components_(layout.components() + 1) {}

  FrameModel& frame() { return frame_; }
  FieldModel& field(uint32_t index) { return Made(fields_[index]); }
  // One past the last component stands for none.
  ComponentModel& component(ComponentId id) { return Made(components_[id]); }

 private:
  template <class T>
  static T& Made(std::unique_ptr<T>& model) {
    if (model == nullptr) [[unlikely]] {
      model = std::make_unique<T>();
    }
    return *model;
  }

  FrameModel frame_;
  std::vector<std::unique_ptr<FieldModel>> fields_;
  std::vector<std::unique_ptr<ComponentModel>> components_;
};

}  // namespace reel::codec
