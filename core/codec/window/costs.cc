#include "core/codec/costs.h"

#include <cmath>
#include <map>

#include "core/base/status.h"
#include "core/codec/window/frame_reader.h"
#include "core/codec/window_codec.h"

namespace reel {
namespace {

// Adds the bits that it reads to the total of whichever CostCategory was last named.
class MeteredDecoder : public codec::RangeDecoder {
 public:
  void SetTotals(std::vector<double>& bits) { bits_ = &bits; }

  void Start(std::string_view bytes) {
    RangeDecoder::Start(bytes);
    attributed_to_ = position();
  }

  void AttributeTo(size_t category) {
    const double now = position();
    (*bits_)[category_] += now - attributed_to_;
    attributed_to_ = now;
    category_ = category;
  }

 private:
  // In bits, fractions included.
  double position() const { return 8.0 * static_cast<double>(offset()) - std::log2(range()); }

  std::vector<double>* bits_ = nullptr;
  size_t category_ = 0;
  double attributed_to_ = 0;
};

// Decodes one state track's chunks, only to count their bits.
class TrackMeter {
 public:
  TrackMeter(const codec::Layout& layout, std::vector<double>& bits)
      : layout_(layout), default_baseline_(layout), bits_(bits) {}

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
      reader_.emplace(layout_,
                      envelope.baseline && baseline_ != nullptr ? *baseline_ : default_baseline_);
      reader_->coder().SetTotals(bits_);
    }
    if (!reader_) return absl::OkStatus();
    reader_->StartChunk(payload_, {envelope.first_tick, envelope.last_tick});
    Delta delta;
    while (reader_->next_tick()) {
      if (!reader_->Read(delta)) {
        return DataLoss("the window from tick {} does not decode", envelope.window);
      }
      delta.Clear();
    }
    return absl::OkStatus();
  }

 private:
  const codec::Layout& layout_;
  const codec::Baseline default_baseline_;
  std::vector<double>& bits_;
  std::shared_ptr<const codec::Baseline> baseline_;
  std::string payload_;
  std::optional<codec::FrameReader<MeteredDecoder>> reader_;
};

}  // namespace

absl::StatusOr<std::vector<Cost>> MeasureCosts(ChunkStream& stream, const MatchInfo& match) {
  REEL_RETURN_IF_ERROR(stream.Open().status());
  const codec::Layout layout(match.header.schema);
  std::vector<double> bits(codec::kFirstFieldCost + layout.fields().size());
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
      TrackMeter& meter = meters.try_emplace(chunk.envelope.track, layout, bits).first->second;
      REEL_RETURN_IF_ERROR(meter.Add(chunk));
    }
  }

  std::vector<Cost> costs = {{"(which entities change)", bits[codec::kEntityCost] / 8},
                             {"(which fields wake)", bits[codec::kWakingCost] / 8},
                             {"(spawns)", bits[codec::kSpawnCost] / 8},
                             {"(events)", bits[codec::kEventCost] / 8},
                             {"(baselines)", baselines},
                             {"(bytes tracks)", packets}};
  for (size_t i = 0; i < layout.fields().size(); ++i) {
    costs.push_back({layout.schema().NameOf(layout.fields()[i].id),
                     bits[codec::kFirstFieldCost + i] / 8, /*is_field=*/true});
  }
  auto rest = static_cast<double>(match.bytes);
  for (const Cost& cost : costs) rest -= cost.bytes;
  costs.push_back({"(framing and index)", rest});
  std::erase_if(costs, [](const Cost& cost) { return cost.bytes < 0.5; });
  std::ranges::stable_sort(costs, std::greater(), &Cost::bytes);
  return costs;
}

}  // namespace reel
