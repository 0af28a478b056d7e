// What is drawn over the world.
#pragma once

#include <string>

#include "arena/view/picture.h"
#include "engine/net_client.h"

namespace arena {

// Names over heads, the score and the kill feed; and in first person, the crosshair, health and
// abilities. `margin` keeps them clear of bars above and below.
void AddHud(Picture& picture, const Scene& scene, float margin = 0);

// The bars that mark a replay, each this high, with a title, a hint, and how far it has played.
inline constexpr float kLetterbox = 56;
void AddLetterbox(Picture& picture, std::vector<Label::Span> title, const std::string& hint,
                  float progress);
float Progress(reel::TickRange ticks, double tick);
// What killed the player, as in "ann's rifle".
std::vector<Label::Span> DescribeDeath(const Scene& scene, const reel::Event& death);

void AddScoreboard(Picture& picture, const Scene& scene);
void AddNetOverlay(Picture& picture, double frames_per_second, const reel::engine::NetStats& stats);
void AddNotice(Picture& picture, std::string text);

}  // namespace arena
