// A bytes track: the game's own packets, with a window wherever it gives a checkpoint.
#include <algorithm>

#include "core/base/status.h"
#include "core/codec/packet_codec.h"
#include "recorder/track_writer.h"

namespace reel {
namespace {

class PacketWriter final : public TrackWriter {
 public:
  PacketWriter(const WriterContext& context, const Track& track)
      : TrackWriter(context, track, kPacketCodec) {}

  absl::Status Write(Tick tick, const Delta& delta, WindowPosition position) override {
    if (position == WindowPosition::kDropped || delta.packets().empty()) return absl::OkStatus();
    if (state_ == State::kNew || std::ranges::any_of(delta.packets(), &Packet::checkpoint)) {
      REEL_RETURN_IF_ERROR(CloseChunk());
      OpenWindow(tick);
      encoder_.StartWindow();
      state_ = State::kInWindow;
    }
    if (state_ == State::kAfterGap) return absl::OkStatus();
    AddToChunk(tick);
    encoder_.Encode(tick, delta.packets());
    return absl::OkStatus();
  }

  // Packets make no sense after others that were lost, so the track waits for a checkpoint.
  void MarkGap() override {
    TrackWriter::MarkGap();
    state_ = State::kAfterGap;
  }

 private:
  enum class State { kNew, kInWindow, kAfterGap };

  size_t chunk_bytes() const override { return encoder_.chunk_bytes(); }
  std::string FinishChunk() override { return encoder_.FinishChunk(); }

  PacketEncoder encoder_;
  State state_ = State::kNew;
};

}  // namespace

std::unique_ptr<TrackWriter> NewPacketWriter(const WriterContext& context, const Track& track) {
  return std::make_unique<PacketWriter>(context, track);
}

}  // namespace reel
