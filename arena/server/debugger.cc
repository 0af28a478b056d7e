#include "arena/server/debugger.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "reel/player.h"

namespace arena {
namespace {

using reel::engine::Difference;

// Returns this build's systems, and then those that only the recording has.
std::vector<std::string> AllSystems(const ServerWorld& server_world, const reel::Schema& recorded) {
  std::vector<std::string> systems = DebugTrack::SystemsOf(server_world);
  if (const auto checksums = recorded.FindComponent(DebugTrack::kChecksumComponent)) {
    for (const reel::FieldSpec& field : recorded.component(*checksums).fields) {
      if (std::ranges::count(systems, field.name) == 0) systems.push_back(field.name);
    }
  }
  return systems;
}

std::optional<Difference> DifferenceOfEvents(const reel::Frame& ours, const reel::Frame& recorded) {
  Events theirs = recorded.events();
  std::erase_if(theirs,
                [](const reel::Event& event) { return DebugTrack::FromEvent(event).has_value(); });
  const auto alike = [](const reel::Event& a, const reel::Event& b) {
    return a.type == b.type && a.actor == b.actor && a.target == b.target;
  };
  if (std::ranges::equal(ours.events(), theirs, alike)) return std::nullopt;
  return Difference{ours.tick(), Standings::kId, "events", std::ssize(ours.events()),
                    std::ssize(theirs)};
}

// Runs recorded inputs through this build's rules, and compares each tick with the recording.
class Resimulator {
 public:
  Resimulator(std::span<const System> rules, const reel::Schema& recorded)
      : server_world_(rules),
        systems_(AllSystems(server_world_, recorded)),
        debug_track_(systems_) {}

  const DebugTrack& debug_track() const { return debug_track_; }

  absl::StatusOr<std::optional<Divergence>> Step(const reel::Frame& recorded) {
    const Lineup lineup = debug_track_.LineupIn(recorded);
    const EntityId highest_id = lineup.empty() ? 0 : lineup.rbegin()->first;
    if (lineup.size() > kMaxSeats || highest_id > reel::kMaxPlayers) {
      return reel::DataLoss("tick {} has players that no match of Arena could", recorded.tick());
    }
    reel::Delta delta;
    REEL_RETURN_IF_ERROR(server_world_.Step(lineup, delta));
    std::optional<Difference> difference =
        reel::engine::FirstDifference(server_world_.frame(), recorded);
    if (!difference) difference = DifferenceOfEvents(server_world_.frame(), recorded);
    if (!difference) return std::nullopt;
    return Divergence{FirstDifferingSystem(recorded), *difference};
  }

 private:
  // A system that has been taken out is suspected before those that it used to feed.
  std::string FirstDifferingSystem(const reel::Frame& recorded) const {
    const auto ours = server_world_.checksums();
    for (size_t i = ours.size(); i < systems_.size(); ++i) {
      if (debug_track_.ChecksumIn(recorded, i) != 0) return systems_[i];
    }
    for (size_t i = 0; i < ours.size(); ++i) {
      if (debug_track_.ChecksumIn(recorded, i) != ours[i].value) return systems_[i];
    }
    return "";
  }

  ServerWorld server_world_;
  const std::vector<std::string> systems_;
  const DebugTrack debug_track_;
};

}  // namespace

absl::StatusOr<DebugReport> DebugMatch(reel::Source& source, const reel::MatchHeader& header,
                                       std::span<const System> rules) {
  Resimulator resimulator(rules, header.schema);
  reel::Player player(source, {header.id}, reel::Build(resimulator.debug_track().schema()));
  DebugReport report;
  bool has_debug_track = false;
  for (Tick last = -1;; player.Step(1)) {
    if (!player.Wait(std::chrono::minutes(1))) {
      return reel::DeadlineExceeded("the match has stopped coming");
    }
    if (player.Advance(0) == reel::Player::State::kBuffering) continue;
    REEL_RETURN_IF_ERROR(player.status());
    if (!player.has_frame()) break;
    const reel::Frame& frame = player.timeline().At(player.tick()).frame();
    if (frame.tick() == last) break;  // The player has reached the end.
    last = frame.tick();
    report.last_tick = last;
    const bool has_commands = resimulator.debug_track().IsIn(frame);
    if (has_commands) has_debug_track = true;
    for (const reel::Event& event : frame.events()) {
      if (std::optional<Misprediction> found = DebugTrack::FromEvent(event)) {
        report.mispredictions.push_back(*std::move(found));
      }
    }
    const bool is_next_tick = frame.tick() == report.ticks_agreed;
    if (!is_next_tick || !has_commands || report.divergence) continue;
    REEL_ASSIGN_OR_RETURN(report.divergence, resimulator.Step(frame));
    if (!report.divergence) ++report.ticks_agreed;
  }
  if (!has_debug_track) {
    return reel::FailedPrecondition(
        "match {} has no logbook here; reading it takes an admin token, and a clip or a trace has "
        "it only with --audience server",
        reel::Quoted(header.id));
  }
  std::ranges::stable_sort(report.mispredictions, {},
                           [](const Misprediction& one) { return one.difference.tick; });
  report.damage = player.damage();
  return report;
}

}  // namespace arena
