#include "tests/support/matches.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class ReelTool : public ReelCommand {
 protected:
  std::string Trace(const std::string& name, TickRange ticks,
                    const std::vector<Event>& events = {}) {
    Json({"export", dir.Write("source.reel", duel.File(ticks, events)), "-o", dir / name});
    return dir / name;
  }
  bool Reaches(const std::string& match, Tick tick) {
    return Eventually([&] {
      return Reel({"info", match}).code == 0 && Json({"info", match})["last_tick"] >= tick;
    });
  }
};

TEST_F(ReelTool, EveryCommandGivesTheSameForAMatchAFileAndATrace) {
  const std::string trace =
      Trace("duel.jsonl.gz", {100, 699},
            {Duel::Kill(400), {.tick = 410, .type = "goal", .data = {{"n", 2}}}});
  EXPECT_EQ(Json({"import", trace})["ticks"], 600);
  for (const std::string& source : {std::string("duel"), dir / "source.reel", trace}) {
    const nlohmann::json info = Json({"info", source});
    EXPECT_EQ(std::tie(info["first_tick"], info["last_tick"], info["tick_rate"], info["live"],
                       info["windows"]),
              std::tuple(100, 699, 20, false, 3));
    EXPECT_EQ(
        Json({"events", source, "--type", "goal"}).dump(),
        R"([{"actor":null,"data":{"n":2},"match":"duel","target":null,"tick":410,"type":"goal"}])");
    EXPECT_EQ(Json({"killcam", source, "--victim", "bo", "-o", dir / "cam.reel"}).dump(),
              R"({"from_tick":240,"killer":"ann","tick":400,"to_tick":440,"victim":"bo"})");
    EXPECT_TRUE(duel.Are(FramesOfFile(dir / "cam.reel"), {{240, 440}}));
    Json({"export", source, "--from", "0:10.01", "--to", "500t", "-o", dir / "clip.jsonl"});
    EXPECT_TRUE(duel.Are(FramesOfFile(dir / "clip.jsonl"), {{301, 500}}));
    EXPECT_EQ(Reel({"export", source, "--from", "10.05s", "--to", "20s", "-o", "-"}).out,
              ReadFile(dir / "clip.jsonl"));
  }
}

TEST_F(ReelTool, VerifiesABackupAndFindsDamageInOne) {
  Json({"import", Trace("duel.jsonl", {0, 499})});
  Json({"backup", "-o", dir / "monday"});
  EXPECT_EQ(Json({"verify", dir / "monday"})["sound"], true);
  std::string bytes = ReadFile(dir / "monday");
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_THAT(Complaint({"verify", dir.Write("damaged", bytes)}),
              testing::AllOf(testing::StartsWith("3 "), HasSubstr("damage")));
}

TEST_F(ReelTool, GivesTheIdOfAPlayerWhoIsAskedForByName) {
  const std::string names = REEL_SOURCE_DIR "/tests/inputs/names.jsonl";
  EXPECT_THAT(Complaint({"killcam", names, "--victim", "민수", "-o", dir / "cam.reel"}),
              HasSubstr(R"(no player with the id "민수"; the one with that name is "2")"));
}

TEST_F(ReelTool, AStrayFileDoesNotHideTheMatchOfItsName) {
  const std::string trace = Trace("duel.jsonl", {0, 9});
  const std::string stray = dir.Write("duel", "a program");
  const std::string broken = dir.Write("duel.reel", "a program");
  const std::string fault = ": line 1: not a trace or a .reel file";
  EXPECT_EQ(Complaint({"info", stray}), "1 reel: " + stray + fault + "\n");

  for (const std::string& id : {stray, broken}) Json({"import", trace, "--match", id});
  EXPECT_EQ(Json({"info", stray})["last_tick"], 9);
  EXPECT_EQ(Complaint({"info", stray}),
            "0 reel: " + stray + fault + "; taking the match of that name\n");
  EXPECT_EQ(Complaint({"info", broken}), "1 reel: " + broken + fault + "\n");

  dir.Write("duel", duel.File({0, 19}));
  EXPECT_EQ(Json({"info", stray})["last_tick"], 19);
}

