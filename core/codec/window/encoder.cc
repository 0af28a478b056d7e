#include "core/codec/window/frame_walk.h"
#include "core/codec/window_codec.h"

namespace reel {

using codec::FrameWalk;
using codec::RangeWriter;

struct WindowEncoder::Impl {
  // A baseline drifts from the world, and is renewed after this many windows.
  static constexpr uint64_t kBaselineWindows = 30;

  explicit Impl(const Schema& schema) : layout(schema) {}

  void Walk(const Frame& frame, bool keyframe) {
    codec::Script& script = scripts.Write(layout, walk->state(), frame, keyframe);
    walk->Walk(script, keyframe, nullptr);
    for (const codec::Spawn& spawn : script.spawns) scripts.Spawned(spawn.id, *spawn.handle);
  }

  codec::Layout layout;
  codec::State baseline;
  codec::ScriptWriter scripts;
  RangeWriter writer;
  std::optional<FrameWalk<RangeWriter>> walk;
  uint64_t windows = 0;
  bool at_keyframe = false;
  std::optional<Tick> last_tick;  // Within the chunk.
};

WindowEncoder::WindowEncoder(const Schema& schema) : impl_(std::make_unique<Impl>(schema)) {}
WindowEncoder::~WindowEncoder() = default;

std::optional<std::string> WindowEncoder::StartWindow(const Frame& frame) {
  Impl& self = *impl_;
  std::optional<std::string> payload;
  // A match of one window, as most clips are, is smaller without.
  if (self.windows++ % Impl::kBaselineWindows == 1) {
    self.walk.emplace(self.writer, self.layout, codec::State());
    self.Walk(frame, /*keyframe=*/true);
    payload = self.writer.Finish();
    self.baseline = std::move(self.walk->state());
    self.baseline.BuryAll();
  }
  self.walk.emplace(self.writer, self.layout, self.baseline);
  self.at_keyframe = true;
  return payload;
}

void WindowEncoder::Encode(const Frame& frame) {
  Impl& self = *impl_;
  if (self.last_tick) self.walk->TickGap(frame.tick() - *self.last_tick);
  self.last_tick = frame.tick();
  self.Walk(frame, std::exchange(self.at_keyframe, false));
}

std::string WindowEncoder::FinishChunk() {
  impl_->last_tick.reset();
  return impl_->writer.Finish();
}

size_t WindowEncoder::chunk_bytes() const { return impl_->writer.size(); }

}  // namespace reel
