// The packet codec, which turns a game's own packets into payloads and back. A window is one zstd
// stream, flushed at the end of each chunk, so that a packet is compressed against all those since
// the checkpoint.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/codec/payload_decoder.h"

struct ZSTD_CCtx_s;

namespace reel {

class PacketEncoder {
 public:
  PacketEncoder();

  void StartWindow();
  void Encode(Tick tick, std::span<const Packet> packets);
  std::string FinishChunk();
  size_t chunk_bytes() const { return uncompressed_.size(); }  // So far, before compression.

 private:
  std::shared_ptr<ZSTD_CCtx_s> zstd_;
  std::string uncompressed_;
  Tick last_tick_ = 0;
};

std::unique_ptr<PayloadDecoder> NewPacketDecoder();

}  // namespace reel
