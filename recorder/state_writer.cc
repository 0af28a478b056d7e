// A state track: entities and events.
#include <algorithm>

#include "core/base/status.h"
#include "core/codec/window_codec.h"
#include "recorder/roster_tracker.h"
#include "recorder/track_writer.h"

namespace reel {
namespace {

bool HasQuantisedFields(const Schema& schema) {
  return std::ranges::any_of(schema.components(), [](const ComponentSpec& component) {
    return std::ranges::any_of(
        component.fields, [](const FieldSpec& field) { return field.options.step.has_value(); });
  });
}

class StateWriter final : public TrackWriter {
 public:
  StateWriter(const WriterContext& context, const Track& track)
      : TrackWriter(context, track, kStateCodec),
        header_(context.header),
        window_ticks_(context.window_ticks),
        quantises_(HasQuantisedFields(header_.schema)),
        frame_(header_.schema),
        roster_(header_.schema, context.absences),
        encoder_(std::in_place, header_.schema, window_ticks_) {}

  absl::StatusOr<std::span<const RosterEntry>> Apply(Tick tick, Delta& delta) override {
    if (quantises_) delta.Quantise(header_.schema);
    REEL_RETURN_IF_ERROR(frame_.ApplyWithoutLimits(tick, delta));
    changes_.clear();
    const absl::Status overflow = roster_.Watch(frame_, changes_);
    if (!overflow.ok()) context().left_out(At(fmt::format("tick {}", tick), overflow));
    const absl::Status clash = roster_.TakeClash();
    if (!clash.ok()) context().warn(At(fmt::format("tick {}", tick), clash));
    return std::span<const RosterEntry>(changes_);
  }

  absl::Status CheckLimits() const override { return frame_.CheckLimits(); }

  absl::Status Write(Tick tick, const Delta& delta, WindowPosition position) override {
    notes().roster.insert(notes().roster.end(), changes_.begin(), changes_.end());
    // The main track has every tick, and the others only those on which they have something to say.
    const bool silent =
        track().id != kMainTrack && position == WindowPosition::kWithin && delta.empty();
    if (silent || position == WindowPosition::kDropped) return absl::OkStatus();

    if (position == WindowPosition::kOpens) {
      OpenWindow(tick);
      const std::optional<std::string> baseline = encoder_->StartWindow(frame_);
      if (baseline) REEL_RETURN_IF_ERROR(SendBaseline(*baseline));
    }
    AddToChunk(tick);
    encoder_->Encode(frame_);
    for (const Event& event : frame_.events()) {
      if (header_.Indexes(event.type)) notes().events.push_back(event);
    }
    return absl::OkStatus();
  }

  void ResetEncoder() override {
    TrackWriter::ResetEncoder();
    encoder_.emplace(header_.schema, window_ticks_);
  }

 private:
  size_t chunk_bytes() const override { return encoder_->chunk_bytes(); }
  std::string FinishChunk() override { return encoder_->FinishChunk(); }

  const MatchHeader& header_;
  Tick window_ticks_;
  bool quantises_;
  Frame frame_;
  RosterTracker roster_;
  std::vector<RosterEntry> changes_;  // To the roster, on the current tick.
  std::optional<WindowEncoder> encoder_;
};

}  // namespace

std::unique_ptr<TrackWriter> NewStateWriter(const WriterContext& context, const Track& track) {
  return std::make_unique<StateWriter>(context, track);
}

}  // namespace reel
