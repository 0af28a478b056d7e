#include "core/match/response_stream.h"

#include <utility>

#include "core/match/run.h"
#include "core/match/status.h"
#include "core/match/wire.h"

namespace reel {

absl::StatusOr<Clip> ResponseStream::Open() {
  REEL_ASSIGN_OR_RETURN(holding_, Receive(response_));
  if (!holding_ || !response_.has_clip()) return DataLoss("the stream does not start with a clip");
  const v1::Clip& wire = response_.clip();
  Clip clip{.ticks = FromWire(wire.ticks())};
  REEL_ASSIGN_OR_RETURN(clip.header, UnpackHeader(wire.packed_header()));
  MergeTags(wire.tags(), clip.header.tags);
  if (wire.has_subject()) clip.subject = FromWire(wire.subject());
  return clip;
}

absl::StatusOr<std::optional<Delivery>> ResponseStream::Next() {
  if (!std::exchange(holding_, false)) {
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

v1::ReadRequest ToWire(const ReadRequest& request) {
  v1::ReadRequest wire;
  wire.set_match(request.match);
  if (request.from) wire.set_from_tick(*request.from);
  if (request.to) wire.set_to_tick(*request.to);
  wire.set_follow(request.follow);
  return wire;
}

ReadRequest FromWire(const v1::ReadRequest& wire) {
  ReadRequest request{.match = wire.match(), .follow = wire.follow()};
  if (wire.has_from_tick()) request.from = wire.from_tick();
  if (wire.has_to_tick()) request.to = wire.to_tick();
  return request;
}

v1::KillCamRequest ToWire(const KillCamRequest& request) {
  v1::KillCamRequest wire;
  wire.set_match(request.match);
  wire.set_victim(request.victim);
  if (request.at) wire.set_at_tick(*request.at);
  wire.set_exact(request.exact);
  wire.set_seconds_before(request.seconds_before);
  wire.set_seconds_after(request.seconds_after);
  return wire;
}

KillCamRequest FromWire(const v1::KillCamRequest& wire) {
  KillCamRequest request{.match = wire.match(), .victim = wire.victim(), .exact = wire.exact()};
  if (wire.has_at_tick()) request.at = wire.at_tick();
  if (wire.has_seconds_before()) request.seconds_before = wire.seconds_before();
  if (wire.has_seconds_after()) request.seconds_after = wire.seconds_after();
  return request;
}

bool Matches(const EventQuery& query, const Event& event) {
  return (query.type.empty() || event.type == query.type) &&
         (query.player.empty() || event.actor == query.player || event.target == query.player);
}

}  // namespace reel
