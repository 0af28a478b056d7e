#include "core/codec/training/values.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/codec/window/quantiser.h"

namespace reel::codec {
namespace {

constexpr size_t kQuantiserSamples = 512;

// Rounding blurs a step that was estimated from one gap, so this refines it against ever larger
// values. Requires: `values` is sorted, and none is negative.
double RefineStep(double step, const std::vector<double>& values) {
  for (const double value : values) {
    const double count = std::round(value / step);
    if (count > 0 && std::abs(value / step - count) < 0.02) step = value / count;
  }
  return step;
}

// The steps that the values might be multiples of, as (times, over).
std::vector<std::pair<double, double>> GuessSteps(const FieldSpec& field,
                                                  std::vector<double> values) {
  std::vector<std::pair<double, double>> steps;
  if (field.options.step) steps.emplace_back(*field.options.step, 1);
  for (int bits = 0; bits <= 16; ++bits) steps.emplace_back(1, 1 << bits);
  for (int over = 10; over <= 1'000'000; over *= 10) steps.emplace_back(1, over);

  // Any other step shows as the least gap between neighbours, or a small fraction of it.
  for (double& value : values) value = std::abs(value);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::vector<double> gaps;
  for (size_t i = 1; i < values.size(); ++i) gaps.push_back(values[i] - values[i - 1]);
  std::ranges::sort(gaps);
  for (const size_t rank : {size_t{0}, gaps.size() / 8}) {
    for (int parts = 1; parts <= 3 && rank < gaps.size(); ++parts) {
      const double step = RefineStep(gaps[rank] / parts, values);
      if (!std::isnormal(static_cast<float>(step))) continue;
      const auto single = static_cast<float>(step);
      for (const float near :
           {single, std::nextafter(single, 0.0F), std::nextafter(single, 2 * single)}) {
        steps.emplace_back(near, 1);
      }
      steps.emplace_back(step, 1);
      for (const double times : {1.0, 360.0}) {
        steps.emplace_back(times, std::max(1.0, std::round(times / step)));
      }
    }
  }
  return steps;
}

// Gives the quantiser that would save the most bits on these words, if any saves over `min_saving`.
std::optional<Quantiser> BestQuantiser(const FieldSpec& field, const std::vector<uint64_t>& words,
                                       int point, double min_saving) {
  std::vector<double> values(words.size());
  std::ranges::transform(words, values.begin(),
                         [&](uint64_t word) { return ToNumber(field.type, word); });
  std::vector<Quantiser> candidates;
  if (field.type == FieldType::kDouble) candidates.push_back({Quantiser::Kind::kFloats});
  for (const auto& [times, over] : GuessSteps(field, values)) {
    const std::optional<Quantiser> quantiser = StepQuantiser(times, over, point);
    if (quantiser) candidates.push_back(*quantiser);
  }

  const Quantiser native = NativeQuantiser(field.type);
  std::optional<Quantiser> best;
  double most_saved = min_saving;
  for (const Quantiser& quantiser : candidates) {
    double saved = 0;
    for (size_t i = 0; i < words.size(); ++i) {
      if (!QuantiseExactly(quantiser, field.type, words[i])) continue;
      // A quantiser nearly as fine as the native one holds many values by accident, so each value
      // counts for two bits less.
      saved += std::log2(Spacing(quantiser, values[i]) / Spacing(native, values[i])) - 2;
    }
    if (saved > most_saved) {
      best = quantiser;
      most_saved = saved;
    }
  }
  return best;
}

// Sets the point and the quantisers of a real field.
void ChooseQuantisers(const FieldSpec& field, const std::vector<uint64_t>& words,
                      FieldParams& params) {
  std::vector<uint64_t> remaining;  // The samples that no chosen quantiser holds.
  for (size_t i = 0; i < words.size(); i += words.size() / kQuantiserSamples + 1) {
    if (std::isnormal(ToNumber(field.type, words[i]))) remaining.push_back(words[i]);
  }
  if (remaining.empty()) return;
  const auto value_of = [&](uint64_t word) { return ToNumber(field.type, word); };
  std::ranges::sort(remaining, {}, [&](uint64_t word) { return std::abs(value_of(word)); });
  // Levels leave room for values eight times those seen, ignoring the largest 1%.
  params.point = static_cast<int8_t>(
      std::clamp(27 - std::ilogb(value_of(remaining[remaining.size() * 99 / 100])), -100, 100));

  const auto min_saving = static_cast<double>(remaining.size()) / 4 + 64;  // In bits.
  params.quantisers.clear();
  while (params.quantisers.size() + 1 < FieldParams::kMaxQuantisers) {
    const std::optional<Quantiser> best = BestQuantiser(field, remaining, params.point, min_saving);
    if (!best) break;
    params.quantisers.push_back(*best);
    std::erase_if(remaining, [&](uint64_t word) {
      return QuantiseExactly(*best, field.type, word).has_value();
    });
  }
  std::ranges::stable_sort(params.quantisers, std::greater(),
                           [](const Quantiser& quantiser) { return Spacing(quantiser, 1); });
  params.quantisers.push_back(NativeQuantiser(field.type));
}

}  // namespace

double Spacing(const Quantiser& quantiser, double value) {
  if (quantiser.kind == Quantiser::Kind::kSteps) return quantiser.times / quantiser.over;
  if (quantiser.kind == Quantiser::Kind::kIntegers) return 1;
  const int exponent = std::isnormal(value) ? std::ilogb(value) : 0;
  const int fraction_bits = quantiser.kind == Quantiser::Kind::kFloats ? 23 : 52;
  return std::ldexp(1, exponent - fraction_bits);
}

void ChooseValueParams(const FieldSpec& field, std::vector<uint64_t> words, FieldParams& params) {
  if (field.is_real()) ChooseQuantisers(field, words, params);

  std::ranges::sort(words);
  std::vector<std::pair<size_t, uint64_t>> counted;
  for (auto run = words.begin(); run != words.end();) {
    const auto end = std::upper_bound(run, words.end(), *run);
    if (end - run >= 2) counted.emplace_back(end - run, *run);
    run = end;
  }
  std::ranges::sort(counted, std::greater());
  counted.resize(std::min(counted.size(), FieldParams::kMaxCommon));
  for (const auto& [count, word] : counted) params.common.push_back(word);
}

}  // namespace reel::codec
