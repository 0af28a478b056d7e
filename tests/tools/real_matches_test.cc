// Runs on every trace in the folder that REEL_TRACES names, and is skipped without it.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "tests/support/footage.h"
#include "tests/support/matches.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class RealMatches : public ReelCommand {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("REEL_TRACES");
    if (folder == nullptr) GTEST_SKIP() << "REEL_TRACES is not set";
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
      if (file.path().filename().string().find(".jsonl") == std::string::npos) continue;
      traces[Json({"import", file.path()})["match"]] = file.path();
    }
    ASSERT_FALSE(traces.empty()) << "there are no traces in " << folder;
    KillAndRestart();
  }

  std::map<std::string, std::string> traces;  // By match.
};

TEST_F(RealMatches, ComeOutAsTheyWentInAfterTheDaemonIsKilled) {
  // This may name a program that compares traces and shares no code with Reel.
  const char* judge = std::getenv("REEL_TRACEDIFF");
  for (const auto& [match, trace] : traces) {
    Json({"export", match, "-o", dir / "out.jsonl"});
    EXPECT_TRUE(SameFrames(FramesOfFile(trace), FramesOfFile(dir / "out.jsonl"))) << match;
    if (judge == nullptr) continue;
    EXPECT_THAT(Execute({judge, trace, dir / "out.jsonl"}).out, testing::StartsWith("same: "))
        << match;
  }
}

TEST_F(RealMatches, HaveHighlightsOfTheRightLengthThatCanBeFilmed) {
  for (const auto& [match, trace] : traces) {
    const double rate = Json({"info", match})["tick_rate"];
    const nlohmann::json plays = Json({"highlights", match, "--top", "1000"});
    size_t kills = 0;
    for (const nlohmann::json& play : plays) {
      const double seconds =
          (play["to_tick"].get<double>() - play["from_tick"].get<double>()) / rate;
      EXPECT_THAT(seconds, testing::AllOf(testing::Ge(8), testing::Le(12))) << match << play;
      kills += play["events"].size();
    }
    // Most would be taken for team kills in a free-for-all, or where the dead change sides.
    const auto by_another = [](const nlohmann::json& kill) {
      return !kill["actor"].is_null() && kill["actor"] != kill["target"];
    };
    EXPECT_GT(4 * kills,
              3 * std::ranges::count_if(Json({"events", match, "--type", "kill"}), by_another))
        << match;
    const nlohmann::json best = Json({"highlights", match, "--top", "1", "-o", dir / match,
                                      "--format", "mp4", "--size", "320x180"});
    EXPECT_GE(Footage(best.at(0)["file"], 320, 180).frames(), 8 * 30) << match;
  }
}

TEST_F(RealMatches, GiveEveryDeathExactlyItsTicks) {
  for (const auto& [match, trace] : traces) {
    const std::vector<Frame> all = FramesOfFile(trace);
    const double rate = Json({"info", match})["tick_rate"];
    const auto tick_of = [](const Frame& frame) { return static_cast<double>(frame.tick()); };
    size_t deaths = 0;
    for (const Frame& frame : all) {
      for (const Event& death : frame.events()) {
        if (death.type != kKill) continue;
        ++deaths;
        // It opens with the state in force, though the game may have skipped that tick.
        const double from = std::max(tick_of(all.front()), std::ceil(tick_of(frame) - 8 * rate));
        std::vector<Frame> expected(
            std::prev(std::ranges::upper_bound(all, from, {}, tick_of)),
            std::ranges::upper_bound(all, tick_of(frame) + 2 * rate, {}, tick_of));
        if (tick_of(expected.front()) < from) Must(expected.front().Apply(std::llround(from), {}));
        const nlohmann::json cam =
            Json({"killcam", match, "--victim", death.target, "--at",
                  std::to_string(death.tick) + "t", "-o", dir / "cam.jsonl"});
        ASSERT_EQ(std::tie(cam["tick"], cam["from_tick"], cam["to_tick"]),
                  std::tuple(death.tick, expected.front().tick(), expected.back().tick()))
            << match;
        ASSERT_TRUE(SameFrames(expected, FramesOfFile(dir / "cam.jsonl"))) << match;
      }
    }
    EXPECT_EQ(Json({"events", match, "--type", "kill"}).size(), deaths);
  }
}

}  // namespace
}  // namespace reel::test
