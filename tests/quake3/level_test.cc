// The geometry that is read from a map's file, against where the game itself puts players.
#include <map>
#include <random>
#include <sstream>

#include "glm/geometric.hpp"
#include "glm/gtx/intersect.hpp"

#include "integrations/quake3/bsp/surfaces.h"
#include "integrations/quake3/game/protocol.h"
#include "tests/quake3/games.h"

namespace reel::quake3::test {
namespace {

using Corners = std::array<glm::vec3, 3>;

class Levels : public OpenArenaTest {
 protected:
  // A later archive's file takes the place of an earlier one's, as in the game.
  std::string Unzip(const std::string& map) {
    Execute(
        {"/usr/bin/env", "bash", "-c",
         R"(for pak in /usr/share/games/openarena/baseoa/*.pk3; do unzip -oj "$pak" "maps/$0.bsp" -d "$1"; done)",
         map, dir / "maps"});
    return dir / ("maps/" + map + ".bsp");
  }

  static std::vector<Corners> TrianglesOf(const std::string& bsp) {
    std::vector<Corners> triangles;
    VisitSurfaces(
        bsp, [&](const Corners& corners, glm::vec4 /*colour*/) { triangles.push_back(corners); });
    return triangles;
  }

  // Whether a surface that faces up is within a step of these feet.
  static bool HasFloorAt(const std::vector<Corners>& triangles, glm::vec3 feet) {
    constexpr float kStep = 0.6F;
    return std::ranges::any_of(triangles, [&](const Corners& corners) {
      const auto& [a, b, c] = corners;
      glm::vec2 where;
      float drop = 0;
      const bool is_hit = glm::intersectRayTriangle(feet, {0, 0, -1}, a, b, c, where, drop);
      return is_hit && std::abs(drop) < kStep && glm::cross(b - a, c - a).z > 0;
    });
  }
};

TEST_F(Levels, PlayersStandOnTheConvertedFloorsAndSeeFromTheRecordedHeight) {
  StartServer(std::string("devmap oa_dm4; addbot Sarge 5; addbot Major 5; ") + kFastForward);
  const std::string match = server->Match();
  server->Ask("wait 600");
  ASSERT_EQ(server->Quit().code, 0);
  const std::string bsp = Unzip("oa_dm4");
  const std::vector<Corners> triangles = TrianglesOf(ReadFile(bsp));
  EXPECT_EQ(ReelJson({"map", "add", "oa_dm4", bsp})["triangles"], triangles.size());

  std::istringstream trace(Reel({"export", match, "-o", "-"}));
  std::string line;
  std::getline(trace, line);
  const json header = json::parse(line);
  json world = json::object();
  const auto metres = [&](const char* entity, const std::string& role) {
    for (const json& component : header["components"]) {
      for (const json& field : component["fields"]) {
        if (field.value("role", "") != role) continue;
        const json& value =
            world[entity][component["name"].get<std::string>()][field["name"].get<std::string>()];
        return value.get<float>() * field["scale"].get<float>();
      }
    }
    throw std::runtime_error("no field has the role " + role);
  };

  int standing = 0;
  int on_a_floor = 0;
  std::map<float, int> eye_heights;
  while (std::getline(trace, line)) {
    world.merge_patch(json::parse(line).value("set", json::object()));
    const json::json_pointer ground("/0/entity/ground_entity");
    if (!world.contains(ground) || world[ground] != kWorldEntity) continue;
    ++standing;
    const float bottom = metres("0", "bounds.bottom");
    const glm::vec3 feet(metres("0", "position.x"), metres("0", "position.y"),
                         metres("0", "position.z") + bottom);
    if (HasFloorAt(triangles, feet)) ++on_a_floor;
    ++eye_heights[metres("2000", "eye_height") - bottom];
  }
  ASSERT_GT(standing, 100);
  EXPECT_GT(on_a_floor, 0.85 * standing);  // A player can stand with their middle past a ledge.
  EXPECT_GT(eye_heights[50.0F / 32], standing / 2);
}

TEST_F(Levels, ADamagedMapIsReadOrRefused) {
  const std::string sound = ReadFile(Unzip("fan"));
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    std::string damaged = sound;
    const size_t within = i % 2 == 0 ? 144 : damaged.size();  // The directory of lumps is first.
    damaged[random() % within] = static_cast<char>(random());
    try {
      TrianglesOf(damaged);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace reel::quake3::test
