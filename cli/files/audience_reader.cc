#include "cli/files/audience_reader.h"

#include <algorithm>
#include <utility>

#include "core/model/audience.h"
#include "recorder/delta_filter.h"

namespace reel {

AudienceReader::AudienceReader(StepReader& reader, std::string audience)
    : reader_(reader),
      header_(reader.header()),
      audience_(std::move(audience)),
      player_(PlayerOf(audience_)) {
  if (audience_ != kServerOnly) header_.private_tags.clear();
}

absl::StatusOr<bool> AudienceReader::Next(Step& step) {
  absl::StatusOr<bool> more = reader_.Next(step);
  for (size_t i = damage().size(); i < reader_.damage().size(); ++i) {
    ReportDamage(reader_.damage()[i]);
  }
  if (!more.value_or(false)) return more;
  if (!player_.empty()) REEL_RETURN_IF_ERROR(FollowTeams(step));

  for (TrackId id = kMainTrack + 1; id < step.tracks.size(); ++id) {
    Delta& delta = step.tracks[id];
    const auto known = reader_.tracks().find(id);
    if (known == reader_.tracks().end() ||
        (drops_packets_ && known->second.kind == TrackKind::kBytes)) {
      delta.Clear();
      continue;
    }
    const Track& track = known->second;
    if (AlwaysReads(audience_, track.audience)) {
      Declare(track);
    } else if (!player_.empty() && track.audience.starts_with(kTeamPrefix)) {
      Declare(track);
      KeepWhileOnTeam(track, delta);
    } else {
      left_out_.insert(track.audience);
      delta.Clear();
    }
  }
  return true;
}

absl::Status AudienceReader::FollowTeams(Step& step) {
  while (track_states_.size() < step.tracks.size()) track_states_.emplace_back(header().schema);
  for (TrackId id = 0; id < track_states_.size(); ++id) {
    TrackState& track = track_states_[id];
    REEL_RETURN_IF_ERROR(track.frame.Apply(step.tick, step.on(id)));
    std::vector<RosterEntry> changes;
    // A player whom the roster has to leave out is on no team, which is safe.
    track.roster.Watch(track.frame, changes).IgnoreError();
    for (const RosterEntry& entry : changes) {
      if (entry.player == player_) membership_.Update(id, entry);
    }
  }
  return absl::OkStatus();
}

void AudienceReader::KeepWhileOnTeam(const Track& track, Delta& delta) {
  TrackState& state = track_states_[track.id];
  const bool is_member = track.audience == TeamAudience(membership_.team());
  if (!is_member) left_out_.insert(track.audience);
  if (track.kind == TrackKind::kState) {
    const Delta changes = std::exchange(delta, {});
    FilterTrack(state.shown, is_member, state.frame, changes, delta);
    state.shown = is_member;
    return;
  }
  // A newcomer's packets start at the next checkpoint.
  state.shown = state.shown && is_member;
  std::erase_if(delta.packets(), [&](const Packet& packet) {
    if (is_member && packet.checkpoint && packet.tick >= membership_.since()) state.shown = true;
    return !state.shown;
  });
}

}  // namespace reel
