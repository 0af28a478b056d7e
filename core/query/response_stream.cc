#include "core/query/response_stream.h"

#include <utility>

#include "core/base/status.h"
#include "core/model/run.h"
#include "core/model/wire.h"

namespace reel {

absl::StatusOr<MatchHeader> HeaderOf(const v1::Clip& clip) {
  REEL_ASSIGN_OR_RETURN(MatchHeader header, UnpackHeader(clip.packed_header()));
  MergeTags(clip.private_tags(), header.private_tags);
  if (clip.has_map()) {
    header.map = clip.map().name();
    header.map_version = clip.map().version();
  }
  return header;
}

absl::StatusOr<Clip> ResponseStream::Open() {
  REEL_ASSIGN_OR_RETURN(has_unread_runs_, Receive(response_));
  if (!has_unread_runs_ || !response_.has_clip()) {
    return DataLoss("the stream does not start with a clip");
  }
  const v1::Clip& wire = response_.clip();
  Clip clip{.ticks = FromWire(wire.ticks()),
            .recorded = FromWire(wire.recorded()),
            .starts_in_gap = wire.starts_in_gap()};
  REEL_ASSIGN_OR_RETURN(clip.header, HeaderOf(wire));
  MergeTags(wire.tags(), clip.header.tags);
  if (wire.has_subject()) clip.subject = FromWire(wire.subject());
  if (wire.has_shared()) clip.shared = FromWire(wire.shared());
  if (wire.has_live_period_seconds()) clip.live_period_seconds = wire.live_period_seconds();
  return clip;
}

absl::StatusOr<std::optional<Delivery>> ResponseStream::Next() {
  if (has_unread_runs_) {
    has_unread_runs_ = false;
  } else {
    REEL_ASSIGN_OR_RETURN(const bool received, Receive(response_));
    if (!received) return std::nullopt;
  }
  Delivery delivery{.damage = {response_.damage().begin(), response_.damage().end()}};
  for (const v1::Run& run : response_.runs()) {
    const absl::Status status = UnpackRun(run, delivery.chunks);
    if (!status.ok()) delivery.damage.push_back(Message(status));
  }
  return delivery;
}

}  // namespace reel
