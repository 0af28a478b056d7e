#include "core/codec/window/priors.h"

#include <algorithm>

#include "core/codec/window/numbers.h"

namespace reel::codec {
namespace {

// Models of one kind tend to have similar priors at the same indexes, so each model's priors are
// coded in the context of the earlier models of its size.
template <class Coder>
class PriorsCoder {
 public:
  explicit PriorsCoder(Coder& coder) : coder_(coder) {}

  // `size` is the number of probabilities in the model.
  void CodeModel(size_t size, std::vector<Prior>& priors) {
    last_had_any_ = CodeFlag(coder_, any_[last_had_any_], !priors.empty());
    if (!last_had_any_) return;
    if (indexes_.size() != size) {
      indexes_.assign(size, {});
      group_histories_.assign(size / kGroupSize + 1, 0);
    }

    std::vector<Prior> coded;
    const auto next_index = [&]() -> size_t {
      return coded.size() < priors.size() ? priors[coded.size()].index : SIZE_MAX;
    };
    uint8_t run = 0;  // A bit for each of the last indexes, set if it had a prior.
    for (size_t begin = 0; begin < size; begin += kGroupSize) {
      if (!CodeGroupFlag(begin / kGroupSize, run, next_index() < begin + kGroupSize)) {
        run = 0;
        continue;
      }
      for (size_t i = begin; i < std::min(size, begin + kGroupSize); ++i) {
        const bool listed = next_index() == i;
        const bool present = CodeIndexFlag(i, run, listed);
        run = run << 1 | present;
        if (!present) continue;
        const Prior prior = listed ? priors[coded.size()] : Prior{static_cast<uint16_t>(i)};
        const uint8_t last_confidence = coded.empty() ? 0 : coded.back().confidence;
        coded.push_back(CodePrior(prior, last_confidence));
      }
    }
    priors = std::move(coded);
  }

 private:
  // Most probabilities have no prior, so they are skipped a group at a time.
  static constexpr size_t kGroupSize = 16;

  // What the earlier models had at one index.
  struct IndexContext {
    uint8_t history = 0;  // A bit for each model, set if it had a prior here.
    uint8_t odds = 0;     // 1 more than the last prior's odds, in eighths of their scale.
  };

  bool CodeGroupFlag(size_t group, uint8_t run, bool any) {
    uint8_t& history = group_histories_[group];
    any = CodeFlag(coder_, any_in_group_[2 * std::popcount(history) + (run != 0)], any);
    history = history << 1 | any;
    return any;
  }

  bool CodeIndexFlag(size_t index, uint8_t run, bool present) {
    uint8_t& history = indexes_[index].history;
    const size_t context = (run & 7) | std::min(std::popcount(history), 7) << 3;
    present = CodeFlag(coder_, present_[context], present);
    history = history << 1 | present;
    return present;
  }

  Prior CodePrior(Prior prior, uint8_t last_confidence) {
    uint8_t& last_odds = indexes_[prior.index].odds;
    prior.odds = CodeTree(coder_, odds_[last_odds].data(), Prior::kOddsBits, prior.odds);
    last_odds = 1 + prior.odds / 4;
    const size_t evenness = std::min<int>(prior.odds, 31 - prior.odds) / 4;
    prior.confidence = CodeTree(coder_, confidence_[4 * evenness + last_confidence].data(),
                                Prior::kConfidenceBits, prior.confidence);
    return prior;
  }

  Coder& coder_;
  bool last_had_any_ = false;
  std::vector<IndexContext> indexes_;
  std::vector<uint8_t> group_histories_;

  std::array<Probability, 2> any_;
  std::array<Probability, 18> any_in_group_;
  std::array<Probability, 64> present_;
  std::array<std::array<Probability, 1 << Prior::kOddsBits>, 9> odds_;
  std::array<std::array<Probability, 1 << Prior::kConfidenceBits>, 16> confidence_;
};

}  // namespace

template <class Coder>
void CodePriors(Coder& coder, std::span<const size_t> sizes, Priors& priors) {
  PriorsCoder<Coder> priors_coder(coder);
  for (size_t model = 0; model < sizes.size(); ++model) {
    priors_coder.CodeModel(sizes[model], priors[model]);
  }
}

template void CodePriors(RangeEncoder&, std::span<const size_t>, Priors&);
template void CodePriors(RangeDecoder&, std::span<const size_t>, Priors&);

}  // namespace reel::codec
