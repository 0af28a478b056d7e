#include <malloc.h>

#include <array>
#include <cmath>
#include <random>

#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "reel/recorder.h"
#include "tools/bench/bench.h"

namespace reel::bench {
namespace {

constexpr double kTickRate = 60;

// Counts the bytes, and acknowledges them at once.
class CountingSink final : public ChunkSink {
 public:
  explicit CountingSink(size_t& bytes) : bytes_(bytes) {}

  void Claim(const MatchHeader& /*header*/, WriterId /*writer*/, Tick /*first_tick*/) override {}
  void Write(Chunk chunk) override { bytes_ += chunk.payload.size(); }
  void End(std::optional<Tick> /*last_tick*/, const Tags& /*tags*/) override {}
  absl::Status status() const override { return absl::OkStatus(); }
  size_t pending_bytes() const override { return 0; }
  absl::Status Drain(size_t /*bytes*/, Duration /*timeout*/) override { return absl::OkStatus(); }

 private:
  size_t& bytes_;
};

// One entity in five wanders over rolling ground, and changes four raw floats on every tick.
class WalkerWorld {
 public:
  explicit WalkerWorld(size_t entities) : walkers_(entities) {
    for (Walker& walker : walkers_) {
      walker = {Between(-500, 500), Between(-500, 500), Between(-3, 3), Between(0.02F, 0.1F)};
    }
  }

  const Schema& schema() const { return schema_; }

  void Step(Tick tick, Recorder& recorder) {
    const EntityId stride = tick == 0 ? 1 : 5;  // The first tick creates them all.
    for (EntityId id = 0; id < walkers_.size(); id += stride) {
      Walker& walker = walkers_[id];
      if (tick == 0 || random_() % 120 == 0) walker.turn = Between(-0.03F, 0.03F);
      if (tick == 0 || random_() % 600 == 0) recorder.Set(id, health_, random_() % 100);
      walker.heading += walker.turn;
      walker.x += walker.speed * std::cos(walker.heading);
      walker.y += walker.speed * std::sin(walker.heading);
      const std::array pose = {walker.x, walker.y,
                               4 * std::sin(walker.x / 30) * std::cos(walker.y / 40),
                               walker.heading};
      for (size_t i = 0; i < pose.size(); ++i) recorder.Set(id, pose_[i], pose[i]);
    }
  }

 private:
  struct Walker {
    float x, y, heading, speed, turn;
  };

  float Between(float low, float high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  Schema schema_;
  std::array<Field<float>, 4> pose_ = {
      schema_.Add<float>("body", "x"), schema_.Add<float>("body", "y"),
      schema_.Add<float>("body", "z"), schema_.Add<float>("body", "heading")};
  Field<int64_t> health_ = schema_.Add<int64_t>("unit", "health");
  std::mt19937 random_;
  std::vector<Walker> walkers_;
};

double HeapMegabytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

absl::StatusOr<nlohmann::ordered_json> MeasureScale(size_t entities, double seconds) {
  WalkerWorld world(entities);
  size_t bytes = 0;
  double peak_heap = 0;
  const double heap_before = HeapMegabytes();
  const double cpu_before = OtherThreadsSeconds();
  Recorder recorder({.id = "crowd", .tick_rate = kTickRate, .schema = world.schema()},
                    std::make_unique<CountingSink>(bytes), {.writer = 0});
  for (Tick tick = 0; static_cast<double>(tick) < seconds * kTickRate; ++tick) {
    world.Step(tick, recorder);
    REEL_RETURN_IF_ERROR(recorder.Commit(tick));
    REEL_RETURN_IF_ERROR(recorder.WaitForRoom());
    if (tick % 30 == 0) peak_heap = std::max(peak_heap, HeapMegabytes() - heap_before);
  }
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  return nlohmann::ordered_json{{"entities", entities},
                                {"seconds", seconds},
                                {"cpu_seconds", OtherThreadsSeconds() - cpu_before},
                                {"heap_mb", peak_heap},
                                {"bytes", bytes}};
}

absl::Status RunScale(double seconds, bool json) {
  constexpr const char* kRow = "{:>9}{:>9}{:>14}{:>18}{:>16}{:>10}{:>10}\n";
  if (!json) {
    fmt::print(kRow, "entities", "seconds", "encoding, s", "against the first", "share of a core",
               "heap, MB", "KB/s");
  }
  nlohmann::ordered_json results;
  for (const auto& [entities, length] :
       {std::pair(500, seconds), {5000, seconds}, {500, 10 * seconds}}) {
    REEL_ASSIGN_OR_RETURN(results.emplace_back(), MeasureScale(entities, length));
    const double cpu = results.back()["cpu_seconds"];
    if (json) continue;
    fmt::print(kRow, entities, length, fmt::format("{:.2f}", cpu),
               fmt::format("{:.1f}x", cpu / results[0]["cpu_seconds"].get<double>()),
               fmt::format("{:.3f}", cpu / length),
               fmt::format("{:.1f}", results.back()["heap_mb"].get<double>()),
               fmt::format("{:.1f}", results.back()["bytes"].get<double>() / length / 1e3));
  }
  if (json) fmt::print("{}\n", results.dump());
  return absl::OkStatus();
}

}  // namespace

void AddScale(Command& program) {
  const auto seconds = std::make_shared<double>(120);
  const auto json = std::make_shared<bool>();
  Command verb = program.Subcommand(
      "scale",
      "Encoding a generated crowd, then ten times the entities, then ten times the length");
  verb.Add("--seconds", "S", *seconds, "The length of the shorter matches, in game time")
      .Between(0.1, 3600);
  verb.Flag("--json", *json, "Print one JSON value");
  verb.Examples({"reel-bench scale"});
  verb.Run([=] { return RunScale(*seconds, *json); });
}

}  // namespace reel::bench
