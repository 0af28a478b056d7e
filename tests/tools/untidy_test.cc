// The small matches of tests/inputs, each from its trace and from a store.
#include <filesystem>

#include "core/file/file_sink.h"
#include "reel/file.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

using testing::Not;
using testing::StartsWith;

class UntidyMatch : public ReelCommand {
 protected:
  static std::string Input(const std::string& name) {
    return REEL_SOURCE_DIR "/tests/inputs/" + name + ".jsonl";
  }

  // The trace's path, and the id that it has been imported under.
  std::vector<std::string> Sources(const std::string& path) {
    return {path, Json({"import", path})["match"]};
  }

  nlohmann::json Http(const std::string& target) {
    return nlohmann::json::parse(Get(daemon->http, "/v1/matches" + target).body);
  }

  static TickRange RangeIn(const nlohmann::json& clip) {
    return {clip["from_tick"], clip["to_tick"]};
  }
};

TEST_F(UntidyMatch, ASpectatorTakesNoPlayFromAFreeForAll) {
  for (const std::string& source : Sources(Input("spectator"))) {
    EXPECT_THAT(Reel({"highlights", source}).out, StartsWith("1. ann: Kill, score 1.00"));
  }
  EXPECT_EQ(Http("/spectator/highlights").size(), 1);
}

TEST_F(UntidyMatch, AKillBeforeASegmentOnItsTickIsTheLastOfItsRound) {
  for (const std::string& source : Sources(Input("last-kill"))) {
    const std::string clip = dir / "clip.reel";
    EXPECT_EQ(RangeIn(Json({"killcam", source, "--victim", "bo", "-o", clip})), (TickRange{0, 5}));
    EXPECT_EQ(RangeIn(Json({"killcam", source, "--victim", "cy", "-o", clip})), (TickRange{0, 4}));
    const nlohmann::json plays = Json({"highlights", source});
    ASSERT_EQ(plays.size(), 1);
    EXPECT_EQ(plays[0]["title"], "Double kill in 1.0 s");
    EXPECT_EQ(plays[0]["score"], 2.4375);
    EXPECT_EQ(RangeIn(plays[0]), (TickRange{0, 5}));
    EXPECT_EQ(RangeIn(Json({"export", source, "--segment", "round 1", "-o", clip})),
              (TickRange{0, 5}));
    EXPECT_EQ(Json({"events", clip, "--type", "kill"}).size(), 2);
    EXPECT_EQ(RangeIn(Json({"export", source, "--segment", "round 2", "-o", clip})),
              (TickRange{5, 8}));
  }
  const HttpReply reply = Get(daemon->http, "/v1/matches/last-kill/killcam.reel?victim=bo");
  EXPECT_EQ(reply.Header("Reel-From-Tick") + " " + reply.Header("Reel-To-Tick"), "0 5");
}

TEST_F(UntidyMatch, PlaysHaveTheNamesOfTheirOwnTime) {
  const std::string renamed = R"({"tick":22,"set":{"2":{"p":{"name":"Later"}}}})";
  for (const std::string& source :
       Sources(dir.Write("slot.jsonl", ReadFile(Input("slot")) + renamed))) {
    const std::string text = Reel({"highlights", source, "-o", dir / "best"}).out;
    EXPECT_THAT(text, StartsWith("1. Ann: Kill"));
    EXPECT_THAT(text, HasSubstr("kill Bo\n"));
    EXPECT_THAT(text, HasSubstr("best/01-ann-kill.reel"));
    Json({"killcam", source, "--victim", "2", "-o", dir / "death.reel"});
    EXPECT_EQ(Json({"info", dir / "death.reel"})["tags"]["reel.title"], "Kill cam of Bo");
  }
  EXPECT_EQ(Http("?search=ann").size(), 1);
  std::vector<std::string> changes;
  for (const nlohmann::json& change : Http("/slot/roster")) {
    changes.push_back(change["tick"].dump() + change["name"].dump() + change["away"].dump());
  }
  EXPECT_THAT(changes, ElementsAre(R"(0"Ann"false)", R"(0"Bo"false)", R"(20"Ann"true)",
                                   R"(21"BOT Cy"false)", R"(22"Later"false)"));
}

TEST_F(UntidyMatch, AClipsFileHasItsPlayersNameInAnyScriptOrElseTheId) {
  const auto file_for = [&](const std::string& name) {
    std::string trace = ReadFile(Input("names"));
    const std::string_view first = "さくら";
    trace.replace(trace.find(first), first.size(), name);
    const nlohmann::json plays =
        Json({"highlights", dir.Write("t.jsonl", trace), "-o", dir / "best"});
    return std::filesystem::path(plays.at(0)["file"].get<std::string>()).filename();
  };
  EXPECT_EQ(file_for("さくら"), "01-さくら-kill.reel");
  EXPECT_EQ(file_for("น้ำ / Иван"), "01-น้ำ-иван-kill.reel");
  EXPECT_EQ(file_for(R"(../\u202e★)"), "01-1-kill.reel");
}

