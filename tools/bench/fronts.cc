// HTTP beside gRPC: what each costs the service, and what it costs the game's thread.
#include <array>
#include <chrono>
#include <deque>
#include <numeric>
#include <random>
#include <thread>

#include "core/base/status.h"
#include "reel/client.h"
#include "reel/recorder.h"
#include "tools/bench/bench.h"
#include "tools/bench/kill_cam_load.h"
#include "tools/bench/live_load.h"

namespace reel::bench {
namespace {

constexpr std::array kFronts = {LoadTarget::Front::kGrpc, LoadTarget::Front::kHttp};

struct FrontsFlags {
  LoadShape shape;
  bool json = false;
};

// Adds those of the figures whose names start with one of the prefixes.
void AddChosen(const Figures& from, std::initializer_list<std::string_view> prefixes, Figures& to) {
  for (const auto& figure : from) {
    for (const std::string_view prefix : prefixes) {
      if (figure.first.starts_with(prefix)) to.push_back(figure);
    }
  }
}

absl::StatusOr<Figures> MeasureService(const EncodedMatch& encoded, LoadTarget::Front front,
                                       const LoadShape& shape) {
  constexpr size_t kMatches = 500;
  const TemporaryDirectory files;
  Figures figures;
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<LoadTarget> target,
                        LoadTarget::StartReeld(encoded, files / "live", {.front = front}));
  REEL_ASSIGN_OR_RETURN(const Figures recording, MeasureLoad(encoded, *target, shape));
  AddChosen(recording, {"cpu_us", "acknowledgement_p"}, figures);

  target.reset();
  REEL_ASSIGN_OR_RETURN(target,
                        LoadTarget::StartReeld(encoded, files / "kill-cams", {.front = front}));
  REEL_RETURN_IF_ERROR(FillToKillCams(encoded, *target, kMatches));
  REEL_ASSIGN_OR_RETURN(const Figures kill_cams, FetchKillCams(encoded, *target, kMatches));
  AddChosen(kill_cams, {"cpu_us", "first_response_p"}, figures);
  return figures;
}

// One game records the same match over both fronts at once, so that both meet the same machine. It
// gives each front's time for each tick, in microseconds.
absl::StatusOr<std::array<std::vector<double>, 2>> MeasureGameThread(double seconds) {
  REEL_ASSIGN_OR_RETURN(const ArenaSteps match, ArenaSteps::Simulate(seconds));
  const TemporaryDirectory files;
  std::vector<std::unique_ptr<LoadTarget>> services;
  std::deque<Recorder> recorders;
  const EncodedMatch no_load;
  for (const LoadTarget::Front front : kFronts) {
    REEL_ASSIGN_OR_RETURN(services.emplace_back(),
                          LoadTarget::StartReeld(no_load, files / std::to_string(recorders.size()),
                                                 {.with_tokens = false, .front = front}));
    const std::string scheme = front == LoadTarget::Front::kHttp ? "http://" : "";
    recorders.emplace_back(match.header,
                           Connect(scheme + services.back()->server().address())->NewSink());
  }

  std::array<std::vector<double>, 2> times_us;
  std::mt19937 random(1);
  const auto start = std::chrono::steady_clock::now();
  for (const Step& step : match.steps) {
    std::this_thread::sleep_until(
        start +
        std::chrono::duration<double>(static_cast<double>(step.tick) / match.header.tick_rate));
    // Whichever goes first finds the caches cold.
    const size_t first = random() % 2;
    for (const size_t front : {first, 1 - first}) {
      const double before = Seconds(CLOCK_THREAD_CPUTIME_ID);
      recorders[front].On(kMainTrack) = step.tracks[kMainTrack];
      REEL_RETURN_IF_ERROR(recorders[front].Commit(step.tick));
      times_us[front].push_back(1e6 * (Seconds(CLOCK_THREAD_CPUTIME_ID) - before));
    }
  }
  for (Recorder& recorder : recorders) REEL_RETURN_IF_ERROR(recorder.Flush());
  return times_us;
}

absl::Status CompareFronts(const FrontsFlags& flags) {
  REEL_ASSIGN_OR_RETURN(const EncodedMatch encoded, flags.shape.Encode());
  REEL_ASSIGN_OR_RETURN(const auto game_us, MeasureGameThread(flags.shape.seconds));
  Table table = {{"grpc", {}}, {"http", {}}};
  for (size_t i = 0; i < kFronts.size(); ++i) {
    Figures& figures = table[i].second;
    REEL_ASSIGN_OR_RETURN(figures, MeasureService(encoded, kFronts[i], flags.shape));
    figures.emplace_back("game_tick_mean_us", std::reduce(game_us[i].begin(), game_us[i].end()) /
                                                  static_cast<double>(game_us[i].size()));
    figures.emplace_back("game_tick_p99_us", Percentile(game_us[i], 99));
  }
  Print(table, flags.json);
  return absl::OkStatus();
}

}  // namespace

void AddFronts(Command& program) {
  const auto flags = std::make_shared<FrontsFlags>();
  Command verb = program.Subcommand("fronts", "Record and serve kill cams over HTTP, beside gRPC");
  flags->shape.AddTo(verb);
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench fronts", "reel-bench fronts --each 10"});
  verb.Run([flags] { return CompareFronts(*flags); });
}

}  // namespace reel::bench
