// Codes one entity's fields. The same code both encodes and decodes.
//
// An encoder passes the entity that the record must become. A decoder passes null, and receives the
// changes in `out`. Every method that returns a bool returns false if the input is corrupt.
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
class RecordCoder {
 public:
  RecordCoder(Coder& coder, const Layout& layout, State& state, Model& model)
      : coder_(coder), layout_(layout), state_(state), model_(model) {}

  // Codes what has changed in a living entity. A slot that changed lately is hot, and costs a flag.
  // The others are cold, and cost nothing unless they change, in which case they are listed.
  [[gnu::flatten]] bool CodeChanges(Record& record, const Entity* entity, Delta* out) {
    SetTargets(entity);
    coder_.AttributeTo(kWakingCost);
    if (!CodeWokenSlots(record)) return false;
    const bool any_woken = !woken_.empty();
    if (any_woken) {
      merged_.clear();
      std::ranges::set_union(record.hot, woken_, std::back_inserter(merged_));
      record.hot.swap(merged_);
    }
    if constexpr (Coder::kEncodes) {
      return CodeHotSlots(coder_, record, any_woken, out);
    } else {
      // Nothing else can reach a local copy, so it stays in registers for the whole of the loop.
      Coder coder = coder_;
      const bool valid = CodeHotSlots(coder, record, any_woken, out);
      coder_ = coder;
      return valid;
    }
  }

  // Codes a whole entity by how it differs from the record as it stands. `own` says whether the
  // record holds the entity's own earlier values, rather than a copy of another entity's.
  bool CodeInFull(Record& record, bool own, const Entity* entity, Delta* out) {
    SetTargets(entity);
    for (const Record::Part part : record.parts) {
      if (!CodeComponent(record, part, own, out)) return false;
      coder_.AttributeTo(kSpawnCost);
    }
    return true;
  }

 private:
  // The value that an encoder must give a slot.
  struct Target {
    uint64_t word;
    const std::string* blob;  // Null unless the field is a text or a list.
  };

  // A slot becomes cold after five of its entity's changes without one of its own.
  static uint8_t NextHistory(uint8_t history, bool changed) { return (2 * history + changed) % 32; }

  // Combines the last three bits of a slot's history with the last two of the hot slot before it.
  static size_t HistoryContext(uint8_t history, uint8_t neighbour) {
    return (history & 7) | (neighbour & 3) << 3;
  }

  // Lays out the entity's values in the order of the record's slots.
  void SetTargets(const Entity* entity) {
    if constexpr (Coder::kEncodes) {
      targets_.clear();
      for (const Component& component : entity->components) {
        const Layout::Field* fields = layout_.fields().data() + layout_.first(component.id);
        for (uint32_t i = 0; i < component.words.size(); ++i) {
          targets_.push_back({component.words[i], fields[i].blob() ? &component.blob(i) : nullptr});
        }
      }
    }
  }

  // Whether a slot differs from its target. A decoder has no targets, and gets false.
  bool Differs(const Record& record, size_t index) const {
    if constexpr (!Coder::kEncodes) return false;
    const Target& target = targets_[index];
    const uint64_t word = record.slots[index].word;
    return target.blob != nullptr ? *target.blob != record.blobs[word].bytes : target.word != word;
  }

  bool AnyDiffers(const Record& record, uint32_t begin, uint32_t end) const {
    if constexpr (Coder::kEncodes) {
      for (uint32_t i = begin; i < end; ++i) {
        if (Differs(record, i)) return true;
      }
    }
    return false;
  }

