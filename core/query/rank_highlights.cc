// Which stretches of a match make the best plays.
#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <tuple>

#include "fmt/core.h"

#include "core/model/roster_history.h"
#include "core/model/segments.h"
#include "core/query/highlights.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr double kShortestPlay = 8;  // These are all in seconds.
constexpr double kLongestPlay = 12;
constexpr double kLongestAction = 10;  // From a play's first event to its last.
constexpr double kPadding = 5;         // Around the action, where there is room; more of it before.
constexpr double kLeadIn = 0.6;
// An event that comes at once after another earns this share again, and less as the pause grows.
constexpr double kChainBonus = 0.5;
constexpr double kChainSeconds = 8;

class Teams {
 public:
  Teams(std::span<const RosterEntry> roster, std::span<const Event> events)
      : roster_(roster), sides_since_(roster_.SidesSince(events)) {}

  bool Allies(const Event& kill) const {
    if (!sides_since_ || kill.tick < *sides_since_) return false;
    const std::string_view team = roster_.TeamAt(kill.actor, kill.tick);
    return !team.empty() && team == roster_.TeamAt(kill.target, kill.tick);
  }

 private:
  const RosterHistory roster_;
  const std::optional<Tick> sides_since_;
};

double WeightOf(const Event& event, const Weights& weights, const Teams& teams) {
  if (event.weight)
    return std::isnan(*event.weight) ? 0 : std::clamp(*event.weight, -kMaxWeight, kMaxWeight);
  if (event.type == kKill && (event.actor == event.target || teams.Allies(event))) return 0;
  const auto listed = weights.find(event.type);
  return listed != weights.end() ? listed->second : event.type == kKill ? 1 : 0;
}

// The parts of a match that no play may cross from one to another of: its segments, less its gaps.
std::vector<TickRange> Stretches(const MatchInfo& match, std::span<const Event> events) {
  std::vector<TickRange> cuts = match.gaps;
  for (const Event& event : events) {
    if (event.type == kSegment) cuts.push_back({event.tick, event.tick - 1});
  }
  std::ranges::sort(cuts, {}, &TickRange::from);
  std::vector<TickRange> stretches = {*match.ticks};
  for (const TickRange cut : cuts) {
    const Tick from = std::max(stretches.back().from, cut.to + 1);
    stretches.back().to = std::min(stretches.back().to, cut.from - 1);
    stretches.push_back({from, match.ticks->to});
  }
  std::erase_if(stretches, [](TickRange stretch) { return stretch.from > stretch.to; });
  return stretches;
}

// The stretch of the first of these events, or null if it is in none.
const TickRange* StretchOf(std::span<const Event> events, const std::vector<TickRange>& stretches) {
  const auto containing = [&](Tick tick) -> const TickRange* {
    const auto found = std::ranges::lower_bound(stretches, tick, {}, &TickRange::to);
    return found != stretches.end() && found->from <= tick ? &*found : nullptr;
  };
  const Tick tick = events.front().tick;
  const TickRange* ending = SegmentFollows(events) ? containing(tick - 1) : nullptr;
  return ending != nullptr ? ending : containing(tick);
}

std::string Counted(std::string_view type, size_t count) {
  constexpr std::array kKills = {"kill", "double kill", "triple kill", "quadruple kill"};
  if (type == kKill)
    return count <= kKills.size() ? kKills[count - 1] : fmt::format("{} kills", count);
  std::string name(type);
  std::ranges::replace(name, '_', ' ');
  return count == 1 ? name : fmt::format("{} × {}", name, count);
}

struct Deed {
  const Event* event;
  double weight;
};

// Names the two types of event that earned the most.
std::string TitleOf(std::span<const Deed> deeds, double tick_rate) {
  struct Tally {
    double earned = 0;
    size_t count = 0;
  };
  std::map<std::string_view, Tally> by_type;
  std::vector<Tick> ticks;
  for (const auto& [event, weight] : deeds) {
    if (weight < 0) continue;
    by_type[event->type].earned += weight;
    ++by_type[event->type].count;
    ticks.push_back(event->tick);
  }
  std::vector<std::pair<std::string_view, Tally>> types(by_type.begin(), by_type.end());
  std::ranges::stable_sort(types, std::greater(),
                           [](const auto& type) { return type.second.earned; });
  std::string title = Counted(types[0].first, types[0].second.count);
  if (types.size() > 1)
    title += (types.size() == 2 ? " and " : ", ") + Counted(types[1].first, types[1].second.count);
  if (types.size() > 2) title += " and more";
  const double seconds = static_cast<double>(ticks.back() - ticks.front()) / tick_rate;
  if (ticks.size() > 1) title += seconds < 0.05 ? " at once" : fmt::format(" in {:.1f} s", seconds);
  if (title[0] >= 'a' && title[0] <= 'z') title[0] += 'A' - 'a';
  return title;
}

// One player's deeds in one stretch. It takes the best run of them, and then the best of what is
// left, so no play shows another's.
class PlayFinder {
 public:
  PlayFinder(std::vector<Deed> deeds, TickRange stretch, double tick_rate)
      : deeds_(std::move(deeds)),
        stretch_(stretch),
        tick_rate_(tick_rate),
        totals_(deeds_.size() + 1) {
    for (size_t i = 0; i < deeds_.size(); ++i)
      totals_[i + 1] = totals_[i] + deeds_[i].weight + Bonus(i);
  }

