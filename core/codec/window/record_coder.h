// The walk over one entity's fields, which both writes and reads them.
//
// A writer is given the entity that the record must become. A reader is given none, and reports
// what it learns in a Delta. Each method fails on what no writer would write.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/codec/window/frame_diff.h"
#include "core/codec/window/model.h"
#include "core/codec/window/state.h"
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
  [[gnu::flatten]] bool Change(Record& record, const Entity* entity, Delta* out) {
    Aim(entity);
    coder_.Charge(kWakingAccount);
    if (!NameCold(record)) return false;
    const bool any_cold = !cold_.empty();
    if (any_cold) {
      merged_.clear();
      std::ranges::set_union(record.hot, cold_, std::back_inserter(merged_));
      record.hot.swap(merged_);
    }
    if constexpr (Coder::kWrites) {
      return ChangeHot(coder_, record, any_cold, out);
    } else {
      // A reader that nothing else can reach stays in registers for the whole of the loop.
      Coder coder = coder_;
      const bool sound = ChangeHot(coder, record, any_cold, out);
      coder_ = coder;
      return sound;
    }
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
      if (end > part.first_slot)
        any = CodeFlag(coder_, model_.component(part.component).differs[own], any);
      if (out != nullptr) out->Add(record.id, part.component);
      for (uint32_t i = part.first_slot, run = 0; i < end; ++i) {
        const Slot& slot = record.slots[i];
        const Layout::Field& field = layout_.fields()[slot.field];
        if (any) {
          coder_.Charge(kFirstFieldAccount + slot.field);
          const size_t context = (slot.word != 0 && !field.blob() ? 8 : 0) + 4 * own + run;
          const bool differs =
              CodeFlag(coder_, model_.differs(slot.field)[context], Differs(record, i));
          if (differs && !Value(coder_, record, i, model_.field(slot.field), /*fresh=*/true))
            return false;
          run = (2 * run + differs) % 4;
        }
        if (slot.word != 0 || field.blob()) Report(record, slot, field, out);
      }
      coder_.Charge(kSpawnAccount);
    }
    return true;
  }

 private:
  struct Target {
    uint64_t word;
    const std::string* blob;
  };

  // A slot cools after five of its entity's changes without one of its own.
  static uint8_t Remember(uint8_t history, bool changed) { return (2 * history + changed) % 32; }

  // A slot's last three chances to change, and the last two of the hot slot before it.
  static size_t HotContext(uint8_t history, uint8_t neighbour) {
    return (history & 7) | (neighbour & 3) << 3;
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

  bool ChangeHot(Coder& coder, Record& record, bool any_cold, Delta* out) {
    uint8_t neighbour = 0;
    size_t kept = 0;
    for (const uint16_t index : record.hot) {
      Slot& slot = record.slots[index];
      Model::Field& field = model_.field(slot.field);
      coder.Charge(kFirstFieldAccount + slot.field);
      bool changed = true;
      if (slot.history != 0) {
        const Slot* cue = field.cue ? record.Find(*field.cue) : nullptr;
        const size_t context = HotContext(slot.history, neighbour) | (any_cold ? 32 : 0) |
                               (cue != nullptr ? (cue->history & 1) << 6 : 0);
        changed = CodeFlag(coder, field.model.changed[context], Differs(record, index));
        if constexpr (Coder::kWrites) coder.Observe(record, slot, changed);
      }
      if (changed) {
        if (!Value(coder, record, index, field, /*fresh=*/false)) return false;
        Report(record, slot, field.layout, out);
      }
      neighbour = slot.history = Remember(slot.history, changed);
      record.hot[kept] = index;
      kept += slot.history != 0 ? 1 : 0;
    }
    record.hot.resize(kept);
    coder.Charge(kEntityAccount);
    return true;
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
      model = &model_.field(record.slots[from - 1].field).model.next_cold;
    }
  }

  bool Scalar(Coder& coder, const Record& record, Slot& slot, Model::Field& field, bool fresh,
              uint64_t wanted) {
    if constexpr (Coder::kWrites) ++state_.changes;
    const Sight sight{state_, record, slot, *field.plan, field.memory, field.layout.type};
    return CodeScalar(coder, field.model.scalar, field.memory, state_, slot, sight, fresh, wanted);
  }

  // `coder` is either `coder_` or a copy that stands in for it.
  bool Value(Coder& coder, Record& record, size_t index, Model::Field& field, bool fresh) {
    if (!field.layout.blob()) [[likely]] {
      return Scalar(coder, record, record.slots[index], field, fresh,
                    Coder::kWrites ? targets_[index].word : 0);
    }
    if constexpr (!Coder::kWrites) coder_ = coder;
    const bool sound = Bytes(record, index, field, fresh);
    if constexpr (!Coder::kWrites) coder = coder_;
    return sound;
  }

  [[gnu::noinline]] bool Bytes(Record& record, size_t index, Model::Field& field, bool fresh) {
    Blob& blob = record.blobs[record.slots[index].word];
    std::string_view wanted;
    if constexpr (Coder::kWrites) wanted = *targets_[index].blob;
    const size_t before = blob.bytes.size();
    const bool coded = !field.layout.list  ? Text(field.model, field.layout, wanted, blob.bytes)
                       : field.layout.text ? TextList(field.model, field.layout, wanted, blob.bytes)
                                           : NumberList(record, index, field, fresh, wanted);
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

  bool NumberList(Record& record, size_t index, Model::Field& field, bool fresh,
                  std::string_view wanted) {
    Blob& blob = record.blobs[record.slots[index].word];
    const size_t old_size = blob.elements.size();
    const uint64_t size =
        old_size + CodeSigned(coder_, field.model.place, wanted.size() / 8 - old_size);
    if (size > kMaxValueBytes / 8) return false;
    blob.elements.resize(size, {.field = record.slots[index].field});
    blob.bytes.clear();
    uint8_t neighbour = 0;
    for (size_t i = 0; i < size; ++i) {
      Slot& slot = blob.elements[i];
      if (i >= old_size && i > 0) slot = blob.elements[i - 1];
      const uint64_t word = Coder::kWrites ? TakeWord(wanted) : 0;
      const bool changed = CodeFlag(
          coder_, field.model.element[HotContext(slot.history, neighbour)], word != slot.word);
      if (changed && !Scalar(coder_, record, slot, field, fresh || i >= old_size, word))
        return false;
      neighbour = slot.history = Remember(slot.history, changed);
      AppendWord(blob.bytes, slot.word);
    }
    return true;
  }

  static void Report(const Record& record, const Slot& slot, const Layout::Field& field,
                     Delta* out) {
    if (Coder::kWrites || out == nullptr) return;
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
