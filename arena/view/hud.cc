#include "arena/view/hud.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "fmt/core.h"

#include "arena/shared/level.h"

namespace arena {
namespace {

using Anchor = Label::Anchor;

constexpr float kHeight = Picture::kHeight;
constexpr float kEdge = 24;
constexpr Colour kPlate = Rgb(0x14161F, 0.6F);

Label::Span NameOf(const Identity& identity) {
  return {identity.name, glm::mix(TeamColour(identity.team), kPaper, 0.25F)};
}

void AddMeter(Picture& picture, glm::vec2 corner, glm::vec2 size, float full, Colour colour) {
  picture.panels.Rectangle(corner - 2.0F, size + 4.0F, kPlate);
  picture.panels.Rectangle(corner, {size.x * std::clamp(full, 0.0F, 1.0F), size.y}, colour);
}

void AddNameTags(Picture& picture, const Scene& scene) {
  for (const auto& [id, identity, score, pose] : scene.figures) {
    const glm::vec3 above = pose.feet + glm::vec3(0, 0, 2.1F);
    const std::optional<glm::vec2> at = picture.Project(above);
    if (!at || id == scene.camera.inside || !pose.alive() ||
        !Level().InSight(scene.camera.position, Eye(pose.feet)))
      continue;
    AddMeter(picture, *at - glm::vec2(18, 4), {36, 3},
             static_cast<float>(pose.health) / Health::kFull, TeamColour(identity.team));
    picture.labels.push_back({{{identity.name}}, *at - glm::vec2(0, 16), 12, Anchor::kCentre});
  }
}

void AddCrosshair(Picture& picture, const Visor& visor) {
  const glm::vec2 centre(picture.width / 2, kHeight / 2);
  const float gap = 5 + 3 * visor.recoil;
  for (const glm::vec2 arm :
       {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
    picture.panels.Line(centre + arm * (gap - 1), centre + arm * (gap + 8), 4, kPlate);
    picture.panels.Line(centre + arm * gap, centre + arm * (gap + 7), 2, kPaper);
    const glm::vec2 diagonal(arm.x - arm.y, arm.x + arm.y);
    picture.panels.Line(centre + diagonal * 9.0F, centre + diagonal * 17.0F, 3,
                        Faded(kAmber, visor.hit));
  }
}

void AddVisor(Picture& picture, const Scene::Figure& self, const Visor& visor, float bottom) {
  if (visor.hurt > 0)
    picture.panels.Rectangle({}, {picture.width, kHeight}, Rgb(0xE01B1B, 0.22F * visor.hurt));
  if (self.pose.frozen) picture.panels.Rectangle({}, {picture.width, kHeight}, Faded(kIce, 0.35F));
  AddCrosshair(picture, visor);
  if (visor.dropped_in > 0)
    AddNotice(picture, fmt::format("Move, or be dropped in {:.0f} s", std::ceil(visor.dropped_in)));

  const float health = static_cast<float>(self.pose.health) / Health::kFull;
  AddMeter(picture, {kEdge, bottom - 12}, {220, 12}, health,
           health > 0.3F ? kPaper : TeamColour(kRed));
  picture.labels.push_back({{{std::to_string(self.pose.health)}}, {kEdge, bottom - 38}, 32});
  picture.labels.push_back(
      {{{self.identity.name}}, {kEdge + 220, bottom - 30}, 15, Anchor::kRight});

  float left = picture.width - kEdge - 4 * 104 + 12;
  for (const auto& [name, ready] : {std::pair("ROCKET", visor.rocket),
                                    {"DASH", visor.dash},
                                    {"FREEZE", visor.freeze},
                                    {"BARRIER", visor.barrier}}) {
    AddMeter(picture, {left, bottom - 8}, {92, 8}, ready, ready < 1 ? kDim : kAmber);
    picture.labels.push_back(
        {{{name, ready < 1 ? kDim : kPaper}}, {left + 46, bottom - 24}, 13, Anchor::kCentre});
    left += 104;
  }
}

}  // namespace

void AddHud(Picture& picture, const Scene& scene, float margin) {
  AddNameTags(picture, scene);
  if (const Scene::Figure* self = scene.Find(scene.camera.inside))
    AddVisor(picture, *self, scene.visor, kHeight - margin - kEdge);
  else if (scene.camera.inside != 0)
    AddCrosshair(picture, {});

  const float top = margin + kEdge + 6;
  for (const auto& [team, side] : {std::pair(kRed, -1.0F), {kBlue, 1.0F}}) {
    const glm::vec2 middle(picture.width / 2 + 30 * side, top);
    picture.panels.Rectangle(middle - glm::vec2(28, 17), {56, 34}, Faded(TeamColour(team), 0.9F));
    picture.labels.push_back(
        {{{std::to_string(team == kRed ? scene.standings.red : scene.standings.blue)}},
         middle,
         20,
         Anchor::kCentre});
  }
  for (float y = top; const KillFeed::Line& line : scene.feed.lines) {
    const std::string how = !line.killer.name.empty() ? "  " + line.weapon + "  "
                            : line.weapon == kFall || line.weapon == kTurret
                                ? line.weapon + "  "
                                : "own " + line.weapon + "  ";
    picture.labels.push_back({{NameOf(line.killer), {how, kDim}, NameOf(line.victim)},
                              {picture.width - kEdge, y},
                              15,
                              Anchor::kRight,
                              true});
    y += 30;
  }
}

void AddLetterbox(Picture& picture, std::vector<Label::Span> title, const std::string& hint,
                  float progress) {
  picture.panels.Rectangle({}, {picture.width, kLetterbox}, kInk);
  picture.panels.Rectangle({0, kHeight - kLetterbox}, {picture.width, kLetterbox}, kInk);
  picture.panels.Rectangle({0, kHeight - kLetterbox}, {picture.width * progress, 3}, kAmber);
  picture.labels.push_back(
      {std::move(title), {picture.width / 2, kLetterbox / 2}, 20, Anchor::kCentre});
  picture.labels.push_back(
      {{{hint, kDim}}, {picture.width / 2, kHeight - kLetterbox / 2 + 2}, 14, Anchor::kCentre});
}

float Progress(reel::TickRange ticks, double tick) {
  return static_cast<float>((tick - static_cast<double>(ticks.from)) /
                            static_cast<double>(std::max<Tick>(1, ticks.to - ticks.from)));
}

std::vector<Label::Span> DescribeDeath(const Scene& scene, const reel::Event& death) {
  const std::string weapon(WeaponOf(death));
  if (death.actor.empty()) return {{"a " + weapon}};
  if (death.actor == death.target) return {{"your own " + weapon}};
  const Scene::Figure* killer = scene.Find(death.actor);
  return {killer != nullptr ? NameOf(killer->identity) : Label::Span{death.actor},
          {"'s " + weapon}};
}

void AddScoreboard(Picture& picture, const Scene& scene) {
  constexpr float kColumn = 300;
  std::vector<Scene::Figure> figures = scene.figures;
  std::ranges::stable_sort(figures, std::greater(),
                           [](const Scene::Figure& figure) { return figure.score.kills; });
  for (const auto& [team, left] :
       {std::pair(kRed, picture.width / 2 - kColumn - 6), {kBlue, picture.width / 2 + 6}}) {
    float y = 170;
    const auto row = [&, left = left](const std::string& name, const std::string& score,
                                      Colour backing) {
      picture.panels.Rectangle({left, y - 15}, {kColumn, 30}, backing);
      picture.labels.push_back({{{name}}, {left + 12, y}});
      picture.labels.push_back({{{score}}, {left + kColumn - 12, y}, 16, Anchor::kRight});
      y += 32;
    };
    row(std::string(team), "kills / deaths", TeamColour(team));
    for (const Scene::Figure& figure : figures) {
      if (figure.identity.team == team)
        row(figure.identity.name, fmt::format("{} / {}", figure.score.kills, figure.score.deaths),
            Faded(kInk, 0.85F));
    }
  }
}

void AddNetOverlay(Picture& picture, double frames_a_second, const reel::engine::NetStats& stats) {
  const auto ms = [](Time time) {
    return fmt::format("{} ms", std::chrono::round<std::chrono::milliseconds>(time).count());
  };
  picture.labels.push_back({{{"fps ", kDim},
                             {fmt::format("{:.0f}", frames_a_second)},
                             {"   ping ", kDim},
                             {ms(stats.ping)},
                             {"   round trip ", kDim},
                             {ms(stats.round_trip)},
                             {"   interpolation ", kDim},
                             {ms(std::chrono::round<Time>(reel::engine::kFrame * stats.delay))}},
                            {kEdge, kEdge + 6},
                            12,
                            Anchor::kLeft,
                            true});
}

void AddNotice(Picture& picture, std::string text) {
  picture.labels.push_back(
      {{{std::move(text)}}, {picture.width / 2, kHeight * 0.72F}, 20, Anchor::kCentre, true});
}

}  // namespace arena
