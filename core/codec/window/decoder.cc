#include "core/base/status.h"
#include "core/codec/window/frame_reader.h"
#include "core/codec/window_codec.h"

namespace reel {

template class codec::FrameCoder<codec::RangeDecoder>;

namespace {

class WindowDecoder final : public PayloadDecoder {
 public:
  explicit WindowDecoder(const Schema& schema) : layout_(schema) {}

  absl::Status SetBaseline(std::string_view payload) override {
    reader_.reset();
    REEL_ASSIGN_OR_RETURN(baseline_, ReadBaseline(layout_, payload));
    return absl::OkStatus();
  }

  void StartWindow(bool from_baseline) override {
    if (!from_baseline && !default_baseline_) default_baseline_.emplace(layout_);
    reader_.emplace(layout_, from_baseline ? *baseline_ : *default_baseline_);
  }

  void StartChunk(std::string payload, TickRange ticks) override {
    payload_ = std::move(payload);
    if (reader_) reader_->StartChunk(payload_, ticks);
  }

  std::optional<Tick> next_tick() const override {
    return reader_ ? reader_->next_tick() : std::nullopt;
  }

  absl::Status Decode(Delta& delta) override {
    const Tick tick = *next_tick();
    if (reader_->Read(delta)) return absl::OkStatus();
    reader_.reset();
    return DataLoss("tick {} does not decode", tick);
  }

 private:
  const codec::Layout layout_;
  std::optional<codec::Baseline> default_baseline_;
  std::shared_ptr<const codec::Baseline> baseline_;
  std::string payload_;
  std::optional<codec::FrameReader<codec::RangeDecoder>> reader_;
};

}  // namespace

std::unique_ptr<PayloadDecoder> NewWindowDecoder(const Schema& schema) {
  return std::make_unique<WindowDecoder>(schema);
}

}  // namespace reel
