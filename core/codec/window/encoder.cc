#include <future>

#include "core/codec/training/training.h"
#include "core/codec/window/frame_writer.h"
#include "core/codec/window_codec.h"

namespace reel {

template class codec::FrameWalk<codec::RangeWriter>;

namespace {

// Each baseline costs about as much as half a window, so after two early ones they are rare.
bool WantsBaseline(uint64_t window) { return window == 1 || window % 60 == 6; }

}  // namespace

struct WindowEncoder::Impl {
  Impl(const Schema& schema, Tick ticks)
      : layout(schema),
        learn_after(ticks - ticks / 10),
        baseline(std::make_shared<codec::Baseline>(layout)) {}

  const codec::Layout layout;
  const Tick learn_after;
  std::shared_ptr<const codec::Baseline> baseline;
  codec::History history;
  codec::RangeWriter coder;
  std::optional<codec::FrameWriter<codec::RangeWriter>> writer;
  uint64_t windows = 0;
  bool baseline_due = false;
  Tick window = 0;
  std::optional<TickRange> chunk;
  std::future<codec::Baseline> learning;  // Last, since it reads the layout until it is destroyed.
};

WindowEncoder::WindowEncoder(const Schema& schema, Tick window_ticks)
    : impl_(std::make_unique<Impl>(schema, window_ticks)) {}
WindowEncoder::~WindowEncoder() = default;

std::optional<std::string> WindowEncoder::StartWindow(const Frame& frame) {
  Impl& self = *impl_;
  std::optional<std::string> payload;
  self.writer.reset();
  if (self.learning.valid()) {
    const auto learnt = std::make_shared<codec::Baseline>(self.learning.get());
    payload = WriteBaseline(self.layout, frame, *learnt);
    self.baseline = learnt;
  }
  self.writer.emplace(self.coder, self.layout, *self.baseline);
  self.history.StartWindow(self.baseline);
  self.baseline_due = WantsBaseline(++self.windows) || self.baseline_due;
  self.window = frame.tick();
  return payload;
}

void WindowEncoder::Encode(const Frame& frame) {
  Impl& self = *impl_;
  // Learning has the last tenth of a window and a thread of its own, so it holds up no chunk.
  if (self.baseline_due && frame.tick() - self.window >= self.learn_after) {
    self.baseline_due = false;
    self.learning =
        std::async(std::launch::async, codec::Learn, std::cref(self.layout), self.history);
  }
  self.writer->Write(frame, /*keyframe=*/frame.tick() == self.window, /*opens_chunk=*/!self.chunk);
  self.chunk = {self.chunk ? self.chunk->from : frame.tick(), frame.tick()};
}

std::string WindowEncoder::FinishChunk() {
  Impl& self = *impl_;
  std::string payload = self.coder.Finish();
  self.history.Add(payload, *std::exchange(self.chunk, std::nullopt),
                   std::exchange(self.writer->state().changes, 0));
  return payload;
}

size_t WindowEncoder::chunk_bytes() const { return impl_->coder.size(); }

}  // namespace reel
