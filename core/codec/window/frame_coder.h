// The walk over one frame, which both writes and reads it: the entities that ended, those that
// changed, those that are stated in full, and the events.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "core/codec/window/record_coder.h"

namespace reel::codec {

template <class Coder>
class FrameWalk {
 public:
  // Starts a window. The baseline must outlive the walk.
  FrameWalk(Coder& coder, const Layout& layout, const Baseline& baseline)
      : coder_(coder),
        layout_(layout),
        state_(baseline.state),
        model_(layout, baseline),
        records_(coder, layout, state_, model_) {}

  State& state() { return state_; }
  Model& model() { return model_; }

  // How many ticks on from the last frame this one is.
  uint64_t TickGap(uint64_t gap) {
    FrameModel& model = model_.frame();
    const bool same = CodeFlag(coder_, model.same_gap, gap == state_.tick_gap);
    state_.SetTickGap(same ? state_.tick_gap : CodeNumber(coder_, model.gap, gap));
    return state_.tick_gap;
  }

  // A writer follows the script, and is told in it which record each spawn was given. A reader
  // passes an empty one, and reports to `out`. Fails on what no writer would write.
  bool Walk(Script& script, bool keyframe, Delta* out) {
    ++state_.frames;
    if (!keyframe && !(Ended(script, out) && Changed(script, out) && Woken(script, out)))
      return false;
    FrameModel& model = model_.frame();
    for (size_t i = 0;
         CodeFlag(coder_, model.spawn[keyframe].more[i > 0], i < script.spawns.size()); ++i) {
      Spawn blank;
      if (!Spawned(Coder::kWrites ? script.spawns[i] : blank, model.spawn[keyframe], out))
        return false;
    }
    state_.ForgetGhosts();

    coder_.Charge(kEventAccount);
    std::vector<Event>& events = out != nullptr ? out->events() : script.events;
    EventCoder event_coder(coder_, state_.lexicon, model.events, model.spelling);
    if (!event_coder.Code(state_.had_events, events)) return false;
    state_.had_events = !events.empty();
    coder_.Charge(kEntityAccount);
    return true;
  }

 private:
  // Calls `visit` with each living record in a list of handles.
  bool ForEach(const std::vector<Handle>& handles, std::array<Chance, 2>& more,
               NumberModel<8>& model, auto visit) {
    for (size_t i = 0; CodeFlag(coder_, more[i > 0], i < handles.size()); ++i) {
      const uint64_t handle = CodeNumber(coder_, model, Coder::kWrites ? handles[i] : 0);
      if (!Claim(handle) || !state_.records[handle].alive || !visit(handle)) return false;
    }
    return true;
  }

  // A frame speaks of each record once, which bounds the work that it can ask for.
  bool Claim(uint64_t handle) {
    if (handle >= state_.records.size() || state_.records[handle].vacant) return false;
    return std::exchange(state_.records[handle].coded_in, state_.frames) != state_.frames;
  }

  bool Ended(const Script& script, Delta* out) {
    FrameModel& model = model_.frame();
    return ForEach(script.ended, model.more_ended, model.ended, [&](Handle handle) {
      state_.Bury(handle);
      if (out != nullptr) out->Remove(state_.records[handle].id);
      return true;
    });
  }

  // Each entity that changed lately is hot, and costs a flag. The others cost nothing.
  bool Changed(const Script& script, Delta* out) {
    size_t kept = 0;
    for (const Handle handle : state_.hot) {
      Record& record = state_.records[handle];
      if (record.history != 0) {
        const Entity* entity = Coder::kWrites ? script.changed[handle] : nullptr;
        const bool changed =
            CodeFlag(coder_, model_.frame().changed[record.history], entity != nullptr);
        if (changed && !(Claim(handle) && records_.Change(record, entity, out))) return false;
        record.history = record.history << 1 | (changed ? 1 : 0);
      }
      record.listed = record.history != 0;
      state_.hot[kept] = handle;
      kept += record.listed ? 1 : 0;
    }
    state_.hot.resize(kept);
    return true;
  }

  bool Woken(const Script& script, Delta* out) {
    FrameModel& model = model_.frame();
    return ForEach(script.woken, model.more_woken, model.woken, [&](Handle handle) {
      Warm(handle);
      return records_.Change(state_.records[handle],
                             Coder::kWrites ? script.changed[handle] : nullptr, out);
    });
  }

  void Warm(Handle handle) {
    Record& record = state_.records[handle];
    record.history |= 1;
    if (!std::exchange(record.listed, true)) state_.hot.push_back(handle);
  }

  bool Spawned(Spawn& spawn, FrameModel::Spawn& model, Delta* out) {
    coder_.Charge(kSpawnAccount);
    const bool known = CodeFlag(coder_, model.known, spawn.handle.has_value());
    uint64_t handle = spawn.handle.value_or(0);
    if (!known) {
      handle = state_.NewRecord(state_.last_new_id +
                                CodeSigned(coder_, model.id, spawn.id - state_.last_new_id));
    } else if (CodeFlag(coder_, model.next_handle, handle == state_.last_spawned + 1)) {
      handle = state_.last_spawned + 1;
    } else {
      handle = CodeNumber(coder_, model.handle, handle);
    }
    if (!Claim(handle)) return false;
    spawn.handle = state_.last_spawned = handle;
    Record& record = state_.records[handle];
    const bool born = CodeFlag(coder_, model.born[record.alive], spawn.born);
    if (!record.alive) state_.Revive(handle);
    if (out != nullptr) born ? out->Spawn(record.id) : out->Restate(record.id);

    const uint64_t like =
        CodeNumber(coder_, model.like[known],
                   Coder::kWrites ? ChooseLikeness(layout_, state_, handle, *spawn.entity) : 0);
    if (like > state_.recent.size()) return false;
    const Record& likeness = like == 0 ? record : state_.records[state_.recent[like - 1]];
    const bool own = known && &likeness == &record;
    const bool same_parts = CodeFlag(coder_, model.same_parts[own],
                                     Coder::kWrites && HasSameParts(likeness, *spawn.entity));
    if (!same_parts && !Parts(spawn.entity)) return false;
    state_.living_bytes -= record.bytes;
    same_parts ? record.CopyValues(likeness) : record.Reshape(layout_, parts_, likeness);
    state_.living_bytes += record.bytes;
    if (state_.living > kMaxEntities || state_.living_bytes > kMaxLivingBytes) return false;

    std::erase(state_.recent, handle);
    if (state_.recent.size() == State::kRecentSpawns) state_.recent.pop_back();
    state_.recent.insert(state_.recent.begin(), handle);
    if (!record.hot.empty()) Warm(handle);
    return records_.Restate(record, own, spawn.entity, out);
  }

  // Each component as its distance from the one before, and then 0.
  bool Parts(const Entity* entity) {
    parts_.clear();
    for (ComponentId from = 0;; parts_.push_back(from - 1)) {
      const bool more = Coder::kWrites && parts_.size() < entity->components.size();
      const uint64_t distance = CodeNumber(
          coder_, model_.frame().part, more ? entity->components[parts_.size()].id - from + 1 : 0);
      if (distance == 0) return true;
      if (distance > layout_.components() - from) return false;
      from += distance;
    }
  }

  Coder& coder_;
  const Layout& layout_;
  State state_;
  Model model_;
  RecordWalk<Coder> records_;
  std::vector<ComponentId> parts_;
};

}  // namespace reel::codec
