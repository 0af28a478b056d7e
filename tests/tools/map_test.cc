// `reel map`, and the levels in videos.
#include <random>

#include "fmt/format.h"

#include "reel/limits.h"
#include "tests/support/footage.h"
#include "tests/support/levels.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class MapVerb : public ReelCommand {
 protected:
  // Ann walks along the game's x for a second, and then does the same a storey higher.
  std::string ImportWalk(const std::string& axes, const std::string& up) {
    std::string trace = fmt::format(
        R"({{"trace":1,"tick_rate":30,"map":"house","axes":"{}","tags":{{"reel.subject":"ann"}},"components":[{{"name":"p","fields":[)"
        R"({{"name":"id","type":"string","role":"player"}},{{"name":"x","type":"float","role":"position.x"}},)"
        R"({{"name":"y","type":"float","role":"position.y"}},{{"name":"z","type":"float","role":"position.z"}}]}}]}})"
        "\n",
        axes);
    for (int tick = 0; tick < 60; ++tick) {
      nlohmann::json line = {{"tick", tick}};
      nlohmann::json& ann = line["set"]["1"]["p"];
      ann = {{"id", "ann"}, {"x", 0.01 * tick}, {"y", 0}, {"z", 0}};
      ann[up] = tick < 30 ? 0 : 4;
      trace += line.dump() + "\n";
    }
    std::string path = dir.Write(axes + ".jsonl", trace);
    Json({"import", path, "--match", axes});
    return path;
  }

  // The ground is green. To one side of Ann, along glTF's x, is an upper floor that is red.
  std::string HouseFile() {
    std::vector<Triangle> triangles;
    AddSquare(triangles, {-20, 0, -20}, 40, {0, 1, 0, 1});
    AddSquare(triangles, {0, 4, -10}, 20, {1, 0, 0, 1});
    return dir.Write("house.glb", WriteGlb(triangles));
  }
};

TEST_F(MapVerb, AddsListsReplacesAndRemoves) {
  const std::string first = dir.Write("first.glb", FloorAt(0));
  const std::string second = dir.Write("second.glb", FloorAt(1));
  EXPECT_EQ(Json({"map", "add", "dust", first, "--version", "7"})["sha256"],
            Sha256OfLevel(FloorAt(0)));
  EXPECT_EQ(Json({"map", "add", "dust", first, "--version", "7"})["triangles"], 2);
  EXPECT_EQ(
      Complaint({"map", "add", "dust", second, "--version", "7"}),
      "1 reel: another file is already stored for version \"7\" of map \"dust\"; give this one "
      "a new --version, or use --replace\n");
  Json({"map", "add", "dust", second, "--version", "7", "--replace"});
  KillAndRestart();
  EXPECT_EQ(Json({"map", "list"}).at(0)["sha256"], Sha256OfLevel(FloorAt(1)));
  EXPECT_EQ(Complaint({"map", "remove", "dust"}), "1 reel: no level is stored for map \"dust\"\n");
  Json({"map", "remove", "dust", "--version", "7"});
  EXPECT_THAT(Json({"map", "list"}), IsEmpty());
  EXPECT_THAT(Complaint({"map"}), HasSubstr("2 reel: say add, list or remove"));
  EXPECT_THAT(Complaint({"map", "add", "dust"}), HasSubstr(R"(see "reel map add --help")"));
}

TEST_F(MapVerb, KeepsOnlyTheTrianglesOfAFileWhoseTexturesMakeItTooLarge) {
  SquareGltf square;
  std::mt19937 random(1);
  for (size_t i = 0; i < kMaxPackedLevelBytes; ++i) square.binary += static_cast<char>(random());
  square.json["buffers"][0]["byteLength"] = square.binary.size();
  const Outcome outcome = Reel({"map", "add", "dust", dir.Write("dust.glb", square.File())});
  EXPECT_THAT(outcome.err, HasSubstr("only its triangles and their plain colours are kept"));
  EXPECT_THAT(outcome.out, HasSubstr("2 triangles"));
}

TEST_F(MapVerb, SaysWhatIsWrongWithAFile) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "neither a binary glTF"},
      {SquareGltf().json.dump(), "export the level as binary glTF"},
      {"PK\3\4", "unzip the .glb or .bsp"},
      {"IBSP.", "the map is damaged"},
      {FloorAt(0).substr(0, 100), "cut off"}};
  for (const auto& [bytes, cause] : faults) {
    const std::string path = dir.Write("level", bytes);
    EXPECT_THAT(Complaint({"map", "add", "dust", path}),
                testing::AllOf(testing::StartsWith("1 reel: " + path), HasSubstr(cause)));
  }
  std::filesystem::resize_file(dir / "level", kMaxLevelSourceBytes + 1);
  EXPECT_THAT(Complaint({"map", "add", "dust", dir / "level"}), HasSubstr("may have 524288 KiB"));
}

TEST_F(MapVerb, AVideoShowsTheFloorThatItsSubjectIsOn) {
  const std::string house = HouseFile();
  Json({"map", "add", "house", house});
  // Unity's exporters turn its x into glTF's -x.
  for (const auto& [axes, up, upper_side] :
       {std::tuple("quake", "z", 1), std::tuple("godot", "y", 1), std::tuple("unity", "y", -1)}) {
    SCOPED_TRACE(axes);
    const std::string trace = ImportWalk(axes, up);
    const std::string video = dir / "walk.mp4";
    Json({"export", axes, "-o", video, "--size", "320x320"});
    const Footage footage(video, 320, 320);
    const auto is_red = [&](int frame, int side) {
      const int x = 160 + 100 * side;
      return footage.At(frame, x, 160, 0) > footage.At(frame, x, 160, 1);
    };
    EXPECT_FALSE(is_red(15, upper_side));
    EXPECT_TRUE(is_red(45, upper_side));
    EXPECT_FALSE(is_red(45, -upper_side));

    const std::string from_files = dir / "from-files.mp4";
    ASSERT_EQ(
        Execute({"reel", "export", trace, "-o", from_files, "--size", "320x320", "--level", house})
            .code,
        0);
    EXPECT_TRUE(ReadFile(from_files) == ReadFile(video));
  }
}

}  // namespace
}  // namespace reel::test
