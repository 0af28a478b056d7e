// What a cluster costs beside one node, and how soon it records again after a loss.
#include <csignal>
#include <deque>
#include <thread>

#include "core/base/status.h"
#include "reel/client.h"
#include "reel/recorder.h"
#include "tools/bench/bench.h"
#include "tools/bench/live_load.h"

namespace reel::bench {
namespace {

struct ClusterFlags {
  LoadShape shape;
  int64_t rounds = 5;
  bool json = false;
};

// Kills a reeld, or the NATS server that leads shard 0, and gives the time until every match has
// had a later tick acknowledged.
absl::StatusOr<double> SecondsToResume(bool lose_leader) {
  constexpr int kMatches = 48;  // Enough that every shard has some through every node.
  const TemporaryDirectory temporary;
  const ClusterFiles files{temporary / "cluster"};
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ServerProcess> cluster,
                        ServerProcess::StartCluster(files, {}));
  MatchHeader header{.game = "bench", .tick_rate = 10};
  const auto x = header.schema.Add<int64_t>("body", "x");
  std::deque<Recorder> recorders;
  for (int i = 0; i < kMatches; ++i) {
    const auto address = [&](int step) {
      return files.Grpc(ClusterFiles::kNodes.at((i + step) % 3));
    };
    header.id = std::to_string(i);
    recorders.emplace_back(header,
                           Connect(address(0) + "," + address(1) + "," + address(2))->NewSink());
  }
  const auto play = [&](Tick tick) {
    absl::Status status;
    for (Recorder& recorder : recorders) {
      recorder.Set(1, x, tick);
      status.Update(recorder.Commit(tick));
    }
    for (Recorder& recorder : recorders) status.Update(recorder.Flush());
    return status;
  };
  REEL_RETURN_IF_ERROR(play(0));
  const pid_t victim = files.Pid(lose_leader ? files.LeaderOf(0) : "reeld-a");
  if (victim <= 0 || kill(victim, SIGKILL) != 0) return NotFound("cannot find whom to kill");
  const double start = Seconds();
  REEL_RETURN_IF_ERROR(play(1));
  const double seconds = Seconds() - start;
  recorders.clear();
  cluster->Stop();
  return seconds;
}

double IdleCores(const ServerProcess& server) {
  constexpr std::chrono::seconds kToSettle(3);
  constexpr std::chrono::seconds kToMeasure(10);
  std::this_thread::sleep_for(kToSettle);
  const double before = server.cpu_seconds();
  std::this_thread::sleep_for(kToMeasure);
  return (server.cpu_seconds() - before) / kToMeasure.count();
}

absl::Status MeasureCluster(const ClusterFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded, flags.shape.Encode());
  Table costs;
  for (const std::string name : {"one_node", "cluster"}) {
    const TemporaryDirectory files;
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<LoadTarget> target,
                          name == "cluster" ? LoadTarget::StartCluster(encoded, files / name)
                                            : LoadTarget::StartReeld(encoded, files / name, {}));
    const double idle_cores = IdleCores(target->server());
    REEL_ASSIGN_OR_RETURN(Figures figures, MeasureLoad(encoded, *target, flags.shape));
    figures.emplace_back("idle_cores", idle_cores);
    costs.emplace_back(name, std::move(figures));
    target->server().Stop();
  }
  Figures& losses = costs.back().second;
  for (const std::string lost : {"reeld", "leader"}) {
    if (flags.rounds == 0) break;
    std::vector<double> seconds(flags.rounds);
    for (double& one : seconds) {
      REEL_ASSIGN_OR_RETURN(one, SecondsToResume(lost == "leader"));
    }
    losses.emplace_back("without_" + lost + "_median_s", Percentile(seconds, 50));
    losses.emplace_back("without_" + lost + "_worst_s", Percentile(seconds, 100));
  }
  Print(costs, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddCluster(Command& program) {
  const auto flags = std::make_shared<ClusterFlags>();
  Command verb =
      program.Subcommand("cluster", "Record on a cluster, beside one node, and break it");
  flags->shape.AddTo(verb);
  verb.Add("--rounds", "N", flags->rounds, "How many times to lose each").Between(0, 100);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench cluster --matches 500"});
  verb.Run([flags] { return MeasureCluster(*flags); });
}

}  // namespace reel::bench
