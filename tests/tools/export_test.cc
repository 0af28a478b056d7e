// `reel export` and `reel highlights`, to every format.
#include <cstring>
#include <filesystem>

#include "tests/support/footage.h"
#include "tests/support/matches.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

constexpr uint32_t kRedInk = 0xFF6A5E;
constexpr uint32_t kBlueInk = 0x4FA8FF;
constexpr uint32_t kGoldInk = 0xFFC247;
constexpr const char* kRudeName = "=../../$(touch pwned) `x`;\\u001b\\uffff";

class Exporting : public ReelCommand {
 protected:
  // At ten ticks a second, red walks along x, 10 m from blue in the game's other axis, and a ball
  // rolls.
  std::string Trace(const std::string& other_axis = "y", const std::string& name = "Ann") {
    std::string text =
        R"({"trace":1,"game":"g","tick_rate":10,"components":[{"name":"who","fields":[{"name":"id","type":"string","role":"player"},)"
        R"({"name":"name","type":"string","role":"name"},{"name":"team","type":"string","role":"team"}]},{"name":"at","fields":[)"
        R"({"name":"x","type":"int","scale":0.1,"role":"position.x"},{"name":"other","type":"float","role":"position.)" +
        other_axis + "\"}]}]}\n";
    text +=
        R"({"tick":0,"set":{"1":{"who":{"id":"ann","name":")" + name +
        R"(","team":"red"},"at":{"x":0,"other":10}},)"
        R"("2":{"who":{"id":"bo","name":"secret","team":"blue"},"at":{"x":150,"other":0}},"3":{"at":{"x":0,"other":5}}}})"
        "\n";
    const std::map<int, std::string> events = {
        {50, R"({"type":"kill","actor":"ann","target":"bo"})"},
        {62, R"({"type":"kill","actor":"ann","target":"bo"})"},
        {100, R"({"type":"segment","data":{"name":"second half"}})"},
        {150, R"({"type":"kill","actor":"bo","target":"ann"})"},
        {200, R"({"type":"segment","data":{"name":"overtime"}})"},
        {250, R"({"type":"goal","actor":"bo"})"}};
    for (int tick = 1; tick < 300; ++tick) {
      const std::string moved = R"({"at":{"x":)" + std::to_string(tick) + "}}";
      text += R"({"tick":)" + std::to_string(tick) + R"(,"set":{"1":)" + moved;
      text += R"(,"3":)" + moved;
      if (tick == 90) text += R"(,"2":{"who":{"name":"Bo"}})";
      text += "}";
      if (events.contains(tick)) text += R"(,"events":[)" + events.at(tick) + "]";
      text += "}\n";
    }
    return dir.Write("game.jsonl", text);
  }

  std::vector<std::string> NamesIn(const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(dir / folder)) {
      names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
  }
};

TEST_F(Exporting, ASegmentIsExactHoldsNothingFromBeforeAndIsASourceItself) {
  const std::string trace = Trace();
  Json({"export", trace, "--segment", "second half", "-o", dir / "half.reel"});
  const std::vector<Frame> all = FramesOfFile(trace);
  EXPECT_TRUE(SameFrames(std::span(all).subspan(100, 100), FramesOfFile(dir / "half.reel")));
  EXPECT_THAT(ReadFile(dir / "half.reel") + Reel({"info", dir / "half.reel"}).out,
              testing::Not(HasSubstr("secret")));
  EXPECT_EQ(Json({"highlights", dir / "half.reel"}).size(), 1);
  EXPECT_EQ(Json({"export", trace, "--segment", "#2", "-o", dir / "last.reel"})["to_tick"], 299);
  EXPECT_THAT(Complaint({"export", trace, "--segment", "x", "-o", "-"}),
              HasSubstr("it has #1 \"second half\", #2 \"overtime\""));
  EXPECT_THAT(Complaint({"export", trace, "--segment", "x", "--to", "1s", "-o", "-"}),
              testing::StartsWith("2 "));
}

