#include "tests/support/checks.h"
#include "tests/support/system.h"

namespace reel::test {
namespace {

TEST(Readme, ShowsTheExampleThatIsCompiled) {
  const std::string source = ReadFile(REEL_SOURCE_DIR "/examples/kill_cam.cc");
  const size_t begin = source.find('\n', source.find("// README begin"));
  std::string example = source.substr(begin, source.find("  // README end") - begin);
  for (size_t at = 0; (at = example.find("\n  ", at)) != std::string::npos;) example.erase(++at, 2);
  EXPECT_THAT(ReadFile(REEL_SOURCE_DIR "/README.md"), HasSubstr("```cpp" + example + "```"));
}

TEST(Readme, ItsExampleRecordsAndPlaysAKillCam) {
  const TempDir dir;
  const Daemon daemon(dir / "store");
  const Outcome outcome = Execute({"example-kill-cam", daemon.grpc});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::StartsWith("tick 0.0: ann is at x = 0.00\n"));
  EXPECT_THAT(outcome.out, testing::EndsWith("tick 59.0: ann is at x = 5.90\n"));
}

}  // namespace
}  // namespace reel::test
