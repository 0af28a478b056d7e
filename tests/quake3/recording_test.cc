#include <set>

#include "fmt/format.h"

#include "integrations/quake3/game/text.h"
#include "tests/quake3/games.h"

namespace reel::quake3::test {
namespace {

constexpr const char* kFourBots =
    "addbot Sarge 5 red; addbot Grism 5 blue; addbot Major 5 red; addbot Kyonshi 5 blue";

class Recording : public OpenArenaTest {
 protected:
  // The values of one key of the match's events of a type.
  std::vector<std::string> DataOf(const std::string& match, const char* type,
                                  const char* key_name) {
    std::vector<std::string> values;
    for (const json& event : ReelJson({"events", match, "--type", type})) {
      values.push_back(event["data"][key_name]);
    }
    return values;
  }

  std::set<std::string> IdsOf(const std::string& match, const std::string& name) {
    std::set<std::string> ids;
    const json players = ReelJson({"info", match})["players"];
    for (const json& player : players) {
      if (player["name"] == name) ids.insert(player["player"].get<std::string>());
    }
    return ids;
  }
};

TEST_F(Recording, HasCapturesTeamsAndTags) {
  StartServer("set g_gametype 4; set sv_hostname \"^1Red ^7Caf\xE9\"; devmap oa_ctf4ish");
  GameClient& ann = NewClient("Ann");
  ann.Join(*server);
  ann.Ask("team red; wait 20; setviewpos 1780 -2 1560 0");
  server->Await("Ann got the BLUE flag");
  ann.Ask("wait 20; setviewpos -1780 -2 1560 180");
  server->Await("Ann captured the BLUE flag");
  server->Ask("wait 4");
  const std::string match = server->Match();
  ASSERT_EQ(server->Quit().code, 0);

  EXPECT_THAT(DataOf(match, "capture", "flag"), ElementsAre("blue"));
  const json info = ReelJson({"info", match});
  EXPECT_EQ(info["tags"], (json{{"gametype", "ctf"}, {"hostname", "Red Caf."}}));
  EXPECT_EQ(info["players"].at(0)["team"], "red");
  EXPECT_EQ(ReelJson({"highlights", match}).at(0)["title"], "Capture");
}

TEST_F(Recording, HasASegmentForEachRoundAndRestart) {
  // To leave is to die, so Tony dies in the first round's warm-up.
  StartServer(
      fmt::format("set g_gametype 8; devmap oa_dm1; {}; {}\n"
                  "addbot Tony 5 red; wait 100; clientkick 4",
                  kFastForward, kFourBots));
  server->Await("Round 2 has started");
  server->Ask("set timedemo 0; map_restart 0; wait 4");
  const std::string match = server->Match();
  ASSERT_EQ(server->Quit().code, 0);

  std::vector<std::string> segments = {"start"};
  for (const std::string& number : FindAll(server->GamesLog(), R"(Round (\d+) has started)")) {
    segments.push_back("round " + number);
  }
  segments.emplace_back("restart 1");
  EXPECT_EQ(DataOf(match, "segment", "name"), segments);
  const json kills = ReelJson({"events", match, "--type", "kill"});
  EXPECT_EQ(kills.at(0)["weight"], 0) << kills;
  EXPECT_THAT(ReelJson({"highlights", match}), Not(IsEmpty()));
  EXPECT_EQ(DataOf(match, "kill", "weapon").size(),
            FindAll(server->GamesLog(), " (Kill): ").size());
  EXPECT_EQ(ReelJson({"list"}).size(), 1);
}

TEST_F(Recording, ABotsIdIsItsOwnAndItsLastDeathIsNotTheNextOwners) {
  StartServer("map oa_dm1; addbot Sarge; addbot Sarge");
  const std::string match = server->Match();
  server->Await("ClientBegin: 1");
  // To leave is to die, and the slot changes hands before the next frame.
  server->Ask("wait 4; clientkick 0; addbot Grism; wait 4");
  ASSERT_EQ(server->Quit().code, 0);

  const std::set<std::string> sarges = IdsOf(match, "Sarge");
  EXPECT_EQ(sarges.size(), 2);
  EXPECT_FALSE(sarges.contains(IdOf(match, "Grism")));
  const json kills = ReelJson({"events", match, "--type", "kill"});
  const auto leaving = std::ranges::find_if(
      kills, [](const json& kill) { return kill["data"]["weapon"] == "suicide"; });
  ASSERT_NE(leaving, kills.end());
  EXPECT_TRUE(sarges.contains((*leaving)["target"]));
}

TEST_F(Recording, APlayersIdLastsAndGivesNothingAway) {
  // By default a client has a GUID for each address, and each test's server has a new port.
  GameClient& ann = NewClient("Ann", "set cl_guidServerUniq 0; set name ^1A^2nn");
  GameClient& bo = NewClient("Bo");
  StartServer("map oa_dm1");
  ann.Join(*server);
  ann.Ask("say marmalade");
  server->Await("marmalade");
  ann.Ask("disconnect");
  server->Await("ClientDisconnect: 0");
  bo.Join(*server);
  ann.Join(*server);
  const std::string first = server->Match();
  const std::vector<std::string> guids = FindAll(server->Log(), R"(\\id\\([0-9A-F]{32}))");
  ASSERT_EQ(server->Quit().code, 0);

  const std::string anns_id = IdOf(first, "Ann");
  EXPECT_EQ(ReelJson({"info", first})["players"].size(), 2);
  EXPECT_NE(IdOf(first, "Bo"), anns_id);
  const std::string trace = Reel({"export", first, "-o", "-"});
  EXPECT_THAT(trace, HasSubstr(anns_id));
  ASSERT_THAT(guids, Not(IsEmpty()));
  for (const std::string& secret : {guids.front(), guids.back(), std::string("127.0.0.1"),
                                    std::string("localhost"), std::string("marmalade"), token}) {
    EXPECT_EQ(trace.find(secret), std::string::npos) << secret;
  }
  EXPECT_TRUE(reel::test::IsPrivate(dir / "server/reel-player-ids.key"));

  StartServer("map oa_dm1");
  ann.Join(*server);
  const std::string second = server->Match();
  ASSERT_EQ(server->Quit().code, 0);
  EXPECT_EQ(IdOf(second, "Ann"), anns_id);
}

TEST_F(Recording, IsCompleteWhenTheServerIsStoppedBySignal) {
  StartServer("map oa_dm1; addbot Sarge");
  const std::string match = server->Match();
  server.reset();
  EXPECT_EQ(ReelJson({"list"}).at(0)["state"], "complete");
}

TEST(Text, ANameLosesItsColoursAndWhatCannotBePrinted) {
  EXPECT_EQ(PlainName("^1A^^2n\x1Bn^9\xFF^"), "A^nn^9.^");
}

TEST(Text, AConfigStringCannotBreakOutOfItsCommand) {
  EXPECT_THAT(ConfigStringCommands(5, "a\" b"), ElementsAre("cs 5 \"a' b\""));
  const std::string part(990, 'x');
  EXPECT_THAT(ConfigStringCommands(0, part + part + "y"),
              ElementsAre("bcs0 0 \"" + part + "\"", "bcs1 0 \"" + part + "\"", "bcs2 0 \"y\""));
}

}  // namespace
}  // namespace reel::quake3::test
