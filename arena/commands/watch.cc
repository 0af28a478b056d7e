#include "arena/commands/commands.h"
#include "arena/commands/replay_selection.h"
#include "arena/view/replay_viewer.h"
#include "arena/view/window.h"
#include "core/base/status.h"
#include "media/playing.h"
#include "media/size.h"

namespace arena {
namespace {

struct WatchFlags {
  ScreeningOptions screening;
  std::string size = "1280x720";
};

absl::Status Watch(const WatchFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const reel::Size size, reel::Size::Parse(flags.size));
  REEL_ASSIGN_OR_RETURN(const Screening screening, flags.screening.Open());
  const reel::OpenedSource& opened = screening.opened;
  reel::Player player = screening.PlayOrSpectate();
  // So that what cannot play opens no window.
  REEL_RETURN_IF_ERROR(reel::PlayOn(player, 0).status());
  REEL_ASSIGN_OR_RETURN(std::vector<reel::Event> kills,
                        opened.source->Events({opened.match(), std::string(reel::kKill)}));
  std::erase_if(kills, [&](const reel::Event& kill) {
    return kill.tick < player.clip().ticks.from || kill.tick > player.clip().ticks.to;
  });

  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<Window> window,
      Window::Open("Arena: " + reel::Printable(opened.match()), size.width, size.height));
  Theatre theatre(player, std::move(kills), screening.viewpoint);
  for (Time last = reel::engine::Now();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (!Window::Closes(event)) {
        theatre.On(event, window->size());
        continue;
      }
      REEL_RETURN_IF_ERROR(player.status());
      return screening.ReportDamage(player);
    }
    const Time now = reel::engine::Now();
    window->Show(theatre.Advance(
        std::chrono::duration<double>(now - std::exchange(last, now)).count(), window->aspect()));
  }
}

}  // namespace

void AddWatch(reel::Command& program) {
  const auto flags = std::make_shared<WatchFlags>();
  reel::Command verb = program.Subcommand(
      "watch", "Play a match, live or not, or a clip in a window, with a timeline");
  flags->screening.AddTo(verb);
  verb.Add("--size", "WxH", flags->size, "The window's size");
  verb.Examples({"arena watch demo --data replays", "arena watch death.reel --camera follow"},
                Theatre::kHelp);
  verb.Run([flags] { return Watch(*flags); });
}

}  // namespace arena
