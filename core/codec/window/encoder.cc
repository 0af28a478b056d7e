#include <future>

#include "core/codec/training/training.h"
#include "core/codec/window/frame_writer.h"
#include "core/codec/window_codec.h"

namespace reel {

template class codec::FrameCoder<codec::RangeEncoder>;

namespace {

// Each baseline costs about as much as half a window, so after two early ones they are rare.
bool WantsBaseline(uint64_t window) { return window == 1 || window % 60 == 6; }

}  // namespace

struct WindowEncoder::Impl {
  Impl(const Schema& schema, Tick ticks)
      : layout(schema),
        train_after(ticks - ticks / 10),
        baseline(std::make_shared<codec::Baseline>(layout)) {}

  const codec::Layout layout;
  const Tick train_after;
  std::shared_ptr<const codec::Baseline> baseline;
  codec::TrainingHistory history;
  codec::RangeEncoder coder;
  std::optional<codec::FrameWriter<codec::RangeEncoder>> writer;
  uint64_t windows = 0;  // How many have been started.
  bool baseline_due = false;
  Tick window = 0;                 // The first tick of the present window.
  std::optional<TickRange> chunk;  // The ticks encoded since the last FinishChunk.
  // It comes last because its thread reads `layout` until it is destroyed.
  std::future<codec::Baseline> training;
};

WindowEncoder::WindowEncoder(const Schema& schema, Tick window_ticks)
    : impl_(std::make_unique<Impl>(schema, window_ticks)) {}
WindowEncoder::~WindowEncoder() = default;

std::optional<std::string> WindowEncoder::StartWindow(const Frame& frame) {
  Impl& self = *impl_;
  std::optional<std::string> payload;
  self.writer.reset();
  if (self.training.valid()) {
    const auto trained = std::make_shared<codec::Baseline>(self.training.get());
    payload = WriteBaseline(self.layout, frame, *trained);
    self.baseline = trained;
  }
  self.writer.emplace(self.coder, self.layout, *self.baseline);
  self.history.StartWindow(self.baseline);
  ++self.windows;
  if (WantsBaseline(self.windows)) self.baseline_due = true;
  self.window = frame.tick();
  return payload;
}

void WindowEncoder::Encode(const Frame& frame) {
  Impl& self = *impl_;
  // Training has the last tenth of a window and a thread of its own, so it holds up no chunk.
  if (self.baseline_due && frame.tick() - self.window >= self.train_after) {
    self.baseline_due = false;
    self.training =
        std::async(std::launch::async, codec::TrainBaseline, std::cref(self.layout), self.history);
  }
  self.writer->Write(frame, /*keyframe=*/frame.tick() == self.window, /*opens_chunk=*/!self.chunk);
  self.chunk = {self.chunk ? self.chunk->from : frame.tick(), frame.tick()};
}

std::string WindowEncoder::FinishChunk() {
  Impl& self = *impl_;
  std::string payload = self.coder.Finish();
  codec::State& state = self.writer->state();
  self.history.Add(payload, *self.chunk, state.changes);
  self.chunk.reset();
  state.changes = 0;
  return payload;
}

size_t WindowEncoder::chunk_bytes() const { return impl_->coder.size(); }

}  // namespace reel
