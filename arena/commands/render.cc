#include "arena/client/replay.h"
#include "arena/commands/commands.h"
#include "arena/commands/replay_selection.h"
#include "arena/view/hud.h"
#include "arena/view/offscreen.h"
#include "arena/view/picture_builder.h"
#include "cli/files/files.h"
#include "media/advance_blocking.h"
#include "media/video_writer.h"

namespace arena {
namespace {

struct RenderFlags {
  ReplayOptions replay;
  std::string output;
  std::string size;
};

Picture PictureOf(const Scene& scene, const ReplaySelection& selection, const reel::Player& player,
                  reel::Size size) {
  Picture picture =
      BuildPicture(scene, static_cast<float>(size.width) / static_cast<float>(size.height));
  AddHud(picture, scene, selection.title.empty() ? 0 : kLetterbox);
  if (selection.title.empty()) return picture;
  const Viewpoint& viewpoint = selection.viewpoint;
  const std::string heading = selection.heading.empty() ? "" : selection.heading + "    ";
  AddLetterbox(picture,
               {{heading, kAmber}, {viewpoint.watched() + "    "}, {selection.title, kGrey}}, "",
               Progress(player.clip().ticks, player.tick()));
  return picture;
}

absl::Status Render(const RenderFlags& flags) {
  const absl::StatusOr<reel::Format> format = reel::FormatOf(flags.output);
  if (!format.ok() || !IsVideo(*format)) return reel::WrongUsage("-o must end in .mp4 or .gif");
  REEL_ASSIGN_OR_RETURN(const std::optional<reel::Size> size, reel::Size::ParseIfGiven(flags.size));
  REEL_ASSIGN_OR_RETURN(const ReplaySelection selection, flags.replay.Open());
  REEL_RETURN_IF_ERROR(reel::CheckIsNotSource(flags.output, selection.opened.file));
  reel::Player player = selection.Play();
  REEL_ASSIGN_OR_RETURN(bool more, reel::AdvanceBlocking(player, 0));
  const reel::TickRange ticks = player.clip().ticks;
  const double seconds =
      static_cast<double>(ticks.to - ticks.from) / player.clip().header.tick_rate;
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::VideoWriter> video,
                        reel::VideoWriter::Create(flags.output, size, seconds));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Offscreen> screen,
                        Offscreen::Open(video->size().width, video->size().height));

  std::optional<reel::engine::ClientWorld> replay;
  while (more) {
    const Scene scene = Scene::Of(StepReplay(replay, player, selection.viewpoint));
    const Picture picture = PictureOf(scene, selection, player, video->size());
    REEL_RETURN_IF_ERROR(video->Add(screen->Draw(picture)));
    REEL_ASSIGN_OR_RETURN(more, reel::AdvanceBlocking(player, video->frame_seconds()));
  }
  REEL_RETURN_IF_ERROR(video->Commit());
  fmt::print("Wrote ticks {} to {} to {}\n", ticks.from, ticks.to, reel::Printable(flags.output));
  return selection.ReportDamage(player);
}

}  // namespace

void AddRender(reel::Command& program) {
  const auto flags = std::make_shared<RenderFlags>();
  reel::Command verb =
      program.Subcommand("render", "Draw a match or a clip to video, with no display");
  flags->replay.AddTo(verb);
  verb.Add("-o,--output", "OUT", flags->output, "A .mp4 or .gif file").Required();
  verb.Add("--size", "WxH", flags->size, "1280x720 unless given, or 640x360 for .gif");
  verb.Examples({"arena render demo --data replays --highlight 1 -o best.mp4",
                 "arena render death.reel -o death.mp4"});
  verb.Run([flags] { return Render(*flags); });
}

}  // namespace arena
