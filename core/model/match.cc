#include "reel/match.h"

#include <algorithm>
#include <cmath>

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/model/audience.h"
#include "core/model/checks.h"
#include "core/model/wire.h"
#include "reel/limits.h"

namespace reel {
namespace {

absl::Status CheckAxes(const Axes& axes) {
  const std::string_view up = Spell(axes.up);
  const std::string_view forward = Spell(axes.forward);
  if (up.empty() || forward.empty() || Spell(axes.handedness).empty()) {
    return InvalidArgument("the axes have a value that is not known");
  }
  if (up.back() != forward.back()) return absl::OkStatus();
  return InvalidArgument("forward is {}, which is not at right angles to up, {}", forward, up);
}

}  // namespace

bool MatchHeader::Indexes(std::string_view event_type) const {
  return event_type == kKill || event_type == kSegment ||
         std::ranges::find(unindexed, event_type) == unindexed.end();
}

Tick MatchHeader::TicksIn(double seconds) const {
  constexpr double kSlack = 1e-6;  // So that 4.1 s at 30 Hz is 123 ticks and not 122.
  const double ticks = seconds * tick_rate + kSlack;
  return ticks > 0 ? static_cast<Tick>(std::min(ticks, static_cast<double>(kMaxTick))) : 0;
}

const Scalar* Event::Find(std::string_view key) const {
  const auto found = std::ranges::find(data, key, &std::pair<std::string, Scalar>::first);
  return found == data.end() ? nullptr : &found->second;
}

absl::Status Validate(const MatchHeader& header) {
  REEL_RETURN_IF_ERROR(CheckName("the match's id", header.id));
  if (Printable(header.id) != header.id) {
    return InvalidArgument("the match's id {} has control characters", Quoted(header.id));
  }
  REEL_RETURN_IF_ERROR(CheckLabel("the game", header.game));
  REEL_RETURN_IF_ERROR(CheckLabel("the map", header.map));
  REEL_RETURN_IF_ERROR(CheckLabel("the map's version", header.map_version));
  REEL_RETURN_IF_ERROR(CheckLabel("the build", header.build));
  REEL_RETURN_IF_ERROR(CheckLabel("the origin", header.origin));
  REEL_RETURN_IF_ERROR(CheckTickRate(header.tick_rate));
  if (!(header.least_delay_seconds >= 0 && header.least_delay_seconds <= kMaxDelaySeconds)) {
    return InvalidArgument("the least delay is {} s, and must be from 0 to {} s",
                           header.least_delay_seconds, kMaxDelaySeconds);
  }
  REEL_RETURN_IF_ERROR(CheckKillCamSeconds(header.kill_cams.seconds_before));
  REEL_RETURN_IF_ERROR(CheckKillCamSeconds(header.kill_cams.seconds_after));
  REEL_RETURN_IF_ERROR(CheckAxes(header.axes));
  REEL_RETURN_IF_ERROR(ValidateTags(header.tags));
  REEL_RETURN_IF_ERROR(ValidateTags(header.private_tags));
  for (const std::string& type : header.unindexed) {
    REEL_RETURN_IF_ERROR(CheckName("an unindexed event type", type));
  }
  REEL_RETURN_IF_ERROR(header.schema.Validate());
  if (const size_t bytes = ToWire(header).ByteSizeLong(); bytes > kMaxHeaderBytes) {
    return InvalidArgument("the header has {} bytes, and the limit is {}", bytes, kMaxHeaderBytes);
  }
  return absl::OkStatus();
}

absl::Status Validate(const Track& track) {
  if (track.id >= kMaxTracks) return InvalidArgument("a match may have {} tracks", kMaxTracks);
  REEL_RETURN_IF_ERROR(CheckName("a track's name", track.name));
  REEL_RETURN_IF_ERROR(CheckName("a track's audience", track.audience));
  return At("track " + Quoted(track.name), CheckAudience(track.audience));
}

absl::Status Validate(const Event& event) {
  REEL_RETURN_IF_ERROR(CheckName("an event's type", event.type));
  REEL_RETURN_IF_ERROR(CheckLabel("an event's actor", event.actor));
  REEL_RETURN_IF_ERROR(CheckLabel("an event's target", event.target));
  if (event.weight && !std::isfinite(*event.weight)) {
    return InvalidArgument("event {}: its weight is not finite", Quoted(event.type));
  }
  size_t bytes = event.type.size() + event.actor.size() + event.target.size();
  for (const auto& [key, value] : event.data) {
    REEL_RETURN_IF_ERROR(CheckLabel("a key of an event's data", key));
    const auto* text = std::get_if<std::string>(&value);
    constexpr size_t kBytesPerDatum = 16;
    bytes += kBytesPerDatum + key.size() + (text != nullptr ? text->size() : 0);
    if (bytes > kMaxEventBytes) {
      return InvalidArgument("event {} is over the limit of {} bytes", Quoted(event.type),
                             kMaxEventBytes);
    }
    if (text != nullptr && !IsUtf8(*text)) {
      return InvalidArgument("event {}: its {} is not UTF-8", Quoted(event.type), Quoted(key));
    }
  }
  return absl::OkStatus();
}

absl::Status Validate(const RosterEntry& entry) {
  REEL_RETURN_IF_ERROR(CheckName("a player's id", entry.player));
  REEL_RETURN_IF_ERROR(CheckLabel("a player's name", entry.name));
  return CheckLabel("a player's team", entry.team);
}

absl::Status Validate(const SharedClip& clip) {
  REEL_RETURN_IF_ERROR(CheckName("a clip's name", clip.name));
  REEL_RETURN_IF_ERROR(CheckLabel("a clip's subject", clip.subject));
  REEL_RETURN_IF_ERROR(CheckLabel("a clip's title", clip.title));
  if (clip.ticks.from < 0 || clip.ticks.from > clip.ticks.to || clip.ticks.to > kMaxTick) {
    return InvalidArgument("clip {} cannot run from tick {} to {}", Quoted(clip.name),
                           clip.ticks.from, clip.ticks.to);
  }
  if (clip.viewers.empty() || clip.viewers.size() > kMaxPlayers) {
    return InvalidArgument("clip {} must name from 1 to {} viewers", Quoted(clip.name),
                           kMaxPlayers);
  }
  for (const std::string& viewer : clip.viewers) {
    REEL_RETURN_IF_ERROR(CheckName("a clip's viewer", viewer));
    if (!IsPlayerAudience(viewer)) {
      return InvalidArgument("clip {}: its viewer {} must be all, team:NAME or player:ID",
                             Quoted(clip.name), Quoted(viewer));
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateTag(std::string_view key, std::string_view value) {
  REEL_RETURN_IF_ERROR(CheckName("a tag's key", key));
  if (key.size() + value.size() > kMaxTagBytes) {
    return InvalidArgument("tag {} is over the limit of {} bytes", Quoted(key), kMaxTagBytes);
  }
  return IsUtf8(value) ? absl::OkStatus() : InvalidArgument("tag {} is not UTF-8", Quoted(key));
}

absl::Status ValidateTags(const Tags& tags) {
  if (tags.size() > kMaxTags) {
    return InvalidArgument("there are {} tags, and the limit is {}", tags.size(), kMaxTags);
  }
  for (const auto& [key, value] : tags) REEL_RETURN_IF_ERROR(ValidateTag(key, value));
  return absl::OkStatus();
}

std::string_view Spell(MatchState state) {
  if (state == MatchState::kLive) return "live";
  if (state == MatchState::kComplete) return "complete";
  return "abandoned";
}

std::string_view Spell(TrackKind kind) {
  if (kind == TrackKind::kState) return "state";
  if (kind == TrackKind::kBytes) return "bytes";
  return "other";
}

}  // namespace reel
