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

// Only the busiest fields are searched, and only among each other.
constexpr size_t kBusiest = 48;
constexpr size_t kFewestChanges = 24;
constexpr size_t kObservations = 256;
constexpr size_t kFlags = 1024;

double Entropy(double a, double b) {
  const auto part = [](double n) { return n > 0 ? n * std::log2(n) : 0; };
  return part(a + b) - part(a) - part(b);
}

// All that is gathered about one busy field.
struct Study {
  std::vector<Observation> observations;
  // For each busy field, the times that its value, and its last, was taken.
  std::vector<size_t> copies;
  // For each busy field as a cue: by this one's last two changes, the cue, and the outcome.
  std::vector<std::array<std::array<std::array<uint32_t, 2>, 2>, 4>> cues;
};

class Survey {
 public:
  Survey(const Layout& layout, std::span<const size_t> changes)
      : changes_(changes), studies_(changes.size()) {
    std::vector<uint32_t> order(changes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](uint32_t field) { return changes[field]; });
    order.resize(std::min(order.size(), kBusiest));
    std::erase_if(order, [&](uint32_t field) { return changes[field] < kFewestChanges; });

    using enum Term::Source;
    for (const Term::Source source :
         {kOwnMove, kOwnMoveBefore, kOwnTimedMove, kOwnLevel, kPeerMove})
      candidates_.push_back({source});
    for (const uint32_t field : order) {
      if (layout.fields()[field].blob()) continue;
      busy_.push_back(layout.fields()[field]);
      for (const Term::Source source : {kMove, kLevel, kTimedLevel})
        candidates_.push_back({source, busy_.back().id});
    }
    for (const uint32_t field : order)
      studies_[field].emplace(
          Study{{}, std::vector<size_t>(2 * busy_.size()), decltype(Study::cues)(busy_.size())});
  }

  void Value(const Sight& sight, const Telling& telling, uint64_t wanted) {
    std::optional<Study>& study = studies_[sight.slot.field];
    if (!study || random_() % changes_[sight.slot.field] >= kObservations) return;
    Observation& row = study->observations.emplace_back();
    while (!PlaceOf(sight.plan.lattices[row.lattice], sight.type, wanted)) ++row.lattice;
    const int32_t level = LevelOf(sight.type, sight.plan.point, wanted);
    row.move = static_cast<int32_t>(static_cast<uint32_t>(level) - sight.slot.level);
    row.spacing = std::max(
        1.0, std::ldexp(Spacing(sight.plan.lattices[row.lattice], ToNumber(sight.type, wanted)),
                        sight.plan.point));
    row.likelihood =
        (Likelihood(row.move, row.spacing) + Likelihood(row.move - sight.slot.move, row.spacing)) /
        2;
    if (telling.mode >= kBack)
      row.likelihood = std::max(row.likelihood, 0.5 / static_cast<double>(1 + telling.detail));
    uneven_ = uneven_ || sight.state.stretch != State::kUnstretched;
    for (const Term& term : candidates_) {
      const bool is_self = term.names_field() && sight.record.Find(term.field) == &sight.slot;
      row.sources.push_back(is_self ? 0 : sight.Of(term.source, term.field));
    }
    for (size_t i = 0; i < busy_.size(); ++i) {
      const Slot* other = sight.record.Find(busy_[i].id);
      if (other == nullptr || other == &sight.slot || busy_[i].type != sight.type) continue;
      study->copies[2 * i] += other->word == wanted;
      study->copies[2 * i + 1] += other->previous == wanted;
    }
  }

  void Flag(const Record& record, const Slot& hot, bool changed) {
    std::optional<Study>& study = studies_[hot.field];
    if (!study || random_() % changes_[hot.field] >= kFlags) return;
    for (size_t i = 0; i < busy_.size(); ++i) {
      const Slot* cue = record.Find(busy_[i].id);
      ++study->cues[i][hot.history & 3][cue != nullptr && (cue->history & 1) != 0][changed];
    }
  }

  void Conclude(uint32_t field, double reuse, FieldPlan& plan) {
    std::optional<Study>& study = studies_[field];
    if (!study) return;
    plan.cue = BestCue(*study);
    std::vector<Observation>& rows = study->observations;
    if (rows.empty()) return;
    const auto most = std::ranges::max_element(study->copies);
    if (most != study->copies.end() && *most * 16 > rows.size()) {
      const size_t place = most - study->copies.begin();
      plan.copy = {busy_[place / 2].id, place % 2 == 1};
      if (*most * 16 > rows.size() * 15) return;
    }
    // With even frames, the timed sources only repeat the plain ones.
    for (size_t i = 0; i < candidates_.size() && !uneven_; ++i) {
      if (candidates_[i].source != Term::Source::kTimedLevel &&
          candidates_[i].source != Term::Source::kOwnTimedMove)
        continue;
      for (Observation& row : rows) row.sources[i] = 0;
    }
    const double weight =
        reuse * static_cast<double>(changes_[field]) / static_cast<double>(rows.size());
    plan.predictors = FitPredictors(candidates_, std::move(rows), weight);
  }

 private:
  std::optional<FieldId> BestCue(const Study& study) const {
    std::optional<FieldId> best;
    double most = 16;  // In bits saved.
    for (size_t i = 0; i < busy_.size(); ++i) {
      double saved = 0;
      for (const auto& [quiet, cued] : study.cues[i]) {
        saved += Entropy(quiet[0] + cued[0], quiet[1] + cued[1]) - Entropy(quiet[0], quiet[1]) -
                 Entropy(cued[0], cued[1]);
      }
      if (saved > most) std::tie(best, most) = std::pair(busy_[i].id, saved);
    }
    return best;
  }

  std::span<const size_t> changes_;
  std::vector<Layout::Field> busy_;
  std::vector<Term> candidates_;
  std::vector<std::optional<Study>> studies_;  // By field.
  std::minstd_rand random_;
  bool uneven_ = false;
};

}  // namespace

void PlanRelations(const Layout& layout, const History& history, std::span<const size_t> changes,
                   double reuse, Baseline& baseline) {
  Survey survey(layout, changes);
  std::vector<std::vector<uint32_t>> uses;  // Of each field's common values.
  for (const FieldPlan& plan : baseline.plan) uses.emplace_back(plan.common.size());

  Rehearsal rehearsal;
  rehearsal.on_value = [&](const Sight& sight, bool fresh, const Telling& telling,
                           uint64_t wanted) {
    if (telling.mode == kCommon) ++uses[sight.slot.field][telling.detail];
    if (!fresh) survey.Value(sight, telling, wanted);
  };
  rehearsal.on_flag = [&](const Record& record, const Slot& hot, bool changed) {
    survey.Flag(record, hot, changed);
  };
  rehearsal.Run(layout, baseline, history);

  for (uint32_t field = 0; field < baseline.plan.size(); ++field) {
    FieldPlan& plan = baseline.plan[field];
    survey.Conclude(field, reuse, plan);
    std::vector<std::pair<uint32_t, uint64_t>> used;
    for (size_t i = 0; i < plan.common.size(); ++i) {
      if (uses[field][i] >= 3) used.emplace_back(uses[field][i], plan.common[i]);
    }
    std::ranges::sort(used, std::greater());
    plan.common.clear();
    for (const auto& [count, word] : used) plan.common.push_back(word);
  }
}

}  // namespace reel::codec
