#include "arena/commands/commands.h"
#include "arena/commands/replay_selection.h"
#include "arena/view/replay_viewer.h"
#include "arena/view/window.h"
#include "core/base/status.h"
#include "media/advance_blocking.h"
#include "media/size.h"

namespace arena {
namespace {

struct WatchFlags {
  ReplayOptions replay;
  std::string size = "1280x720";
};

// Returns when the window is closed.
void RunViewer(ReplayViewer& viewer, Window& window) {
  Time last = reel::engine::Now();
  while (true) {
    SDL_Event event;
    while (SDL_PollEvent(&event) != 0) {
      if (Window::IsCloseRequest(event)) return;
      viewer.HandleEvent(event, window.size());
    }
    const Time now = reel::engine::Now();
    const double seconds = std::chrono::duration<double>(now - last).count();
    last = now;
    window.Show(viewer.Advance(seconds, window.aspect()));
  }
}

absl::Status Watch(const WatchFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const reel::Size size, reel::Size::Parse(flags.size));
  REEL_ASSIGN_OR_RETURN(const ReplaySelection selection, flags.replay.Open());
  const reel::OpenedSource& opened = selection.opened;
  reel::Player player = selection.PlayOrSpectate();
  // This comes first so that no window opens for a recording that cannot be played.
  REEL_RETURN_IF_ERROR(reel::AdvanceBlocking(player, 0).status());
  REEL_ASSIGN_OR_RETURN(std::vector<reel::Event> kills,
                        opened.source->Events({opened.match(), std::string(reel::kKill)}));
  std::erase_if(kills, [&](const reel::Event& kill) {
    return kill.tick < player.clip().ticks.from || kill.tick > player.clip().ticks.to;
  });

  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Window> window,
      Window::Open("Arena: " + reel::Printable(opened.match()), size.width, size.height));
  ReplayViewer viewer(player, std::move(kills), selection.viewpoint);
  RunViewer(viewer, *window);
  REEL_RETURN_IF_ERROR(player.status());
  return selection.ReportDamage(player);
}

}  // namespace

void AddWatch(reel::Command& program) {
  const auto flags = std::make_shared<WatchFlags>();
  reel::Command verb = program.Subcommand(
      "watch", "Play a match, live or not, or a clip in a window, with a timeline");
  flags->replay.AddTo(verb);
  verb.Add("--size", "WxH", flags->size, "The window's size");
  verb.Examples({"arena watch demo --data replays", "arena watch death.reel --camera follow"},
                ReplayViewer::kHelp);
  verb.Run([flags] { return Watch(*flags); });
}

}  // namespace arena
