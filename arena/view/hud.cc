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
  return {identity.name, glm::mix(TeamColour(identity.team), kOffWhite, 0.25F)};
}

void AddMeter(Picture& picture, glm::vec2 corner, glm::vec2 size, float full, Colour colour) {
  picture.panels.Rectangle(corner - 2.0F, size + 4.0F, kPlate);
  picture.panels.Rectangle(corner, {size.x * std::clamp(full, 0.0F, 1.0F), size.y}, colour);
}

void AddNameTags(Picture& picture, const Scene& scene) {
  for (const auto& [id, identity, score, pose] : scene.characters) {
    const glm::vec3 above = pose.feet + glm::vec3(0, 0, 2.1F);
    const std::optional<glm::vec2> at = picture.Project(above);
    if (!at || id == scene.camera.inside || !pose.alive()) continue;
    if (!Level().InSight(scene.camera.position, Eye(pose.feet))) continue;
    AddMeter(picture, *at - glm::vec2(18, 4), {36, 3},
             static_cast<float>(pose.health) / Health::kFull, TeamColour(identity.team));
    picture.labels.push_back({{{identity.name}}, *at - glm::vec2(0, 16), 12, Anchor::kCentre});
  }
}

void AddCrosshair(Picture& picture, const HudState& hud) {
  const glm::vec2 centre(picture.width / 2, kHeight / 2);
  const float gap = 5 + 3 * hud.recoil;
  for (const glm::vec2 arm :
       {glm::vec2(1, 0), glm::vec2(-1, 0), glm::vec2(0, 1), glm::vec2(0, -1)}) {
    picture.panels.Line(centre + arm * (gap - 1), centre + arm * (gap + 8), 4, kPlate);
    picture.panels.Line(centre + arm * gap, centre + arm * (gap + 7), 2, kOffWhite);
    const glm::vec2 diagonal(arm.x - arm.y, arm.x + arm.y);
    picture.panels.Line(centre + diagonal * 9.0F, centre + diagonal * 17.0F, 3,
                        Faded(kAmber, hud.hit));
  }
}

void AddFirstPersonHud(Picture& picture, const Scene::Character& self, const HudState& hud,
                       float bottom) {
  if (hud.hurt > 0) {
    picture.panels.Rectangle({}, {picture.width, kHeight}, Rgb(0xE01B1B, 0.22F * hud.hurt));
  }
  if (self.pose.frozen) picture.panels.Rectangle({}, {picture.width, kHeight}, Faded(kIce, 0.35F));
  AddCrosshair(picture, hud);
  if (hud.dropped_in > 0) {
    AddNotice(picture, fmt::format("Move, or be dropped in {:.0f} s", std::ceil(hud.dropped_in)));
  }

  const float health = static_cast<float>(self.pose.health) / Health::kFull;
  AddMeter(picture, {kEdge, bottom - 12}, {220, 12}, health,
           health > 0.3F ? kOffWhite : TeamColour(kRed));
  picture.labels.push_back({{{std::to_string(self.pose.health)}}, {kEdge, bottom - 38}, 32});
  picture.labels.push_back(
      {{{self.identity.name}}, {kEdge + 220, bottom - 30}, 15, Anchor::kRight});

  float left = picture.width - kEdge - 4 * 104 + 12;
  for (const auto& [name, ready] : {std::pair("ROCKET", hud.rocket),
                                    {"DASH", hud.dash},
                                    {"FREEZE", hud.freeze},
                                    {"BARRIER", hud.barrier}}) {
    AddMeter(picture, {left, bottom - 8}, {92, 8}, ready, ready < 1 ? kGrey : kAmber);
    picture.labels.push_back(
        {{{name, ready < 1 ? kGrey : kOffWhite}}, {left + 46, bottom - 24}, 13, Anchor::kCentre});
    left += 104;
  }
}

void AddTeamScores(Picture& picture, const Scene& scene, float top) {
  for (const auto& [team, side] : {std::pair(kRed, -1.0F), {kBlue, 1.0F}}) {
    const glm::vec2 middle(picture.width / 2 + 30 * side, top);
    picture.panels.Rectangle(middle - glm::vec2(28, 17), {56, 34}, Faded(TeamColour(team), 0.9F));
    picture.labels.push_back(
        {{{std::to_string(team == kRed ? scene.standings.red : scene.standings.blue)}},
         middle,
         20,
         Anchor::kCentre});
  }
}