  bool CodeComponent(Record& record, Record::Part part, bool own, Delta* out) {
    const uint32_t begin = part.first_slot;
    const uint32_t end = begin + layout_.count(part.component);
    bool any_differs = false;
    if (end > begin) {
      any_differs = CodeFlag(coder_, model_.component(part.component).differs[own],
                             AnyDiffers(record, begin, end));
    }
    if (out != nullptr) out->Add(record.id, part.component);

    uint32_t last_two = 0;  // A bit for each of the last two slots, set if it differed.
    for (uint32_t i = begin; i < end; ++i) {
      const Slot& slot = record.slots[i];
      const Layout::Field& field = layout_.fields()[slot.field];
      if (any_differs) {
        coder_.AttributeTo(kFirstFieldCost + slot.field);
        const bool nonzero = slot.word != 0 && !field.blob();
        const size_t context = 8 * nonzero + 4 * own + last_two;
        const bool differs =
            CodeFlag(coder_, model_.differs(slot.field)[context], Differs(record, i));
        if (differs) {
          if (!CodeValue(coder_, record, i, model_.field(slot.field), /*fresh=*/true)) return false;
        }
        last_two = (2 * last_two + differs) % 4;
      }
      if (slot.word != 0 || field.blob()) Output(record, slot, field, out);
    }
    return true;
  }

  // Codes each slot in `record.hot`, and drops from that list those that become cold.
  bool CodeHotSlots(Coder& coder, Record& record, bool any_woken, Delta* out) {
    uint8_t neighbour = 0;
    size_t kept = 0;
    for (const uint16_t index : record.hot) {
      Slot& slot = record.slots[index];
      Model::Field& field = model_.field(slot.field);
      coder.AttributeTo(kFirstFieldCost + slot.field);
      bool changed = true;  // A slot that has just woken needs no flag.
      if (slot.history != 0) {
        const Slot* cue = field.cue ? record.Find(*field.cue) : nullptr;
        const size_t context = HistoryContext(slot.history, neighbour) | (any_woken ? 32 : 0) |
                               (cue != nullptr ? (cue->history & 1) << 6 : 0);
        changed = CodeFlag(coder, field.model.changed[context], Differs(record, index));
        if constexpr (Coder::kEncodes) coder.Observe(record, slot, changed);
      }
      if (changed) {
        if (!CodeValue(coder, record, index, field, /*fresh=*/false)) return false;
        Output(record, slot, field.layout, out);
      }
      slot.history = NextHistory(slot.history, changed);
      neighbour = slot.history;
      record.hot[kept] = index;
      kept += slot.history != 0 ? 1 : 0;
    }
    record.hot.resize(kept);
    coder.AttributeTo(kEntityCost);
    return true;
  }

  // Gives 1 if the first cold slot to change is at `from`, 2 if it is the next, and so on. Gives 0
  // if there is none, and to a decoder.
  uint64_t DistanceToWokenSlot(const Record& record, size_t from) const {
    if constexpr (Coder::kEncodes) {
      for (size_t i = from; i < record.slots.size(); ++i) {
        if (record.slots[i].history == 0 && Differs(record, i)) return i - from + 1;
      }
    }
    return 0;
  }

  // Codes which cold slots change, and lists them in `woken_`.
  bool CodeWokenSlots(const Record& record) {
    woken_.clear();
    const ComponentId last =
        record.parts.empty() ? layout_.components() : record.parts.back().component;
    ColdModel* model = &model_.component(last).first_cold[record.hot.empty()];
    size_t from = 0;
    while (true) {
      const uint64_t distance = CodeNumber(coder_, *model, DistanceToWokenSlot(record, from));
      if (distance == 0) return true;
      if (distance > record.slots.size() - from) return false;
      from += distance;
      woken_.push_back(from - 1);
      model = &model_.field(record.slots[from - 1].field).model.next_cold;
    }
  }

  // `coder` is either `coder_`, or the local copy that CodeChanges made of it.
  bool CodeValue(Coder& coder, Record& record, size_t index, Model::Field& field, bool fresh) {
    if (!field.layout.blob()) [[likely]] {
      const uint64_t target = Coder::kEncodes ? targets_[index].word : 0;
      return CodeWord(coder, record, record.slots[index], field, fresh, target);
    }
    // CodeBlob is not inlined, so passing it the copy would force that out of registers.
    if constexpr (!Coder::kEncodes) coder_ = coder;
    const bool valid = CodeBlob(record, index, field, fresh);
    if constexpr (!Coder::kEncodes) coder = coder_;
    return valid;
  }

  bool CodeWord(Coder& coder, const Record& record, Slot& slot, Model::Field& field, bool fresh,
                uint64_t target) {
    if constexpr (Coder::kEncodes) ++state_.changes;
    const PredictionContext context{state_,        record,       slot,
                                    *field.params, field.memory, field.layout.type};
    return CodeScalar(coder, field.model.scalar, field.memory, state_, slot, context, fresh,
                      target);
  }

