#include "core/codec/window/frame_reader.h"
#include "core/codec/window_codec.h"
#include "core/match/status.h"

namespace reel {

template class codec::FrameWalk<codec::RangeReader>;

struct WindowDecoder::Impl {
  explicit Impl(const Schema& schema) : layout(schema), none(layout) {}

  const codec::Layout layout;
  const codec::Baseline none;
  std::shared_ptr<const codec::Baseline> baseline;
  std::string payload;
  std::optional<codec::FrameReader<codec::RangeReader>> reader;
};

WindowDecoder::WindowDecoder(const Schema& schema) : impl_(std::make_unique<Impl>(schema)) {}
WindowDecoder::~WindowDecoder() = default;

absl::Status WindowDecoder::SetBaseline(std::string_view payload) {
  impl_->reader.reset();
  REEL_ASSIGN_OR_RETURN(impl_->baseline, ReadBaseline(impl_->layout, payload));
  return absl::OkStatus();
}

void WindowDecoder::StartWindow(bool from_baseline) {
  impl_->reader.emplace(impl_->layout, from_baseline ? *impl_->baseline : impl_->none);
}

void WindowDecoder::StartChunk(std::string payload, TickRange ticks) {
  impl_->payload = std::move(payload);
  if (impl_->reader) impl_->reader->StartChunk(impl_->payload, ticks);
}

std::optional<Tick> WindowDecoder::next_tick() const {
  return impl_->reader ? impl_->reader->next_tick() : std::nullopt;
}

absl::Status WindowDecoder::Decode(Delta& delta) {
  const Tick tick = *next_tick();
  if (impl_->reader->Read(delta)) return absl::OkStatus();
  impl_->reader.reset();
  return DataLoss("tick {} does not decode", tick);
}

}  // namespace reel
