#include "core/codec/window/frame_walk.h"
#include "core/codec/window_codec.h"
#include "core/match/status.h"

namespace reel {

using codec::FrameWalk;
using codec::RangeReader;

struct WindowDecoder::Impl {
  explicit Impl(const Schema& schema) : layout(schema) {}

  codec::Layout layout;
  codec::State baseline;
  codec::Script no_script;
  std::string payload;
  RangeReader reader;
  std::optional<FrameWalk<RangeReader>> walk;
  bool at_keyframe = false;
  std::optional<Tick> next_tick;
  Tick last_tick = 0;
  size_t frames = 0;  // Within the chunk.
};

WindowDecoder::WindowDecoder(const Schema& schema) : impl_(std::make_unique<Impl>(schema)) {}
WindowDecoder::~WindowDecoder() = default;

absl::Status WindowDecoder::SetBaseline(std::string_view payload) {
  RangeReader reader(payload);
  FrameWalk<RangeReader> walk(reader, impl_->layout, {});
  codec::Script no_script;
  if (!walk.Walk(no_script, /*keyframe=*/true, nullptr) || reader.overrun()) {
    return DataLoss("its baseline does not decode");
  }
  impl_->baseline = std::move(walk.state());
  impl_->baseline.BuryAll();
  return absl::OkStatus();
}

void WindowDecoder::StartWindow(bool from_baseline) {
  impl_->walk.emplace(impl_->reader, impl_->layout,
                      from_baseline ? impl_->baseline : codec::State());
  impl_->at_keyframe = true;
  impl_->next_tick.reset();
}

void WindowDecoder::StartChunk(std::string payload, TickRange ticks) {
  Impl& self = *impl_;
  self.payload = std::move(payload);
  self.reader = RangeReader(self.payload);
  self.next_tick = ticks.from;
  self.last_tick = ticks.to;
  self.frames = 0;
}

std::optional<Tick> WindowDecoder::next_tick() const { return impl_->next_tick; }

absl::Status WindowDecoder::Decode(Delta& delta) {
  Impl& self = *impl_;
  const Tick tick = *std::exchange(self.next_tick, std::nullopt);
  const bool keyframe = std::exchange(self.at_keyframe, false);
  if (keyframe) delta.MakeKeyframe();
  bool sound = self.walk && ++self.frames <= kMaxFramesPerChunk &&
               self.walk->Walk(self.no_script, keyframe, &delta) && !self.reader.overrun();
  for (Event& event : delta.events()) {
    event.tick = tick;
    sound = sound && Validate(event).ok();
  }
  if (sound && tick < self.last_tick) {
    const uint64_t gap = self.walk->TickGap(0);
    sound = gap > 0 && gap <= static_cast<uint64_t>(self.last_tick - tick);
    if (sound) self.next_tick = tick + static_cast<Tick>(gap);
  }
  if (sound) return absl::OkStatus();
  self.walk.reset();
  return DataLoss("tick {} does not decode", tick);
}

}  // namespace reel