TEST_F(Exporting, ACsvHasARowForEachEntityAndTickAndNoFormulas) {
  const auto csv = [&](const std::string& name, Arguments more) {
    more.insert(more.begin(),
                {"export", Trace("y", name), "--from", "2t", "--to", "3t", "-o", dir / "out.csv"});
    Json(more);
    return ReadFile(dir / "out.csv").substr(std::strlen("\xEF\xBB\xBF"));
  };
  EXPECT_EQ(csv("Ann", {}),
            "tick,seconds,entity,who.id,who.name,who.team,at.x,at.other\n"
            "2,0.2000,1,ann,Ann,red,2,10\n2,0.2000,2,bo,secret,blue,150,0\n2,0.2000,3,,,,2,5\n"
            "3,0.3000,1,ann,Ann,red,3,10\n3,0.3000,2,bo,secret,blue,150,0\n3,0.3000,3,,,,3,5\n");
  EXPECT_EQ(csv(R"(=1+\"2\",3)", {"--components", "who", "--changes-only"}),
            "tick,seconds,entity,who.id,who.name,who.team\n2,0.2000,1,ann,\"'=1+\"\"2\"\",3\","
            "red\n2,0.2000,2,bo,secret,blue\n");
  for (const std::string name : {"+1", "-1", "@x", " =x"}) {
    EXPECT_THAT(csv(name, {}), HasSubstr(",'" + name + ","));
  }
  EXPECT_THAT(Complaint({"export", Trace(), "--components", "who,what", "-o", dir / "no.csv"}),
              HasSubstr("2 reel: there is no component \"what\"; the match has \"who\", \"at\""));
  EXPECT_FALSE(std::filesystem::exists(dir / "no.csv"));
}

TEST_F(Exporting, AnOverviewShowsTeamsAndMovingThingsFromAboveOrFromTheSide) {
  for (const auto& [axis, file, rate] :
       {std::tuple("y", "above.mp4", 30), {"z", "-side:on.gif", 20}}) {
    Json({"export", Trace(axis, kRudeName), "--from", "1.5s", "--to", "2.5s", "--size", "960x960",
          "-o", dir / file});
    const Footage footage(dir / file, 960, 960);
    EXPECT_EQ(footage.frames(), rate + 1);
    const auto red = footage.Find(rate / 2, kRedInk);
    const auto blue = footage.Find(rate / 2, kBlueInk);
    const auto ball = footage.Find(rate / 2, kGoldInk);
    ASSERT_TRUE(red && blue && ball) << file;
    EXPECT_LT(red->first, blue->first);
    EXPECT_LT(red->second, ball->second);
    EXPECT_LT(ball->second, blue->second);
  }
}

TEST_F(Exporting, VideoThatCannotBeMadeSaysWhyAndLeavesNoFile) {
  const std::string trace = Trace();
  const auto with_path = [&](const std::string& path) {
    return Execute({"/usr/bin/env", "PATH=" + path, std::string(REEL_BIN_DIR) + "/reel", "export",
                    trace, "-o", dir / "out.mp4"})
        .err;
  };
  EXPECT_THAT(with_path("/nowhere"), HasSubstr("sudo apt-get install ffmpeg"));
  const TempDir broken;
  permissions(std::filesystem::path(
                  broken.Write("ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 1\n")),
              std::filesystem::perms::owner_all);
  EXPECT_EQ(with_path(broken / ""), "reel: ffmpeg failed: no such encoder\n");
  broken.Write("ffmpeg", "#!/bin/sh\nkill -KILL $PPID\n");
  EXPECT_EQ(with_path(broken / ""), "");

  const std::string bare =
      dir.Write("bare.jsonl", "{\"trace\":1,\"tick_rate\":1,\"components\":[]}\n{\"tick\":0}\n");
  EXPECT_THAT(Complaint({"export", bare, "-o", dir / "out.mp4"}),
              HasSubstr("no field has the role position.x"));
  dir.Write("game.jsonl", ReadFile(trace) + "{\"tick\":900000000}\n");
  EXPECT_THAT(Complaint({"export", trace, "-o", dir / "out.gif"}),
              HasSubstr("a GIF may last 2:00"));
  EXPECT_THAT(dir.Names(), ElementsAre("bare.jsonl", "game.jsonl", "store"));
}