TEST_F(UntidyMatch, AClipNamesTheMapThatItStartsOn) {
  const std::string kill = R"({"tick":20,"events":[{"type":"kill","target":"ann"}]})";
  const std::string path = dir.Write("two-maps.jsonl", ReadFile(Input("two-maps")) + kill);
  const auto map_of = [&](const std::string& file) {
    const nlohmann::json info = Json({"info", file});
    return info["map"].get<std::string>() + "/" + info["map_version"].get<std::string>();
  };
  const std::string clip = dir / "clip.reel";
  for (const std::string& source : Sources(path)) {
    Json({"export", source, "--segment", "first", "-o", clip});
    EXPECT_EQ(map_of(clip), "docks/7");
    Json({"export", source, "--segment", "second", "-o", clip});
    EXPECT_EQ(map_of(clip), "tower/");
    Json({"killcam", source, "--victim", "ann", "-o", clip});
    EXPECT_EQ(map_of(clip), "tower/");
    EXPECT_EQ(Json({"info", source})["maps"], nlohmann::json({"docks", "tower"}));
  }
  const HttpReply reply = Get(daemon->http, "/v1/matches/two-maps/killcam.reel?victim=ann");
  EXPECT_EQ(map_of(dir.Write("sent.reel", reply.body)), "tower/");
  EXPECT_EQ(Http("?search=tower").size(), 1);
  EXPECT_EQ(Http("?search=castle").size(), 0);
}

TEST_F(UntidyMatch, AClipThatStartsAmongSkippedTicksOpensWithTheStateInForce) {
  const auto story = [&](const std::string& file) {
    std::string told;
    for (const Frame& frame : FramesOfFile(file)) {
      told += std::to_string(frame.tick()) + ":" + std::to_string(frame.entities().size()) + " ";
    }
    return told;
  };
  for (const std::string& source : Sources(Input("quiet"))) {
    for (const std::string& clip : {dir / "clip.jsonl", dir / "clip.reel"}) {
      EXPECT_EQ(RangeIn(Json({"killcam", source, "--victim", "bo", "-o", clip})),
                (TickRange{2, 10}));
      EXPECT_EQ(story(clip), "2:2 10:1 ");
      Json({"export", source, "--from", "2s", "--to", "8s", "-o", clip});
      EXPECT_EQ(story(clip), "2:2 ");
      Json({"export", source, "--from", "12s", "-o", clip});
      EXPECT_EQ(story(clip), "12:1 20:1 ");
      EXPECT_THAT(Json({"events", clip}), IsEmpty());
    }
    for (const std::string& clip : {dir / "clip.csv", dir / "clip.gif"}) {
      EXPECT_EQ(Json({"export", source, "--from", "2s", "--to", "8s", "-o", clip})["from_tick"], 2);
    }
  }
}

TEST_F(UntidyMatch, AClipThatStartsAmongLostTicksMakesNoneUp) {
  std::string bytes;
  {
    Recorder recorder(duel.Header(), NewMemorySink(bytes));
    duel.Play(recorder, {0, 99});
    recorder.MarkGap();
    duel.Play(recorder, {200, 299});
    recorder.End();
  }
  const std::unique_ptr<Source> file = Must(OpenBytes(bytes, "duel"));
  EXPECT_TRUE(duel.Are(Frames(file->Read({"", 150, 210})), {{200, 210}}));
  EXPECT_THAT(Frames(file->Read({"", 150, 160})), IsEmpty());
}

TEST_F(UntidyMatch, ExportsSurviveASpreadsheetAndJavaScript) {
  const std::string more =
      R"({"tick":2,"events":[{"type":"x","data":{"id":18446744073709551615,"low":-9007199254740993,"n":9007199254740991}}]})";
  for (const std::string& source :
       Sources(dir.Write("sheet.jsonl", ReadFile(Input("sheet")) + more))) {
    Json({"export", source, "-o", dir / "sheet.csv"});
    EXPECT_THAT(ReadFile(dir / "sheet.csv"), StartsWith("\xEF\xBB\xBFtick,"));
    const nlohmann::json events = Json({"events", source});
    EXPECT_EQ(events[0]["data"].dump(), R"({"assister":"76561190000000005"})");
    EXPECT_EQ(events[1]["data"].dump(),
              R"({"id":"18446744073709551615","low":"-9007199254740993","n":9007199254740991})");
  }
  EXPECT_EQ(Http("/sheet/events")[0]["data"]["assister"], "76561190000000005");
}

TEST_F(UntidyMatch, TwoPlayersUnderOneIdAreWarnedOfOnceAndOnePlayerInTwoEntitiesIsNot) {
  const std::string warning =
      "reel: tick 0: two entities have the player's id \"0\" and different names, \"BOT Al\" and "
      "\"BOT Bea\", so they count as one player; give each an id of their own\n";
  for (const std::string verb : {"info", "import"}) {
    EXPECT_EQ(Complaint({verb, Input("bots")}), "0 " + warning);
  }
  EXPECT_EQ(Complaint({"info", Input("pawn")}), "0 ");
}

TEST_F(UntidyMatch, EventsOfATypeThatIsNotIndexedAreFoundOrSaidToBeElsewhere) {
  const std::string path =
      dir.Write("hits.jsonl", R"({"trace":1,"tick_rate":1,"unindexed":["hit"],"components":[]}
{"tick":3,"events":[{"type":"hit","actor":"ann"},{"type":"jump","actor":"ann"}]}
{"tick":40,"events":[{"type":"hit","actor":"bo"}]})");
  for (const std::string& source : Sources(path)) {
    EXPECT_EQ(Json({"events", source, "--type", "hit"}).size(), 2);
    EXPECT_EQ(Json({"events", source, "--type", "hit", "--player", "bo"}).at(0)["tick"], 40);
    EXPECT_THAT(Complaint({"highlights", source, "--weight", "hit=1"}),
                HasSubstr("does not index them"));
    EXPECT_THAT(Complaint({"highlights", source, "--weight", "jump=1"}), Not(HasSubstr("index")));
  }
  const HttpReply reply = Get(daemon->http, "/v1/matches/hits/events?type=hit");
  EXPECT_EQ(reply.status, 400);
  EXPECT_THAT(reply.body, HasSubstr("out of its index"));
}

}  // namespace
}  // namespace reel::test
