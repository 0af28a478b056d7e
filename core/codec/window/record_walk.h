// The walk over one entity's fields, which both writes and reads them.
//
// A writer is given the entity that the record must become. A reader is given none, and reports
// what it learns in a Delta. Each method fails on what no writer would write.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/codec/window/model.h"
#include "core/codec/window/script.h"
#include "core/codec/window/state.h"
#include "core/match/text.h"
#include "reel/frame.h"
#include "reel/limits.h"

namespace reel::codec {

template <class Coder>
class RecordWalk {
 public:
  RecordWalk(Coder& coder, const Layout& layout, State& state, Model& model)
      : coder_(coder), layout_(layout), state_(state), model_(model) {}

  // Codes what has changed in a living entity. Each slot that changed lately is hot, and costs a
  // flag. The others cost nothing unless they change, and are then named.
  bool Change(Record& record, const Entity* entity, Delta* out) {
    Aim(entity);
    if (!NameCold(record)) return false;
    const bool any_cold = !cold_.empty();
    if (any_cold) {
      merged_.clear();
      std::ranges::set_union(record.hot, cold_, std::back_inserter(merged_));
      record.hot.swap(merged_);
    }
    uint8_t neighbour = 0;
    size_t kept = 0;
    for (const uint16_t index : record.hot) {
      Slot& slot = record.slots[index];
      FieldModel& model = model_.field(slot.field);
      const bool changed =
          slot.history == 0 ||
          CodeFlag(coder_, model.changed[HotContext(slot.history, neighbour, any_cold)],
                   Differs(record, index));
      if (changed) {
        if (!Value(record, index, model)) return false;
        Report(record, slot, out);
      }
      neighbour = slot.history = slot.history << 1 | (changed ? 1 : 0);
      record.hot[kept] = index;
      kept += slot.history != 0 ? 1 : 0;
    }
    record.hot.resize(kept);
    return true;
  }

  // Codes a whole entity by how it differs from the record as it stands. `own` says whether that
  // is the entity's own past or another's.
  bool Restate(Record& record, bool own, const Entity* entity, Delta* out) {
    Aim(entity);
    for (const Record::Part part : record.parts) {
      const uint32_t end = part.first_slot + layout_.count(part.component);
      bool any = false;
      for (uint32_t i = part.first_slot; i < end && Coder::kWrites; ++i)
        any = any || Differs(record, i);
      if (end > part.first_slot) {
        any = CodeFlag(coder_, model_.component(part.component).differs[own], any);
      }
      if (out != nullptr) out->Add(record.id, part.component);
      for (uint32_t i = part.first_slot, run = 0; i < end; ++i) {
        const Slot& slot = record.slots[i];
        if (any) {
          FieldModel& model = model_.field(slot.field);
          const bool differs = CodeFlag(coder_, model.differs[4 * own + run], Differs(record, i));
          if (differs && !Value(record, i, model)) return false;
          run = (2 * run + differs) % 4;
        }
        if (slot.word != 0 || layout_.fields()[slot.field].blob()) Report(record, slot, out);
      }
    }
    return true;
  }

 private:
  struct Target {
    uint64_t word;
    const std::string* blob;
  };

  // A slot's last three chances to change, and the last two of the hot slot before it.
  static size_t HotContext(uint8_t history, uint8_t neighbour, bool any_cold) {
    return (history & 7) | (neighbour & 3) << 3 | (any_cold ? 32 : 0);
  }

  // Lays out the entity's values slot by slot.
  void Aim(const Entity* entity) {
    if constexpr (Coder::kWrites) {
      targets_.clear();
      for (const Component& component : entity->components) {
        const Layout::Field* fields = layout_.fields().data() + layout_.first(component.id);
        for (uint32_t i = 0; i < component.words.size(); ++i) {
          targets_.push_back({component.words[i], fields[i].blob() ? &component.blob(i) : nullptr});
        }
      }
    }
  }

  bool Differs(const Record& record, size_t index) const {
    if constexpr (!Coder::kWrites) return false;
    const Target& target = targets_[index];
    const uint64_t word = record.slots[index].word;
    return target.blob != nullptr ? *target.blob != record.blobs[word].bytes : target.word != word;
  }

