#include "core/codec/training/training.h"

#include <algorithm>
#include <cmath>

#include "core/codec/training/relations.h"
#include "core/codec/training/trial_encoder.h"
#include "core/codec/training/values.h"

namespace reel::codec {
namespace {

constexpr double kBitsPerPrior = 14;  // In a file, which has each baseline twice.
constexpr size_t kMinValuesToTrain = 8;

struct FieldValues {
  std::vector<uint64_t> words;
  size_t changes = 0;  // How many of the words were not part of a spawn.
};

// Gives what each field was set to. A list is set whole, so only its elements that differ count.
std::vector<FieldValues> GatherValues(const Layout& layout, const TrainingHistory& history) {
  std::vector<FieldValues> values(layout.fields().size());
  absl::flat_hash_map<std::pair<EntityId, uint32_t>, std::string> last_lists;
  history.Replay(layout, [&](const Frame& /*frame*/, const Delta& delta) {
    using Op = Delta::Op;
    std::optional<EntityId> spawning;
    for (const Delta::Change& change : delta.changes()) {
      if (change.op == Op::kSpawn || change.op == Op::kRestate) spawning = change.entity;
      if (change.op != Op::kSetWord && change.op != Op::kSetBlob) continue;
      const uint32_t field = layout.first(change.field.component) + change.field.index;
      const auto add = [&](uint64_t word) {
        values[field].words.push_back(word);
        if (spawning != change.entity) ++values[field].changes;
      };
      if (change.op == Op::kSetWord) {
        add(change.word);
        continue;
      }
      if (layout.fields()[field].text) continue;

      std::string& last_list = last_lists[{change.entity, field}];
      std::string_view old_elements = last_list;
      std::string_view new_elements = delta.blob(change);
      while (!new_elements.empty()) {
        const uint64_t word = TakeWord(new_elements);
        if (old_elements.empty() || TakeWord(old_elements) != word) add(word);
      }
      last_list = delta.blob(change);
    }
  });
  return values;
}

// Gives an index into Prior::kSeen.
uint8_t ConfidenceFor(double decisions) {
  if (decisions < 12) return 0;
  if (decisions < 60) return 1;
  if (decisions < 400) return 2;
  return 3;
}

// A prior saves each window what it would have paid to learn the probability from one half. This
// gives nothing if the saving would not pay for the prior itself.
std::optional<Prior> PriorFor(TrialEncoder::BitCounts counts, double windows_seen,
                              double windows_ahead) {
  const double count = counts.zeros + counts.ones;
  const double one = (counts.ones + 0.4) / (count + 0.8);
  // The bits that each decision saves, compared with a probability of one half.
  const double skew = 1 + one * std::log2(one) + (1 - one) * std::log2(1 - one);
  const double per_window = count / windows_seen;
  // Some of the skew is sampling noise, which will not come again.
  const double known = std::max(0.0, skew - 0.7 / count) * per_window;
  const double learning_cost = std::log2(1 + per_window) * (0.5 + skew / 2);
  const double saved = std::min(known + 0.4 * std::log2(1 + per_window / 4), learning_cost);
  if (saved * windows_ahead < kBitsPerPrior) return std::nullopt;

  const auto cross_entropy = [&](uint16_t share) {
    return -one * std::log2(share) - (1 - one) * std::log2(65536 - share);
  };
  const auto odds =
      std::ranges::min_element(Prior::kOnes, {}, cross_entropy) - Prior::kOnes.begin();
  return Prior{.odds = static_cast<uint8_t>(odds), .confidence = ConfidenceFor(count)};
}

// Requires: the baseline has its final parameters.
void ChoosePriors(const Layout& layout, const TrainingHistory& history, double windows_ahead,
                  Baseline& baseline) {
  const auto windows_seen = static_cast<double>(history.windows());
  TrialEncoder trial;
  trial.Run(layout, baseline, history, [&](Model& model) {
    for (size_t number = 0; number < baseline.priors.size(); ++number) {
      const std::span<const Probability> probabilities = model.probabilities(number);
      for (size_t index = 0; index < probabilities.size(); ++index) {
        const auto counts = trial.bit_counts.find(&probabilities[index]);
        if (counts == trial.bit_counts.end()) continue;
        std::optional<Prior> prior = PriorFor(counts->second, windows_seen, windows_ahead);
        if (!prior) continue;
        prior->index = index;
        baseline.priors[number].push_back(*prior);
      }
    }
  });
}

}  // namespace

Baseline TrainBaseline(const Layout& layout, const TrainingHistory& history) {
  const auto windows_seen = static_cast<double>(history.windows());
  // How many windows the baseline is expected to serve.
  const double windows_ahead = std::min(16.0, 4 * windows_seen);

  Baseline baseline(layout);
  std::vector<size_t> changes;
  for (FieldValues& values : GatherValues(layout, history)) {
    const size_t field = changes.size();
    changes.push_back(values.changes);
    baseline.has_params[field] = values.words.size() >= kMinValuesToTrain && values.changes > 0;
    if (!baseline.has_params[field]) continue;
    ChooseValueParams(layout.schema().field(layout.fields()[field].id), std::move(values.words),
                      baseline.params[field]);
  }
  ChooseRelationParams(layout, history, changes, windows_ahead / windows_seen, baseline);
  ChoosePriors(layout, history, windows_ahead, baseline);
  return baseline;
}

}  // namespace reel::codec
