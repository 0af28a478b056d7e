#include "core/model/run.h"

#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

std::string BytesOfRuns(const std::vector<v1::Run>& runs) {
  std::string bytes;
  for (const v1::Run& run : runs) bytes += run.SerializeAsString();
  return bytes;
}

TEST(ChunkSelection, GivesTheSameRunsFromPiecesAsFromChunks) {
  Tape tape;
  duel.Record(tape.NewSink(), {0, 99}, {Duel::Kill(7), Duel::Kill(60)});
  const std::span<const Chunk> chunks = tape.chunks;
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const ChunkSelection selection{.from_number = random() % 30,
                                   .starts_by = static_cast<Tick>(random() % 130),
                                   .ends_by = static_cast<Tick>(random() % 200)};
    std::vector<v1::Run> expected;
    selection.Pack(chunks, expected);

    std::vector<v1::Run> joined;
    for (std::span rest = chunks; !rest.empty();) {
      const size_t count = std::min<size_t>(1 + random() % 12, rest.size());
      ASSERT_OK(selection.Pack(RunsOf(rest.first(count)).at(0), joined));
      rest = rest.subspan(count);
    }
    std::vector<Chunk> unpacked;
    for (const v1::Run& run : joined) ASSERT_OK(UnpackRun(run, unpacked));
    EXPECT_EQ(BytesOfRuns(RunsOf(unpacked)), BytesOfRuns(expected)) << trial;
    EXPECT_LE(joined.size(), 2) << trial;
  }
}

}  // namespace
}  // namespace reel::test
