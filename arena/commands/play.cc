#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <future>

#include "arena/commands/commands.h"
#include "arena/real_time.h"
#include "arena/view/session.h"
#include "cli/sources/service_options.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "media/size.h"

namespace arena {
namespace {

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct PlayFlags {
  reel::ServiceOptions service;
  std::string connect;
  std::string name = "player";
  std::string match;
  std::string size = "1280x720";
  int64_t bots = 11;
  double seconds = 600;
};

std::string DefaultStore() {
  std::filesystem::path data = EnvironmentVariable("XDG_DATA_HOME");
  if (data.empty()) data = std::filesystem::path(EnvironmentVariable("HOME")) / ".local/share";
  return data / "reel/arena";
}

absl::Status Join(const std::string& server, const PlayFlags& flags, reel::Service& replays,
                  Window& window) {
  REEL_ASSIGN_OR_RETURN(
      const Connection connection,
      Connection::Open({.server = server, .name = flags.name, .replays = &replays}));
  return PlayInWindow(*connection.client, window, reel::Warn);
}

absl::Status HostAndJoin(const PlayFlags& flags, reel::Service& service, Window& window) {
  REEL_ASSIGN_OR_RETURN(const std::string match, NewMatchId(service, flags.match));
  const auto bots = static_cast<int>(flags.bots);
  REEL_ASSIGN_OR_RETURN(
      const std::unique_ptr<HostedMatch> hosted,
      HostedMatch::Open("127.0.0.1:0", {.match = match, .seats = bots + 1, .replays = &service},
                        bots, service.NewSink()));
  std::atomic<bool> over = false;
  std::future<absl::Status> hosting = std::async(std::launch::async, [&] {
    return hosted->Run([&](Tick tick) { return over || tick + 1 >= Ticks(flags.seconds); },
                       reel::Warn);
  });
  absl::Status status = Join(hosted->address(), flags, service, window);
  over = true;
  status.Update(hosting.get());
  if (status.ok()) {
    fmt::print("Recorded match {}{}.\n", reel::Quoted(match),
               flags.service.data.empty() ? "" : " in " + flags.service.data);
  }
  return status;
}

absl::Status Play(PlayFlags flags) {
  const bool hosts = flags.connect.empty();
  if (!hosts) REEL_RETURN_IF_ERROR(CheckAddress("--connect", flags.connect));
  if (hosts && flags.service.server.empty() && flags.service.data.empty()) {
    flags.service.data = DefaultStore();
  }
  REEL_ASSIGN_OR_RETURN(const reel::Size size, reel::Size::Parse(flags.size));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Window> window,
                        Window::Open("Arena", size.width, size.height));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::Service> service,
                        flags.service.Open(/*create=*/hosts));
  if (hosts) return HostAndJoin(flags, *service, *window);
  return Join(flags.connect, flags, *service, *window);
}

}  // namespace

void AddPlay(reel::Command& program) {
  const auto flags = std::make_shared<PlayFlags>();
  reel::Command verb =
      program.Subcommand("play", "Play in a window, against bots or on a game server");
  verb.Add(
      "--connect", "HOST:PORT", flags->connect,
      "The game server; by default it starts its own, and records to ~/.local/share/reel/arena");
  verb.Add("--name", "NAME", flags->name, "What to be called");
  verb.Add("--bots", "N", flags->bots, "How many bots its own server has")
      .Between(0, kMaxSeats - 1);
  verb.Add("--seconds", "S", flags->seconds, "How long its own server's match lasts")
      .Between(0.1, 86'400);
  verb.Add("--match", "ID", flags->match,
           "The id of its own server's match; by default, a new one");
  verb.Add("--size", "WxH", flags->size, "The window's size");
  flags->service.AddTo(verb);
  verb.Examples(
      {"arena play", "arena play --connect 10.0.0.5:7430 --server 10.0.0.5:7420 --name ann"},
      HumanController::kHelp);
  verb.Run([flags] { return Play(*flags); });
}

}  // namespace arena