  [[gnu::noinline]] bool CodeBlob(Record& record, size_t index, Model::Field& field, bool fresh) {
    Blob& blob = record.blobs[record.slots[index].word];
    std::string_view target;
    if constexpr (Coder::kEncodes) target = *targets_[index].blob;
    const size_t old_size = blob.bytes.size();
    bool valid = false;
    if (!field.layout.list) {
      valid = CodeFieldText(field.model, field.layout, target, blob.bytes);
    } else if (field.layout.text) {
      valid = CodeTextList(field.model, field.layout, target, blob.bytes);
    } else {
      valid = CodeNumberList(record, index, field, fresh, target);
    }
    record.bytes += blob.bytes.size() - old_size;
    state_.living_bytes += blob.bytes.size() - old_size;
    return valid && state_.living_bytes <= kMaxLivingBytes;
  }

  bool CodeFieldText(FieldModel& model, const Layout::Field& field, std::string_view target,
                     std::string& text) {
    if (!CodeText(coder_, state_.dictionary, model.index_or_length, model_.frame().literals,
                  kMaxValueBytes, target, text)) {
      return false;
    }
    return Coder::kEncodes || field.type == FieldType::kBytes || IsUtf8(text);
  }

  bool CodeTextList(FieldModel& model, const Layout::Field& field, std::string_view target,
                    std::string& bytes) {
    const std::string old_bytes = std::exchange(bytes, {});
    std::string_view old = old_bytes;
    while (CodeFlag(coder_, model.longer[old.empty()], !target.empty())) {
      const std::string_view element = Coder::kEncodes ? TakeText(target) : std::string_view();
      std::string text(old.empty() ? std::string_view() : TakeText(old));
      if (CodeFlag(coder_, model.element[0], element != text)) {
        if (!CodeFieldText(model, field, element, text)) return false;
      }
      AppendText(bytes, text);
      if (bytes.size() > kMaxValueBytes) return false;
    }
    return true;
  }

  bool CodeNumberList(Record& record, size_t index, Model::Field& field, bool fresh,
                      std::string_view target) {
    Blob& blob = record.blobs[record.slots[index].word];
    const size_t old_size = blob.elements.size();
    const uint64_t growth = CodeSigned(coder_, field.model.index_or_length,
                                       target.size() / sizeof(uint64_t) - old_size);
    const uint64_t size = old_size + growth;
    if (size > kMaxValueBytes / sizeof(uint64_t)) return false;
    blob.elements.resize(size, {.field = record.slots[index].field});
    blob.bytes.clear();
    uint8_t neighbour = 0;
    for (size_t i = 0; i < size; ++i) {
      Slot& slot = blob.elements[i];
      const bool is_new = i >= old_size;
      if (is_new && i > 0) slot = blob.elements[i - 1];
      const uint64_t word = Coder::kEncodes ? TakeWord(target) : 0;
      const size_t context = HistoryContext(slot.history, neighbour);
      const bool changed = CodeFlag(coder_, field.model.element[context], word != slot.word);
      if (changed) {
        if (!CodeWord(coder_, record, slot, field, fresh || is_new, word)) return false;
      }
      slot.history = NextHistory(slot.history, changed);
      neighbour = slot.history;
      AppendWord(blob.bytes, slot.word);
    }
    return true;
  }

  // Appends a slot's value to a decoder's delta.
  static void Output(const Record& record, const Slot& slot, const Layout::Field& field,
                     Delta* out) {
    if (Coder::kEncodes || out == nullptr) return;
    if (field.blob()) {
      out->SetBlob(record.id, field.id, record.blobs[slot.word].bytes);
    } else {
      out->SetWord(record.id, field.id, slot.word);
    }
  }

  Coder& coder_;
  const Layout& layout_;
  State& state_;
  Model& model_;

  // Scratch space for one entity.
  std::vector<Target> targets_;
  std::vector<uint16_t> woken_;
  std::vector<uint16_t> merged_;
};

}  // namespace reel::codec
