#include "arena/view/picture_builder.h"

#include <algorithm>
#include <cmath>

#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr Colour kSteel = Rgb(0x343A4A);
constexpr Colour kFlame = Rgb(0xFF7A2E);

const Mesh& LevelMesh() {
  static const Mesh mesh = [] {
    Mesh blocks;
    for (const auto& [box, surface] : Blocks()) {
      blocks.Cuboid(box, Rgb(HexColourOf(surface)), {}, /*shaded=*/surface != Surface::kLava);
    }
    return blocks;
  }();
  return mesh;
}

// A dome about the camera, which pales to the haze at the horizon.
void AddSky(Mesh& sky, glm::vec3 eye) {
  sky.Ball({}, -300, kHaze);
  for (Mesh::Vertex& vertex : sky.vertices) {
    vertex.colour =
        glm::mix(kHaze, Rgb(0x3F5E9E), std::sqrt(std::max(0.0F, vertex.position.z / 300)));
    vertex.position += eye;
  }
}

void AddGun(Mesh& mesh, const Placement& grip, Colour trim) {
  mesh.Cuboid({{-0.15F, -0.035F, -0.04F}, {0.3F, 0.035F, 0.04F}}, kSteel, grip);
  mesh.Cuboid({{0.3F, -0.018F, -0.01F}, {0.5F, 0.018F, 0.026F}}, Rgb(0x8890A4), grip);
  mesh.Cuboid({{0.02F, -0.038F, 0}, {0.26F, 0.038F, 0.018F}}, trim, grip, /*shaded=*/false);
  mesh.Cuboid({{0.22F, -0.008F, 0.04F}, {0.25F, 0.008F, 0.06F}}, kSteel, grip);
  mesh.Cuboid({{-0.03F, -0.025F, -0.16F}, {0.05F, 0.025F, -0.04F}}, kSteel, grip);
}

// The model fills the box that shots are tested against, so that what looks like a hit is one.
void AddCharacter(Picture& picture, const Scene::Character& character) {
  const Pose& pose = character.pose;
  const Colour team = TeamColour(character.identity.team);
  const Colour suit = pose.frozen ? kIce : glm::mix(team, kSteel, 0.6F * pose.fallen);
  const glm::vec3 level = Toward({pose.facing.x, pose.facing.y, 0});
  const Placement body = Placement::Facing(pose.feet, level)
                             .Then({0, 0, 0.2F * pose.fallen}, -1.57F * pose.fallen * pose.fallen);
  const float pitch = std::asin(std::clamp(-pose.facing.z, -1.0F, 1.0F));
  Mesh& mesh = picture.solids;
  for (const float side : {-1.0F, 1.0F}) {
    mesh.Cuboid({{-0.11F, -0.11F, -0.8F}, {0.11F, 0.11F, 0}}, glm::mix(suit, kSteel, 0.55F),
                body.Then({0, 0.15F * side, 0.8F}, 0.55F * side * pose.stride));
    mesh.Cuboid({{-0.1F, -0.07F, -0.09F}, {0.36F, 0.07F, 0.09F}}, suit,
                body.Then({0, 0.32F * side, 1.32F}, pitch + 0.25F));
  }
  mesh.Cuboid({{-0.2F, -0.28F, 0.78F}, {0.2F, 0.28F, 1.44F}}, suit, body);
  mesh.Cuboid({{-0.34F, -0.2F, 0.92F}, {-0.2F, 0.2F, 1.38F}}, kSteel, body);
  const Placement head = body.Then({0, 0, 1.62F}, pitch / 2);
  mesh.Cuboid({glm::vec3(-0.18F), glm::vec3(0.18F)}, pose.frozen ? kIce : kOffWhite, head);
  mesh.Cuboid({{0.1F, -0.15F, -0.05F}, {0.19F, 0.15F, 0.07F}}, kNearBlack, head);
  if (pose.alive()) AddGun(mesh, body.Then({0, -0.2F, 1.36F}, pitch).Then({0.36F, 0, 0}), team);

  if (pose.frozen) {
    picture.glows.Cuboid({{-0.45F, -0.45F, 0}, {0.45F, 0.45F, 1.95F}}, Faded(kIce, 0.4F), body);
  }
  const Ray down{Chest(pose.feet), {0, 0, -1}};
  const Placement ground = Placement::Facing(down.At(Level().DistanceAlong(down) - 0.01F), level);
  picture.glows.Quad(ground({-0.4F, -0.4F, 0}), ground({0.4F, -0.4F, 0}), ground({0.4F, 0.4F, 0}),
                     ground({-0.4F, 0.4F, 0}), Faded(kNearBlack, 0.25F * (1 - pose.fallen)));
}

