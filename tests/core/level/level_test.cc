// Reading and checking binary glTF.
#include "core/level/level.h"

#include <random>

#include "glm/geometric.hpp"

#include "reel/limits.h"
#include "tests/support/checks.h"
#include "tests/support/levels.h"

namespace reel::test {
namespace {

using Corners = std::array<glm::vec3, 3>;

std::string Patched(std::string_view patch) {
  SquareGltf square;
  square.json.merge_patch(nlohmann::json::parse(patch));
  return square.File();
}

glm::vec3 NormalOf(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  return glm::normalize(glm::cross(b - a, c - a));
}

TEST(Glb, WhatIsWrittenReadsBackTheSame) {
  std::vector<Triangle> written;
  AddSquare(written, {1, 2, 3}, 4, {0.25, 0.5, 0.75, 0.5});
  AddSquare(written, {-5, 0, 0}, 1, {1, 0, 0, 1});
  const std::vector<Triangle> read = Must(ReadTriangles(WriteGlb(written)));
  ASSERT_EQ(read.size(), written.size());
  for (size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(read[i].corners, written[i].corners);
    EXPECT_EQ(read[i].colour, written[i].colour);
  }
}

TEST(Glb, NodesPlaceTheirMeshesThroughEveryParent) {
  // The child is doubled, turned a third of the way about (1, 1, 1), and then moved twice.
  const std::vector<Triangle> triangles = Must(ReadTriangles(Patched(R"({"nodes": [
    {"matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 100,0,0,1], "children": [1]},
    {"mesh": 0, "translation": [0, 10, 0], "rotation": [0.5, 0.5, 0.5, 0.5], "scale": [2, 2, 2]}]})")));
  EXPECT_EQ(triangles.at(0).corners, (Corners{{{100, 10, 0}, {100, 12, 0}, {100, 10, 2}}}));
}

TEST(Glb, StripsFansAndMirroredMeshesFaceTheRightWay) {
  for (const char* patch :
       {R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]})",
        R"({"nodes": [{"mesh": 0, "scale": [-1, 1, 1]}]})"}) {
    const std::vector<Triangle> triangles = Must(ReadTriangles(Patched(patch)));
    ASSERT_EQ(triangles.size(), 2);
    for (const Triangle& triangle : triangles) EXPECT_EQ(NormalOf(triangle), glm::vec3(0, 0, 1));
  }
  const auto fan =
      Patched(R"({"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6},
                                                          {"attributes": {"POSITION": 0}, "mode": 1}]}]})");
  EXPECT_EQ(Must(CheckLevel(fan)), 2);
  EXPECT_EQ(Must(ReadTriangles(fan))[1].corners, (Corners{{{0, 1, 0}, {1, 1, 0}, {0, 0, 0}}}));
}

TEST(Glb, MayLackItsLastPaddingAsGodotsDo) {
  std::string file = SquareGltf().File();
  file.resize(file.size() - 2);
  file[8] = static_cast<char>(file[8] - 2);
  file[file.size() - 54 - 8] = 54;
  EXPECT_EQ(Must(CheckLevel(file)), 2);
}

TEST(Glb, MayHoldItsImagesButReferToNothingOutsideItself) {
  EXPECT_OK(CheckLevel(Patched(R"({"images": [{"uri": "data:image/png;base64,AAAA"},
                                              {"bufferView": 0, "mimeType": "image/png"}]})")));
  for (const char* patch : {R"({"images": [{"uri": "wall.png"}]})",
                            R"({"images": [{"\u0075ri": "https://example.com/wall.png"}]})",
                            R"({"buffers": [{"uri": "../level.bin", "byteLength": 54}]})",
                            R"({"extensions": {"KHR_audio": {"audio": [{"uri": "a.mp3"}]}}})"}) {
    EXPECT_THAT(Failure(CheckLevel(Patched(patch))), HasSubstr("must hold all its own data"))
        << patch;
  }
}

TEST(Glb, EachFaultIsNamed) {
  const std::string sound = SquareGltf().File();
  const std::string deep = std::string(40, '[') + std::string(40, ']');
  const auto with_accessor = [](const char* key, const nlohmann::json& value) {
    SquareGltf square;
    square.json["accessors"][0][key] = value;
    return square.File();
  };
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "not a binary glTF"},
      {sound.substr(0, sound.size() - 4), "cut off"},
      {sound.substr(0, 4) + '\1' + sound.substr(5), "it is glTF 1"},
      {sound.substr(0, 20) + '?' + sound.substr(21), "JSON is malformed"},
      {Patched(R"({"asset": null})"), "not valid glTF"},
      {Patched(R"({"extras": )" + deep + "}"), "nested more than 32"},
      {Patched(R"({"scenes": null})"), "no scene"},
      {Patched(R"({"nodes": [{}]})"), "no triangles"},
      {Patched(R"({"nodes": [{"mesh": 0, "children": [0]}]})"), "in its scene twice"},
      {Patched(R"({"nodes": [{"mesh": 7}]})"), "that it does not have"},
      {Patched(R"({"nodes": [{"mesh": 0, "scale": [1e30, 1, 1]}]})"), "km from the origin"},
      {Patched(R"({"buffers": [{"byteLength": 54}, {"byteLength": 54}]})"), "more than one buffer"},
      {Patched(R"({"buffers": [{"byteLength": 50}]})"), "buffer view does not lie"},
      {Patched(R"({"extensionsUsed": ["KHR_draco_mesh_compression"]})"), "without that extension"},
      {Patched(R"({"extensionsRequired": ["KHR_texture_transform"]})"), "requires the extension"},
      {with_accessor("count", 5), "accessor does not lie"},
      {with_accessor("count", uint64_t{1} << 62), "accessor does not lie"},
      {with_accessor("count", 3), "that it does not have"},
      {with_accessor("componentType", 5123), "must be floats"},
  };
  for (const auto& [file, cause] : faults) EXPECT_THAT(Failure(CheckLevel(file)), HasSubstr(cause));
}

TEST(Glb, ASmallFileCannotStandForAHugeLevel) {
  SquareGltf square;
  const nlohmann::json primitive = square.json["meshes"][0]["primitives"][0];
  for (int copy = 0; copy < 1000; ++copy) {
    square.json["meshes"][0]["primitives"].push_back(primitive);
    square.json["nodes"].push_back({{"mesh", 0}});
    square.json["scenes"][0]["nodes"].push_back(copy + 1);
  }
  EXPECT_THAT(Failure(CheckLevel(square.File())), HasSubstr("limit of 2000000 triangles"));

  square = SquareGltf();
  square.json["materials"] = std::vector(kMaxLevelJsonObjects, nlohmann::json::object());
  EXPECT_THAT(Failure(CheckLevel(square.File())), HasSubstr("may have 100000 objects"));
}

TEST(Glb, AnyDamageIsReadOrRefused) {
  const std::string sound = SquareGltf().File();
  std::mt19937 random(1);
  int refused = 0;
  constexpr int kTries = 3000;
  for (int i = 0; i < kTries; ++i) {
    std::string damaged = sound;
    damaged[random() % damaged.size()] = i % 2 == 0 ? static_cast<char>(random()) : "-0129"[i % 5];
    const absl::Status status = CheckLevel(damaged).status();
    ASSERT_TRUE(status.ok() || absl::IsInvalidArgument(status)) << status;
    if (!status.ok()) ++refused;
  }
  EXPECT_GT(refused, kTries / 2);
}

}  // namespace
}  // namespace reel::test