TEST_F(Exporting, HighlightsAreSavedUnderNamesThatNoPlayerCanSteer) {
  const nlohmann::json plays = Json({"highlights", Trace("y", kRudeName), "-o", dir / "best"});
  ASSERT_EQ(plays.size(), 2);
  EXPECT_EQ(plays[0]["player"], "ann");
  EXPECT_EQ(plays[0]["title"], "Double kill in 1.2 s");
  EXPECT_EQ(plays[0]["events"].size(), 2);
  EXPECT_THAT(NamesIn("best"), ElementsAre("01-touch-pwned-x-double-kill.reel", "02-bo-kill.reel"));
  const nlohmann::json clip = Json({"info", plays[0]["file"]});
  EXPECT_EQ(clip["first_tick"], plays[0]["from_tick"]);
  EXPECT_EQ(clip["last_tick"], plays[0]["to_tick"]);
  EXPECT_EQ(clip["tags"]["reel.subject"], "ann");
  EXPECT_THAT(Reel({"highlights", dir / "game.jsonl"}).out, testing::Not(HasSubstr("\x1b")));
}

TEST_F(Exporting, AMontageHasACardAndAClipForEachPlay) {
  Json({"highlights", Trace(), "-o", dir / "best", "--format", "mp4", "--montage", "--size",
        "320x180"});
  EXPECT_THAT(NamesIn("best"), ElementsAre("montage.mp4"));
  const Footage footage(dir / "best/montage.mp4", 320, 180);
  EXPECT_EQ(footage.frames(), 2 * (60 + 241));
  EXPECT_TRUE(footage.Find(30, kBlueInk) && !footage.Find(30, kRedInk))
      << "the second best comes first";
  EXPECT_TRUE(footage.Find(330, kRedInk) && !footage.Find(330, kBlueInk));
}

TEST_F(Exporting, HighlightsTakeWeightsAndSearchAPlayersMatches) {
  const std::string config = dir.Write("reeld.toml", "[highlights.weights]\ngoal = 10\n");
  const auto best = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), "highlights");
    return Json(arguments).at(0)["title"];
  };
  EXPECT_EQ(best({"--config", config, Trace()}), "Goal");
  EXPECT_EQ(best({"--config", config, "--weight", "goal=0.5", Trace()}), "Double kill in 1.2 s");

  daemon.emplace(dir / "configured", "127.0.0.1:0", Arguments{"--config", config});
  Json({"import", Trace(), "--match", "old"});
  Json({"import",
        dir.Write("duel.reel",
                  duel.File({0, 999}, {{.tick = 500, .type = "goal", .actor = "bo", .weight = 5}})),
        "--match", "new"});
  std::vector<std::string> found;
  for (const nlohmann::json& play : Json({"highlights", "--player", "bo"})) {
    found.push_back(play["match"].get<std::string>() + " " + play["score"].dump());
  }
  EXPECT_THAT(found, ElementsAre("old 10.0", "new 5.0", "old 1.0"));
  EXPECT_EQ(Complaint({"highlights", "--player", "cy"}), "1 reel: no match has player \"cy\"\n");
  EXPECT_THAT(Complaint({"highlights"}), testing::StartsWith("2 "));
  EXPECT_THAT(Complaint({"highlights", "old", "-o", dir / "x", "--format", "/../a.csv"}),
              testing::StartsWith("2 "));
}

}  // namespace
}  // namespace reel::test