TEST_F(ReelTool, ListsTheNewestFirstWithOrWithoutADaemon) {
  EXPECT_EQ(Json({"list"}).dump(), "[]");
  const std::string trace = Trace("duel.jsonl", {0, 9});
  for (const char* id : {"b", "../a <i>"}) Json({"import", trace, "--match", id});
  const nlohmann::json list = Json({"list"});
  EXPECT_EQ(std::tie(list[0]["match"], list[1]["match"], list[0]["game"], list[0]["map"],
                     list[0]["live"]),
            std::tuple("../a <i>", "b", "duel", "yard", false));
  daemon->process.Signal(SIGTERM);
  EXPECT_EQ(nlohmann::json::parse(Execute({"reel", "--data", dir / "store", "list", "--json"}).out),
            list);
}

TEST_F(ReelTool, GivesAKillCamFromTheOpenWindowOfALiveImport) {
  Process import(Line(
      {"import", Trace("duel.jsonl", {0, 9999}, {Duel::Kill(2), Duel::Kill(20)}), "--speed", "1"}));
  ASSERT_TRUE(Reaches("duel", 0));
  EXPECT_EQ(
      Json({"killcam", "duel", "--victim", "bo", "--at", "1s", "-o", dir / "cam.jsonl"})["tick"],
      20);
  EXPECT_TRUE(duel.Are(FramesOfFile(dir / "cam.jsonl"), {{0, 60}}));
  EXPECT_EQ(Json({"info", "duel"})["live"], true);
  EXPECT_THAT(Complaint({"killcam", "duel", "--victim", "bo", "--at", "8:00", "--timeout", "0.05",
                         "-o", "-"}),
              HasSubstr("1 reel: time ran out"));
}

