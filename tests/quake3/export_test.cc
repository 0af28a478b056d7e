#include <filesystem>

#include "integrations/quake3/game/fields.h"
#include "integrations/quake3/game/level.h"
#include "integrations/quake3/game/world_reader.h"
#include "tests/quake3/games.h"

namespace reel::quake3::test {
namespace {

// Kyonshi's best play of a match of bots, as Reel 1.5 recorded it.
constexpr const char* kGoldenClip = REEL_SOURCE_DIR "/tests/quake3/golden/highlight-1.5.reel";

std::string MapFile(const std::string& name) {
  return Execute({"/usr/bin/unzip", "-p", "/usr/lib/openarena/baseoa/pak1-maps.pk3",
                  "maps/" + name + ".bsp"})
      .out;
}

// The names of the fields that differ by more than their rounding.
template <class Struct>
std::string Differences(const std::vector<Field>& fields, const Struct& a, const Struct& b) {
  std::string names;
  for (const Field& field : fields) {
    const uint32_t first = WordsOf(a)[field.word];
    const uint32_t second = WordsOf(b)[field.word];
    const double error = std::abs(std::bit_cast<float>(first) - std::bit_cast<float>(second));
    const bool is_same = field.bits == kFloat ? error <= field.step / 2 : first == second;
    if (!is_same) names += field.name + " ";
  }
  return names;
}

using Export = OpenArenaTest;

// The map has doors that shut off areas, and portals.
TEST_F(Export, HasAllThatAClientWasSentAndTheLevelKnowsWhichThatWas) {
  StartServer(
      "set sv_maxclients 16; map oa_dm5\n"
      "addbot Sarge 4; addbot Grism 4; addbot Major 4; addbot Kyonshi 4; addbot Merman 4");
  GameClient& ann = NewClient("Ann");
  ann.Join(*server);
  ann.Ask("team spectator; wait 20; follow Sarge; wait 20");
  ann.StartDemo();
  server->Await("\nKill: ", FindAll(server->Log(), "\n(Kill): ").size() + 4);
  const std::vector<DemoFrame> real = ann.StopDemo();
  const std::string match = server->Match();
  server->Quit();
  Reel({"export", match, "-o", dir / "match.reel"});
  ASSERT_EQ(Execute({"reel-to-dm71", dir / "match.reel", "--player", "Ann"}).err, "");
  const std::vector<DemoFrame> exported = ReadDemo(dir / "match.dm_71");

  const Level level(MapFile("oa_dm5"));
  const Handle<reel_source> file = Open<reel_source>(reel_open_file, (dir / "match.reel").c_str());
  WorldReader reader = WorldReader::OfWholeFile(file.get());
  size_t misjudged_frames = 0;
  size_t frames_with_hidden_entities = 0;
  ASSERT_GT(real.size(), 20);
  for (const DemoFrame& frame : real) {
    SCOPED_TRACE(frame.time);
    const auto ours = std::ranges::find(exported, frame.time, &DemoFrame::time);
    ASSERT_NE(ours, exported.end());
    ASSERT_EQ(Differences(PlayerFields(), frame.view, ours->view), "");
    ASSERT_EQ(Differences(CounterFields(), frame.view, ours->view), "");
    for (const auto& [number, entity] : frame.entities) {
      ASSERT_EQ(Differences(EntityFields(), entity, ours->entities.at(number)), "") << number;
    }

    while (reader.world().time < frame.time) ASSERT_TRUE(reader.Next());
    const World& world = reader.world();
    const EntitySet judged = level.Snapshot(world, world.players.at(5).state);
    EntitySet sent;
    for (const auto& [number, entity] : frame.entities) sent.set(number);
    if (judged != sent) ++misjudged_frames;
    if (sent.count() < ours->entities.size()) ++frames_with_hidden_entities;
  }
  EXPECT_GT(frames_with_hidden_entities, real.size() / 2);
  // Positions are rounded, so what lies within a unit of a plane may fall either way.
  EXPECT_LE(misjudged_frames, 4 + real.size() / 30);
}

TEST_F(Export, TheRealClientPlaysAHighlightToItsEndAndMakesAVideo) {
  const std::string demo = dir / "Ann/baseoa/demos/best.dm_71";
  const Outcome outcome = Execute({"reel-to-dm71", kGoldenClip, "-o", demo});
  ASSERT_EQ(outcome.err, "");
  const std::vector<DemoFrame> frames = ReadDemo(demo);
  EXPECT_EQ(frames.size(), 175);

  GameClient& ann = NewClient("Ann", "set r_skipBackEnd 0; set cl_aviFrameRate 10");
  ann.Do("set nextdemo quit; set activeAction \"video best\"; demo best");
  const Outcome played = ann.Wait();
  EXPECT_EQ(played.code, 0);
  EXPECT_THAT(FindAll(played.err, "(ERROR|truncated|[Dd]elta f|cycled out|Unknown c)"), IsEmpty());
  EXPECT_THAT(FindAll(played.err, R"((\w+)\^7 ate Kyonshi)"), ElementsAre("Skelebot", "Sarge"));
  const int written = std::stoi(FindAll(played.err, R"(Wrote (\d+):)").at(0));
  EXPECT_NEAR(written, (frames.back().time - frames.front().time) / 100.0, 3);
}

TEST(Exporter, SaysWhatIsWrongAndLeavesNoFile) {
  const TempDir dir;
  const auto error = [&](const std::string& input, const std::string& player) {
    const Outcome outcome = Execute({"reel-to-dm71", input, "--player", player, "-o", dir / "out"});
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(std::filesystem::is_empty(dir / "out"));
    return outcome.err;
  };
  EXPECT_THAT(error(kGoldenClip, "Nobody"), HasSubstr("no player is called \"Nobody\""));
  EXPECT_THAT(error(kGoldenClip, "Nobody"), HasSubstr("  Sarge\n"));
  EXPECT_THAT(error(REEL_SOURCE_DIR "/tests/golden/v1-tracks.reel", "ann"),
              HasSubstr("not a match of OpenArena"));
  EXPECT_THAT(error(dir.Write("notes.reel", "notes"), "ann"), HasSubstr("notes.reel"));

  std::string clip = ReadFile(kGoldenClip);
  EXPECT_THAT(error(dir.Write("cut.reel", clip.substr(0, clip.size() / 2)), "Sarge"),
              HasSubstr("cut off"));
  clip[clip.size() / 2] ^= 1;  // It has only one window.
  EXPECT_THAT(error(dir.Write("bad.reel", clip), "Sarge"),
              HasSubstr("none of the clip can be read"));
}

TEST(Level, RefusesADamagedMap) {
  const std::string map = MapFile("oa_dm5");
  EXPECT_EQ(Level(map).area_count(), 6);
  EXPECT_THROW(Level(map.substr(0, map.size() / 2)), std::runtime_error);
  // The first node becomes its own child.
  std::string looped = map;
  uint32_t nodes = 0;
  map.copy(reinterpret_cast<char*>(&nodes), sizeof(nodes), 32);
  looped.replace(nodes + 4, 4, 4, '\0');
  EXPECT_THROW(Level{looped}, std::runtime_error);
}

}  // namespace
}  // namespace reel::quake3::test
