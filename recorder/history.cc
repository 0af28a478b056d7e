#include "recorder/history.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/model/audience.h"

namespace reel {

absl::StatusOr<std::optional<Delivery>> ChunkQueue::Next() {
  if (chunks_.empty()) return std::nullopt;
  return Delivery{.chunks = std::exchange(chunks_, {})};
}

void History::Add(const Track& track, const Chunk& chunk) {
  if (ticks_ == 0 || track.kind != TrackKind::kState || track.audience == kServerOnly) return;
  chunks_.push_back(chunk);
  if (track.id != kMainTrack || !chunk.envelope.opens_window()) return;
  windows_.push_back(chunk.envelope.window);
  const Tick oldest_needed = windows_.back() - ticks_;
  while (windows_.size() > 1 && windows_[1] <= oldest_needed) windows_.pop_front();
  ForgetBefore(windows_.front());
}

void History::ForgetBefore(Tick window) {
  std::map<TrackId, Tick> baselines;  // Each track's last, which later windows may need.
  for (const auto& [envelope, payload] : chunks_) {
    if (envelope.is_baseline && envelope.window <= window) {
      baselines[envelope.track] = envelope.window;
    }
  }
  std::erase_if(chunks_, [&](const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    return envelope.window < (envelope.is_baseline ? baselines[envelope.track] : window);
  });
}

void History::Read(const std::set<TrackId>& tracks, Tick from, ChunkQueue& queue) const {
  const auto after = std::ranges::upper_bound(windows_, from);
  const Tick first = after == windows_.begin() ? 0 : *(after - 1);
  for (const Chunk& chunk : chunks_) {
    const Envelope& envelope = chunk.envelope;
    const bool needed = envelope.is_baseline || envelope.window >= first;
    if (needed && tracks.contains(envelope.track)) queue.Add(chunk);
  }
}

}  // namespace reel
