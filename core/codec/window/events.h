// Codes a tick's events.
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
    DictionaryIndexModel key;
    std::array<Probability, 8> kind;
    Probability flag;
    NumberModel<6> integer;
    Probability narrow;  // Whether a double's low 29 bits are zero, as those of a float are.
    DictionaryIndexModel text;
  };
  // Event types share these by their dictionary index, and data by their position in the event.
  struct TypeModel {
    DictionaryIndexModel actor;
    DictionaryIndexModel target;
    Probability weighted;
    Datum weight;
    NumberModel<3> count;
    std::array<Datum, 4> data;
  };

  std::array<NumberModel<3>, 2> count;  // By whether the last frame had any.
  DictionaryIndexModel type;
  std::array<TypeModel, 7> types;
};

template <class Coder>
class EventCoder {
 public:
  EventCoder(Coder& coder, Dictionary& dictionary, EventModel& model, LiteralModel& literals)
      : coder_(coder), dictionary_(dictionary), model_(model), literals_(literals) {}

  // An encoder's events are left as they are. Returns false if the input is corrupt.
  bool Code(bool had_any, std::vector<Event>& events) {
    const uint64_t count = CodeNumber(coder_, model_.count[had_any], events.size());
    if (count > kMaxEventsPerTick) return false;
    events.resize(count);
    for (Event& event : events) {
      if (!CodeEvent(event)) return false;
    }
    return true;
  }

 private:
  // The index of each alternative of Scalar, which is what is coded.
  enum DatumKind { kNull, kFlag, kInteger, kDouble, kString };

  static constexpr size_t kBytesPerDatum = 16;  // As kMaxEventBytes counts them.
  static constexpr int kNarrowZeroBits = 29;

  bool CodeEvent(Event& event) {
    bytes_left_ = kMaxEventBytes;
    if (!CodeString(model_.type, event.type)) return false;
    EventModel::TypeModel& model = model_.types[dictionary_.Find(event.type) % model_.types.size()];
    if (!CodeString(model.actor, event.actor)) return false;
    if (!CodeString(model.target, event.target)) return false;
    if (CodeFlag(coder_, model.weighted, event.weight.has_value())) {
      event.weight = CodeDouble(model.weight, event.weight.value_or(0));
    }
    const uint64_t count = CodeNumber(coder_, model.count, event.data.size());
    if (count > bytes_left_ / kBytesPerDatum) return false;
    bytes_left_ -= kBytesPerDatum * count;
    event.data.resize(count);
    for (size_t i = 0; i < count; ++i) {
      EventModel::Datum& datum = model.data[i % model.data.size()];
      if (!CodeString(datum.key, event.data[i].first)) return false;
      if (!CodeDatum(datum, event.data[i].second)) return false;
    }
    return true;
  }

  // Makes the value a T, unless it is one already, as an encoder's is.
  template <class T>
  static T& As(Scalar& value) {
    return std::holds_alternative<T>(value) ? std::get<T>(value) : value.emplace<T>();
  }

  bool CodeDatum(EventModel::Datum& model, Scalar& value) {
    switch (CodeTree(coder_, model.kind.data(), 3, value.index())) {
      case kNull:
        return true;
      case kFlag:
        value = CodeFlag(coder_, model.flag, As<bool>(value));
        return true;
      case kInteger:
        value = static_cast<int64_t>(CodeSigned(coder_, model.integer, As<int64_t>(value)));
        return true;
      case kDouble:
        value = CodeDouble(model, As<double>(value));
        return true;
      case kString:
        return CodeString(model.text, As<std::string>(value));
      default:
        return false;
    }
  }

  double CodeDouble(EventModel::Datum& model, double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    const bool narrow = CodeFlag(coder_, model.narrow, std::countr_zero(bits) >= kNarrowZeroBits);
    const int zeros = narrow ? kNarrowZeroBits : 0;
    return std::bit_cast<double>(CodeRaw(coder_, 64 - zeros, bits >> zeros) << zeros);
  }

  bool CodeString(DictionaryIndexModel& indexes, std::string& text) {
    std::string coded;
    if (!CodeText(coder_, dictionary_, indexes, literals_, bytes_left_, text, coded)) return false;
    bytes_left_ -= coded.size();
    text = std::move(coded);
    return true;
  }

  Coder& coder_;
  Dictionary& dictionary_;
  EventModel& model_;
  LiteralModel& literals_;
  size_t bytes_left_ = 0;  // What is left of the event's limit.
};

}  // namespace reel::codec
