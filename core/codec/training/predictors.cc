#include "core/codec/training/predictors.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace reel::codec {
namespace {

constexpr size_t kMaxTerms = FieldParams::kMaxTerms;
constexpr double kBitsPerTerm = 40;
constexpr size_t kMinObservations = 12;

using Column = std::vector<double>;
using Gains = std::array<double, kMaxTerms>;

// Reorders the values.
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
    if (i % 8 == 7) {
      bits += std::log2(product);
      product = 1;
    }
  }
  return bits + std::log2(product);
}

// Builds one predictor for a set of observations, a term at a time.
class Regression {
 public:
  struct Fit {
    std::vector<size_t> terms;  // Indexes into the candidates.
    Gains gains{};
    double bits = 0;  // About what the residuals would cost.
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
    while (fit.terms.size() < kMaxTerms) {
      UpdateWeights(fit);
      const Column residuals = residuals_;
      Fit best = fit;
      for (size_t term = 0; term < columns_.size(); ++term) {
        if (columns_[term].empty() || std::ranges::count(fit.terms, term) > 0) continue;
        Fit longer = fit;
        longer.terms.push_back(term);
        // Least squares finds what holds roughly for most, and a median what holds exactly for
        // many.
        KeepIfBetter(best, LeastSquares(longer));
        longer.gains[fit.terms.size()] = MedianRatio(residuals, columns_[term]);
        KeepIfBetter(best, longer);
      }
      for (int round = 0; round < 2; ++round) {
        UpdateWeights(best);
        KeepIfBetter(best, LeastSquares(best));
      }
      // Any term fits a little of the noise, so a new one must save more than that.
      if (best.bits > fit.bits - 8 - 0.02 * static_cast<double>(moves_.size())) break;
      fit = best;
    }
    return WithRoundedGains(fit);
  }

 private:
  // Fills in the fit's bits, and leaves its residuals in `residuals_`.
  Fit Scored(Fit fit) {
    residuals_ = moves_;
    for (size_t t = 0; t < fit.terms.size(); ++t) {
      const Column& column = columns_[fit.terms[t]];
      for (size_t i = 0; i < residuals_.size(); ++i) residuals_[i] -= fit.gains[t] * column[i];
    }
    fit.bits = Log2Product(residuals_.size(),
                           [&](size_t i) { return 1 + std::abs(residuals_[i]) / spacings_[i]; });
    return fit;
  }

  void KeepIfBetter(Fit& best, const Fit& other) {
    Fit scored = Scored(other);
    if (scored.bits < best.bits) best = std::move(scored);
  }

  // Uses Cauchy weights, so that outliers count for little.
  void UpdateWeights(const Fit& fit) {
    Scored(fit);
    weights_.resize(residuals_.size());
    std::ranges::transform(residuals_, weights_.begin(),
                           [](double residual) { return residual * residual; });
    const double typical = Median(weights_);
    for (size_t i = 0; i < residuals_.size(); ++i) {
      weights_[i] = 1 / (typical + spacings_[i] * spacings_[i] + residuals_[i] * residuals_[i]);
    }
  }

