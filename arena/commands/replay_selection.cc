#include "arena/commands/replay_selection.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"

namespace arena {
namespace {

// Returns the player with the best play that starts in the range, or else the first player.
absl::StatusOr<std::string> BestPlayerIn(const reel::OpenedSource& opened,
                                         const reel::ReadRequest& range) {
  REEL_ASSIGN_OR_RETURN(
      const std::vector<reel::Highlight> plays,
      opened.source->Highlights({.match = opened.match(), .top = reel::kMaxHighlights}));
  for (const reel::Highlight& play : plays) {
    const Tick first = play.events.front().tick;
    if (first >= range.from.value_or(0) && first <= range.to.value_or(reel::kMaxTick)) {
      return play.player;
    }
  }
  return opened.info.players.empty() ? "" : opened.info.players.front().player;
}

absl::Status ChooseHighlight(size_t rank, const std::string& player, ReplaySelection& selection) {
  const reel::OpenedSource& opened = selection.opened;
  REEL_ASSIGN_OR_RETURN(const std::vector<reel::Highlight> plays,
                        opened.source->Highlights({opened.match(), player, rank}));
  if (plays.size() < rank) {
    return reel::NotFound("match {} has {} plays, so no number {}", reel::Quoted(opened.match()),
                          plays.size(), rank);
  }
  const reel::Highlight& play = plays.back();
  selection.range = {opened.match(), play.ticks.from, play.ticks.to};
  selection.viewpoint.eyes = play.player;
  selection.viewpoint.follow = play.player;
  selection.heading = rank == 1 && player.empty() ? "PLAY OF THE MATCH" : "HIGHLIGHT";
  selection.title = play.title;
  return absl::OkStatus();
}

// Looks through the eyes of the subject that a saved clip or kill cam names in its tags.
absl::Status ChooseClipSubject(ReplaySelection& selection) {
  const reel::OpenedSource& opened = selection.opened;
  const std::string subject = opened.Tag(reel::kSubjectTag);
  const std::string victim = opened.Tag(reel::kVictimTag);
  selection.title = opened.Tag(reel::kTitleTag);
  if (victim.empty()) {
    selection.viewpoint = {.eyes = subject, .follow = subject, .true_view = true};
    return absl::OkStatus();
  }
  selection.viewpoint = Viewpoint::OfDeath({.actor = subject, .target = victim});
  REEL_ASSIGN_OR_RETURN(const Events kills,
                        opened.source->Events({opened.match(), std::string(reel::kKill), victim}));
  for (const reel::Event& kill : kills) {
    if (kill.target == victim) selection.viewpoint.turret = TurretOf(kill);
  }
  return absl::OkStatus();
}

}  // namespace

reel::Player ReplaySelection::Play() const {
  return {*opened.source, range, reel::Build(Replicator().schema())};
}

reel::Player ReplaySelection::PlayOrSpectate() const {
  if (opened.info.state != reel::MatchState::kLive || range.from || range.to) return Play();
  return reel::Player::Spectate(*opened.source, {opened.match()},
                                reel::Build(Replicator().schema()));
}

absl::Status ReplaySelection::ReportDamage(const reel::Player& player) const {
  return reel::ReportDamage(opened.DamageIn(player.clip().ticks, player.damage()));
}

void ReplayOptions::AddTo(reel::Command& command) {
  command.Add("SOURCE", "", source, reel::kSourceHelp).Required();
  range.AddTo(command);
  command
      .Add("--highlight", "N", highlight,
           "The Nth best play, in place of a range; 1 is the play of the match")
      .Between(1, reel::kMaxHighlights);
  command.Add("--player", "PLAYER", player,
              "Whom to watch; by default a clip's subject, or whoever has the best play");
  command.Add("--camera", "KIND", camera, "first-person, follow or above");
  service.AddTo(command);
}

absl::StatusOr<ReplaySelection> ReplayOptions::Open() const {
  REEL_RETURN_IF_ERROR(range.Check());
  if (highlight > 0 && range.given()) {
    return reel::WrongUsage("give --highlight or a range, not both");
  }
  if (camera != "first-person" && camera != "follow" && camera != "above") {
    return reel::WrongUsage("--camera is first-person, follow or above");
  }
  ReplaySelection selection{.viewpoint = {.true_view = true}};
  const reel::OpenedSource& opened = selection.opened;
  REEL_ASSIGN_OR_RETURN(selection.opened, reel::OpenedSource::Open(service, source));
  if (opened.info.header.game != Header("").game) {
    return reel::FailedPrecondition(
        "match {} is not of Arena; \"reel export -o OUT.mp4\" draws any game",
        reel::Quoted(opened.match()));
  }
  if (!player.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(player));
  REEL_ASSIGN_OR_RETURN(selection.range, range.In(opened));

  Viewpoint& viewpoint = selection.viewpoint;
  if (highlight > 0) {
    REEL_RETURN_IF_ERROR(ChooseHighlight(highlight, player, selection));
  } else if (!player.empty()) {
    viewpoint.eyes = player;
    viewpoint.follow = player;
  } else if (!opened.Tag(reel::kSubjectTag).empty()) {
    REEL_RETURN_IF_ERROR(ChooseClipSubject(selection));
  } else {
    REEL_ASSIGN_OR_RETURN(viewpoint.eyes, BestPlayerIn(opened, selection.range));
    viewpoint.follow = viewpoint.eyes;
  }

  if (camera == "follow") {
    viewpoint.follow = viewpoint.watched();
    viewpoint.eyes.clear();
  } else if (camera == "above") {
    viewpoint.eyes.clear();
    viewpoint.follow.clear();
  }
  return selection;
}

}  // namespace arena
