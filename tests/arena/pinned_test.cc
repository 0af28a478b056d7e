// Built by itself, so that a second compiler can be held to the same hash at little cost.
#include "arena/simulation.h"
#include "core/file/file_sink.h"
#include "tests/support/checks.h"

namespace arena {
namespace {

// It changes with the rules, the bots, the netcode and the client's systems. Pin it anew only when
// one of those was meant to change.
constexpr uint64_t kPinnedHash = 0xf4a97209a9eb6bd8;

TEST(Pinned, EveryCompilerPlaysTheSameMatch) {
  using std::chrono::milliseconds;
  std::string file;
  Simulation simulation({.match = "pinned", .network = {milliseconds(100), milliseconds(20), 0.1}},
                        reel::NewMemorySink(file));
  simulation.AddBots(12);
  ASSERT_OK(simulation.Run(std::chrono::seconds(60)));
  const SimulationReport report = reel::test::Must(simulation.Finish());
  EXPECT_GT(report.kills, 10);
  EXPECT_EQ(report.live_hash, kPinnedHash) << std::hex << report.live_hash;
}

}  // namespace
}  // namespace arena
