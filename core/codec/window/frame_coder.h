// Codes one frame: the entities that ended, those that changed, those that are given in full
// (spawns), and the events. The same code both encodes and decodes.
//
// Every method that returns a bool returns false if the input is corrupt.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/codec/window/record_coder.h"

namespace reel::codec {

template <class Coder>
class FrameCoder {
 public:
  // Starts a window. The arguments must outlive this object.
  FrameCoder(Coder& coder, const Layout& layout, const Baseline& baseline)
      : coder_(coder),
        layout_(layout),
        state_(baseline.state),
        model_(layout, baseline),
        record_coder_(coder, layout, state_, model_) {}

  State& state() { return state_; }
  Model& model() { return model_; }

  // Codes the number of ticks from the last frame to the next.
  uint64_t CodeTickGap(uint64_t gap) {
    FrameModel& model = model_.frame();
    const bool same = CodeFlag(coder_, model.same_gap, gap == state_.tick_gap);
    state_.SetTickGap(same ? state_.tick_gap : CodeNumber(coder_, model.gap, gap));
    return state_.tick_gap;
  }

  // An encoder passes what changed in `diff`, where each spawn's handle is then filled in. A
  // decoder passes an empty diff, and receives the frame in `out` unless that is null.
  bool CodeFrame(FrameDiff& diff, bool keyframe, Delta* out) {
    ++state_.frames;
    if (!keyframe) {
      if (!CodeEnded(diff, out)) return false;
      if (!CodeHot(diff, out)) return false;
      if (!CodeWoken(diff, out)) return false;
    }
    if (!CodeSpawns(diff, keyframe, out)) return false;
    state_.EvictRetired();
    return CodeEvents(out != nullptr ? out->events() : diff.events);
  }

 private:
  // Codes a list of living records, and calls `visit` with each one's handle.
  bool CodeHandles(const std::vector<Handle>& handles, std::array<Probability, 2>& more,
                   NumberModel<8>& model, auto visit) {
    for (size_t i = 0; CodeFlag(coder_, more[i > 0], i < handles.size()); ++i) {
      const uint64_t handle = CodeNumber(coder_, model, Coder::kEncodes ? handles[i] : 0);
      if (!MarkCoded(handle)) return false;
      if (!state_.records[handle].alive) return false;
      if (!visit(handle)) return false;
    }
    return true;
  }

  // A frame may code each record only once, which bounds the work that it can ask for.
  bool MarkCoded(uint64_t handle) {
    if (handle >= state_.records.size()) return false;
    Record& record = state_.records[handle];
    if (record.vacant || record.coded_in == state_.frames) return false;
    record.coded_in = state_.frames;
    return true;
  }

  void MarkHot(Handle handle) {
    Record& record = state_.records[handle];
    record.history |= 1;
    if (record.in_hot_list) return;
    record.in_hot_list = true;
    state_.hot.push_back(handle);
  }

  bool CodeEnded(const FrameDiff& diff, Delta* out) {
    FrameModel& model = model_.frame();
    return CodeHandles(diff.ended, model.more_ended, model.ended, [&](Handle handle) {
      state_.Retire(handle);
      if (out != nullptr) out->Remove(state_.records[handle].id);
      return true;
    });
  }

  // An entity that changed lately is hot, and costs a flag. The others cost nothing.
  bool CodeHot(const FrameDiff& diff, Delta* out) {
    size_t kept = 0;
    for (const Handle handle : state_.hot) {
      Record& record = state_.records[handle];
      if (record.history != 0) {
        const Entity* entity = Coder::kEncodes ? diff.changed[handle] : nullptr;
        const bool changed =
            CodeFlag(coder_, model_.frame().changed[record.history], entity != nullptr);
        if (changed) {
          if (!MarkCoded(handle)) return false;
          if (!record_coder_.CodeChanges(record, entity, out)) return false;
        }
        record.history = record.history << 1 | (changed ? 1 : 0);
      }
      record.in_hot_list = record.history != 0;
      state_.hot[kept] = handle;
      kept += record.in_hot_list ? 1 : 0;
    }
    state_.hot.resize(kept);
    return true;
  }

  // Codes the entities that changed and were not hot.
  bool CodeWoken(const FrameDiff& diff, Delta* out) {
    FrameModel& model = model_.frame();
    return CodeHandles(diff.woken, model.more_woken, model.woken, [&](Handle handle) {
      MarkHot(handle);
      const Entity* entity = Coder::kEncodes ? diff.changed[handle] : nullptr;
      return record_coder_.CodeChanges(state_.records[handle], entity, out);
    });
  }