  // Solves the weighted normal equations for the fit's gains, by Gauss-Jordan elimination.
  Fit LeastSquares(Fit fit) const {
    const size_t n = fit.terms.size();
    std::array<std::array<double, kMaxTerms + 1>, kMaxTerms> system{};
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

  double MedianRatio(const Column& residuals, const Column& column) {
    constexpr size_t kMaxRatios = 63;
    ratios_.clear();
    for (size_t i = 0; i < column.size() && ratios_.size() < kMaxRatios; ++i) {
      if (column[i] != 0) ratios_.push_back(residuals[i] / column[i]);
    }
    return Median(ratios_);
  }

  // Rounds each gain to as few bits as fit about as well. This makes a rule such as "twice the last
  // move" exact.
  Fit WithRoundedGains(Fit fit) {
    for (size_t t = 0; t < fit.terms.size(); ++t) {
      for (const int bits : {1, 4, 8, 12}) {
        Fit rounded = fit;
        const double unit = std::exp2(std::logb(fit.gains[t]) + 1 - bits);
        rounded.gains[t] = std::round(fit.gains[t] / unit) * unit;
        rounded = Scored(rounded);
        if (rounded.bits <= fit.bits + 0.5) {
          fit = rounded;
          break;
        }
      }
    }
    return fit;
  }

  std::vector<Column> columns_;  // By candidate; empty if it is nearly always 0.
  Column moves_;
  Column spacings_;
  Column residuals_;  // Of the fit that was last scored.
  Column weights_;
  Column ratios_;
};

// Converts the gain to fixed point, with the smallest shift that keeps its precision.
Term WithGain(Term term, double gain) {
  constexpr double kMaxGain = 1 << Term::kGainBits;
  int shift = std::isnormal(gain) ? std::clamp(Term::kGainBits - 1 - std::ilogb(gain), 0, 62) : 0;
  term.gain =
      static_cast<int32_t>(std::round(std::clamp(std::ldexp(gain, shift), -kMaxGain, kMaxGain)));
  for (; shift > 0 && term.gain % 2 == 0; --shift) term.gain /= 2;
  term.shift = shift;
  return term;
}

// A predictor, and what it would add to the existing modes.
struct Evaluation {
  Regression::Fit fit;
  Column likelihoods;  // Each observation's, once the predictor has been added.
  double saved = 0;    // In bits.
};

// Measures the gain from mixing the predictor in, which allows for the cost of naming its mode.
Evaluation Evaluate(Regression::Fit fit, const std::vector<Observation>& observations) {
  Column own;
  for (const Observation& row : observations) {
    double residual = row.move;
    for (size_t t = 0; t < fit.terms.size(); ++t) {
      residual -= fit.gains[t] * row.sources[fit.terms[t]];
    }
    own.push_back(Likelihood(residual, row.spacing));
  }
  Evaluation evaluation{std::move(fit)};
  for (const double share : {0.1, 0.3, 0.6, 0.9}) {
    Column mixed(own.size());
    for (size_t i = 0; i < own.size(); ++i) {
      mixed[i] = share * own[i] + (1 - share) * observations[i].likelihood;
    }
    const double saved =
        Log2Product(own.size(), [&](size_t i) { return mixed[i] / observations[i].likelihood; });
    if (saved > evaluation.saved) {
      evaluation.saved = saved;
      evaluation.likelihoods = std::move(mixed);
    }
  }
  return evaluation;
}

}  // namespace

double Likelihood(double residual, double spacing) {
  return 1 / (1 + std::abs(residual) / spacing);
}

std::vector<Predictor> FitPredictors(std::span<const Term> candidates,
                                     std::vector<Observation> observations, double weight) {
  std::vector<Regression::Fit> fits;
  const auto fit_to = [&](auto belongs) {
    std::vector<const Observation*> rows;
    for (const Observation& row : observations) {
      if (belongs(row)) rows.push_back(&row);
    }
    if (rows.size() >= kMinObservations) {
      fits.push_back(Regression(candidates.size(), rows).Search());
    }
  };
  // Values in different quantisers belong to different kinds of entity, which move differently.
  for (uint8_t quantiser = 0; quantiser < FieldParams::kMaxQuantisers; ++quantiser) {
    fit_to([&](const Observation& row) { return row.quantiser == quantiser; });
  }

  std::vector<Predictor> predictors;
  while (!fits.empty() && predictors.size() < FieldParams::kMaxPredictors) {
    Column likelihoods;
    for (const Observation& row : observations) likelihoods.push_back(row.likelihood);
    // Also try a fit to the half of the observations that are predicted worst so far.
    const double median = Median(likelihoods);
    fit_to([&](const Observation& row) { return row.likelihood < median; });

    Evaluation best;
    for (const Regression::Fit& fit : fits) {
      Evaluation evaluation = Evaluate(fit, observations);
      if (!fit.terms.empty() && evaluation.saved > best.saved) best = std::move(evaluation);
    }
    const auto terms = static_cast<double>(best.fit.terms.size());
    const double reliably_saved =
        best.saved - 4 * terms - 0.05 * static_cast<double>(observations.size());
    if (reliably_saved * weight <= kBitsPerTerm * terms) break;
    Predictor& predictor = predictors.emplace_back();
    for (size_t t = 0; t < best.fit.terms.size(); ++t) {
      predictor.push_back(WithGain(candidates[best.fit.terms[t]], best.fit.gains[t]));
    }
    for (size_t i = 0; i < observations.size(); ++i) {
      observations[i].likelihood = best.likelihoods[i];
    }
  }
  return predictors;
}

}  // namespace reel::codec