// The text between the killer's name, if there is one, and the victim's.
std::string KillFeedCause(const KillFeed::Line& line) {
  if (!line.killer.name.empty()) return "  " + line.weapon + "  ";
  if (line.weapon == kFall || line.weapon == kTurret) return line.weapon + "  ";
  return "own " + line.weapon + "  ";
}

void AddKillFeed(Picture& picture, const KillFeed& feed, float top) {
  float y = top;
  for (const KillFeed::Line& line : feed.lines) {
    picture.labels.push_back(
        {.spans = {NameOf(line.killer), {KillFeedCause(line), kGrey}, NameOf(line.victim)},
         .position = {picture.width - kEdge, y},
         .size = 15,
         .anchor = Anchor::kRight,
         .plate = true});
    y += 30;
  }
}

}  // namespace

void AddHud(Picture& picture, const Scene& scene, float margin) {
  AddNameTags(picture, scene);
  if (const Scene::Character* self = scene.Find(scene.camera.inside)) {
    AddFirstPersonHud(picture, *self, scene.hud, kHeight - margin - kEdge);
  } else if (scene.camera.inside != 0) {
    AddCrosshair(picture, {});  // The view is along a turret.
  }
  const float top = margin + kEdge + 6;
  AddTeamScores(picture, scene, top);
  AddKillFeed(picture, scene.feed, top);
}

void AddLetterbox(Picture& picture, std::vector<Label::Span> title, const std::string& hint,
                  float progress) {
  picture.panels.Rectangle({}, {picture.width, kLetterbox}, kNearBlack);
  picture.panels.Rectangle({0, kHeight - kLetterbox}, {picture.width, kLetterbox}, kNearBlack);
  picture.panels.Rectangle({0, kHeight - kLetterbox}, {picture.width * progress, 3}, kAmber);
  picture.labels.push_back(
      {std::move(title), {picture.width / 2, kLetterbox / 2}, 20, Anchor::kCentre});
  picture.labels.push_back(
      {{{hint, kGrey}}, {picture.width / 2, kHeight - kLetterbox / 2 + 2}, 14, Anchor::kCentre});
}

float Progress(reel::TickRange ticks, double tick) {
  return static_cast<float>((tick - static_cast<double>(ticks.from)) /
                            static_cast<double>(std::max<Tick>(1, ticks.to - ticks.from)));
}

std::vector<Label::Span> DescribeDeath(const Scene& scene, const reel::Event& death) {
  const std::string weapon(WeaponOf(death));
  if (death.actor.empty()) return {{"a " + weapon}};
  if (death.actor == death.target) return {{"your own " + weapon}};
  const Scene::Character* killer = scene.Find(death.actor);
  return {killer != nullptr ? NameOf(killer->identity) : Label::Span{death.actor},
          {"'s " + weapon}};
}

void AddScoreboard(Picture& picture, const Scene& scene) {
  constexpr float kColumn = 300;
  std::vector<Scene::Character> characters = scene.characters;
  std::ranges::stable_sort(characters, std::greater(),
                           [](const Scene::Character& character) { return character.score.kills; });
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
    for (const Scene::Character& character : characters) {
      if (character.identity.team == team) {
        row(character.identity.name,
            fmt::format("{} / {}", character.score.kills, character.score.deaths),
            Faded(kNearBlack, 0.85F));
      }
    }
  }
}

void AddNetOverlay(Picture& picture, double frames_per_second,
                   const reel::engine::NetStats& stats) {
  const auto ms = [](Time time) {
    return fmt::format("{} ms", std::chrono::round<std::chrono::milliseconds>(time).count());
  };
  picture.labels.push_back({{{"fps ", kGrey},
                             {fmt::format("{:.0f}", frames_per_second)},
                             {"   ping ", kGrey},
                             {ms(stats.ping)},
                             {"   round trip ", kGrey},
                             {ms(stats.round_trip)},
                             {"   interpolation ", kGrey},
                             {ms(std::chrono::round<Time>(reel::engine::kFrame * stats.delay))}},
                            {kEdge, kEdge + 6},
                            12,
                            Anchor::kLeft,
                            /*plate=*/true});
}

void AddNotice(Picture& picture, std::string text) {
  picture.labels.push_back({{{std::move(text)}},
                            {picture.width / 2, kHeight * 0.72F},
                            20,
                            Anchor::kCentre,
                            /*plate=*/true});
}

}  // namespace arena
