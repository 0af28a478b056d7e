// One track's chunks to its deltas: joining split payloads, keeping the baseline, and
// skipping to the next window when something is missing.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

#include "core/codec/payload_decoder.h"
#include "reel/chunk.h"

namespace reel {

class TrackDecoder {
 public:
  explicit TrackDecoder(Schema schema) : schema_(std::move(schema)) {}

  void Push(Chunk chunk) { chunks_.push_back(std::move(chunk)); }
  // Forgets all but the baseline, for chunks from another part of the track.
  void Restart();

  // The tick of the next frame, or nothing until more chunks come. DataLoss, here and from Decode,
  // costs the rest of one window, and decoding may go on.
  absl::StatusOr<std::optional<Tick>> NextTick();
  absl::Status Decode(Delta& delta);
  bool drained() const { return !Pending() && chunks_.empty(); }

  // Whether chunks were lost before the next frame. Taking it resets it.
  bool has_loss() const { return lost_; }
  bool TakeLoss() { return std::exchange(lost_, false); }

 private:
  absl::Status Start(Chunk& chunk);
  absl::Status UseCodec(const Envelope& envelope);
  std::optional<Tick> Pending() const { return in_window_ ? decoder_->next_tick() : std::nullopt; }
  absl::Status Lose(const absl::Status& why);

  Schema schema_;
  uint32_t codec_ = 0;
  std::unique_ptr<PayloadDecoder> decoder_;
  std::deque<Chunk> chunks_;
  std::optional<Envelope> last_;
  std::string parts_;  // Of a split payload, so far.
  std::optional<std::pair<WriterId, uint64_t>> baseline_;
  Tick decoded_through_ = -1;
  bool in_window_ = false;
  bool whole_ = false;  // Whether `parts_` lacks none.
  bool lost_ = false;
};

}  // namespace reel
