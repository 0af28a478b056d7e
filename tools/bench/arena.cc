#include <thread>

#include "nlohmann/json.hpp"

#include "arena/client/scene.h"
#include "arena/real_time.h"
#include "arena/view/hud.h"
#include "arena/view/picture_builder.h"
#include "cli/sources/service_options.h"
#include "core/base/status.h"
#include "tools/bench/bench.h"

namespace reel::bench {
namespace {

using engine::Now;

struct ArenaFlags {
  ServiceOptions service;
  double seconds = 60;
  bool json = false;
};

// Each in milliseconds on the wall's clock.
struct Timings {
  std::vector<double> server_ticks;
  std::vector<double> live_frames;
  std::vector<double> starting_frames;  // From the death until the replay world has been drawn.
  std::vector<double> replay_frames;
};

// Times all of a client's frame, except the work of the graphics card.
void RunFrame(arena::Bots::Member& member, Timings& timings) {
  arena::Client& client = *member.connection.client;
  const bool was_replaying = client.replay() != nullptr;
  const double start = Seconds();
  client.Update(Now(), member.bot);
  client.Present(member.bot);
  client.PlayKillCam(arena::kTickSeconds);
  const arena::Scene scene =
      arena::Scene::Of(client.replay() != nullptr ? *client.replay() : client.live());
  arena::Picture picture = arena::BuildPicture(scene, 16.0F / 9);
  AddHud(picture, scene);
  const double milliseconds = 1000 * (Seconds() - start);
  if (was_replaying) {
    timings.replay_frames.push_back(milliseconds);
  } else if (client.in_kill_cam()) {
    timings.starting_frames.push_back(milliseconds);
  } else {
    timings.live_frames.push_back(milliseconds);
  }
}

absl::StatusOr<Timings> PlayArena(const ArenaFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Service> service,
                        flags.service.Open(/*create=*/true));
  REEL_RETURN_IF_ERROR(service->List({}).status());
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<engine::Socket> socket,
                        engine::OpenUdp("127.0.0.1:0"));
  arena::Server server({.match = fmt::format("bench-{:x}", arena::SecureRandom())}, *socket,
                       service->NewSink());
  REEL_ASSIGN_OR_RETURN(arena::Bots bots, arena::Bots::Connect({.server = socket->address(),
                                                                .replays = service.get()},
                                                               kArenaPlayers, 1));
  Timings timings;
  for (engine::FrameClock clock; clock.tick() < arena::Ticks(flags.seconds);) {
    clock.Advance(Now());
    if (!clock.Take()) {
      std::this_thread::sleep_for(clock.until_next());
      continue;
    }
    const double start = Seconds();
    server.Receive(Now());
    REEL_RETURN_IF_ERROR(server.Step(Now()));
    timings.server_ticks.push_back(1000 * (Seconds() - start));
    for (arena::Bots::Member& member : bots.members()) RunFrame(member, timings);
  }
  REEL_RETURN_IF_ERROR(bots.status());
  REEL_RETURN_IF_ERROR(server.EndRecording());
  REEL_RETURN_IF_ERROR(server.recorder().Flush());
  if (timings.replay_frames.empty()) {
    return FailedPrecondition("no kill cam was played; give it more --seconds");
  }
  return timings;
}

absl::Status MeasureArena(const ArenaFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const Timings timings, PlayArena(flags));
  nlohmann::ordered_json json;
  if (!flags.json) {
    fmt::print("{:<22} {:>7} {:>10} {:>8} {:>8}\n", "", "count", "median ms", "p99 ms", "most ms");
  }
  for (const auto& [name, times] : {std::pair("server_tick", &timings.server_ticks),
                                    {"live_frame", &timings.live_frames},
                                    {"kill_cam_start_frame", &timings.starting_frames},
                                    {"kill_cam_frame", &timings.replay_frames}}) {
    const double median = Percentile(*times, 50);
    const double p99 = Percentile(*times, 99);
    const double most = Percentile(*times, 100);
    json[name] = {
        {"count", times->size()}, {"median_ms", median}, {"p99_ms", p99}, {"most_ms", most}};
    if (!flags.json) {
      fmt::print("{:<22} {:>7} {:>10.3f} {:>8.3f} {:>8.3f}\n", name, times->size(), median, p99,
                 most);
    }
  }
  if (flags.json) fmt::print("{}\n", json.dump());
  return absl::OkStatus();
}

}  // namespace

void AddArena(Command& program) {
  const auto flags = std::make_shared<ArenaFlags>();
  Command verb = program.Subcommand(
      "arena", "Time a 12-player server's ticks and its clients' frames, over UDP");
  verb.Add("--seconds", "S", flags->seconds, "How long to play, on the wall's clock")
      .Between(1, 3600);
  flags->service.AddTo(verb);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench arena --server 127.0.0.1:7420"});
  verb.Run([flags] { return MeasureArena(*flags); });
}

}  // namespace reel::bench
