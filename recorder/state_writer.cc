// A state track: entities and events.
#include <algorithm>

#include "core/base/status.h"
#include "core/codec/window_codec.h"
#include "recorder/roster_tracker.h"
#include "recorder/track_writer.h"

namespace reel {
namespace {

bool HasSteps(const Schema& schema) {
  return std::ranges::any_of(schema.components(), [](const ComponentSpec& component) {
    return std::ranges::any_of(
        component.fields, [](const FieldSpec& field) { return field.options.step.has_value(); });
  });
}

class StateWriter final : public TrackWriter {
 public:
  StateWriter(const Recording& recording, const Track& track)
      : TrackWriter(recording, track, kStateCodec),
        header_(recording.header),
        window_ticks_(recording.window_ticks),
        has_steps_(HasSteps(header_.schema)),
        frame_(header_.schema),
        roster_(header_.schema, recording.absences),
        encoder_(std::in_place, header_.schema, window_ticks_) {}

  absl::StatusOr<std::span<const RosterEntry>> Apply(Tick tick, Delta& delta) override {
    if (has_steps_) delta.Quantise(header_.schema);
    REEL_RETURN_IF_ERROR(frame_.ApplyWithoutLimits(tick, delta));
    changes_.clear();
    if (const absl::Status full = roster_.Watch(frame_, changes_); !full.ok())
      recording().left_out(At(fmt::format("tick {}", tick), full));
    if (const absl::Status clash = roster_.TakeClash(); !clash.ok())
      recording().warn(At(fmt::format("tick {}", tick), clash));
    return std::span<const RosterEntry>(changes_);
  }

  absl::Status CheckLimits() const override { return frame_.CheckLimits(); }

  absl::Status Write(Tick tick, const Delta& delta, Edge edge) override {
    notes().roster.insert(notes().roster.end(), changes_.begin(), changes_.end());
    // The main track has every tick, and the others only those on which they have something to say.
    const bool silent = track().id != kMainTrack && edge == Edge::kWithin && delta.empty();
    if (silent || edge == Edge::kDropped) return absl::OkStatus();

    if (edge == Edge::kOpens) {
      OpenWindow(tick);
      if (const std::optional<std::string> baseline = encoder_->StartWindow(frame_))
        REEL_RETURN_IF_ERROR(SendBaseline(*baseline));
    }
    AddToChunk(tick);
    encoder_->Encode(frame_);
    for (const Event& event : frame_.events()) {
      if (header_.Indexes(event.type)) notes().events.push_back(event);
    }
    return absl::OkStatus();
  }

  void Forget() override {
    TrackWriter::Forget();
    encoder_.emplace(header_.schema, window_ticks_);
  }

 private:
  size_t chunk_bytes() const override { return encoder_->chunk_bytes(); }
  std::string FinishChunk() override { return encoder_->FinishChunk(); }

  const MatchHeader& header_;
  Tick window_ticks_;
  bool has_steps_;
  Frame frame_;
  Roster roster_;
  std::vector<RosterEntry> changes_;  // On the tick in hand.
  std::optional<WindowEncoder> encoder_;
};

}  // namespace

std::unique_ptr<TrackWriter> NewStateWriter(const Recording& recording, const Track& track) {
  return std::make_unique<StateWriter>(recording, track);
}

}  // namespace reel
