#include "core/codec/training/training.h"
#include "core/codec/window/frame_reader.h"

namespace reel::codec {

void History::StartWindow(std::shared_ptr<const Baseline> baseline) {
  // Room is left for the new window to be as busy as the last.
  size_t changes = windows_.empty() ? 0 : windows_.back().changes;
  for (const Window& window : windows_) changes += window.changes;
  while (!windows_.empty() && (changes > kChanges || windows_.size() >= kWindows)) {
    changes -= windows_.front().changes;
    windows_.pop_front();
  }
  windows_.push_back({std::move(baseline)});
}

void History::Add(const std::string& payload, TickRange ticks, size_t changes) {
  Window& window = windows_.back();
  // However large the keyframe is, some frames after it are kept.
  constexpr size_t kFewestChunks = 4;
  if (window.chunks.size() >= kFewestChunks && (window.changes > kChanges || window.bytes > kBytes))
    return;
  window.chunks.emplace_back(payload, ticks);
  window.changes += changes;
  window.bytes += payload.size();
}

void History::Replay(const Layout& layout,
                     const std::function<void(const Frame&, const Delta&)>& visit) const {
  Frame frame(layout.schema());
  Delta delta;
  for (const Window& window : windows_) {
    FrameReader<RangeReader> reader(layout, *window.baseline);
    for (const auto& [payload, ticks] : window.chunks) {
      for (reader.StartChunk(payload, ticks); reader.next_tick(); delta.Clear()) {
        const Tick tick = *reader.next_tick();
        if (!reader.Read(delta) || !frame.Apply(tick, delta).ok()) return;
        visit(frame, delta);
      }
    }
  }
}

}  // namespace reel::codec
