// Arena's programs, as separate processes over real sockets.
#include <csignal>

#include "tests/support/display.h"
#include "tests/support/footage.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

constexpr uint32_t kLetterboxInk = 0x14161F;
constexpr uint32_t kProgressInk = 0xFFC247;

using ArenaPrograms = ReelCommand;

using GuardedArena = GuardedCommand;

TEST_F(GuardedArena, BotsGetTokensFromTheirServerAndReplaysFromReeld) {
  EXPECT_THAT(Execute({"arena", "server", "--listen", "127.0.0.1:0", "--server", daemon->grpc}).err,
              HasSubstr("needs a token"));
  Process server({"arena", "server", "--listen", "127.0.0.1:0", "--match", "lan", "--server",
                  daemon->grpc, "--token", Token({"record", "--match", "lan"})});
  const std::string ready = server.FirstLine();
  ASSERT_THAT(ready, testing::MatchesRegex("arena ready udp=127.0.0.1:[0-9]+ match=lan"));
  const size_t start = ready.find('=') + 1;
  const std::string address = ready.substr(start, ready.rfind(' ') - start);

  Process bots(
      {"arena", "bots", "--connect", address, "--count", "12", "--server", daemon->grpc, "--json"});
  ASSERT_TRUE(bots.Says("watched a kill cam"));
  const Outcome late =
      Execute({"arena", "bots", "--connect", address, "--count", "1", "--no-killcams"});
  EXPECT_EQ(late.code, 1);
  EXPECT_THAT(late.err, HasSubstr("all 12 seats are taken"));

  EXPECT_EQ(server.Signal(SIGTERM).code, 0);
  const Outcome outcome = bots.Wait();
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const nlohmann::json report = nlohmann::json::parse(outcome.out);
  EXPECT_GE(report["killcams_played"], 1);
  EXPECT_EQ(report["saw_play_of_the_match"], 12) << outcome.err;
  const std::string admin = Token({"admin"});
  EXPECT_GE(Json({"events", "lan", "--type", "kill", "--token", admin}).size(), report["deaths"]);
  EXPECT_EQ(Json({"clips", "lan", "--token", admin}).at(0)["title"],
            Json({"highlights", "lan", "--token", admin}).at(0)["title"]);
  const nlohmann::json info = Json({"info", "lan", "--token", admin});
  EXPECT_EQ(info["live"], false);
  EXPECT_EQ(info["players"].size(), 12);
}

TEST_F(GuardedArena, MatchGivesItsFiguresAsJson) {
  const Outcome outcome =
      Execute({"arena", "match", "--seconds", "20", "--rtt", "100", "--jitter", "10", "--loss",
               "0.1", "--server", daemon->grpc, "--json", "--token", Token({"record"})});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const nlohmann::json report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(
      report["kills"],
      Json({"events", report["match"], "--type", "kill", "--token", Token({"spectate"})}).size());
  EXPECT_EQ(report["saw_play_of_the_match"], 12);
  EXPECT_EQ(report["killcams_faithful"], report["kills"]);
  EXPECT_GT(report["shots_replayed"], 0);
  EXPECT_EQ(report["shots_replayed_hit"], report["shots_replayed"]);
  EXPECT_GT(report["mispredictions"], 0);
}

TEST_F(ArenaPrograms, APersonDiesSeesTheKillCamAndSkipsIt) {
  const Display display;
  Process game(display.Line({"arena", "play", "--bots", "0", "--match", "solo", "--size",
                             Display::kSize, "--data", dir / "own"}));
  ASSERT_TRUE(game.Says("joined match \"solo\"")) << game.Signal(SIGKILL).err;
  const auto letterboxed = [&] { return display.Pixel(4, Display::kHeight - 4) == kLetterboxInk; };
  ASSERT_TRUE(Eventually([&] { return display.Pixel(4, 4) != 0; }));
  EXPECT_FALSE(letterboxed());

  display.Do({"keydown", "Down", "keydown", "q"});  // Rockets at their own feet.
  ASSERT_TRUE(game.Says("killed by your own rocket"));
  display.Do({"keyup", "Down", "keyup", "q"});
  ASSERT_TRUE(game.Says("kill cam playing"));
  ASSERT_TRUE(Eventually(letterboxed));
  display.Do({"key", "space"});
  ASSERT_TRUE(game.Says("kill cam skipped"));
  ASSERT_TRUE(Eventually([&] { return !letterboxed(); }));

  display.Do({"key", "Escape"});
  const Outcome outcome = game.Wait();
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(Execute({"reel", "events", "solo", "--data", dir / "own"}).out, HasSubstr("rocket"));
}

