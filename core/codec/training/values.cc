#include "core/codec/training/values.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/codec/window/quantiser.h"

namespace reel::codec {
namespace {

constexpr size_t kSamples = 512;

// The steps that the values might be multiples of, as (times, over).
std::vector<std::pair<double, double>> GuessSteps(const FieldSpec& field,
                                                  std::vector<double> values) {
  std::vector<std::pair<double, double>> steps;
  if (field.options.step) steps.emplace_back(*field.options.step, 1);
  for (int bits = 0; bits <= 16; ++bits) steps.emplace_back(1, 1 << bits);
  for (int over = 10; over <= 1'000'000; over *= 10) steps.emplace_back(1, over);

  // Any other step shows as the least gap between neighbours, or a small fraction of it. Rounding
  // blurs the gap, so it is sharpened against ever larger values.
  for (double& value : values) value = std::abs(value);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::vector<double> gaps;
  for (size_t i = 1; i < values.size(); ++i) gaps.push_back(values[i] - values[i - 1]);
  std::ranges::sort(gaps);
  for (const size_t rank : {size_t{0}, gaps.size() / 8}) {
    for (int parts = 1; parts <= 3 && rank < gaps.size(); ++parts) {
      double step = gaps[rank] / parts;
      for (const double value : values) {
        const double count = std::round(value / step);
        if (count > 0 && std::abs(value / step - count) < 0.02) step = value / count;
      }
      if (!std::isnormal(static_cast<float>(step))) continue;
      const auto single = static_cast<float>(step);
      for (const float near :
           {single, std::nextafter(single, 0.0F), std::nextafter(single, 2 * single)})
        steps.emplace_back(near, 1);
      steps.emplace_back(step, 1);
      for (const double times : {1.0, 360.0})
        steps.emplace_back(times, std::max(1.0, std::round(times / step)));
    }
  }
  return steps;
}

void PlanLattices(const FieldSpec& field, const std::vector<uint64_t>& words, FieldPlan& plan) {
  std::vector<uint64_t> rest;
  for (size_t i = 0; i < words.size(); i += words.size() / kSamples + 1) {
    if (std::isnormal(ToNumber(field.type, words[i]))) rest.push_back(words[i]);
  }
  if (rest.empty()) return;
  const auto value_of = [&](uint64_t word) { return ToNumber(field.type, word); };
  std::ranges::sort(rest, {}, [&](uint64_t word) { return std::abs(value_of(word)); });
  // Levels leave room for values eight times those seen, but for the odd one far out.
  plan.point = static_cast<int8_t>(
      std::clamp(27 - std::ilogb(value_of(rest[rest.size() * 99 / 100])), -100, 100));

  const Lattice native = NativeLattice(field.type);
  const auto worth_having = static_cast<double>(rest.size()) / 4 + 64;  // In bits.
  plan.lattices.clear();
  while (plan.lattices.size() + 1 < FieldPlan::kLattices) {
    std::vector<double> values(rest.size());
    std::ranges::transform(rest, values.begin(), value_of);
    std::vector<Lattice> candidates;
    if (field.type == FieldType::kDouble) candidates.push_back({Lattice::Kind::kFloats});
    for (const auto& [times, over] : GuessSteps(field, values)) {
      if (const std::optional<Lattice> lattice = StepLattice(times, over, plan.point))
        candidates.push_back(*lattice);
    }
    const Lattice* best = nullptr;
    double most = worth_having;
    for (const Lattice& lattice : candidates) {
      double saved = 0;
      for (const uint64_t word : rest) {
        if (!PlaceOf(lattice, field.type, word)) continue;
        // A lattice nearly as fine as the type's own holds many values by chance.
        saved += std::log2(Spacing(lattice, value_of(word)) / Spacing(native, value_of(word))) - 2;
      }
      if (saved > most) std::tie(best, most) = std::pair(&lattice, saved);
    }
    if (best == nullptr) break;
    plan.lattices.push_back(*best);
    std::erase_if(rest,
                  [&](uint64_t word) { return PlaceOf(*best, field.type, word).has_value(); });
  }
  std::ranges::stable_sort(plan.lattices, std::greater(),
                           [](const Lattice& lattice) { return Spacing(lattice, 1); });
  plan.lattices.push_back(native);
}

}  // namespace

double Spacing(const Lattice& lattice, double value) {
  if (lattice.kind == Lattice::Kind::kSteps) return lattice.times / lattice.over;
  if (lattice.kind == Lattice::Kind::kIntegers) return 1;
  return std::ldexp(1, (std::isnormal(value) ? std::ilogb(value) : 0) -
                           (lattice.kind == Lattice::Kind::kFloats ? 23 : 52));
}

void PlanValues(const FieldSpec& field, std::vector<uint64_t> words, FieldPlan& plan) {
  if (field.is_real()) PlanLattices(field, words, plan);

  std::ranges::sort(words);
  std::vector<std::pair<size_t, uint64_t>> counted;
  for (auto run = words.begin(); run != words.end();) {
    const auto end = std::upper_bound(run, words.end(), *run);
    if (end - run >= 2) counted.emplace_back(end - run, *run);
    run = end;
  }
  std::ranges::sort(counted, std::greater());
  counted.resize(std::min(counted.size(), FieldPlan::kCommon));
  for (const auto& [count, word] : counted) plan.common.push_back(word);
}

}  // namespace reel::codec
