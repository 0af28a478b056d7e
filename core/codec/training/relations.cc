#include "core/codec/training/relations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/codec/training/predictors.h"
#include "core/codec/training/trial_encoder.h"
#include "core/codec/training/values.h"

namespace reel::codec {
namespace {

// Only the fields that change most often are searched, and only against each other.
constexpr size_t kMaxBusyFields = 48;
constexpr size_t kMinBusyChanges = 24;
// About how many of each busy field's values and flags are sampled.
constexpr size_t kValueSamples = 256;
constexpr size_t kFlagSamples = 1024;

constexpr double kMinBitsSavedByCue = 16;
constexpr uint32_t kMinCommonValueUses = 3;

// The bits needed for a sequence with `a` of one outcome and `b` of the other.
double EntropyBits(double a, double b) {
  const auto part = [](double n) { return n > 0 ? n * std::log2(n) : 0; };
  return part(a + b) - part(a) - part(b);
}

// All that is sampled about one busy field.
struct FieldSamples {
  // Indexed by this field's last two changes, whether the cue changed, and whether this one did.
  using CueCounts = std::array<std::array<std::array<uint32_t, 2>, 2>, 4>;

  std::vector<Observation> observations;
  // Two for each source field: how often this one took its value, and how often its previous value.
  std::vector<size_t> copies;
  std::vector<CueCounts> cues;  // By source field.
};

// Samples a trial encoding, and chooses each field's cue, copy and predictors from the samples.
class RelationSampler {
 public:
  RelationSampler(const Layout& layout, std::span<const size_t> changes)
      : changes_(changes), samples_(changes.size()) {
    std::vector<uint32_t> busy(changes.size());
    std::iota(busy.begin(), busy.end(), 0);
    std::ranges::stable_sort(busy, std::greater(), [&](uint32_t field) { return changes[field]; });
    busy.resize(std::min(busy.size(), kMaxBusyFields));
    std::erase_if(busy, [&](uint32_t field) { return changes[field] < kMinBusyChanges; });

    using enum Term::Source;
    for (const Term::Source source :
         {kOwnMove, kOwnMoveBefore, kOwnTimedMove, kOwnLevel, kPeerMove}) {
      candidates_.push_back({source});
    }
    for (const uint32_t field : busy) {
      if (layout.fields()[field].blob()) continue;
      source_fields_.push_back(layout.fields()[field]);
      for (const Term::Source source : {kMove, kLevel, kTimedLevel}) {
        candidates_.push_back({source, source_fields_.back().id});
      }
    }
    for (const uint32_t field : busy) {
      FieldSamples& samples = samples_[field].emplace();
      samples.copies.resize(2 * source_fields_.size());
      samples.cues.resize(source_fields_.size());
    }
  }

  void AddValue(const PredictionContext& context, const CodedValue& coded, uint64_t target) {
    FieldSamples* samples = Sample(context.slot.field, kValueSamples);
    if (samples == nullptr) return;
    if (context.state.gap_ratio != State::kSameGap) uneven_gaps_ = true;
    samples->observations.push_back(Observe(context, coded, target));
    for (size_t i = 0; i < source_fields_.size(); ++i) {
      const Slot* other = context.record.Find(source_fields_[i].id);
      if (other == nullptr || other == &context.slot) continue;
      if (source_fields_[i].type != context.type) continue;
      samples->copies[2 * i] += other->word == target;
      samples->copies[2 * i + 1] += other->previous == target;
    }
  }

  void AddFlag(const Record& record, const Slot& hot, bool changed) {
    FieldSamples* samples = Sample(hot.field, kFlagSamples);
    if (samples == nullptr) return;
    for (size_t i = 0; i < source_fields_.size(); ++i) {
      const Slot* cue = record.Find(source_fields_[i].id);
      const bool cue_changed = cue != nullptr && cue->just_changed();
      ++samples->cues[i][hot.history & 3][cue_changed][changed];
    }
  }

  // Call it once for each field, since it uses up the field's samples.
  void ChooseParams(uint32_t field, double reuse, FieldParams& params) {
    std::optional<FieldSamples>& samples = samples_[field];
    if (!samples) return;
    params.cue = BestCue(*samples);
    std::vector<Observation>& rows = samples->observations;
    if (rows.empty()) return;

    // A copy must give over 1/16 of the values. One that gives over 15/16 needs no predictor.
    const auto best_copy = std::ranges::max_element(samples->copies);
    if (best_copy != samples->copies.end() && *best_copy * 16 > rows.size()) {
      const size_t index = best_copy - samples->copies.begin();
      params.copy = Copy{.field = source_fields_[index / 2].id, .previous = index % 2 == 1};
      if (*best_copy * 16 > rows.size() * 15) return;
    }
    // If frames are evenly spaced, the timed sources only repeat the plain ones.
    if (!uneven_gaps_) ClearTimedSources(rows);
    const double weight =
        reuse * static_cast<double>(changes_[field]) / static_cast<double>(rows.size());
    params.predictors = FitPredictors(candidates_, std::move(rows), weight);
  }

