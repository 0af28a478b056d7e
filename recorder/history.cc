#include "recorder/history.h"

#include <algorithm>
#include <map>
#include <utility>

namespace reel {
namespace {

class HeldStream final : public ChunkStream {
 public:
  HeldStream(Clip clip, Delivery all) : clip_(std::move(clip)), all_(std::move(all)) {}

  absl::StatusOr<Clip> Open() override { return clip_; }
  absl::StatusOr<std::optional<Delivery>> Next() override {
    return std::exchange(all_, std::nullopt);
  }
  void Cancel() override {}

 private:
  const Clip clip_;
  std::optional<Delivery> all_;
};

}  // namespace

void History::Add(const Track& track, const Chunk& chunk) {
  if (ticks_ == 0 || track.kind != TrackKind::kState || track.audience != "all") return;
  chunks_.push_back(chunk);
  if (track.id != kMainTrack || !chunk.envelope.opens_window()) return;
  windows_.push_back(chunk.envelope.window);
  while (windows_.size() > 1 && windows_[1] <= windows_.back() - ticks_) windows_.pop_front();
  ForgetBefore(windows_.front());
}

void History::ForgetBefore(Tick window) {
  std::map<TrackId, Tick> baselines;  // Each track's last, which later windows may need.
  for (const auto& [envelope, payload] : chunks_) {
    if (envelope.is_baseline && envelope.window <= window)
      baselines[envelope.track] = envelope.window;
  }
  std::erase_if(chunks_, [&](const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    return envelope.window < (envelope.is_baseline ? baselines[envelope.track] : window);
  });
}

std::unique_ptr<ChunkStream> History::Read(const MatchHeader& header, TickRange ticks) const {
  const auto after = std::ranges::upper_bound(windows_, ticks.from);
  const Tick first = after == windows_.begin() ? 0 : *(after - 1);
  Delivery all;
  for (const Chunk& chunk : chunks_) {
    const Envelope& envelope = chunk.envelope;
    if ((envelope.is_baseline || envelope.window >= first) && envelope.first_tick <= ticks.to)
      all.chunks.push_back(chunk);
  }
  return std::make_unique<HeldStream>(Clip{.header = header, .ticks = ticks}, std::move(all));
}

}  // namespace reel
