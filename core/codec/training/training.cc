#include "core/codec/training/training.h"

#include <algorithm>
#include <cmath>

#include "core/codec/training/relations.h"
#include "core/codec/training/trial_encoder.h"
#include "core/codec/training/values.h"

namespace reel::codec {
namespace {

constexpr double kBitsOfAPrior = 14;  // In a file, which has each baseline twice.

struct Values {
  std::vector<uint64_t> words;
  size_t changes = 0;  // The words that came after a spawn.
};

// What each field was set to. A list is set whole, so only its elements that differ are counted.
std::vector<Values> GatherValues(const Layout& layout, const History& history) {
  std::vector<Values> values(layout.fields().size());
  absl::flat_hash_map<std::pair<EntityId, uint32_t>, std::string> lists;
  history.Replay(layout, [&](const Frame& /*frame*/, const Delta& delta) {
    std::optional<EntityId> spawning;
    for (const Delta::Change& change : delta.changes()) {
      if (change.op == Delta::Op::kSpawn || change.op == Delta::Op::kRestate)
        spawning = change.entity;
      if (change.op != Delta::Op::kSetWord && change.op != Delta::Op::kSetBlob) continue;
      const uint32_t field = layout.first(change.field.component) + change.field.index;
      const auto add = [&](uint64_t word) {
        values[field].words.push_back(word);
        values[field].changes += spawning == change.entity ? 0 : 1;
      };
      if (change.op == Delta::Op::kSetWord) add(change.word);
      if (change.op == Delta::Op::kSetWord || layout.fields()[field].text) continue;
      std::string& last = lists[{change.entity, field}];
      for (std::string_view now = delta.blob(change), was = last; !now.empty();) {
        if (const uint64_t word = TakeWord(now); was.empty() || TakeWord(was) != word) add(word);
      }
      last = delta.blob(change);
    }
  });
  return values;
}

// A prior saves each window what it would have paid to learn the chance from even.
std::optional<Prior> PriorFor(Rehearsal::Tally tally, double windows_seen, double windows_ahead) {
  const double count = tally.zeros + tally.ones;
  const double one = (tally.ones + 0.4) / (count + 0.8);
  const double lean =
      1 + one * std::log2(one) + (1 - one) * std::log2(1 - one);  // Bits a decision.
  const double each_window = count / windows_seen;
  // Some of the lean is luck, which will not come again.
  const double known = std::max(0.0, lean - 0.7 / count) * each_window;
  const double learning = std::log2(1 + each_window) * (0.5 + lean / 2);
  const double saved = std::min(known + 0.4 * std::log2(1 + each_window / 4), learning);
  if (saved * windows_ahead < kBitsOfAPrior) return std::nullopt;

  const auto bits = [&](uint16_t share) {
    return -one * std::log2(share) - (1 - one) * std::log2(65536 - share);
  };
  const auto odds = std::ranges::min_element(Prior::kOnes, {}, bits) - Prior::kOnes.begin();
  const int trust = count < 12 ? 0 : count < 60 ? 1 : count < 400 ? 2 : 3;
  return Prior{0, static_cast<uint8_t>(odds), static_cast<uint8_t>(trust)};
}

}  // namespace

Baseline Learn(const Layout& layout, const History& history) {
  const auto windows_seen = static_cast<double>(history.windows());
  const double windows_ahead = std::min(16.0, 4 * windows_seen);

  Baseline baseline(layout);
  std::vector<size_t> changes;
  for (Values& values : GatherValues(layout, history)) {
    const size_t field = changes.size();
    changes.push_back(values.changes);
    baseline.planned[field] = values.words.size() >= 8 && values.changes > 0;
    if (!baseline.planned[field]) continue;
    PlanValues(layout.schema().field(layout.fields()[field].id), std::move(values.words),
               baseline.plan[field]);
  }
  PlanRelations(layout, history, changes, windows_ahead / windows_seen, baseline);

  Rehearsal rehearsal;
  rehearsal.Run(layout, baseline, history, [&](Model& model) {
    for (size_t index = 0; index < baseline.priors.size(); ++index) {
      const std::span<const Chance> chances = model.chances(index);
      for (size_t place = 0; place < chances.size(); ++place) {
        const auto tally = rehearsal.tallies.find(&chances[place]);
        if (tally == rehearsal.tallies.end()) continue;
        if (std::optional<Prior> prior = PriorFor(tally->second, windows_seen, windows_ahead)) {
          prior->place = place;
          baseline.priors[index].push_back(*prior);
        }
      }
    }
  });
  return baseline;
}

}  // namespace reel::codec
