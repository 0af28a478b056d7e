#include "core/codec/training/history.h"

#include "core/codec/window/frame_reader.h"

namespace reel::codec {

void TrainingHistory::StartWindow(std::shared_ptr<const Baseline> baseline) {
  // Room is left for the new window to be as busy as the last.
  size_t changes = windows_.empty() ? 0 : windows_.back().changes;
  for (const Window& window : windows_) changes += window.changes;
  while (!windows_.empty() && (changes > kMaxChanges || windows_.size() >= kMaxWindows)) {
    changes -= windows_.front().changes;
    windows_.pop_front();
  }
  windows_.push_back({std::move(baseline)});
}

void TrainingHistory::Add(const std::string& payload, TickRange ticks, size_t changes) {
  Window& window = windows_.back();
  // However large the keyframe is, some frames after it are kept.
  constexpr size_t kMinChunks = 4;
  const bool full = window.changes > kMaxChanges || window.bytes > kMaxWindowBytes;
  if (full && window.chunks.size() >= kMinChunks) return;
  window.chunks.emplace_back(payload, ticks);
  window.changes += changes;
  window.bytes += payload.size();
}

void TrainingHistory::Replay(const Layout& layout,
                             const std::function<void(const Frame&, const Delta&)>& visit) const {
  Frame frame(layout.schema());
  Delta delta;
  for (const Window& window : windows_) {
    FrameReader<RangeDecoder> reader(layout, *window.baseline);
    for (const auto& [payload, ticks] : window.chunks) {
      reader.StartChunk(payload, ticks);
      while (reader.next_tick()) {
        const Tick tick = *reader.next_tick();
        if (!reader.Read(delta)) return;
        if (!frame.Apply(tick, delta).ok()) return;
        visit(frame, delta);
        delta.Clear();
      }
    }
  }
}

}  // namespace reel::codec