  bool CodeSpawns(FrameDiff& diff, bool keyframe, Delta* out) {
    FrameModel::Spawn& model = model_.frame().spawn[keyframe];
    for (size_t i = 0; CodeFlag(coder_, model.more[i > 0], i < diff.spawns.size()); ++i) {
      Spawn blank;
      if (!CodeSpawn(Coder::kEncodes ? diff.spawns[i] : blank, model, out)) return false;
    }
    return true;
  }

  bool CodeSpawn(Spawn& spawn, FrameModel::Spawn& model, Delta* out) {
    coder_.AttributeTo(kSpawnCost);
    const bool known = CodeFlag(coder_, model.known, spawn.handle.has_value());
    const uint64_t handle = known ? CodeKnownHandle(spawn, model) : CodeNewId(spawn, model);
    if (!MarkCoded(handle)) return false;
    state_.last_spawned = handle;
    spawn.handle = handle;

    Record& record = state_.records[handle];
    const bool born = CodeFlag(coder_, model.born[record.alive], spawn.born);
    if (!record.alive) state_.Activate(handle);
    if (out != nullptr) {
      if (born) {
        out->Spawn(record.id);
      } else {
        out->Restate(record.id);
      }
    }

    const Record* reference = CodeReference(handle, spawn.entity, model.reference[known]);
    if (reference == nullptr) return false;
    const bool own = known && reference == &record;
    if (!CodeParts(record, *reference, spawn.entity, model.same_parts[own])) return false;
    state_.AddRecentSpawn(handle);
    if (!record.hot.empty()) MarkHot(handle);
    return record_coder_.CodeInFull(record, own, spawn.entity, out);
  }

  // The handle that it gives has not been checked.
  uint64_t CodeKnownHandle(const Spawn& spawn, FrameModel::Spawn& model) {
    const uint64_t handle = spawn.handle.value_or(0);
    const Handle next = state_.last_spawned + 1;
    if (CodeFlag(coder_, model.next_handle, handle == next)) return next;
    return CodeNumber(coder_, model.handle, handle);
  }

  // Gives the handle of the record that it allocates for the id.
  uint64_t CodeNewId(const Spawn& spawn, FrameModel::Spawn& model) {
    const uint64_t difference = CodeSigned(coder_, model.id, spawn.id - state_.last_new_id);
    return state_.NewRecord(state_.last_new_id + difference);
  }

  // Codes which record a spawn is predicted from. Gives null if the input is corrupt.
  const Record* CodeReference(Handle handle, const Entity* entity, NumberModel<6>& model) {
    const uint32_t chosen = Coder::kEncodes ? ChooseReference(layout_, state_, handle, *entity) : 0;
    const uint64_t index = CodeNumber(coder_, model, chosen);
    if (index > state_.recent_spawns.size()) return nullptr;
    return &state_.records[index == 0 ? handle : state_.recent_spawns[index - 1]];
  }

  // Codes which components a spawn has, and gives `record` the reference's values for them.
  bool CodeParts(Record& record, const Record& reference, const Entity* entity,
                 Probability& same_parts) {
    const bool same =
        CodeFlag(coder_, same_parts, Coder::kEncodes && HasSameParts(reference, *entity));
    const size_t old_bytes = record.bytes;
    if (same) {
      record.CopyValues(reference);
    } else {
      if (!CodeComponentIds(entity)) return false;
      record.Reshape(layout_, component_ids_, reference);
    }
    state_.living_bytes += record.bytes - old_bytes;
    return state_.living <= kMaxEntities && state_.living_bytes <= kMaxLivingBytes;
  }

  // Codes each id as its distance from the one before, and then 0. Fills in `component_ids_`.
  bool CodeComponentIds(const Entity* entity) {
    component_ids_.clear();
    ComponentId from = 0;
    while (true) {
      const size_t count = component_ids_.size();
      const bool more = Coder::kEncodes && count < entity->components.size();
      const uint64_t distance = CodeNumber(coder_, model_.frame().part,
                                           more ? entity->components[count].id - from + 1 : 0);
      if (distance == 0) return true;
      if (distance > layout_.components() - from) return false;
      from += distance;
      component_ids_.push_back(from - 1);
    }
  }

  bool CodeEvents(std::vector<Event>& events) {
    coder_.AttributeTo(kEventCost);
    FrameModel& model = model_.frame();
    EventCoder event_coder(coder_, state_.dictionary, model.events, model.literals);
    if (!event_coder.Code(state_.had_events, events)) return false;
    state_.had_events = !events.empty();
    coder_.AttributeTo(kEntityCost);
    return true;
  }

  Coder& coder_;
  const Layout& layout_;
  State state_;
  Model model_;
  RecordCoder<Coder> record_coder_;
  std::vector<ComponentId> component_ids_;
};

}  // namespace reel::codec
