// The game must play as it did, whatever Reel can or cannot do.
#include <filesystem>
#include <fstream>

#include "fmt/format.h"

#include "tests/quake3/games.h"

namespace reel::quake3::test {
namespace {

constexpr const char* kRealGame = "/usr/lib/openarena/baseoa/qagamex86_64.so";

class Wrapping : public OpenArenaTest {
 protected:
  std::string ModFolder(const std::string& mod) {
    std::filesystem::create_directories(dir / ("server/" + mod));
    return dir / ("server/" + mod);
  }

  std::vector<std::string> ReelsLines() { return FindAll(server->Log(), "Reel: (.*)"); }

  // The log of two minutes of bots' play. The benchmark's probe fixes the seed.
  std::string PlaySeededMatch(const char* name, const char* module, const std::string& config) {
    const std::string folder = dir / name + "/baseoa";
    std::filesystem::create_directories(folder);
    std::filesystem::copy(REEL_BIN_DIR "/../lib/reel_quake3_probe.so", folder + "/qagamex86_64.so");
    std::filesystem::create_symlink(module, folder + "/qagamex86_64.so.inner");
    std::filesystem::create_symlink(kRealGame, folder + "/wrapped-qagamex86_64.so");
    server.emplace(dir / name,
                   fmt::format("{}\nset timelimit 2; devmap oa_dm1; {}\n"
                               "addbot Sarge 5; addbot Grism 5; addbot Major 5; addbot Kyonshi 5",
                               config, kFastForward));
    server->Await("Exit: Timelimit hit");
    const std::string log = server->GamesLog();
    const size_t start = log.find("ClientConnect");
    return log.substr(start, log.find("Exit:") - start);
  }
};

TEST_F(Wrapping, BotsPlayTheSameMatchWithoutReelWithNoServiceAndWithOne) {
  const std::string without_reel = PlaySeededMatch("plain", kRealGame, "");
  EXPECT_GT(FindAll(without_reel, " (Kill): ").size(), 10);

  // Not over gRPC, which draws from the same rand() as the bots do.
  const std::string config =
      fmt::format("set reel_server \"http://{}\"; set reel_token {}", service.http, token);
  EXPECT_EQ(PlaySeededMatch("recorded", kModule, config), without_reel);
  EXPECT_EQ(ReelJson({"list"}).at(0)["match"], server->Match());
  server.reset();
  service.process.Signal(SIGKILL);
  EXPECT_EQ(PlaySeededMatch("unreachable", kModule, config), without_reel);
}

TEST_F(Wrapping, RecordsANativeMod) {
  StartServer("map oa_dm1; addbot Sarge", "missionpack");
  const std::string match = server->Match();
  server->Quit();
  EXPECT_EQ(ReelJson({"info", match})["tags"]["mod"], "missionpack");
}

TEST_F(Wrapping, AModThatIsOnlyAQvmGetsOneLineAndThenRunsByItself) {
  // The least program: after its header, it enters a function and returns 0.
  const std::array<int32_t, 8> header = {0x12721444, 3, 32, 16, 48, 4, 0, 0x10000};
  const std::array<char, 20> code_and_data = {3, 8, 0, 0, 0, 8, 0, 0, 0, 0, 4, 8};
  std::filesystem::create_directory(ModFolder("old") + "/vm");
  std::ofstream(ModFolder("old") + "/vm/qagame.qvm")
      .write(reinterpret_cast<const char*>(header.data()), sizeof(header))
      .write(code_and_data.data(), code_and_data.size())
      .flush();
  StartServer("map oa_dm1", "old");
  server->Await("VM file qagame compiled");
  EXPECT_THAT(server->Ask("status"), HasSubstr("map: oa_dm1"));
  EXPECT_THAT(server->Ask("sv_cheats"), HasSubstr(R"(is:"0)"));
  EXPECT_THAT(ReelsLines(),
              ElementsAre("cannot wrap this mod: old has no native qagamex86_64.so of its own, and "
                          "Reel cannot run a .qvm. The game goes on without Reel"));
}

TEST_F(Wrapping, AnotherGameGetsOneLineAndIsLeftAlone) {
  std::filesystem::create_symlink("/usr/lib/ioquake3/baseq3/qagamex86_64.so",
                                  ModFolder("other") + "/wrapped-qagamex86_64.so");
  StartServer("map oa_dm1; addbot Sarge", "other");
  server->Await("ClientBegin: 0");
  server->Ask("wait 4");
  EXPECT_THAT(ReelsLines(), ElementsAre(HasSubstr("whose game is \"baseq3-1\"")));
  EXPECT_THAT(ReelJson({"list"}), IsEmpty());
}

TEST_F(Wrapping, AWrongSettingIsNamedAndCanBePutRight) {
  StartServer("set reel_server http://127.0.0.1:1\nset reel_killCamBefore soon; map oa_dm1");
  server->Await("Put the URL in quotes");
  EXPECT_THAT(server->Ask("addbot Sarge; reel_status"), HasSubstr("Put the URL in quotes"));
  server->Do(fmt::format("set reel_server \"http://{}\"", service.http));
  server->Await("reel_killCamBefore is \"soon\", and must be a number from 1 to 15");
  server->Do("set reel_killCamBefore 3");
  const std::string match = server->Match();
  EXPECT_THAT(server->Ask("reel_status"), HasSubstr("recording " + match));
}

TEST_F(Wrapping, ARefusedTokenIsReported) {
  StartServer("set reel_token \"\"; map oa_dm1; addbot Sarge");
  EXPECT_TRUE(Eventually(
      [&] { return server->Ask("reel_status").find("needs a token") != std::string::npos; }));
}

}  // namespace
}  // namespace reel::quake3::test