void AddTurret(Mesh& mesh, const Camera& turret) {
  const Placement barrel = Placement::Facing(turret.position, turret.facing);
  mesh.Cuboid({turret.position - glm::vec3(0.5F, 0.12F, 0.42F),
               turret.position + glm::vec3(0.5F, 0.12F, -0.25F)},
              kSteel);
  mesh.Cuboid({{-0.3F, -0.22F, -0.22F}, {0.25F, 0.22F, 0.2F}}, kAmber, barrel);
  mesh.Cuboid({{0.25F, -0.06F, -0.18F}, {0.85F, 0.06F, -0.06F}}, kSteel, barrel);
}

void AddDecal(Mesh& glows, const Impact& decal) {
  const Placement face = Placement::Facing(decal.position + decal.normal * 0.004F, decal.normal);
  const auto rim = [&](int eighths) {
    const glm::vec3 out = Direction(eighths * kUnitsPerTurn / 8.0, 0) * decal.radius;
    return face({0, out.x, out.y});
  };
  for (int corner = 0; corner < 8; corner += 2) {
    glows.Quad(face.origin, rim(corner), rim(corner + 1), rim(corner + 2),
               Faded(kNearBlack, 0.55F));
  }
}

void AddRocket(Picture& picture, const RocketPoses::RocketPose& rocket) {
  if (rocket.blast > 0) {
    const float radius = 0.7F * Rocket::kBlastRadius * std::sqrt(rocket.blast);
    const float left = 1 - rocket.blast;
    picture.glows.Ball(rocket.position, radius * 0.55F, Rgb(0xFFF0B8, left * left));
    picture.glows.Ball(rocket.position, radius, Faded(kFlame, 0.6F * left));
    return;
  }
  if (rocket.flown < 1) return;  // It starts at the shooter's eye, and would fill the view.
  picture.solids.Cuboid({{-0.25F, -0.08F, -0.08F}, {0.15F, 0.08F, 0.08F}},
                        TeamColour(rocket.red ? kRed : kBlue),
                        Placement::Facing(rocket.position, rocket.heading));
  const auto behind = [&](float metres) {
    return rocket.position - rocket.heading * std::min(metres, rocket.flown - 0.7F);
  };
  picture.glows.Beam(behind(0.25F), behind(0.8F), 0.13F, kAmber);
  picture.glows.Beam(behind(0.8F), behind(3), 0.07F, Faded(kOffWhite, 0.4F));
}

void AddFirstPersonGun(Picture& picture, const Scene& scene, const Scene::Character& character) {
  const float kick = scene.hud.recoil * scene.hud.recoil;
  const Placement eye = Placement::Facing(scene.camera.position, scene.camera.facing);
  const glm::vec3 offset(0.62F - 0.05F * kick, -0.26F, -0.29F + 0.004F * character.pose.stride);
  AddGun(picture.hands, eye.Then(offset, -0.06F * kick), TeamColour(character.identity.team));
}

void AddTracer(Mesh& glows, const Tracer& tracer) {
  if (tracer.brightness <= 0) return;
  const Colour colour = Faded(tracer.freezes ? kIce : kAmber, tracer.brightness);
  glows.Beam(tracer.from, tracer.to, tracer.freezes ? 0.06F : 0.02F, colour);
  glows.Cuboid({tracer.to - 0.08F, tracer.to + 0.08F}, colour, {}, /*shaded=*/false);
}

}  // namespace

Picture BuildPicture(const Scene& scene, float aspect) {
  Picture picture{.width = Picture::kHeight * aspect, .camera = scene.camera, .level = LevelMesh()};
  AddSky(picture.sky, scene.camera.position);
  for (const Scene::Character& character : scene.characters) {
    if (character.id == scene.camera.inside) {
      AddFirstPersonGun(picture, scene, character);
    } else {
      AddCharacter(picture, character);
    }
  }
  for (const Camera& turret : scene.turrets.all) {
    if (turret.inside != scene.camera.inside) AddTurret(picture.solids, turret);
  }
  for (const Impact& decal : scene.decals) AddDecal(picture.glows, decal);
  for (const glm::vec3 piece : scene.debris) {
    picture.solids.Cuboid({piece - Debris::kSize, piece + Debris::kSize},
                          Rgb(HexColourOf(Surface::kCover)));
  }
  for (const Box& barrier : scene.level.barriers) {
    picture.glows.Cuboid(barrier, Rgb(0x5FF0C0, 0.4F));
  }
  for (const RocketPoses::RocketPose& rocket : scene.rockets.all) AddRocket(picture, rocket);
  for (const Tracer& tracer : scene.tracers) AddTracer(picture.glows, tracer);
  return picture;
}

}  // namespace arena
