// Systems in order and side by side, and a client's budget against the clock.
#include <array>
#include <thread>

#include "arena/client/systems.h"
#include "arena/shared/level.h"
#include "core/base/status.h"
#include "engine/workers.h"
#include "tools/bench/bench.h"
#include "tools/bench/table.h"

namespace reel::bench {
namespace {

using engine::System;
using engine::View;
using engine::World;

struct EngineFlags {
  int64_t entities = 20'000;
  int64_t threads = std::thread::hardware_concurrency();
  bool json = false;
};

constexpr int kEngineTicks = 200;

// Four independent systems each collide one kind of particle with Arena's level. A fifth reads all
// four kinds, and so must wait for them.
template <int kKind>
struct Particle {
  arena::Body body;
};
struct Sum {
  int64_t heights = 0;
};

template <int kKind>
void MoveParticles(View<Particle<kKind>> particles) {
  constexpr int kJumpSpeed = 120;
  for (auto [entity, particle] : particles) {
    auto& rising = particle.body.velocity.z;
    rising = rising == 0 ? kJumpSpeed : rising - arena::kGravity;
    arena::Level().Slide(arena::PlayerBox({}), particle.body);
  }
}

void SumHeights(
    View<const Particle<0>, const Particle<1>, const Particle<2>, const Particle<3>> particles,
    engine::Singleton<Sum> sum) {
  for (auto [entity, a, b, c, d] : particles) {
    sum->heights += a.body.position.z + b.body.position.z + c.body.position.z + d.body.position.z;
  }
}

// Times the systems on one thread and on several. The two take turns, so that whatever else slows
// the machine slows both.
absl::Status TimeTicks(int64_t entities, int64_t threads, Figures& figures) {
  const std::array systems = {System::Of<MoveParticles<0>>("0"), System::Of<MoveParticles<1>>("1"),
                              System::Of<MoveParticles<2>>("2"), System::Of<MoveParticles<3>>("3"),
                              System::Of<SumHeights>("gather")};
  std::array<World, 2> worlds;
  for (int32_t i = 0; i < entities; ++i) {
    const arena::Body body{{i % 199 * 100 - 10'000, i % 331 * 100 - 16'000, 6000},
                           {i % 7, i % 11, 1}};
    for (World& world : worlds) {
      world.Create(Particle<0>{body}, Particle<1>{body}, Particle<2>{body}, Particle<3>{body});
    }
  }
  std::array<engine::Workers, 2> workers = {engine::Workers(1),
                                            engine::Workers(static_cast<int>(threads))};
  std::array<std::vector<double>, 2> times_us;
  for (int turn = 0; turn < 2 * kEngineTicks; ++turn) {
    const double start = Seconds();
    workers.at(turn % 2).RunTick(systems, worlds.at(turn % 2));
    times_us.at(turn % 2).push_back(1e6 * (Seconds() - start));
  }
  if (worlds[0].singleton<Sum>().heights != worlds[1].singleton<Sum>().heights) {
    return DataLoss("the systems gave another result side by side");
  }
  figures.emplace_back(fmt::format("{}_in_order_us", entities), Percentile(times_us[0], 50));
  figures.emplace_back(fmt::format("{}_side_by_side_us", entities), Percentile(times_us[1], 50));
  return absl::OkStatus();
}

// Gives the median milliseconds a frame of the client's budgeted systems, with more remote players
// than the usual budget covers.
absl::StatusOr<double> TimeUpkeep(int64_t allowance) {
  constexpr EntityId kRemotePlayers = 4000;
  World server;
  for (EntityId id = 1; id <= kRemotePlayers; ++id) {
    server.Create(engine::Replica{id}, arena::Identity(), arena::Body(), arena::Aim(),
                  arena::Health{1});
  }
  Frame frame(arena::Replicator().schema());
  Delta delta;
  arena::Replicator().Capture(server, frame, delta);
  Timeline timeline(1);
  for (const Tick tick : {0, 1}) {
    REEL_RETURN_IF_ERROR(frame.Apply(tick, delta));
    timeline.Push(frame);
  }
  std::vector<double> times_ms(kEngineTicks);
  double* time = nullptr;
  std::vector<System> systems(arena::ClientSystems().begin(), arena::ClientSystems().end());
  for (System& system : systems) {
    if (std::ranges::count(system.access, engine::Access::To<engine::Budget>()) == 0) continue;
    system.run = [&time, run = system.run](World& world) {
      const double start = Seconds();
      run(world);
      *time += 1000 * (Seconds() - start);
    };
  }
  engine::ClientWorld client(arena::Replicator(), systems);
  client.world().singleton<engine::Budget>() = engine::Budget(allowance);
  for (double& one : times_ms) {
    time = &one;
    client.Step(timeline, 0.5);
  }
  return Percentile(times_ms, 50);
}

absl::Status MeasureEngine(const EngineFlags& flags) {
  Figures figures;
  for (const int64_t entities : {int64_t{12}, flags.entities}) {
    REEL_RETURN_IF_ERROR(TimeTicks(entities, flags.threads, figures));
  }
  for (const auto& [name, allowance] :
       {std::pair("upkeep_unbudgeted_us", INT64_MAX),
        {"upkeep_budgeted_us", engine::Budget::kDefaultAllowance}}) {
    REEL_ASSIGN_OR_RETURN(const double ms, TimeUpkeep(allowance));
    figures.emplace_back(name, 1000 * ms);
  }
  Print({{"median", figures}}, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddEngine(Command& program) {
  const auto flags = std::make_shared<EngineFlags>();
  Command verb = program.Subcommand("engine", "Time systems side by side, and a client's budget");
  verb.Add("--entities", "N", flags->entities, "How many in the large world").Between(13, 1e6);
  verb.Add("--threads", "N", flags->threads, "How many to run systems on").Between(1, 256);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench engine --threads 4"});
  verb.Run([flags] { return MeasureEngine(*flags); });
}

}  // namespace reel::bench