TEST_F(ReelTool, ImportRunAgainFinishesWhatWasCutOff) {
  const std::string trace = Trace("duel.jsonl", {0, 9999});
  Process import(Line({"import", trace, "--speed", "20"}));
  ASSERT_TRUE(Reaches("duel", 250));
  ASSERT_EQ(import.Signal(SIGKILL).code, 128 + SIGKILL);
  KillAndRestart();
  for (int run = 0; run < 2; ++run) {
    EXPECT_EQ(Json({"import", trace})["ticks"], 10'000);
    EXPECT_EQ(Reel({"export", "duel", "-o", "-"}).out, ReadFile(trace));
  }
  EXPECT_THAT(Complaint({"import", Trace("other.jsonl", {0, 9}), "--match", "duel"}),
              HasSubstr("1 reel: the id \"duel\" is taken"));
}

TEST_F(ReelTool, ImportRidesOutARestartOfTheDaemon) {
  const std::string trace = Trace("duel.jsonl", {0, 1999});
  Process import(Line({"import", trace, "--speed", "60"}));
  ASSERT_TRUE(Reaches("duel", 100));
  KillAndRestart();
  EXPECT_EQ(import.Wait().code, 0);
  EXPECT_EQ(Reel({"export", "duel", "-o", "-"}).out, ReadFile(trace));
}

TEST_F(ReelTool, BadInputIsNamedAndHarmsNothing) {
  const std::string trace = Trace("duel.jsonl", {0, 299}, {Duel::Kill(200)});
  Json({"import", trace});
  const nlohmann::json before = Json({"list"});
  const std::string out = dir.Write("out.jsonl", "precious");
  const auto bad = [&](const std::string& line) {
    return dir.Write("bad.jsonl", ReadFile(trace) + line);
  };
  const std::string place = "1 reel: " + dir / "bad.jsonl" + ": line 302: ";

  EXPECT_THAT(Complaint({"import", bad("{\"tick\":300,")}), HasSubstr(place + "not valid JSON"));
  EXPECT_THAT(Complaint({"import", bad("{\"tick\":7}")}),
              HasSubstr(place + "tick 7 comes after tick 299"));
  EXPECT_THAT(Complaint({"export", bad(R"({"tick":300,"set":{"1":{"body":{"y":1}}}})"), "-o", out}),
              HasSubstr(place + R"(entity 1: component "body" has no field "y")"));
  EXPECT_THAT(Complaint({"import", dir / "none.jsonl"}), HasSubstr("none.jsonl: No such file"));
  EXPECT_THAT(Complaint({"info", dir / "none.reel"}),
              HasSubstr("none.reel: there is no such file"));
  EXPECT_EQ(Complaint({"export", "none", "-o", out}), "1 reel: there is no match \"none\"\n");
  EXPECT_THAT(Complaint({"killcam", "duel", "--victim", "cy", "-o", out}),
              HasSubstr("1 reel: match \"duel\" has no player \"cy\""));
  EXPECT_THAT(Complaint({"events", "duel", "--player", "cy"}),
              HasSubstr("1 reel: match \"duel\" has no player \"cy\""));
  EXPECT_THAT(Complaint({"export", "duel", "--from", "9:00", "-o", out}),
              HasSubstr("1 reel: match \"duel\" runs from tick 0 to 299"));
  EXPECT_THAT(Complaint({"export", "duel", "-o", dir / "no/such.reel"}),
              HasSubstr("1 reel: cannot write"));

  EXPECT_EQ(Json({"list"}), before);
  EXPECT_EQ(ReadFile(out), "precious");
  EXPECT_THAT(dir.Names(),
              ElementsAre("bad.jsonl", "duel.jsonl", "out.jsonl", "source.reel", "store"));
  daemon->process.Signal(SIGKILL);
  EXPECT_THAT(Complaint({"import", trace}),
              HasSubstr("1 reel: cannot reach reeld at " + daemon->address));
}

TEST_F(ReelTool, WrongUsageExitsWithTwo) {
  for (const char* time : {"90", "1:60", "-5s", "1.5t", "1:2:3:4", "1e3s", "s"}) {
    EXPECT_THAT(Complaint({"export", "duel", "--from=" + std::string(time), "-o", "-"}),
                HasSubstr("2 reel: --from: "))
        << time;
  }
  EXPECT_THAT(Complaint({"export", "duel", "-o", dir / "out.txt"}),
              HasSubstr("2 reel: cannot tell what to write"));
  EXPECT_THAT(Complaint({"killcam", "duel", "-o", "-"}), HasSubstr("2 reel: --victim is required"));
  EXPECT_THAT(Complaint({"import", "x", "--speed", "0"}), HasSubstr("2 reel: --speed: "));
  EXPECT_THAT(Complaint({"list", "--data", dir / "store"}),
              HasSubstr("2 reel: give --server or --data"));
  EXPECT_THAT(Complaint({"frobnicate"}), testing::StartsWith("2 reel: "));
}

TEST_F(ReelTool, InfoShowsWhichFieldsCostTheBytes) {
  const std::string file = dir.Write("duel.reel", duel.File({0, 999}));
  const nlohmann::json info = Json({"info", file, "--fields"});
  EXPECT_EQ(info["fields"][0]["name"], "body.x");
  EXPECT_GT(info["fields"][0]["bytes"], 500);
  double total = 0;
  for (const char* list : {"fields", "overheads"}) {
    for (const nlohmann::json& cost : info[list]) total += cost["bytes"].get<double>();
  }
  EXPECT_NEAR(total, ReadFile(file).size(), 8);
}

TEST_F(ReelTool, TheBenchmarkMeasuresTheFileThatExportWrites) {
  const std::string trace = Trace("duel.jsonl", {0, 599});
  Json({"export", trace, "-o", dir / "out.reel"});
  const auto result =
      nlohmann::json::parse(Execute({"reel-bench", "codec", trace, "--rounds", "1", "--json"}).out);
  EXPECT_EQ(result[0]["bytes"], ReadFile(dir / "out.reel").size());
  EXPECT_EQ(
      nlohmann::json::parse(Execute({"reel-bench", "scale", "--seconds", "0.1", "--json"}).out)
          .size(),
      3);
}

TEST(Programs, GiveTheirVersionAndHelpWithExamples) {
  for (const std::string program : {"reel", "reeld", "reel-bench", "arena"}) {
    EXPECT_EQ(Execute({program, "--version"}).out, program + " " REEL_VERSION "\n");
    EXPECT_THAT(Execute({program, "--help"}).out, HasSubstr("Examples:\n  " + program + " "));
    EXPECT_EQ(Execute({program}).code, 2);
  }
}

}  // namespace
}  // namespace reel::test