 private:
  // Picks about `count` of a busy field's changes at random, and gives null for the rest.
  FieldSamples* Sample(uint32_t field, size_t count) {
    if (!samples_[field]) return nullptr;
    if (random_() % changes_[field] >= count) return nullptr;
    return &*samples_[field];
  }

  Observation Observe(const PredictionContext& context, const CodedValue& coded,
                      uint64_t target) const {
    const FieldParams& params = context.params;
    const Slot& slot = context.slot;
    Observation row;
    while (!QuantiseExactly(params.quantisers[row.quantiser], context.type, target)) {
      ++row.quantiser;
    }
    const int32_t level = LevelOf(context.type, params.point, target);
    row.move = static_cast<int32_t>(static_cast<uint32_t>(level) - slot.level);
    const double spacing =
        Spacing(params.quantisers[row.quantiser], ToNumber(context.type, target));
    row.spacing = std::max(1.0, std::ldexp(spacing, params.point));

    const double if_constant = Likelihood(row.move, row.spacing);
    const double if_linear = Likelihood(row.move - slot.move, row.spacing);
    row.likelihood = (if_constant + if_linear) / 2;
    if (!IsPredictive(coded.mode)) {
      row.likelihood = std::max(row.likelihood, 0.5 / static_cast<double>(1 + coded.operand));
    }
    for (const Term& term : candidates_) {
      const bool is_self = term.names_field() && context.record.Find(term.field) == &slot;
      row.sources.push_back(is_self ? 0 : context.SourceValue(term.source, term.field));
    }
    return row;
  }

  void ClearTimedSources(std::vector<Observation>& rows) const {
    for (size_t i = 0; i < candidates_.size(); ++i) {
      const Term::Source source = candidates_[i].source;
      if (source != Term::Source::kTimedLevel && source != Term::Source::kOwnTimedMove) continue;
      for (Observation& row : rows) row.sources[i] = 0;
    }
  }

  std::optional<FieldId> BestCue(const FieldSamples& samples) const {
    std::optional<FieldId> best;
    double most_saved = kMinBitsSavedByCue;
    for (size_t i = 0; i < source_fields_.size(); ++i) {
      double saved = 0;
      for (const auto& [quiet, cued] : samples.cues[i]) {
        saved += EntropyBits(quiet[0] + cued[0], quiet[1] + cued[1]) -
                 EntropyBits(quiet[0], quiet[1]) - EntropyBits(cued[0], cued[1]);
      }
      if (saved > most_saved) {
        best = source_fields_[i].id;
        most_saved = saved;
      }
    }
    return best;
  }

  std::span<const size_t> changes_;
  std::vector<Layout::Field> source_fields_;  // The busy fields that are not texts or lists.
  std::vector<Term> candidates_;
  std::vector<std::optional<FieldSamples>> samples_;  // By field. Only busy ones have any.
  std::minstd_rand random_;
  bool uneven_gaps_ = false;
};

// Drops the common values that were seldom used, and puts the most used first.
void PruneCommonValues(std::span<const uint32_t> uses, std::vector<uint64_t>& common) {
  std::vector<std::pair<uint32_t, uint64_t>> used;
  for (size_t i = 0; i < common.size(); ++i) {
    if (uses[i] >= kMinCommonValueUses) used.emplace_back(uses[i], common[i]);
  }
  std::ranges::sort(used, std::greater());
  common.clear();
  for (const auto& [count, word] : used) common.push_back(word);
}

}  // namespace

void ChooseRelationParams(const Layout& layout, const TrainingHistory& history,
                          std::span<const size_t> changes, double reuse, Baseline& baseline) {
  RelationSampler sampler(layout, changes);
  std::vector<std::vector<uint32_t>> common_uses;  // By field, and then by common value.
  for (const FieldParams& params : baseline.params) common_uses.emplace_back(params.common.size());

  TrialEncoder trial;
  trial.on_value = [&](const PredictionContext& context, bool fresh, const CodedValue& coded,
                       uint64_t target) {
    if (coded.mode == kCommon) ++common_uses[context.slot.field][coded.operand];
    if (!fresh) sampler.AddValue(context, coded, target);
  };
  trial.on_flag = [&](const Record& record, const Slot& hot, bool changed) {
    sampler.AddFlag(record, hot, changed);
  };
  trial.Run(layout, baseline, history);

  for (uint32_t field = 0; field < baseline.params.size(); ++field) {
    FieldParams& params = baseline.params[field];
    sampler.ChooseParams(field, reuse, params);
    PruneCommonValues(common_uses[field], params.common);
  }
}

}  // namespace reel::codec
