#include <random>

#include "cli/files/copy_steps.h"
#include "cli/files/files.h"
#include "core/file/file_sink.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

constexpr int kSteps = 900;

std::vector<Frame> Expected(uint64_t seed) {
  RandomMatch match(seed, kSteps);
  return Frames(match);
}

TEST(RoundTrip, IsExactThroughAFile) {
  for (uint64_t seed = 0; seed < 25; ++seed) {
    RandomMatch match(seed, kSteps);
    const auto file = Must(OpenBytes(ToFile(match), "random"));
    EXPECT_TRUE(SameFrames(Expected(seed), Frames(file->Read({})))) << "seed " << seed;
    EXPECT_THAT(Must(file->Info("")).gaps, IsEmpty()) << "seed " << seed;
  }
}

TEST(RoundTrip, IsExactThroughEveryKindOfTrace) {
  const TempDir dir;
  uint64_t seed = 0;
  for (const char* name : {"a.jsonl", "a.jsonl.zst", "a.jsonl.gz"}) {
    ++seed;
    RandomMatch match(seed, kSteps);
    Must(WriteSteps(match, dir / name));
    EXPECT_TRUE(SameFrames(Expected(seed), FramesOfFile(dir / name))) << name;
    EXPECT_EQ(Must(OpenFileSteps(dir / name)).reader->header().schema, match.header().schema);
  }
}

TEST(RoundTrip, EachWindowDecodesWithoutThoseBeforeIt) {
  RandomMatch match(7, kSteps);
  const auto file = Must(OpenBytes(ToFile(match), "random"));
  const std::vector<Frame> all = Expected(7);
  for (size_t i = 0; i + 30 < all.size(); i += 23) {
    EXPECT_TRUE(SameFrames(std::span(all).subspan(i, 31),
                           Frames(file->Read({.from = all[i].tick(), .to = all[i + 30].tick()}))));
  }
}

TEST(RoundTrip, SplitsAndJoinsWhatIsTooLargeForOneChunk) {
  Schema schema;
  const auto noise = schema.Add<uint64_t>("big", "noise");
  std::string bytes;
  Recorder recorder({.id = "big", .tick_rate = 0.2, .schema = schema}, NewMemorySink(bytes));
  std::mt19937_64 random(1);
  std::vector<Frame> expected;
  Frame frame(schema);
  for (Tick tick = 0; tick <= 4; ++tick) {
    const EntityId stride = tick == 0 ? 1 : 1000;
    for (EntityId id = tick; id < 50'000; id += stride) recorder.Set(id, noise, random());
    Must(frame.Apply(tick, recorder.On(kMainTrack)));
    Must(recorder.Commit(tick));
    expected.push_back(frame);
  }
  recorder.End();
  ASSERT_OK(recorder.Flush());
  ASSERT_GT(bytes.size(), 2 * kMaxChunkBytes);
  const auto file = Must(OpenBytes(bytes, "big"));
  EXPECT_TRUE(SameFrames(expected, Frames(file->Read({}))));
  EXPECT_TRUE(SameFrames(std::span(expected).last(1), Frames(file->Read({.from = 4}))));
}

TEST(RoundTrip, OutlastsMoreEndedEntitiesThanTheCodecRemembers) {
  std::string bytes;
  Recorder recorder(duel.Header(), NewMemorySink(bytes));
  std::mt19937_64 random(1);
  std::vector<Frame> expected;
  Frame frame(duel.schema);
  for (Tick tick = 0; tick <= 500; ++tick) {
    for (const auto& [id, entity] : frame.entities()) {
      if (random() % 3 == 0) recorder.Remove(id);
    }
    for (int i = 0; i < 30; ++i) recorder.Set(random() % 3000, duel.x, i);
    Must(frame.Apply(tick, recorder.On(kMainTrack)));
    Must(recorder.Commit(tick));
    expected.push_back(frame);
  }
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(SameFrames(expected, Frames(Must(OpenBytes(bytes, "churn"))->Read({}))));
}

}  // namespace
}  // namespace reel::test
