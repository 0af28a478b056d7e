#include <unistd.h>

#include <filesystem>
#include <random>

#include "nlohmann/json.hpp"

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/codec/clip_reader.h"
#include "core/file/file_sink.h"
#include "media/advance_blocking.h"
#include "media/overview_renderer.h"
#include "reel/file.h"
#include "tools/bench/bench.h"

namespace reel::bench {
namespace {

constexpr double kHour = 3600;
constexpr int kSeekPlaces = 200;
constexpr int kTurns = 3;  // Seeks to each place. The median is kept, to leave out noise.
constexpr double kSteppedSeconds = 120;
constexpr double kRenderedSeconds = 60;

struct PlaybackFlags {
  std::vector<std::string> traces;
  bool json = false;
};

// Repeats a match until it has lasted an hour.
class LoopingReader final : public StepReader {
 public:
  LoopingReader(std::string path, FileSteps first)
      : path_(std::move(path)), header_(first.reader->header()), lap_(std::move(first)) {}

  const MatchHeader& header() const override { return header_; }

  absl::StatusOr<bool> Next(Step& step) override {
    REEL_ASSIGN_OR_RETURN(bool more, lap_.reader->Next(step));
    if (!more && last_) {
      REEL_ASSIGN_OR_RETURN(lap_, OpenFileSteps(path_));
      REEL_ASSIGN_OR_RETURN(more, lap_.reader->Next(step));
      step.on(kMainTrack).MakeKeyframe();
      shift_ = *last_ + 1 - step.tick;
    }
    if (!last_) shift_ = -step.tick;
    step.tick += shift_;
    last_ = step.tick;
    return more && step.tick < header_.TicksIn(kHour);
  }

 private:
  std::string path_;
  MatchHeader header_;
  FileSteps lap_;
  Tick shift_ = 0;
  std::optional<Tick> last_;
};

absl::StatusOr<double> Milliseconds(const std::function<absl::Status()>& work) {
  const double start = Seconds();
  REEL_RETURN_IF_ERROR(work());
  return 1e3 * (Seconds() - start);
}

// Gives the milliseconds that each window takes to become frames, when decoded straight through.
absl::StatusOr<std::vector<double>> TimeWindows(Source& file) {
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<ClipReader> reader, ClipReader::Open(file.Read({})));
  Frame frame(reader->header().schema);
  std::vector<double> windows;
  Step step;
  while (true) {
    const double start = Seconds();
    REEL_ASSIGN_OR_RETURN(const bool more, reader->Next(step));
    if (!more) return windows;
    REEL_RETURN_IF_ERROR(frame.Apply(step.tick, step.on(kMainTrack)));
    if (step.on(kMainTrack).keyframe()) windows.emplace_back();
    windows.back() += 1e3 * (Seconds() - start);
  }
}

// Gives the milliseconds from each seek until its frame. Each lands far from the one before.
absl::StatusOr<std::vector<double>> TimeSeeks(Source& file, Tick last) {
  Player player(file, {});
  REEL_RETURN_IF_ERROR(AdvanceBlocking(player, 0).status());
  std::vector<std::vector<double>> turns(kSeekPlaces);
  for (int turn = 0; turn < kTurns; ++turn) {
    std::mt19937_64 random(1);
    for (std::vector<double>& times : turns) {
      const auto tick = static_cast<double>(random() % (last + 1));
      REEL_ASSIGN_OR_RETURN(times.emplace_back(), Milliseconds([&] {
                              player.Seek(tick);
                              return AdvanceBlocking(player, 0).status();
                            }));
      if (player.tick() != tick) {
        return DataLoss("a seek to tick {} landed on {}", tick, player.tick());
      }
    }
  }
  std::vector<double> medians(turns.size());
  std::ranges::transform(turns, medians.begin(),
                         [](const std::vector<double>& times) { return Percentile(times, 50); });
  return medians;
}

// The microseconds that a step takes on average, fetching and decoding included.
absl::StatusOr<double> TimeStepping(Source& file, TickRange ticks, int direction) {
  Player player(file, {});
  player.Seek(static_cast<double>(direction > 0 ? ticks.from : ticks.to));
  REEL_RETURN_IF_ERROR(AdvanceBlocking(player, 0).status());
  const double start = Seconds();
  int steps = 0;
  const auto first = static_cast<double>(ticks.from);
  const auto last = static_cast<double>(ticks.to);
  while (player.tick() >= first && player.tick() <= last) {
    player.Step(direction);
    REEL_ASSIGN_OR_RETURN(const bool more, AdvanceBlocking(player, 0));
    if (!more) break;
    ++steps;
  }
  return 1e6 * (Seconds() - start) / steps;
}

absl::Status RenderOverview(Source& file, const MatchInfo& match, TickRange ticks) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / fmt::format("reel-bench-{}.mp4", getpid());
  const auto no_level = [](Tick /*tick*/) { return std::vector<Triangle>(); };
  REEL_ASSIGN_OR_RETURN(OverviewRenderer overview,
                        OverviewRenderer::Open(file, match.header.id, no_level));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<VideoWriter> video,
                        VideoWriter::Create(path, Size{1280, 720}, kRenderedSeconds));
  const std::string subject = match.players.empty() ? "" : match.players.front().player;
  REEL_RETURN_IF_ERROR(overview.Render({ticks, subject}, *video).status());
  REEL_RETURN_IF_ERROR(video->Commit());
  remove(path);
  return absl::OkStatus();
}

