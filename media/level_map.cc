#include "media/level_map.h"

#include <cmath>
#include <map>
#include <set>

#include "core/base/status.h"
#include "media/advance_blocking.h"

namespace reel {
namespace {

constexpr double kSampleSeconds = 1.0 / 15;
constexpr size_t kMostSamples = 20'000;  // Of a very long match, they are further apart.
constexpr int kPictureSide = 1100;

struct Visit {
  Point place;
  double height;
  bool marks;  // Whether it tells of the level.
};

absl::StatusOr<std::vector<Visit>> Visits(Source& source, const std::string& match, TickRange ticks,
                                          const Cast& cast) {
  std::vector<Visit> players;
  std::vector<Visit> things;
  std::map<EntityId, Point> last;
  Player player(source, {match, ticks.from, ticks.to});
  REEL_ASSIGN_OR_RETURN(bool more, PlayOn(player, 0));
  const double seconds =
      more ? static_cast<double>(player.clip().ticks.to - player.clip().ticks.from) /
                 player.clip().header.tick_rate
           : 0;
  while (more) {
    std::map<EntityId, Point> now;
    for (const Actor& actor : cast.In(player.timeline().At(player.tick()))) {
      now[actor.id] = actor.place;
      const auto before = last.find(actor.id);
      const Point from = before != last.end() ? before->second : actor.place;
      const bool walked = from.x != actor.place.x && from.y == actor.place.y;
      const bool moved = from.x != actor.place.x || from.y != actor.place.y;
      if (!actor.player.empty() && (moved || before == last.end()))
        players.push_back({actor.place, actor.height, !cast.side_on() || walked});
      if (players.empty() && (moved || before == last.end()))
        things.push_back({actor.place, actor.height, false});
    }
    last = std::move(now);
    REEL_ASSIGN_OR_RETURN(more, PlayOn(player, std::max(kSampleSeconds, seconds / kMostSamples)));
  }
  return players.empty() ? things : players;
}

// Less the few that are furthest out, such as those of someone who fell from the level.
std::pair<double, double> Spread(const std::vector<Visit>& visits, double (*measure)(const Visit&),
                                 size_t leave_one_in) {
  std::vector<double> values(visits.size());
  std::ranges::transform(visits, values.begin(), measure);
  std::ranges::sort(values);
  return {values[values.size() / leave_one_in],
          values[values.size() - 1 - values.size() / leave_one_in]};
}

Area AreaOf(const std::vector<Visit>& visits) {
  const auto [left, right] = Spread(
      visits, [](const Visit& visit) { return visit.place.x; }, 2000);
  const auto [top, bottom] = Spread(
      visits, [](const Visit& visit) { return visit.place.y; }, 2000);
  const double side = std::max(right - left, bottom - top);
  const double margin = side > 1e-3 ? side / 20 : 5;
  return {{left - margin, top - margin}, {right + margin, bottom + margin}};
}

// A flight may be level for a moment, but only ground is walked on at one height again and again.
void KeepLedges(std::vector<Visit>& visits, double cell) {
  constexpr size_t kRarest = 40;
  const auto row = [&](const Visit& visit) { return std::llround(visit.place.y / cell); };
  std::map<int64_t, size_t> counts;
  for (const Visit& visit : visits) counts[row(visit)] += visit.marks ? 1 : 0;
  const size_t marks = std::ranges::count(visits, true, &Visit::marks);
  for (Visit& visit : visits) visit.marks = visit.marks && counts[row(visit)] * kRarest >= marks;
}

Ink Mixed(Ink from, Ink to, double share) {
  const double t = std::clamp(share, 0.0, 1.0);
  return {std::lerp(from.red, to.red, t), std::lerp(from.green, to.green, t),
          std::lerp(from.blue, to.blue, t)};
}

uint32_t Pixel(Ink ink) {
  const auto byte = [](double channel) {
    return static_cast<uint32_t>(std::lround(channel * 255));
  };
  return 0xFF000000 | byte(ink.red) << 16 | byte(ink.green) << 8 | byte(ink.blue);
}

// Each visit adds a soft blob, and the ground is the more worn the more that they add up to.
void Draw(const std::vector<Visit>& visits, bool side_on, Ground& ground) {
  struct Sum {
    float cover = 0;
    float height = 0;
  };
  const int reach = kPictureSide / (side_on ? 110 : 56);
  const int width = ground.picture.width();
  const int height = ground.picture.height();
  std::vector<Sum> sums(static_cast<size_t>(width) * height);
  std::set<std::tuple<int, int, int64_t>> seen;  // So that standing about makes no thicker a mark.
  for (const Visit& visit : visits) {
    const double column = (visit.place.x - ground.area.low.x) / ground.cell;
    const double row =
        (visit.place.y - ground.area.low.y) / ground.cell + (side_on ? 0.7 * reach : 0);
    if (!visit.marks || column < 0 || column >= width || row < 0 || row >= height) continue;
    const auto x = static_cast<int>(column);
    const auto y = static_cast<int>(row);
    if (!seen.emplace(3 * x / reach, 3 * y / reach,
                      static_cast<int64_t>(visit.height / (2 * reach * ground.cell)))
             .second)
      continue;
    for (int j = std::max(0, y - reach); j < std::min(height, y + reach); ++j) {
      for (int i = std::max(0, x - reach); i < std::min(width, x + reach); ++i) {
        const float near =
            std::max(0.0F, 1 - static_cast<float>((i - x) * (i - x) + (j - y) * (j - y)) /
                                   static_cast<float>(reach * reach));
        sums[j * width + i].cover += near * near;
        sums[j * width + i].height += near * near * static_cast<float>(visit.height);
      }
    }
  }
  const auto [lowest, highest] = Spread(
      visits, [](const Visit& visit) { return visit.height; }, 50);
  const double range = std::max(highest - lowest, ground.extent() / 12);
  // It has no edge, since ground that nobody walked on need be no wall.
  std::ranges::transform(sums, ground.picture.pixels().begin(), [&, lowest = lowest](Sum sum) {
    if (sum.cover == 0) return Pixel(kBackdrop);
    if (side_on) return Pixel(Mixed(kBackdrop, Ink::Of(0x566180), 8 * sum.cover - 3));
    const Ink worn =
        Mixed(Ink::Of(0x2C3346), Ink::Of(0x444F6B), (sum.height / sum.cover - lowest) / range);
    return Pixel(Mixed(kBackdrop, worn, 1 - std::exp(-sum.cover / 2)));
  });
}

}  // namespace

absl::StatusOr<Ground> Ground::Survey(Source& source, const std::string& match, TickRange ticks,
                                      const Cast& cast) {
  REEL_ASSIGN_OR_RETURN(std::vector<Visit> visits, Visits(source, match, ticks, cast));
  if (visits.empty()) visits.push_back({});
  const Area area = AreaOf(visits);
  const double cell = std::max(area.width(), area.height()) / kPictureSide;
  Ground ground{area, cell,
                Canvas(static_cast<int>(area.width() / cell) + 1,
                       static_cast<int>(area.height() / cell) + 1)};
  if (cast.side_on()) KeepLedges(visits, cell);
  Draw(visits, cast.side_on(), ground);
  return ground;
}

}  // namespace reel
