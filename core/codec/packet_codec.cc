#include "core/codec/packet_codec.h"

#include <utility>

#include "zstd.h"

#include "core/base/little_endian.h"
#include "core/base/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr int kWindowLog = 20;  // How far back zstd may look, which bounds a decoder's memory.
// Each packet has a header of two u32s: the ticks since the last packet in its chunk, and twice its
// size, plus 1 for a checkpoint. zstd shrinks them to very little.
constexpr size_t kPacketHeaderBytes = 8;
// A chunk closes as soon as it is full, so it may end with one tick's worth more.
constexpr size_t kMaxUncompressedBytes = kMaxChunkBytes + kMaxPacketBytes;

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
    if (!Decompress(payload)) uncompressed_.clear();  // Decode fails on an empty chunk.
    rest_ = uncompressed_;
    next_tick_ = ticks.from;
    last_tick_ = ticks.to;
  }

  std::optional<Tick> next_tick() const override { return next_tick_; }

  absl::Status Decode(Delta& delta) override {
    const Tick tick = *next_tick_;
    next_tick_.reset();
    size_t tick_bytes = 0;
    while (rest_.size() >= kPacketHeaderBytes) {
      const auto size_and_flag = ReadFixed<uint32_t>(rest_.data() + sizeof(uint32_t));
      const size_t size = size_and_flag / 2;
      tick_bytes += size + kPacketOverhead;
      if (size > rest_.size() - kPacketHeaderBytes || tick_bytes > kMaxPacketBytes) break;
      delta.packets().push_back({.tick = tick,
                                 .checkpoint = size_and_flag % 2 == 1,
                                 .data = std::string(rest_.substr(kPacketHeaderBytes, size))});
      rest_.remove_prefix(kPacketHeaderBytes + size);
      if (rest_.empty() && tick == last_tick_) return absl::OkStatus();
      const Tick gap = rest_.size() >= kPacketHeaderBytes ? ReadFixed<uint32_t>(rest_.data()) : 0;
      if (gap > last_tick_ - tick) break;
      if (gap == 0) continue;
      next_tick_ = tick + gap;
      return absl::OkStatus();
    }
    return DataLoss("the packets of tick {} do not decode", tick);
  }

 private:
  // Fills `uncompressed_`. Returns false if the payload is corrupt or too large.
  bool Decompress(std::string_view payload) {
    constexpr size_t kBlock = 16 << 10;
    uncompressed_.clear();
    ZSTD_inBuffer in{payload.data(), payload.size(), 0};
    while (true) {
      const size_t start = uncompressed_.size();
      uncompressed_.resize(start + kBlock);
      ZSTD_outBuffer out{uncompressed_.data(), uncompressed_.size(), start};
      const size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
      if (ZSTD_isError(result) != 0 || out.pos > kMaxUncompressedBytes) return false;
      uncompressed_.resize(out.pos);
      if (in.pos == in.size && out.pos < out.size) return true;
    }
  }

  std::shared_ptr<ZSTD_DCtx> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string uncompressed_;
  std::string_view rest_;  // The part of `uncompressed_` that has yet to be decoded.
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
    AppendFixed<uint32_t>(uncompressed_, uncompressed_.empty() ? 0 : tick - last_tick_);
    AppendFixed<uint32_t>(uncompressed_, 2 * packet.data.size() + (packet.checkpoint ? 1 : 0));
    uncompressed_ += packet.data;
    last_tick_ = tick;
  }
}

std::string PacketEncoder::FinishChunk() {
  std::string payload;
  ZSTD_inBuffer in{uncompressed_.data(), uncompressed_.size(), 0};
  for (size_t unflushed = ZSTD_compressBound(in.size); unflushed > 0;) {
    payload.resize(payload.size() + unflushed);
    ZSTD_outBuffer out{payload.data(), payload.size(), payload.size() - unflushed};
    unflushed = ZSTD_compressStream2(zstd_.get(), &out, &in, ZSTD_e_flush);
    if (ZSTD_isError(unflushed) != 0) throw std::bad_alloc();  // Nothing else can fail.
    payload.resize(out.pos);
  }
  uncompressed_.clear();
  return payload;
}

std::unique_ptr<PayloadDecoder> NewPacketDecoder() { return std::make_unique<PacketDecoder>(); }

}  // namespace reel
