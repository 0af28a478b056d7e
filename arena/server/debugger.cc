#include "arena/server/debugger.h"

#include <algorithm>

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"
#include "reel/player.h"

namespace arena {
namespace {

using reel::engine::Difference;

// Today's systems, and then those that only the recording has.
std::vector<std::string> AllSystems(const Referee& referee, const reel::Schema& recorded) {
  std::vector<std::string> systems = Logbook::SystemsOf(referee);
  if (const auto marks = recorded.FindComponent(Logbook::kMarks)) {
    for (const reel::FieldSpec& field : recorded.component(*marks).fields) {
      if (std::ranges::count(systems, field.name) == 0) systems.push_back(field.name);
    }
  }
  return systems;
}

std::optional<Difference> DifferenceOfEvents(const reel::Frame& today,
                                             const reel::Frame& recorded) {
  Events theirs = recorded.events();
  std::erase_if(theirs,
                [](const reel::Event& event) { return Logbook::FromEvent(event).has_value(); });
  const auto alike = [](const reel::Event& a, const reel::Event& b) {
    return a.type == b.type && a.actor == b.actor && a.target == b.target;
  };
  if (std::ranges::equal(today.events(), theirs, alike)) return std::nullopt;
  return Difference{today.tick(), Standings::kId, "events", std::ssize(today.events()),
                    std::ssize(theirs)};
}

class Rerun {
 public:
  Rerun(std::span<const System> rules, const reel::Schema& recorded)
      : referee_(rules), systems_(AllSystems(referee_, recorded)), logbook_(systems_) {}

  const Logbook& logbook() const { return logbook_; }

  absl::StatusOr<std::optional<Departure>> Step(const reel::Frame& recorded) {
    const Lineup lineup = logbook_.LineupIn(recorded);
    if (lineup.size() > kMostSeats ||
        (!lineup.empty() && lineup.rbegin()->first > reel::kMaxPlayers))
      return reel::DataLoss("tick {} has players that no match of Arena could", recorded.tick());
    reel::Delta delta;
    REEL_RETURN_IF_ERROR(referee_.Step(lineup, delta));
    std::optional<Difference> difference =
        reel::engine::FirstDifference(referee_.frame(), recorded);
    if (!difference) difference = DifferenceOfEvents(referee_.frame(), recorded);
    if (!difference) return std::nullopt;
    return Departure{Culprit(recorded), *difference};
  }

 private:
  // A system that has been taken out is suspected before those that it used to feed.
  std::string Culprit(const reel::Frame& recorded) const {
    const auto today = referee_.marks();
    for (size_t i = today.size(); i < systems_.size(); ++i) {
      if (logbook_.Mark(recorded, i) != 0) return systems_[i];
    }
    for (size_t i = 0; i < today.size(); ++i) {
      if (logbook_.Mark(recorded, i) != today[i].value) return systems_[i];
    }
    return "";
  }

  Referee referee_;
  const std::vector<std::string> systems_;
  const Logbook logbook_;
};

}  // namespace

absl::StatusOr<Findings> HoldInquest(reel::Source& source, const reel::MatchHeader& header,
                                     std::span<const System> rules) {
  Rerun rerun(rules, header.schema);
  reel::Player player(source, {header.id}, reel::Build(rerun.logbook().schema()));
  Findings findings;
  bool logged = false;
  for (Tick last = -1;; player.Step(1)) {
    if (!player.Wait(std::chrono::minutes(1)))
      return reel::DeadlineExceeded("the match has stopped coming");
    if (player.Advance(0) == reel::Player::State::kBuffering) continue;
    REEL_RETURN_IF_ERROR(player.status());
    if (!player.has_frame()) break;
    const reel::Frame& frame = player.timeline().At(player.tick()).frame();
    if (std::exchange(last, frame.tick()) == frame.tick()) break;
    findings.last_tick = last;
    logged = logged || rerun.logbook().IsIn(frame);
    for (const reel::Event& event : frame.events()) {
      if (std::optional<Misprediction> found = Logbook::FromEvent(event))
        findings.mispredictions.push_back(*std::move(found));
    }
    if (frame.tick() != findings.ticks_agreed || findings.departure || !rerun.logbook().IsIn(frame))
      continue;
    REEL_ASSIGN_OR_RETURN(findings.departure, rerun.Step(frame));
    if (!findings.departure) ++findings.ticks_agreed;
  }
  if (!logged)
    return reel::FailedPrecondition(
        "match {} has no logbook here; reading it takes an admin token, and a clip or a trace has "
        "it only with --audience server",
        reel::Quoted(header.id));
  std::ranges::stable_sort(findings.mispredictions, {},
                           [](const Misprediction& one) { return one.difference.tick; });
  findings.damage = player.damage();
  return findings;
}

}  // namespace arena
