#include "core/codec/costs.h"

#include <cmath>
#include <map>

#include "core/codec/window/frame_reader.h"
#include "core/codec/window_codec.h"
#include "core/base/status.h"

namespace reel {
namespace {

// Charges the bits that it reads to whichever account the walk has named.
class Meter : public codec::RangeReader {
 public:
  void Open(std::vector<double>& bits) { bits_ = &bits; }

  void Start(std::string_view bytes) {
    RangeReader::Start(bytes);
    mark_ = position();
  }

  void Charge(size_t account) {
    (*bits_)[account_] += position() - std::exchange(mark_, position());
    account_ = account;
  }

 private:
  double position() const { return 8.0 * static_cast<double>(offset()) - std::log2(range()); }

  std::vector<double>* bits_ = nullptr;
  size_t account_ = 0;
  double mark_ = 0;
};

class TrackMeter {
 public:
  TrackMeter(const codec::Layout& layout, std::vector<double>& bits)
      : layout_(layout), none_(layout), bits_(bits) {}

  absl::Status Add(const Chunk& chunk) {
    const Envelope& envelope = chunk.envelope;
    if (envelope.parts_before == 0) payload_.clear();
    payload_ += chunk.payload;
    if (envelope.parts_after > 0) return absl::OkStatus();
    if (envelope.is_baseline) {
      reader_.reset();
      REEL_ASSIGN_OR_RETURN(baseline_, ReadBaseline(layout_, payload_));
      return absl::OkStatus();
    }
    if (envelope.first_tick == envelope.window) {
      reader_.emplace(layout_, envelope.baseline && baseline_ != nullptr ? *baseline_ : none_);
      reader_->coder().Open(bits_);
    }
    if (!reader_) return absl::OkStatus();
    reader_->StartChunk(payload_, {envelope.first_tick, envelope.last_tick});
    for (Delta delta; reader_->next_tick(); delta.Clear()) {
      if (!reader_->Read(delta))
        return DataLoss("the window from tick {} does not decode", envelope.window);
    }
    return absl::OkStatus();
  }

 private:
  const codec::Layout& layout_;
  const codec::Baseline none_;
  std::vector<double>& bits_;
  std::shared_ptr<const codec::Baseline> baseline_;
  std::string payload_;
  std::optional<codec::FrameReader<Meter>> reader_;
};

}  // namespace

absl::StatusOr<std::vector<Cost>> MeasureCosts(ChunkStream& stream, const MatchInfo& match) {
  REEL_RETURN_IF_ERROR(stream.Open().status());
  const codec::Layout layout(match.header.schema);
  std::vector<double> bits(codec::kFirstFieldAccount + layout.fields().size());
  std::map<TrackId, TrackMeter> meters;
  double baselines = 0;
  double packets = 0;
  while (true) {
    REEL_ASSIGN_OR_RETURN(const std::optional<Delivery> delivery, stream.Next());
    if (!delivery) break;
    for (const Chunk& chunk : delivery->chunks) {
      const auto size = static_cast<double>(chunk.payload.size());
      if (chunk.envelope.codec != kStateCodec) {
        packets += size;
        continue;
      }
      if (chunk.envelope.is_baseline) baselines += size;
      REEL_RETURN_IF_ERROR(
          meters.try_emplace(chunk.envelope.track, layout, bits).first->second.Add(chunk));
    }
  }

  std::vector<Cost> costs = {{"(which entities change)", bits[codec::kEntityAccount] / 8},
                             {"(which fields wake)", bits[codec::kWakingAccount] / 8},
                             {"(spawns)", bits[codec::kSpawnAccount] / 8},
                             {"(events)", bits[codec::kEventAccount] / 8},
                             {"(baselines)", baselines},
                             {"(bytes tracks)", packets}};
  for (size_t i = 0; i < layout.fields().size(); ++i) {
    costs.push_back({layout.schema().NameOf(layout.fields()[i].id),
                     bits[codec::kFirstFieldAccount + i] / 8, /*is_field=*/true});
  }
  auto rest = static_cast<double>(match.bytes);
  for (const Cost& cost : costs) rest -= cost.bytes;
  costs.push_back({"(framing and index)", rest});
  std::erase_if(costs, [](const Cost& cost) { return cost.bytes < 0.5; });
  std::ranges::stable_sort(costs, std::greater(), &Cost::bytes);
  return costs;
}

}  // namespace reel
