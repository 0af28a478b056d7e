#include "media/level_map.h"

#include <cmath>
#include <map>
#include <set>

#include "core/base/status.h"
#include "media/advance_blocking.h"

namespace reel {
namespace {

constexpr double kSampleSeconds = 1.0 / 15;
constexpr size_t kMaxSamples = 20'000;  // A very long match is sampled less often.
constexpr int kPictureSide = 1100;      // The pixels along the longer side.

// A position at which an actor was seen.
struct Visit {
  Point position;
  double height;
  bool is_on_ground;  // If not, it widens the level's area but is not drawn.
  bool kept_its_height = false;
};

// Gives the players' visits or, in a game with no players, those of its objects.
absl::StatusOr<std::vector<Visit>> CollectVisits(Source& source, const std::string& match,
                                                 TickRange ticks, const ActorReader& actor_reader) {
  Player player(source, {match, ticks.from, ticks.to});
  REEL_ASSIGN_OR_RETURN(bool more, AdvanceBlocking(player, 0));
  if (!more) return std::vector<Visit>();
  const double seconds = static_cast<double>(player.clip().ticks.to - player.clip().ticks.from) /
                         player.clip().header.tick_rate;
  const double interval = std::max(kSampleSeconds, seconds / kMaxSamples);

  std::vector<Visit> by_players;
  std::vector<Visit> by_objects;
  std::map<EntityId, Actor> previous;
  while (more) {
    std::map<EntityId, Actor> current;
    for (const Actor& actor : actor_reader.Read(player.timeline().At(player.tick()))) {
      const Point to = actor.position;
      current[actor.id] = actor;
      const auto found = previous.find(actor.id);
      const bool is_new = found == previous.end();
      const Point from = is_new ? to : found->second.position;
      const bool moved = from.x != to.x || from.y != to.y;
      if (!is_new && !moved) continue;
      if (actor.is_player()) {
        // From the side, only a level move shows that there is ground underfoot.
        const bool walked = from.x != to.x && from.y == to.y;
        const bool kept_its_height =
            !is_new && std::abs(found->second.height - actor.height) < 0.01;
        by_players.push_back(
            {to, actor.height, !actor_reader.is_side_view() || walked, kept_its_height});
      } else if (by_players.empty()) {
        by_objects.push_back({to, actor.height, /*is_on_ground=*/false});
      }
    }
    previous = std::move(current);
    REEL_ASSIGN_OR_RETURN(more, AdvanceBlocking(player, interval));
  }
  return by_players.empty() ? by_objects : by_players;
}

double XOf(const Visit& visit) { return visit.position.x; }
double YOf(const Visit& visit) { return visit.position.y; }
double HeightOf(const Visit& visit) { return visit.height; }

// Gives the least and the greatest value, ignoring one in `outlier_one_in` at each end, such as
// those of someone who fell from the level. Requires: there is a visit.
std::pair<double, double> TrimmedRange(const std::vector<Visit>& visits,
                                       double (*measure)(const Visit&), size_t outlier_one_in) {
  std::vector<double> values(visits.size());
  std::ranges::transform(visits, values.begin(), measure);
  std::ranges::sort(values);
  const size_t outliers = values.size() / outlier_one_in;
  return {values[outliers], values[values.size() - 1 - outliers]};
}

Area AreaOf(const std::vector<Visit>& visits) {
  constexpr size_t kOutlierOneIn = 2000;
  const auto [left, right] = TrimmedRange(visits, XOf, kOutlierOneIn);
  const auto [top, bottom] = TrimmedRange(visits, YOf, kOutlierOneIn);
  const double side = std::max(right - left, bottom - top);
  const double margin = side > 1e-3 ? side / 20 : 5;
  return {{left - margin, top - margin}, {right + margin, bottom + margin}};
}

// A jump may be level for a moment, but only ground is walked on at one height again and again. So
// a row of pixels counts as ground only if it has a fair share of the visits.
void KeepOnlyLedges(std::vector<Visit>& visits, double metres_per_pixel) {
  constexpr size_t kMinShareOneIn = 40;
  const auto row = [&](const Visit& visit) {
    return std::llround(visit.position.y / metres_per_pixel);
  };
  std::map<int64_t, size_t> counts;
  size_t total = 0;
  for (const Visit& visit : visits) {
    if (!visit.is_on_ground) continue;
    ++counts[row(visit)];
    ++total;
  }
  for (Visit& visit : visits) {
    if (counts[row(visit)] * kMinShareOneIn < total) visit.is_on_ground = false;
  }
}

// The heights at which players walk most, of which no two are closer than a storey.
std::vector<double> FindFloors(const std::vector<Visit>& visits) {
  constexpr double kBinMetres = 0.25;
  std::map<double, size_t> counts;
  for (const Visit& visit : visits) {
    if (visit.kept_its_height) ++counts[kBinMetres * std::round(visit.height / kBinMetres)];
  }
  if (counts.empty()) return {TrimmedRange(visits, HeightOf, /*outlier_one_in=*/3).first};
  std::vector<std::pair<double, size_t>> bins(counts.begin(), counts.end());
  std::ranges::stable_sort(bins, std::greater(), &std::pair<double, size_t>::second);

  std::vector<double> floors;
  for (const auto& bin : bins) {
    const auto is_near = [&](double floor) {
      return std::abs(floor - bin.first) < LevelMap::kLeastStoreyHeight;
    };
    if (std::ranges::none_of(floors, is_near)) floors.push_back(bin.first);
  }
  return floors;
}

// How much one pixel has been walked on.
struct Coverage {
  float weight = 0;
  float weighted_height = 0;  // Divided by the weight, it is the mean height.
};

// Each visit adds a soft blob. Gives the sums, row by row.
std::vector<Coverage> SumCoverage(const std::vector<Visit>& visits, bool is_side_view,
                                  const LevelMap& level) {
  const int radius = kPictureSide / (is_side_view ? 110 : 56);
  const double rows_below_feet = is_side_view ? 0.7 * radius : 0;
  const int width = level.picture.width();
  const int height = level.picture.height();
  std::vector<Coverage> sums(static_cast<size_t>(width) * height);
  // Each cell of a coarse grid counts once, so that standing about makes no thicker a mark.
  std::set<std::tuple<int, int, int64_t>> cells;
  for (const Visit& visit : visits) {
    const double column = (visit.position.x - level.area.low.x) / level.metres_per_pixel;
    const double row =
        (visit.position.y - level.area.low.y) / level.metres_per_pixel + rows_below_feet;
    const bool is_outside = column < 0 || column >= width || row < 0 || row >= height;
    if (!visit.is_on_ground || is_outside) continue;
    const auto x = static_cast<int>(column);
    const auto y = static_cast<int>(row);
    const auto storey = static_cast<int64_t>(visit.height / (2 * radius * level.metres_per_pixel));
    const bool is_new_cell = cells.emplace(3 * x / radius, 3 * y / radius, storey).second;
    if (!is_new_cell) continue;

    for (int j = std::max(0, y - radius); j < std::min(height, y + radius); ++j) {
      for (int i = std::max(0, x - radius); i < std::min(width, x + radius); ++i) {
        const auto distance_squared = static_cast<float>((i - x) * (i - x) + (j - y) * (j - y));
        const float near =
            std::max(0.0F, 1 - distance_squared / static_cast<float>(radius * radius));
        Coverage& sum = sums[j * width + i];
        sum.weight += near * near;
        sum.weighted_height += near * near * static_cast<float>(visit.height);
      }
    }
  }
  return sums;
}

void DrawLevel(const std::vector<Visit>& visits, bool is_side_view, LevelMap& level) {
  constexpr Rgba kLedge = Rgba::FromHex(0x566180);
  constexpr Rgba kLowGround = Rgba::FromHex(0x2C3346);
  constexpr Rgba kHighGround = Rgba::FromHex(0x444F6B);
  const std::pair<double, double> heights = TrimmedRange(visits, HeightOf, /*outlier_one_in=*/50);
  const double lowest = heights.first;
  const double range = std::max(heights.second - lowest, level.extent() / 12);
  const auto pixel_for = [&](Coverage sum) {
    if (sum.weight == 0) return OpaquePixel(kBackdrop);
    if (is_side_view) return OpaquePixel(Mix(kBackdrop, kLedge, 8 * sum.weight - 3));
    // A path fades out with no edge, since ground that nobody walked on need not be a wall.
    const Rgba path =
        Mix(kLowGround, kHighGround, (sum.weighted_height / sum.weight - lowest) / range);
    return OpaquePixel(Mix(kBackdrop, path, 1 - std::exp(-sum.weight / 2)));
  };
  std::ranges::transform(SumCoverage(visits, is_side_view, level), level.picture.pixels().begin(),
                         pixel_for);
}

}  // namespace

LevelMap LevelMap::Blank(Area area, int longer_side_pixels) {
  const double metres_per_pixel = std::max(area.width(), area.height()) / longer_side_pixels;
  return {area, metres_per_pixel,
          Canvas(static_cast<int>(area.width() / metres_per_pixel) + 1,
                 static_cast<int>(area.height() / metres_per_pixel) + 1)};
}

absl::StatusOr<LevelMap> LevelMap::Survey(Source& source, const std::string& match, TickRange ticks,
                                          const ActorReader& actor_reader) {
  REEL_ASSIGN_OR_RETURN(std::vector<Visit> visits,
                        CollectVisits(source, match, ticks, actor_reader));
  if (visits.empty()) visits.push_back({});
  LevelMap level = Blank(AreaOf(visits), kPictureSide);
  level.floors = FindFloors(visits);
  if (actor_reader.is_side_view()) KeepOnlyLedges(visits, level.metres_per_pixel);
  DrawLevel(visits, actor_reader.is_side_view(), level);
  return level;
}

}  // namespace reel
