#include <random>

#include "core/codec/clip_reader.h"
#include "core/codec/window/frame_writer.h"
#include "core/codec/window_codec.h"
#include "core/file/file_sink.h"
#include "reel/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

std::string Mutated(std::string bytes, std::mt19937_64& random) {
  for (uint64_t n = 1 + random() % 3; n > 0 && !bytes.empty(); --n) {
    const size_t at = random() % bytes.size();
    const size_t length = 1 + random() % 16;
    const uint64_t kind = random() % 8;
    if (kind == 0) {
      bytes.erase(at, length);
    } else if (kind == 1) {
      bytes.insert(at, bytes.substr(random() % bytes.size(), length));
    } else if (kind == 2) {
      bytes.replace(at, length, length, random() % 2 == 0 ? '\0' : '\xFF');
    } else {
      bytes[at] ^= 1 << random() % 8;
    }
  }
  return bytes;
}

TEST(HostileBytes, NoMutationOfASoundInputCrashesOrHangsADecoder) {
  for (const FuzzTarget& target : kFuzzTargets) {
    for (uint64_t seed = 0; seed < 4; ++seed) {
      const std::string valid = target.example(seed);
      const size_t ticks = target.read(valid);
      ASSERT_GT(ticks, 5) << target.name;
      std::mt19937_64 random(seed);
      size_t refused = 0;
      for (int i = 0; i < 400; ++i) {
        if (target.read(Mutated(valid, random)) < ticks) ++refused;
      }
      EXPECT_GT(refused, 100) << target.name << ", seed " << seed;
    }
  }
}

// A few bytes can ask for copy after copy of a large entity.
TEST(HostileBytes, AWorldPastTheLimitIsRefusedBeforeItIsBuilt) {
  Schema schema;
  const auto list = schema.Add<std::vector<int64_t>>("big", "list");
  Delta delta;
  delta.Set(0, list, std::vector<int64_t>(kMaxValueBytes / 8));
  Frame frame(schema);
  ASSERT_OK(frame.Apply(0, delta));

  const codec::Layout layout(schema);
  codec::Baseline baseline(layout);
  codec::RangeEncoder coder;
  codec::FrameCoder frame_coder(coder, layout, baseline);
  codec::FrameDiff diff;
  for (EntityId id = 0; id < 100'000; ++id) diff.spawns.push_back({id, frame.Find(0)});
  EXPECT_FALSE(frame_coder.CodeFrame(diff, /*keyframe=*/true, nullptr));
  const std::string payload = coder.Finish();
  EXPECT_LT(payload.size(), 1000);

  const std::unique_ptr<PayloadDecoder> decoder = NewWindowDecoder(schema);
  decoder->StartWindow(/*from_baseline=*/false);
  decoder->StartChunk(payload, {0, 0});
  delta.Clear();
  EXPECT_EQ(Failure(decoder->Decode(delta)), "tick 0 does not decode");
  EXPECT_LE(delta.bytes(), codec::kMaxLivingBytes + kMaxValueBytes);
}

class Forged : public testing::Test {
 protected:
  // A file with valid checksums, in which one chunk of the second window has been altered.
  std::unique_ptr<ClipReader> Reader(void (*alter)(Chunk&)) {
    Tape tape;
    duel.Record(tape.NewSink(), {0, 599});
    std::string bytes;
    const std::unique_ptr<ChunkSink> sink = NewMemorySink(bytes);
    sink->Claim(duel.Header(), 1, 0);
    for (Chunk& chunk : tape.chunks) {
      if (chunk.envelope.first_tick == 300) alter(chunk);
      chunk.envelope.checksum = chunk.Checksum();
      sink->Write(chunk);
    }
    sink->End(599, {});
    return Must(ClipReader::Open(Must(OpenBytes(bytes, "forged"))->Read({})));
  }
};

TEST_F(Forged, AChunkThatDoesNotDecodeCostsTheRestOfItsWindow) {
  const auto reader = Reader([](Chunk& chunk) { chunk.payload.clear(); });
  EXPECT_TRUE(duel.Are(Frames(*reader), {{0, 299}, {400, 599}}));
  EXPECT_THAT(reader->damage(), ElementsAre("the window from tick 200: tick 300 does not decode"));
}

TEST_F(Forged, ACodecFromALaterReelIsNamed) {
  const auto reader = Reader([](Chunk& chunk) { chunk.envelope.codec = 77; });
  absl::StatusOr<bool> more = true;
  Step step;
  while (more.value_or(false)) more = reader->Next(step);
  EXPECT_THAT(Failure(more), HasSubstr("needs codec 77, which this Reel lacks; upgrade Reel"));
}

}  // namespace
}  // namespace reel::test
