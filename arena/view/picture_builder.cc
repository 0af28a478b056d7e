#include "arena/view/picture_builder.h"

#include <algorithm>
#include <cmath>

#include "arena/shared/level.h"

namespace arena {
namespace {

constexpr Colour kSteel = Rgb(0x343A4A);
constexpr Colour kFlame = Rgb(0xFF7A2E);

Colour ColourOf(Surface surface) {
  switch (surface) {
    case Surface::kFloor:
      return Rgb(0x9C9FAE);
    case Surface::kWall:
      return Rgb(0xE6DFD2);
    case Surface::kCover:
      return Rgb(0xD9A860);
    case Surface::kRedBase:
      return Rgb(0xE3A79C);
    case Surface::kBlueBase:
      return Rgb(0x9DBEE6);
    case Surface::kLava:
      return kFlame;
  }
  return kPaper;
}

const Mesh& LevelMesh() {
  static const Mesh mesh = [] {
    Mesh blocks;
    for (const auto& [box, surface] : Blocks())
      blocks.Cuboid(box, ColourOf(surface), {}, surface != Surface::kLava);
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

// It fills the box that shots are tested against, so that what looks like a hit is one.
void AddFigure(Picture& picture, const Scene::Figure& figure) {
  const Pose& pose = figure.pose;
  const Colour team = TeamColour(figure.identity.team);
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
  mesh.Cuboid({glm::vec3(-0.18F), glm::vec3(0.18F)}, pose.frozen ? kIce : kPaper, head);
  mesh.Cuboid({{0.1F, -0.15F, -0.05F}, {0.19F, 0.15F, 0.07F}}, kInk, head);
  if (pose.alive()) AddGun(mesh, body.Then({0, -0.2F, 1.36F}, pitch).Then({0.36F, 0, 0}), team);

  if (pose.frozen)
    picture.glows.Cuboid({{-0.45F, -0.45F, 0}, {0.45F, 0.45F, 1.95F}}, Faded(kIce, 0.4F), body);
  const Ray down{Chest(pose.feet), {0, 0, -1}};
  const Placement ground = Placement::Facing(down.At(Level().DistanceAlong(down) - 0.01F), level);
  picture.glows.Quad(ground({-0.4F, -0.4F, 0}), ground({0.4F, -0.4F, 0}), ground({0.4F, 0.4F, 0}),
                     ground({-0.4F, 0.4F, 0}), Faded(kInk, 0.25F * (1 - pose.fallen)));
}

void AddTurret(Mesh& mesh, const Camera& gun) {
  const Placement barrel = Placement::Facing(gun.position, gun.facing);
  mesh.Cuboid(
      {gun.position - glm::vec3(0.5F, 0.12F, 0.42F), gun.position + glm::vec3(0.5F, 0.12F, -0.25F)},
      kSteel);
  mesh.Cuboid({{-0.3F, -0.22F, -0.22F}, {0.25F, 0.22F, 0.2F}}, kAmber, barrel);
  mesh.Cuboid({{0.25F, -0.06F, -0.18F}, {0.85F, 0.06F, -0.06F}}, kSteel, barrel);
}

void AddDecal(Mesh& glows, const Contact& decal) {
  const Placement face = Placement::Facing(decal.position + decal.normal * 0.004F, decal.normal);
  const auto rim = [&](int eighths) {
    const glm::vec3 out = Direction(eighths * kUnitsPerTurn / 8.0, 0) * decal.radius;
    return face({0, out.x, out.y});
  };
  for (int corner = 0; corner < 8; corner += 2)
    glows.Quad(face.origin, rim(corner), rim(corner + 1), rim(corner + 2), Faded(kInk, 0.55F));
}

void AddMissile(Picture& picture, const Missiles::Missile& missile) {
  if (missile.blast > 0) {
    const float radius = 0.7F * Rocket::kBlastRadius * std::sqrt(missile.blast);
    const float left = 1 - missile.blast;
    picture.glows.Ball(missile.position, radius * 0.55F, Rgb(0xFFF0B8, left * left));
    picture.glows.Ball(missile.position, radius, Faded(kFlame, 0.6F * left));
    return;
  }
  if (missile.flown < 1) return;  // It starts at the shooter's eye, and would fill the view.
  picture.solids.Cuboid({{-0.25F, -0.08F, -0.08F}, {0.15F, 0.08F, 0.08F}},
                        TeamColour(missile.red ? kRed : kBlue),
                        Placement::Facing(missile.position, missile.heading));
  const auto behind = [&](float metres) {
    return missile.position - missile.heading * std::min(metres, missile.flown - 0.7F);
  };
  picture.glows.Beam(behind(0.25F), behind(0.8F), 0.13F, kAmber);
  picture.glows.Beam(behind(0.8F), behind(3), 0.07F, Faded(kPaper, 0.4F));
}

}  // namespace

Picture Stage(const Scene& scene, float aspect) {
  Picture picture{.width = Picture::kHeight * aspect, .camera = scene.camera, .level = LevelMesh()};
  AddSky(picture.sky, scene.camera.position);
  for (const Scene::Figure& figure : scene.figures) {
    if (figure.id != scene.camera.inside) {
      AddFigure(picture, figure);
      continue;
    }
    const float kick = scene.visor.recoil * scene.visor.recoil;
    const Placement eye = Placement::Facing(scene.camera.position, scene.camera.facing);
    AddGun(picture.hands,
           eye.Then({0.62F - 0.05F * kick, -0.26F, -0.29F + 0.004F * figure.pose.stride},
                    -0.06F * kick),
           TeamColour(figure.identity.team));
  }
  for (const Camera& gun : scene.guns.all) {
    if (gun.inside != scene.camera.inside) AddTurret(picture.solids, gun);
  }
  for (const Contact& decal : scene.decals) AddDecal(picture.glows, decal);
  for (const glm::vec3 piece : scene.debris)
    picture.solids.Cuboid({piece - Debris::kSize, piece + Debris::kSize},
                          ColourOf(Surface::kCover));
  for (const Box& barrier : scene.level.barriers)
    picture.glows.Cuboid(barrier, Rgb(0x5FF0C0, 0.4F));
  for (const Missiles::Missile& missile : scene.missiles.all) AddMissile(picture, missile);
  for (const Tracer& tracer : scene.tracers) {
    if (tracer.brightness <= 0) continue;
    const Colour colour = Faded(tracer.freezes ? kIce : kAmber, tracer.brightness);
    picture.glows.Beam(tracer.from, tracer.to, tracer.freezes ? 0.06F : 0.02F, colour);
    picture.glows.Cuboid({tracer.to - 0.08F, tracer.to + 0.08F}, colour, {}, /*shaded=*/false);
  }
  return picture;
}

}  // namespace arena
