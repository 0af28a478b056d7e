#include <cstdio>

#include "arena/commands/commands.h"
#include "arena/real_time.h"
#include "cli/sources/service_options.h"
#include "core/base/status.h"

namespace arena {
namespace {

struct ServerFlags {
  reel::ServiceOptions service;
  std::string listen = kDefaultGameServer;
  std::string match;
  int64_t players = 12;
  int64_t threads = 1;
  int64_t bots = 0;
  double seconds = 600;
};

absl::Status Serve(const ServerFlags& flags) {
  REEL_RETURN_IF_ERROR(CheckAddress("--listen", flags.listen));
  if (flags.bots > flags.players) {
    return reel::WrongUsage(
        fmt::format("there are {} seats, so no room for {} bots", flags.players, flags.bots));
  }
  Interrupted();  // Installs the signal handlers.
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<reel::Service> service,
                        flags.service.Open(/*create=*/true));
  REEL_ASSIGN_OR_RETURN(const std::string match, NewMatchId(*service, flags.match));
  absl::Status reached = CheckService(*service, match);
  // Waiting would mend none of these.
  if (absl::IsUnauthenticated(reached) || absl::IsPermissionDenied(reached) ||
      absl::IsFailedPrecondition(reached)) {
    return reached;
  }
  if (!reached.ok()) {
    reel::Warn("there will be no kill cams until the replay service answers: " +
               reel::Message(reached));
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<HostedMatch> hosted,
                        HostedMatch::Open(flags.listen,
                                          {.match = match,
                                           .seats = static_cast<int>(flags.players),
                                           .replays = service.get(),
                                           .threads = static_cast<int>(flags.threads)},
                                          static_cast<int>(flags.bots), service->NewSink()));
  fmt::print("arena ready udp={} match={}\n", hosted->address(), match);
  std::fflush(stdout);
  return hosted->Run([&](Tick tick) { return Interrupted() || tick + 1 >= Ticks(flags.seconds); },
                     reel::Warn);
}

}  // namespace

void AddServer(reel::Command& program) {
  const auto flags = std::make_shared<ServerFlags>();
  reel::Command verb = program.Subcommand("server", "Host one match over UDP, and record it");
  verb.Add("--listen", "HOST:PORT", flags->listen,
           "Where players connect; port 0 picks a free one");
  verb.Add("--players", "N", flags->players, "How many seats").Between(1, kMaxSeats);
  verb.Add("--bots", "N", flags->bots, "How many of them to fill with bots").Between(0, kMaxSeats);
  verb.Add("--seconds", "S", flags->seconds, "How long the match lasts, unless it is interrupted")
      .Between(0.1, 86'400);
  verb.Add("--threads", "N", flags->threads, "How many run the server's systems").Between(1, 64);
  verb.Add("--match", "ID", flags->match, "The match's id; by default, a new one");
  flags->service.AddTo(verb);
  verb.Examples(
      {"arena server --server 127.0.0.1:7420", "arena server --listen 0.0.0.0:7430 --bots 8"});
  verb.Run([flags] { return Serve(*flags); });
}

}  // namespace arena
