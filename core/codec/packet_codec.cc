#include "core/codec/packet_codec.h"

#include <utility>

#include "zstd.h"

#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr int kWindowLog = 20;  // How far back zstd may look, which bounds a decoder's memory.
// Before each packet: the ticks since the last one in its chunk, and twice its size, plus 1 for a
// checkpoint. zstd shrinks the two to little.
constexpr size_t kHeadBytes = 8;
// A chunk closes as soon as it is full, so it may end with one tick's worth more.
constexpr size_t kMaxPlainBytes = kMaxChunkBytes + kMaxPacketBytes;

class PacketDecoder final : public PayloadDecoder {
 public:
  PacketDecoder() { ZSTD_DCtx_setParameter(zstd_.get(), ZSTD_d_windowLogMax, kWindowLog); }

  absl::Status SetBaseline(std::string_view /*payload*/) override {
    return DataLoss("packets have no baseline");
  }

  void StartWindow(bool /*from_baseline*/) override {
    ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_only);
  }

  void StartChunk(std::string payload, TickRange ticks) override {
    constexpr size_t kBlock = 16 << 10;
    plain_.clear();
    ZSTD_inBuffer in{payload.data(), payload.size(), 0};
    for (bool more = true; more;) {
      plain_.resize(plain_.size() + kBlock);
      ZSTD_outBuffer out{plain_.data(), plain_.size(), plain_.size() - kBlock};
      const bool sound = ZSTD_isError(ZSTD_decompressStream(zstd_.get(), &out, &in)) == 0 &&
                         out.pos <= kMaxPlainBytes;
      more = sound && (in.pos < in.size || out.pos == out.size);
      plain_.resize(sound ? out.pos : 0);  // Decode fails on an empty chunk.
    }
    rest_ = plain_;
    next_tick_ = ticks.from;
    last_tick_ = ticks.to;
  }

  std::optional<Tick> next_tick() const override { return next_tick_; }

  absl::Status Decode(Delta& delta) override {
    const Tick tick = *std::exchange(next_tick_, std::nullopt);
    for (size_t bytes = 0; rest_.size() >= kHeadBytes;) {
      const auto head = ReadFixed<uint32_t>(rest_.data() + 4);
      bytes += head / 2 + kPacketOverhead;
      if (head / 2 > rest_.size() - kHeadBytes || bytes > kMaxPacketBytes) break;
      delta.packets().push_back({.tick = tick,
                                 .checkpoint = head % 2 == 1,
                                 .data = std::string(rest_.substr(kHeadBytes, head / 2))});
      rest_.remove_prefix(kHeadBytes + head / 2);
      if (rest_.empty() && tick == last_tick_) return absl::OkStatus();
      const Tick gap = rest_.size() >= kHeadBytes ? ReadFixed<uint32_t>(rest_.data()) : 0;
      if (gap > last_tick_ - tick) break;
      if (gap == 0) continue;
      next_tick_ = tick + gap;
      return absl::OkStatus();
    }
    return DataLoss("the packets of tick {} do not decode", tick);
  }

 private:
  std::shared_ptr<ZSTD_DCtx> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string plain_;
  std::string_view rest_;
  std::optional<Tick> next_tick_;
  Tick last_tick_ = 0;
};

}  // namespace

PacketEncoder::PacketEncoder() : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx) {
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_windowLog, kWindowLog);
}

void PacketEncoder::StartWindow() { ZSTD_CCtx_reset(zstd_.get(), ZSTD_reset_session_only); }

void PacketEncoder::Encode(Tick tick, std::span<const Packet> packets) {
  for (const Packet& packet : packets) {
    AppendFixed<uint32_t>(plain_, plain_.empty() ? 0 : tick - last_tick_);
    AppendFixed<uint32_t>(plain_, 2 * packet.data.size() + (packet.checkpoint ? 1 : 0));
    plain_ += packet.data;
    last_tick_ = tick;
  }
}

std::string PacketEncoder::FinishChunk() {
  std::string payload;
  ZSTD_inBuffer in{plain_.data(), plain_.size(), 0};
  for (size_t due = ZSTD_compressBound(in.size); due > 0;) {
    payload.resize(payload.size() + due);
    ZSTD_outBuffer out{payload.data(), payload.size(), payload.size() - due};
    due = ZSTD_compressStream2(zstd_.get(), &out, &in, ZSTD_e_flush);
    if (ZSTD_isError(due) != 0) throw std::bad_alloc();  // Nothing else can fail.
    payload.resize(out.pos);
  }
  plain_.clear();
  return payload;
}

std::unique_ptr<PayloadDecoder> NewPacketDecoder() { return std::make_unique<PacketDecoder>(); }

}  // namespace reel