absl::StatusOr<nlohmann::ordered_json> MeasurePlayback(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(FileSteps first, OpenFileSteps(path));
  LoopingReader looped(path, std::move(first));
  REEL_ASSIGN_OR_RETURN(std::string bytes, EncodeAsReel(looped));
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> file, OpenBytes(std::move(bytes), path));
  REEL_ASSIGN_OR_RETURN(const MatchInfo match, file->Info(""));
  const auto from_the_middle = [&](double seconds) {
    return TickRange{match.ticks->to / 2, match.ticks->to / 2 + match.header.TicksIn(seconds)};
  };

  REEL_ASSIGN_OR_RETURN(const std::vector<double> windows, TimeWindows(*file));
  REEL_ASSIGN_OR_RETURN(const std::vector<double> seeks, TimeSeeks(*file, match.ticks->to));
  REEL_ASSIGN_OR_RETURN(const double forward,
                        TimeStepping(*file, from_the_middle(kSteppedSeconds), /*direction=*/1));
  REEL_ASSIGN_OR_RETURN(const double back,
                        TimeStepping(*file, from_the_middle(kSteppedSeconds), /*direction=*/-1));
  REEL_ASSIGN_OR_RETURN(const double film, Milliseconds([&] {
                          return RenderOverview(*file, match, from_the_middle(kRenderedSeconds));
                        }));
  return nlohmann::ordered_json{{"match", match.header.id},
                                {"window_median_ms", Percentile(windows, 50)},
                                {"window_p99_ms", Percentile(windows, 99)},
                                {"seek_median_ms", Percentile(seeks, 50)},
                                {"seek_p99_ms", Percentile(seeks, 99)},
                                {"step_forward_us", forward},
                                {"step_back_us", back},
                                {"overview_speed", 1e3 * kRenderedSeconds / film}};
}

absl::Status RunPlayback(const PlaybackFlags& flags) {
  nlohmann::ordered_json results = nlohmann::ordered_json::array();
  if (!flags.json) {
    fmt::print("{:<20}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}{:>12}\n", "match", "window, ms",
               "its p99", "seek, ms", "its p99", "forward, us", "back, us", "720p, times");
  }
  for (const std::string& trace : flags.traces) {
    REEL_ASSIGN_OR_RETURN(results.emplace_back(), MeasurePlayback(trace));
    if (flags.json) continue;
    for (const nlohmann::ordered_json& value : results.back()) {
      if (value.is_string()) {
        fmt::print("{:<20}", Printable(value.get<std::string>()));
      } else {
        fmt::print("{:>12.2f}", value.get<double>());
      }
    }
    fmt::print("\n");
  }
  if (flags.json) fmt::print("{}\n", results.dump());
  return absl::OkStatus();
}

}  // namespace

void AddPlayback(Command& program) {
  const auto flags = std::make_shared<PlaybackFlags>();
  Command verb = program.Subcommand(
      "playback", "Time seeking, stepping and drawing, in a match looped to an hour");
  verb.Add("TRACES", "", flags->traces, "Traces or .reel files").Required();
  verb.Flag("--json", flags->json, "Print one JSON value");
  verb.Examples({"reel-bench playback traces/*.jsonl.zst"});
  verb.Run([flags] { return RunPlayback(*flags); });
}

}  // namespace reel::bench
