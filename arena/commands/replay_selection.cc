#include "arena/commands/replay_selection.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/limits.h"

namespace arena {
namespace {

// Whoever has the best play that starts in the range, or else anyone.
absl::StatusOr<std::string> StarOf(const reel::OpenedSource& opened,
                                   const reel::ReadRequest& range) {
  REEL_ASSIGN_OR_RETURN(
      const std::vector<reel::Highlight> plays,
      opened.source->Highlights({.match = opened.match(), .top = reel::kMaxHighlights}));
  for (const reel::Highlight& play : plays) {
    const Tick first = play.events.front().tick;
    if (first >= range.from.value_or(0) && first <= range.to.value_or(reel::kMaxTick))
      return play.player;
  }
  return opened.info.players.empty() ? "" : opened.info.players.front().player;
}

absl::Status ChooseHighlight(size_t rank, const std::string& player, Screening& screening) {
  const reel::OpenedSource& opened = screening.opened;
  REEL_ASSIGN_OR_RETURN(const std::vector<reel::Highlight> plays,
                        opened.source->Highlights({opened.match(), player, rank}));
  if (plays.size() < rank)
    return reel::NotFound("match {} has {} plays, so no number {}", reel::Quoted(opened.match()),
                          plays.size(), rank);
  const reel::Highlight& play = plays.back();
  screening.range = {opened.match(), play.ticks.from, play.ticks.to};
  screening.viewpoint.eyes = screening.viewpoint.follow = play.player;
  screening.heading = rank == 1 && player.empty() ? "PLAY OF THE MATCH" : "HIGHLIGHT";
  screening.title = play.title;
  return absl::OkStatus();
}

}  // namespace

reel::Player Screening::Play() const {
  return {*opened.source, range, reel::Build(Bridge().schema())};
}

reel::Player Screening::PlayOrSpectate() const {
  if (opened.info.state != reel::MatchState::kLive || range.from || range.to) return Play();
  return reel::Player::Spectate(*opened.source, {opened.match()}, reel::Build(Bridge().schema()));
}

absl::Status Screening::ReportDamage(const reel::Player& player) const {
  return reel::ReportDamage(opened.DamageIn(player.clip().ticks, player.damage()));
}

void ScreeningOptions::AddTo(reel::Command& command) {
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

absl::StatusOr<Screening> ScreeningOptions::Open() const {
  REEL_RETURN_IF_ERROR(range.Check());
  if (highlight > 0 && range.given())
    return reel::WrongUsage("give --highlight or a range, not both");
  if (camera != "first-person" && camera != "follow" && camera != "above")
    return reel::WrongUsage("--camera is first-person, follow or above");
  Screening screening{.viewpoint = {.true_view = true}};
  const reel::OpenedSource& opened = screening.opened;
  REEL_ASSIGN_OR_RETURN(screening.opened, reel::OpenedSource::Open(service, source));
  if (opened.info.header.game != Header("").game)
    return reel::FailedPrecondition(
        "match {} is not of Arena; \"reel export -o OUT.mp4\" draws any game",
        reel::Quoted(opened.match()));
  if (!player.empty()) REEL_RETURN_IF_ERROR(opened.CheckPlayer(player));
  REEL_ASSIGN_OR_RETURN(screening.range, range.In(opened));

  Viewpoint& viewpoint = screening.viewpoint;
  const std::string subject = opened.Tag(reel::kSubjectTag);
  const std::string victim = opened.Tag(reel::kVictimTag);
  if (highlight > 0) {
    REEL_RETURN_IF_ERROR(ChooseHighlight(highlight, player, screening));
  } else if (player.empty() && !subject.empty()) {
    viewpoint = victim.empty() ? Viewpoint{{}, subject, subject, true}
                               : Viewpoint::OfDeath({.actor = subject, .target = victim});
    screening.title = opened.Tag(reel::kTitleTag);
    if (!victim.empty()) {
      REEL_ASSIGN_OR_RETURN(
          const Events kills,
          opened.source->Events({opened.match(), std::string(reel::kKill), victim}));
      for (const reel::Event& kill : kills)
        viewpoint.gun = kill.target == victim ? GunOf(kill) : viewpoint.gun;
    }
  } else {
    REEL_ASSIGN_OR_RETURN(viewpoint.eyes,
                          player.empty() ? StarOf(opened, screening.range) : player);
    viewpoint.follow = viewpoint.eyes;
  }
  if (camera == "follow" && !viewpoint.eyes.empty())
    viewpoint.follow = std::exchange(viewpoint.eyes, "");
  if (camera == "above") viewpoint.eyes = viewpoint.follow = "";
  return screening;
}

}  // namespace arena
