#include "core/codec/window/priors.h"

#include <algorithm>

#include "core/codec/window/numbers.h"

namespace reel::codec {

template <class Coder>
void CodePriors(Coder& coder, std::span<const size_t> sizes, Priors& priors) {
  // Models of one kind tend to have their priors in the same places, and with like odds.
  struct Place {
    uint8_t history = 0;
    uint8_t odds = 0;  // 1 more than the last prior's here, in eighths of the scale.
  };
  std::vector<Place> places;
  // Most places have none, so they are passed over a group at a time.
  constexpr size_t kGroup = 16;
  std::vector<uint8_t> groups;
  std::array<Chance, 18> any_in_group;
  std::array<Chance, 2> any;
  std::array<Chance, 64> given;
  std::array<std::array<Chance, 1 << Prior::kOddsBits>, 9> odds;
  std::array<std::array<Chance, 1 << Prior::kTrustBits>, 16> trust;

  bool had_any = false;
  for (size_t model = 0; model < sizes.size(); ++model) {
    had_any = CodeFlag(coder, any[had_any], !priors[model].empty());
    if (!had_any) continue;
    if (places.size() != sizes[model]) {
      places.assign(sizes[model], {});
      groups.assign(sizes[model] / kGroup + 1, 0);
    }
    std::vector<Prior> coded;
    uint8_t run = 0;
    for (size_t i = 0; i < places.size(); ++i) {
      const size_t next =
          coded.size() < priors[model].size() ? priors[model][coded.size()].place : SIZE_MAX;
      if (i % kGroup == 0) {
        uint8_t& history = groups[i / kGroup];
        history =
            history << 1 | CodeFlag(coder, any_in_group[2 * std::popcount(history) + (run != 0)],
                                    next < i + kGroup);
        if ((history & 1) == 0) {
          i += kGroup - 1;
          run = 0;
          continue;
        }
      }
      const bool listed = next == i;
      Place& place = places[i];
      const size_t context = (run & 7) | std::min(std::popcount(place.history), 7) << 3;
      const bool has = CodeFlag(coder, given[context], listed);
      run = run << 1 | has;
      place.history = place.history << 1 | has;
      if (!has) continue;
      Prior prior = listed ? priors[model][coded.size()] : Prior{static_cast<uint16_t>(i)};
      prior.odds = CodeTree(coder, odds[place.odds].data(), Prior::kOddsBits, prior.odds);
      const size_t sureness = std::min<int>(prior.odds, 31 - prior.odds) / 4;
      prior.trust =
          CodeTree(coder, trust[4 * sureness + (coded.empty() ? 0 : coded.back().trust)].data(),
                   Prior::kTrustBits, prior.trust);
      place.odds = 1 + prior.odds / 4;
      coded.push_back(prior);
    }
    priors[model] = std::move(coded);
  }
}

template void CodePriors(RangeWriter&, std::span<const size_t>, Priors&);
template void CodePriors(RangeReader&, std::span<const size_t>, Priors&);

}  // namespace reel::codec