TEST_F(ArenaPrograms, WatchShowsATimelineThatKeysAndClicksMove) {
  ASSERT_EQ(Execute({"arena", "match", "--seconds", "600", "--players", "1", "--match", "m",
                     "--server", daemon->grpc})
                .code,
            0);
  const Display display;
  Process watch(
      display.Line({"arena", "watch", "m", "--size", Display::kSize, "--server", daemon->grpc}));
  const auto passed = [&](int x) {
    return display.Pixel(x, Display::kHeight - 22) == kProgressInk;
  };
  ASSERT_TRUE(Eventually([&] { return display.Pixel(4, 4) == kLetterboxInk; }))
      << watch.Signal(SIGKILL).err;
  EXPECT_FALSE(passed(300));
  display.Do({"key", "space", "End"});
  ASSERT_TRUE(Eventually([&] { return passed(600); }));
  display.Do({"mousemove", "320", "338", "click", "1"});
  ASSERT_TRUE(Eventually([&] { return passed(300) && !passed(340); }));
  display.Do({"key", "Escape"});
  const Outcome outcome = watch.Wait();
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST_F(ArenaPrograms, RenderDrawsAKillCamThroughTheKillersEyesWithNoDisplay) {
  ASSERT_EQ(Execute({"arena", "match", "--seconds", "15", "--no-killcams", "--match", "m",
                     "--server", daemon->grpc})
                .code,
            0);
  const nlohmann::json kills = Json({"events", "m", "--type", "kill"});
  const auto by_rifle = std::ranges::find_if(
      kills, [](const nlohmann::json& one) { return one["data"]["weapon"] == "rifle"; });
  ASSERT_NE(by_rifle, kills.end());
  const nlohmann::json& kill = *by_rifle;
  Json({"killcam", "m", "--victim", kill["target"], "--at", kill["tick"].dump() + "t", "--before",
        "1", "--after", "0", "-o", dir / "death.reel"});
  const auto render = [&](const std::string& file, Arguments more) {
    more.insert(more.begin(),
                {"/usr/bin/env", "-u", "DISPLAY", std::string(REEL_BIN_DIR) + "/arena", "render",
                 dir / "death.reel", "--size", "320x180", "-o", dir / file});
    const Outcome outcome = Execute(more);
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return Footage(dir / file, 320, 180);
  };
  const Footage footage = render("death.mp4", {});
  EXPECT_EQ(footage.frames(), 31);
  EXPECT_TRUE(footage.Is(15, 2, 2, kLetterboxInk));
  constexpr uint32_t kGunInk = 0x2A3040;  // On the first frame, before any hit has tinted the view.
  EXPECT_TRUE(footage.Is(0, 214, 143, kGunInk));
  EXPECT_FALSE(render("above.mp4", {"--camera", "above"}).Is(0, 214, 143, kGunInk));

  const std::string other =
      dir.Write("other.jsonl", "{\"trace\":1,\"tick_rate\":1,\"components\":[]}\n{\"tick\":0}\n");
  EXPECT_THAT(Execute({"arena", "render", other, "-o", dir / "no.mp4"}).err,
              HasSubstr("is not of Arena"));
}

TEST_F(ArenaPrograms, PlayingWithNoDisplaySaysSo) {
  const Outcome outcome = Execute(
      {"/usr/bin/env", "-i", std::string(REEL_BIN_DIR) + "/arena", "play", "--data", dir / "own"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot open a window"));
}

}  // namespace
}  // namespace reel::test
