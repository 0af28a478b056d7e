#include "xxhash.h"

#include "core/base/little_endian.h"
#include "tests/support/matches.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class Damage : public ReelCommand {
 protected:
  std::string Verify(const std::string& content) {
    return Complaint({"verify", dir.Write("f.reel", content)});
  }

  // Gives the frames that were saved.
  std::vector<Frame> Recover(const std::string& content) {
    EXPECT_EQ(Reel({"recover", dir.Write("f.reel", content), "-o", dir / "saved.reel"}).code, 3);
    EXPECT_EQ(Json({"verify", dir / "saved.reel"})["sound"], true);
    return FramesOfFile(dir / "saved.reel");
  }

  std::string bytes = duel.File({0, 3999}, {Duel::Kill(3900)});
  std::string said = "reel: " + dir / "f.reel" + ": ";
};

TEST_F(Damage, EachKindOfBadFileGetsItsOwnMessage) {
  std::string newer = bytes.substr(0, 8);
  AppendFixed<uint32_t>(newer, 2);
  AppendFixed<uint32_t>(newer, XXH32(newer.data(), newer.size(), 0));

  EXPECT_EQ(Verify(bytes), "0 ");
  EXPECT_THAT(
      Verify(bytes.substr(0, bytes.size() / 2)),
      testing::MatchesRegex(
          "3 .*: cut off after window [0-9]+; \"reel recover\" can save the first 1:[0-9]9\n"));
  EXPECT_THAT(Verify(std::string(bytes).replace(bytes.size() / 2, 4, "oops")),
              HasSubstr("3 " + said + "damaged between bytes "));
  EXPECT_EQ(Verify(newer + bytes.substr(16)),
            "1 " + said + "written in format 2, and this Reel reads up to 1; upgrade Reel\n");
  EXPECT_EQ(Verify("\x89PNG\r\n\x1a\n and so on"),
            "1 " + said + "line 1: not a trace or a .reel file\n");
  EXPECT_EQ(Verify(""), "1 " + said + "the file is empty\n");
}

TEST_F(Damage, OneDamagedWindowCostsThatWindowOnlyAndWhatIsRecoveredVerifies) {
  const std::string damaged =
      std::string(bytes).replace(bytes.size() * 3 / 4, 1, 1, ~bytes[bytes.size() * 3 / 4]);
  const std::vector<Frame> frames = Recover(damaged);
  const nlohmann::json gaps = Json({"info", dir / "saved.reel"})["gaps"];
  ASSERT_EQ(gaps.size(), 1);
  const Tick lost = gaps[0]["from_tick"];
  EXPECT_TRUE(duel.Are(frames, {{0, lost - 1}, {lost + 200, 3999}}));

  // The damaged file itself still serves, and says what it lacks.
  EXPECT_EQ(Reel({"killcam", dir / "f.reel", "--victim", "bo", "-o", "-"}).code, 0);
  EXPECT_THAT(Complaint({"export", dir / "f.reel", "-o", dir / "out.jsonl"}),
              testing::MatchesRegex("3 .*is damaged.*were lost\n"));
  EXPECT_TRUE(SameFrames(frames, FramesOfFile(dir / "out.jsonl")));
  EXPECT_EQ(Reel({"import", dir / "f.reel"}).code, 3);
  EXPECT_EQ(Json({"info", "f"})["gaps"], gaps);
  EXPECT_EQ(Json({"verify", "f"})["ticks"], 3800);
}

TEST_F(Damage, ACutOffFileOrTraceIsSavedUpToTheCut) {
  const std::vector<Frame> frames = Recover(bytes.substr(0, bytes.size() / 2));
  EXPECT_GT(frames.size(), 1000);
  EXPECT_TRUE(duel.Are(frames, {{0, std::ssize(frames) - 1}}));

  const std::string trace =
      Reel({"export", dir.Write("whole.reel", bytes), "--to", "99t", "-o", "-"}).out;
  EXPECT_TRUE(duel.Are(Recover(trace.substr(0, trace.size() - 5)), {{0, 98}}));
  EXPECT_THAT(Complaint({"recover", dir / "f.reel", "-o", dir / "f.reel"}),
              HasSubstr("is the file that is being read"));
}

}  // namespace
}  // namespace reel::test