  bool NameCold(const Record& record) {
    cold_.clear();
    const ComponentId last =
        record.parts.empty() ? layout_.components() : record.parts.back().component;
    ColdModel* model = &model_.component(last).first_cold[record.hot.empty()];
    for (size_t from = 0;;) {
      uint64_t distance = 0;
      for (size_t i = from; Coder::kWrites && i < record.slots.size() && distance == 0; ++i) {
        if (record.slots[i].history == 0 && Differs(record, i)) distance = i - from + 1;
      }
      distance = CodeNumber(coder_, *model, distance);
      if (distance == 0) return true;
      if (distance > record.slots.size() - from) return false;
      from += distance;
      cold_.push_back(from - 1);
      model = &model_.field(record.slots[from - 1].field).next_cold;
    }
  }

  bool Value(Record& record, size_t index, FieldModel& model) {
    Slot& slot = record.slots[index];
    const Layout::Field& field = layout_.fields()[slot.field];
    if (!field.blob()) [[likely]] {
      CodeScalar(coder_, model.scalar, field.type, slot, Coder::kWrites ? targets_[index].word : 0);
      return true;
    }
    Blob& blob = record.blobs[slot.word];
    std::string_view wanted;
    if constexpr (Coder::kWrites) wanted = *targets_[index].blob;
    const size_t before = blob.bytes.size();
    const bool coded = !field.list  ? Text(model, field, wanted, blob.bytes)
                       : field.text ? TextList(model, field, wanted, blob.bytes)
                                    : NumberList(model, slot, wanted, blob);
    record.bytes += blob.bytes.size() - before;
    state_.living_bytes += blob.bytes.size() - before;
    return coded && state_.living_bytes <= kMaxLivingBytes;
  }

  bool Text(FieldModel& model, const Layout::Field& field, std::string_view wanted,
            std::string& text) {
    return CodeText(coder_, state_.lexicon, model.place, model_.frame().spelling, kMaxValueBytes,
                    wanted, text) &&
           (Coder::kWrites || field.type == FieldType::kBytes || IsUtf8(text));
  }

  bool TextList(FieldModel& model, const Layout::Field& field, std::string_view wanted,
                std::string& bytes) {
    const std::string old_bytes = std::exchange(bytes, {});
    std::string_view old = old_bytes;
    while (CodeFlag(coder_, model.longer[old.empty()], !wanted.empty())) {
      const std::string_view element = Coder::kWrites ? TakeText(wanted) : std::string_view();
      std::string text(old.empty() ? std::string_view() : TakeText(old));
      if (CodeFlag(coder_, model.element[0], element != text) &&
          !Text(model, field, element, text)) {
        return false;
      }
      AppendText(bytes, text);
      if (bytes.size() > kMaxValueBytes) return false;
    }
    return true;
  }

  bool NumberList(FieldModel& model, const Slot& list, std::string_view wanted, Blob& blob) {
    const uint64_t size = blob.elements.size() +
                          CodeSigned(coder_, model.place, wanted.size() / 8 - blob.elements.size());
    if (size > kMaxValueBytes / 8) return false;
    blob.elements.resize(std::min<size_t>(size, blob.elements.size()));
    blob.bytes.clear();
    uint8_t neighbour = 0;
    for (size_t i = 0; i < size; ++i) {
      // A new element starts as a copy of the one before it.
      if (i == blob.elements.size()) {
        blob.elements.push_back(i > 0 ? blob.elements.back() : Slot{.field = list.field});
      }
      Slot& slot = blob.elements[i];
      const uint64_t word = Coder::kWrites ? TakeWord(wanted) : 0;
      const bool changed = CodeFlag(
          coder_, model.element[HotContext(slot.history, neighbour, false)], word != slot.word);
      if (changed) CodeScalar(coder_, model.scalar, layout_.fields()[list.field].type, slot, word);
      neighbour = slot.history = slot.history << 1 | (changed ? 1 : 0);
      AppendWord(blob.bytes, slot.word);
    }
    return true;
  }

  void Report(const Record& record, const Slot& slot, Delta* out) const {
    if (Coder::kWrites || out == nullptr) return;
    const Layout::Field& field = layout_.fields()[slot.field];
    field.blob() ? out->SetBlob(record.id, field.id, record.blobs[slot.word].bytes)
                 : out->SetWord(record.id, field.id, slot.word);
  }

  Coder& coder_;
  const Layout& layout_;
  State& state_;
  Model& model_;
  std::vector<Target> targets_;
  std::vector<uint16_t> cold_;
  std::vector<uint16_t> merged_;
};

}  // namespace reel::codec
