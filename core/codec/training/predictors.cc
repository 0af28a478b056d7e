#include "core/codec/training/predictors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace reel::codec {
namespace {

constexpr size_t kTerms = FieldPlan::kTerms;
constexpr double kBitsOfATerm = 40;
constexpr size_t kFewest = 12;  // Observations to fit anything to.

using Column = std::vector<double>;
using Gains = std::array<double, kTerms>;

double Median(Column& values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

// The sum of the logarithms of many factors, with few calls to log2.
double Log2Product(size_t count, auto factor) {
  double bits = 0;
  double product = 1;
  for (size_t i = 0; i < count; ++i) {
    product *= factor(i);
    if (i % 8 == 7) bits += std::log2(std::exchange(product, 1));
  }
  return bits + std::log2(product);
}

// Builds one predictor for a set of observations, a term at a time.
class Regression {
 public:
  struct Fit {
    std::vector<size_t> terms;  // Places among the candidates.
    Gains gains{};
    double bits = 0;
  };

  Regression(size_t candidates, const std::vector<const Observation*>& rows)
      : columns_(candidates) {
    for (const Observation* row : rows) {
      moves_.push_back(row->move);
      spacings_.push_back(row->spacing);
      for (size_t i = 0; i < candidates; ++i) columns_[i].push_back(row->sources[i]);
    }
    for (Column& column : columns_) {
      if (std::ranges::count(column, 0) * 8 > std::ssize(column) * 7) column.clear();
    }
  }

  Fit Search() {
    Fit fit = Scored({});
    while (fit.terms.size() < kTerms) {
      Weigh(fit);
      const Column misses = misses_;
      Fit best = fit;
      for (size_t term = 0; term < columns_.size(); ++term) {
        if (columns_[term].empty() || std::ranges::count(fit.terms, term) > 0) continue;
        Fit longer = fit;
        longer.terms.push_back(term);
        // Least squares finds what holds roughly for most, and a median what holds exactly for
        // many.
        Keep(best, LeastSquares(longer));
        longer.gains[fit.terms.size()] = MedianRatio(misses, columns_[term]);
        Keep(best, longer);
      }
      for (int round = 0; round < 2; ++round) {
        Weigh(best);
        Keep(best, LeastSquares(best));
      }
      // Any term fits a little of the noise.
      if (best.bits > fit.bits - 8 - 0.02 * static_cast<double>(moves_.size())) break;
      fit = best;
    }
    return Snapped(fit);
  }

 private:
  Fit Scored(Fit fit) {
    misses_ = moves_;
    for (size_t t = 0; t < fit.terms.size(); ++t) {
      const Column& column = columns_[fit.terms[t]];
      for (size_t i = 0; i < misses_.size(); ++i) misses_[i] -= fit.gains[t] * column[i];
    }
    fit.bits = Log2Product(misses_.size(),
                           [&](size_t i) { return 1 + std::abs(misses_[i]) / spacings_[i]; });
    return fit;
  }

  void Keep(Fit& best, const Fit& other) {
    Fit scored = Scored(other);
    if (scored.bits < best.bits) best = std::move(scored);
  }

  // Cauchy weights, which let the wild observations count for little.
  void Weigh(const Fit& fit) {
    Scored(fit);
    weights_.resize(misses_.size());
    std::ranges::transform(misses_, weights_.begin(), [](double miss) { return miss * miss; });
    const double typical = Median(weights_);
    for (size_t i = 0; i < misses_.size(); ++i) {
      weights_[i] = 1 / (typical + spacings_[i] * spacings_[i] + misses_[i] * misses_[i]);
    }
  }

  Fit LeastSquares(Fit fit) const {
    const size_t n = fit.terms.size();
    std::array<std::array<double, kTerms + 1>, kTerms> system{};
    for (size_t a = 0; a < n; ++a) {
      for (size_t b = a; b <= n; ++b) {
        const Column& left = columns_[fit.terms[a]];
        const Column& right = b < n ? columns_[fit.terms[b]] : moves_;
        for (size_t i = 0; i < left.size(); ++i) system[a][b] += weights_[i] * left[i] * right[i];
        if (b < n) system[b][a] = system[a][b];
      }
    }
    for (size_t pivot = 0; pivot < n; ++pivot) {
      for (size_t row = 0; row < n; ++row) {
        const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
        for (size_t i = 0; i <= n; ++i) system[row][i] -= factor * system[pivot][i];
      }
    }
    // A singular system gives gains that are not numbers, and so a score that never wins.
    for (size_t t = 0; t < n; ++t) fit.gains[t] = system[t][n] / system[t][t];
    return fit;
  }

  double MedianRatio(const Column& misses, const Column& column) {
    ratios_.clear();
    for (size_t i = 0; i < column.size() && ratios_.size() < 63; ++i) {
      if (column[i] != 0) ratios_.push_back(misses[i] / column[i]);
    }
    return Median(ratios_);
  }

  // Rounds each gain to as few bits as serve. Laws such as "twice the last move" are exact.
  Fit Snapped(Fit fit) {
    for (size_t t = 0; t < fit.terms.size(); ++t) {
      for (const int bits : {1, 4, 8, 12}) {
        Fit rounded = fit;
        const double unit = std::exp2(std::logb(fit.gains[t]) + 1 - bits);
        rounded.gains[t] = std::round(fit.gains[t] / unit) * unit;
        rounded = Scored(rounded);
        if (!(rounded.bits <= fit.bits + 0.5)) continue;
        fit = rounded;
        break;
      }
    }
    return fit;
  }

  std::vector<Column> columns_;  // By candidate; empty if it is nearly always 0.
  Column moves_;
  Column spacings_;
  Column misses_;  // Of the fit that was last scored.
  Column weights_;
  Column ratios_;
};

Term WithGain(Term term, double gain) {
  constexpr double kMost = 1 << Term::kGainBits;
  int shift = std::isnormal(gain) ? std::clamp(Term::kGainBits - 1 - std::ilogb(gain), 0, 62) : 0;
  term.gain = static_cast<int32_t>(std::round(std::clamp(std::ldexp(gain, shift), -kMost, kMost)));
  for (; shift > 0 && term.gain % 2 == 0; --shift) term.gain /= 2;
  term.shift = shift;
  return term;
}

// A predictor, and what it would add to the modes there are.
struct Offer {
  Regression::Fit fit;
  Column likelihoods;  // With it among them.
  double saved = 0;    // In bits.
};

// A mode is worth what it adds to a mixture, which counts the cost of having to name it.
Offer Appraise(Regression::Fit fit, const std::vector<Observation>& observations) {
  Column own;
  for (const Observation& row : observations) {
    double miss = row.move;
    for (size_t t = 0; t < fit.terms.size(); ++t) miss -= fit.gains[t] * row.sources[fit.terms[t]];
    own.push_back(Likelihood(miss, row.spacing));
  }
  Offer offer{std::move(fit)};
  for (const double share : {0.1, 0.3, 0.6, 0.9}) {
    Column mixed(own.size());
    for (size_t i = 0; i < own.size(); ++i)
      mixed[i] = share * own[i] + (1 - share) * observations[i].likelihood;
    const double saved =
        Log2Product(own.size(), [&](size_t i) { return mixed[i] / observations[i].likelihood; });
    if (saved > offer.saved) std::tie(offer.saved, offer.likelihoods) = std::pair(saved, mixed);
  }
  return offer;
}

}  // namespace

double Likelihood(double miss, double spacing) { return 1 / (1 + std::abs(miss) / spacing); }

std::vector<Predictor> FitPredictors(std::span<const Term> candidates,
                                     std::vector<Observation> observations, double weight) {
  std::vector<Regression::Fit> fits;
  const auto fit_to = [&](auto belongs) {
    std::vector<const Observation*> rows;
    for (const Observation& row : observations) {
      if (belongs(row)) rows.push_back(&row);
    }
    if (rows.size() >= kFewest) fits.push_back(Regression(candidates.size(), rows).Search());
  };
  // Values on different lattices belong to different kinds of entity, with laws of their own.
  for (uint8_t lattice = 0; lattice < FieldPlan::kLattices; ++lattice) {
    fit_to([&](const Observation& row) { return row.lattice == lattice; });
  }

  std::vector<Predictor> predictors;
  while (!fits.empty() && predictors.size() < FieldPlan::kPredictors) {
    Column likelihoods;
    for (const Observation& row : observations) likelihoods.push_back(row.likelihood);
    fit_to(
        [median = Median(likelihoods)](const Observation& row) { return row.likelihood < median; });

    Offer best;
    for (const Regression::Fit& fit : fits) {
      Offer offer = Appraise(fit, observations);
      if (!fit.terms.empty() && offer.saved > best.saved) best = std::move(offer);
    }
    const auto terms = static_cast<double>(best.fit.terms.size());
    const double sure = best.saved - 4 * terms - 0.05 * static_cast<double>(observations.size());
    if (sure * weight <= kBitsOfATerm * terms) break;
    Predictor& predictor = predictors.emplace_back();
    for (size_t t = 0; t < best.fit.terms.size(); ++t)
      predictor.push_back(WithGain(candidates[best.fit.terms[t]], best.fit.gains[t]));
    for (size_t i = 0; i < observations.size(); ++i)
      observations[i].likelihood = best.likelihoods[i];
  }
  return predictors;
}

}  // namespace reel::codec
