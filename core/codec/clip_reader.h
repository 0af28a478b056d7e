// Decodes a stream of chunks into exactly the steps of its clip. If the game skipped the clip's
// first tick, a step is made for it, with the state then in force.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "absl/status/statusor.h"

#include "core/codec/step_reader.h"
#include "core/codec/track_decoder.h"
#include "reel/frame.h"
#include "reel/source.h"

namespace reel {

class ClipReader final : public StepReader {
 public:
  // Blocks until the clip is known. Next() blocks as the stream does.
  static absl::StatusOr<std::unique_ptr<ClipReader>> Open(std::shared_ptr<ChunkStream> stream);

  // Goes on to another clip of the same match, and need not decode a baseline that they share.
  absl::Status Reopen(std::shared_ptr<ChunkStream> stream);
  // Makes the steps begin where their first window does, and not at the clip's first tick.
  void IncludeRunUp() { clip_.ticks.from = 0; }
  void Close() { stream_.reset(); }

  const Clip& clip() const { return clip_; }
  const MatchHeader& header() const override { return clip_.header; }
  absl::StatusOr<bool> Next(Step& step) override;
  bool drained() const override { return main_.drained(); }

 private:
  ClipReader(std::shared_ptr<ChunkStream> stream, Clip clip);

  // Decodes up to the clip's first tick, and gives all that is needed of what came before it.
  absl::StatusOr<bool> RunUp(Step& step);
  // Whether the game recorded nothing from the last step decoded through the clip's first tick.
  absl::StatusOr<bool> SkipsFirstTick();
  absl::StatusOr<std::optional<Tick>> NextTick();  // Nothing at the end of the stream.
  // Decodes the next step, whether or not the clip has begun.
  absl::StatusOr<bool> Decode(Step& step);
  absl::Status DecodeSideTrack(TrackId track, TrackDecoder& decoder, Step& step);
  absl::Status KeepPackets(TrackId track, std::vector<Packet>& packets);
  absl::StatusOr<bool> Receive();
  bool IsState(TrackId track) const;
  absl::Status Tolerate(TrackId track, const absl::Status& status);

  std::shared_ptr<ChunkStream> stream_;
  Clip clip_;
  TrackDecoder main_;
  std::map<TrackId, TrackDecoder> others_;
  std::optional<Tick> last_tick_;  // Of the last step given.
  size_t earlier_damage_ = 0;      // How much of it the streams before this one met.
  // By bytes track: the packets from the last checkpoint up to the step in hand.
  struct Spooler {
    std::vector<Packet> packets;
    size_t bytes = 0;
  };
  std::map<TrackId, Spooler> backlogs_;
};

}  // namespace reel
