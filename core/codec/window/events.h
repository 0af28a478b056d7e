// A tick's events.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "core/codec/window/texts.h"
#include "reel/limits.h"
#include "reel/match.h"

namespace reel::codec {

struct EventModel {
  struct Datum {
    PlaceModel key;
    std::array<Chance, 8> kind;
    Chance flag;
    NumberModel<6> integer;
    Chance narrow;  // Whether a double's low 29 bits are zero, as those of a float are.
    PlaceModel text;
  };
  // Types share these by their place in the lexicon, and data by their place in the event.
  struct OfType {
    PlaceModel actor;
    PlaceModel target;
    Chance weighted;
    Datum weight;
    NumberModel<3> count;
    std::array<Datum, 4> data;
  };

  std::array<NumberModel<3>, 2> count;  // By whether the last frame had any.
  PlaceModel type;
  std::array<OfType, 7> types;
};

template <class Coder>
class EventCoder {
 public:
  EventCoder(Coder& coder, Lexicon& lexicon, EventModel& model, SpellingModel& spelling)
      : coder_(coder), lexicon_(lexicon), model_(model), spelling_(spelling) {}

  // A writer's events are left as they are. Fails on what no writer would write.
  bool Code(bool had_any, std::vector<Event>& events) {
    const uint64_t count = CodeNumber(coder_, model_.count[had_any], events.size());
    if (count > kMaxEventsPerTick) return false;
    events.resize(count);
    return std::ranges::all_of(events, [this](Event& event) { return Code(event); });
  }

 private:
  bool Code(Event& event) {
    room_ = kMaxEventBytes;
    if (!Text(model_.type, event.type)) return false;
    EventModel::OfType& model = model_.types[lexicon_.Find(event.type) % model_.types.size()];
    if (!Text(model.actor, event.actor) || !Text(model.target, event.target)) return false;
    if (CodeFlag(coder_, model.weighted, event.weight.has_value())) {
      event.weight = Real(model.weight, event.weight.value_or(0));
    }
    const uint64_t count = CodeNumber(coder_, model.count, event.data.size());
    if (count > room_ / 16) return false;
    room_ -= 16 * count;
    event.data.resize(count);
    for (size_t i = 0; i < count; ++i) {
      EventModel::Datum& datum = model.data[i % model.data.size()];
      if (!Text(datum.key, event.data[i].first) || !Value(datum, event.data[i].second))
        return false;
    }
    return true;
  }

  template <class T>
  static T& As(Scalar& value) {
    return std::holds_alternative<T>(value) ? std::get<T>(value) : value.emplace<T>();
  }

  bool Value(EventModel::Datum& model, Scalar& value) {
    switch (CodeTree(coder_, model.kind.data(), 3, value.index())) {
      case 0:
        return true;
      case 1:
        value = CodeFlag(coder_, model.flag, As<bool>(value));
        return true;
      case 2:
        value = static_cast<int64_t>(CodeSigned(coder_, model.integer, As<int64_t>(value)));
        return true;
      case 3:
        value = Real(model, As<double>(value));
        return true;
      case 4:
        return Text(model.text, As<std::string>(value));
      default:
        return false;
    }
  }

  double Real(EventModel::Datum& model, double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    const int zeros = CodeFlag(coder_, model.narrow, std::countr_zero(bits) >= 29) ? 29 : 0;
    return std::bit_cast<double>(CodeRaw(coder_, 64 - zeros, bits >> zeros) << zeros);
  }

  bool Text(PlaceModel& places, std::string& text) {
    std::string coded;
    if (!CodeText(coder_, lexicon_, places, spelling_, room_, text, coded)) return false;
    room_ -= coded.size();
    text = std::move(coded);
    return true;
  }

  Coder& coder_;
  Lexicon& lexicon_;
  EventModel& model_;
  SpellingModel& spelling_;
  size_t room_ = 0;  // What is left of the event's limit.
};

}  // namespace reel::codec