  void Find(std::vector<Highlight>& plays) {
    // By score, and then the earliest. One that a better play has cut short is scored again.
    std::priority_queue<std::pair<double, ptrdiff_t>> runs;
    for (size_t first = 0; first < deeds_.size(); ++first) {
      if (deeds_[first].weight > 0)
        runs.emplace(Score(first, RunEnd(first)), -static_cast<ptrdiff_t>(first));
    }
    while (!runs.empty()) {
      const auto [score, place] = runs.top();
      runs.pop();
      const auto first = static_cast<size_t>(-place);
      const auto later = taken_.upper_bound(first);
      if (later != taken_.begin() && std::prev(later)->second > first) continue;
      const size_t end = RunEnd(first);
      if (Score(first, end) != score) {
        runs.emplace(Score(first, end), place);
      } else if (const std::optional<TickRange> ticks = Frame(first, end)) {
        Take(*ticks, plays);
      }
    }
  }

 private:
  Tick TickOf(size_t i) const { return deeds_[i].event->tick; }
  double Ticks(double seconds) const { return seconds * tick_rate_; }
  size_t FirstFrom(Tick tick) const {
    return std::ranges::lower_bound(deeds_, tick, {},
                                    [](const Deed& deed) { return deed.event->tick; }) -
           deeds_.begin();
  }

  double Bonus(size_t i) const {
    if (i == 0 || deeds_[i].weight < 0 || deeds_[i - 1].weight < 0) return 0;
    const double pause = static_cast<double>(TickOf(i) - TickOf(i - 1));
    return deeds_[i].weight * kChainBonus * std::max(0.0, 1 - pause / Ticks(kChainSeconds));
  }

  // Rounded, so that plays that are alike tie, wherever in the sum they fall.
  double Score(size_t first, size_t end) const {
    return std::round((totals_[end] - totals_[first] - Bonus(first)) * 1e6) / 1e6;
  }

  size_t RunEnd(size_t first) const {
    const auto later = taken_.upper_bound(first);
    return std::min(later != taken_.end() ? later->first : deeds_.size(),
                    FirstFrom(TickOf(first) + static_cast<Tick>(Ticks(kLongestAction)) + 1));
  }

  // The ticks to show a run in, unless other plays leave it too little room.
  std::optional<TickRange> Frame(size_t first, size_t end) const {
    TickRange room = stretch_;
    const auto later = taken_.upper_bound(first);
    if (later != taken_.begin()) room.from = TickOf(std::prev(later)->second - 1) + 1;
    if (later != taken_.end()) room.to = TickOf(later->first) - 1;
    const auto shortest = static_cast<Tick>(std::ceil(Ticks(kShortestPlay)));
    if (room.to - room.from < shortest && room != stretch_) return std::nullopt;

    const Tick action = TickOf(end - 1) - TickOf(first);
    const Tick longest = std::max(action, static_cast<Tick>(Ticks(kLongestPlay)) - 1);
    const Tick length = std::min(
        room.to - room.from,
        std::max(shortest, std::min(longest, action + static_cast<Tick>(Ticks(kPadding)))));
    const auto lead_in = static_cast<Tick>(static_cast<double>(length - action) * kLeadIn);
    const Tick from = std::clamp(TickOf(first) - lead_in, room.from, room.to - length);
    return TickRange{from, from + length};
  }

  // Whatever else the player did within these ticks is seen, and so counts.
  void Take(TickRange ticks, std::vector<Highlight>& plays) {
    const size_t first = FirstFrom(ticks.from);
    const size_t end = taken_[first] = FirstFrom(ticks.to + 1);
    if (Score(first, end) <= 0) return;
    const std::span<const Deed> deeds = std::span(deeds_).subspan(first, end - first);
    Highlight& play = plays.emplace_back(
        Highlight{deeds[0].event->actor, ticks, Score(first, end), TitleOf(deeds, tick_rate_)});
    for (const auto& [event, weight] : deeds.first(std::min(deeds.size(), kMaxHighlightEvents)))
      play.events.emplace_back(*event).weight = weight;
  }

  std::vector<Deed> deeds_;
  TickRange stretch_;
  double tick_rate_;
  std::vector<double> totals_;      // Of the deeds before each, with their bonuses.
  std::map<size_t, size_t> taken_;  // Each play's first deed, and the one after its last.
};

}  // namespace

std::vector<Highlight> RankHighlights(const MatchInfo& match, std::span<const Event> events,
                                      std::span<const RosterEntry> roster,
                                      const HighlightQuery& query) {
  if (!match.ticks) return {};
  const Teams teams(roster, events);
  const std::vector<TickRange> stretches = Stretches(match, events);
  std::map<std::pair<const TickRange*, std::string_view>, std::vector<Deed>> deeds;
  for (size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    if (event.actor.empty() || (!query.player.empty() && event.actor != query.player)) continue;
    const double weight = WeightOf(event, query.weights, teams);
    if (weight == 0) continue;
    if (const TickRange* stretch = StretchOf(events.subspan(i), stretches))
      deeds[{stretch, event.actor}].push_back({&event, weight});
  }

  std::vector<Highlight> plays;
  for (auto& [whose, own] : deeds) {
    // A segment's last deed may be on the tick that starts the next.
    const TickRange room{whose.first->from, std::max(whose.first->to, own.back().event->tick)};
    PlayFinder(std::move(own), room, match.header.tick_rate).Find(plays);
  }
  std::ranges::sort(plays, [](const Highlight& a, const Highlight& b) {
    return std::tie(b.score, a.ticks.from, a.player) < std::tie(a.score, b.ticks.from, b.player);
  });
  plays.resize(std::min(plays.size(), query.top));
  return plays;
}

}  // namespace reel
