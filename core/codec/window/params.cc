#include "core/codec/window/params.h"

#include <cmath>

namespace reel::codec {
namespace {

template <class Coder>
class PlanCoder {
 public:
  PlanCoder(Coder& coder, const Layout& layout) : coder_(coder), layout_(layout) {}

  bool Listed(bool listed) {
    return last_listed_ = CodeFlag(coder_, listed_[last_listed_], listed);
  }

  bool Field(const Layout::Field& field, FieldPlan& plan) {
    if (field.type == FieldType::kFloat || field.type == FieldType::kDouble) {
      plan.point = static_cast<int8_t>(CodeRaw(coder_, 8, static_cast<uint8_t>(plan.point)));
      plan.lattices.pop_back();
      Resize(plan.lattices, lattices_, FieldPlan::kLattices - 1);
      for (Lattice& lattice : plan.lattices) Coarse(lattice);
      plan.lattices.push_back(NativeLattice(field.type));
    }
    Resize(plan.predictors, predictors_, FieldPlan::kPredictors);
    for (Predictor& predictor : plan.predictors) {
      Resize(predictor, terms_, FieldPlan::kTerms);
      for (Term& term : predictor) Part(term);
    }
    if (CodeFlag(coder_, copies_, plan.copy.has_value())) {
      const Copy copy = plan.copy.value_or(Copy());
      plan.copy = Copy{Name(copy.field), CodeRaw(coder_, 1, copy.previous) != 0};
      sound_ = sound_ && layout_.schema().field(plan.copy->field).type == field.type;
    }
    if (CodeFlag(coder_, cues_, plan.cue.has_value()))
      plan.cue = Name(plan.cue.value_or(FieldId()));
    Resize(plan.common, commons_, FieldPlan::kCommon);
    for (uint64_t& word : plan.common) word = Word(field.type, word);
    return sound_;
  }

 private:
  void Resize(auto& list, NumberModel<4>& model, size_t most) {
    const uint64_t size = CodeNumber(coder_, model, list.size());
    sound_ = sound_ && size <= most;
    list.resize(sound_ ? size : 0);
  }

  void Coarse(Lattice& lattice) {
    const bool steps = CodeRaw(coder_, 1, lattice.kind == Lattice::Kind::kSteps) != 0;
    lattice.kind = steps ? Lattice::Kind::kSteps : Lattice::Kind::kFloats;
    if (!steps) return;
    for (double* part : {&lattice.times, &lattice.over}) {
      *part = std::bit_cast<double>(Word(FieldType::kDouble, std::bit_cast<uint64_t>(*part)));
      sound_ = sound_ && std::isnormal(*part);
    }
    lattice.gain = static_cast<int32_t>(CodeRaw(coder_, 31, lattice.gain));
    lattice.shift = CodeRaw(coder_, 6, lattice.shift);
  }

  void Part(Term& term) {
    term.source = static_cast<Term::Source>(
        CodeTree(coder_, sources_.data(), 3, static_cast<uint32_t>(term.source)));
    if (term.names_field()) term.field = Name(term.field);
    const auto gain = static_cast<int64_t>(CodeSigned(coder_, gains_, term.gain));
    sound_ = sound_ && gain >= -(1 << Term::kGainBits) && gain <= 1 << Term::kGainBits;
    term.gain = static_cast<int32_t>(gain);
    term.shift = CodeRaw(coder_, 6, term.shift);
  }

  // A field that is held in a word.
  FieldId Name(FieldId id) {
    const size_t count = layout_.fields().size();
    const uint64_t index =
        CodeRaw(coder_, std::bit_width(count), layout_.first(id.component) + id.index);
    sound_ = sound_ && index < count && !layout_.fields()[index].blob();
    return layout_.fields()[sound_ ? index : 0].id;
  }

  // A real as its sign and exponent, and then its fraction backwards, since that ends in zeros.
  uint64_t Word(FieldType type, uint64_t word) {
    if (type != FieldType::kFloat && type != FieldType::kDouble)
      return CodeSigned(coder_, integers_, word);
    const int fraction_bits = type == FieldType::kFloat ? 23 : 52;
    const int head_bits = type == FieldType::kFloat ? 9 : 12;
    const uint64_t head = CodeTree(coder_, heads_.data(), head_bits, word >> fraction_bits);
    const uint64_t zeros =
        CodeTree(coder_, zeros_.data(), 6, std::min(std::countr_zero(word), fraction_bits));
    const int kept = fraction_bits - std::min<int>(zeros, fraction_bits);
    return head << fraction_bits | CodeRaw(coder_, kept, word >> zeros) << (fraction_bits - kept);
  }

  Coder& coder_;
  const Layout& layout_;
  bool sound_ = true;
  bool last_listed_ = false;
  std::array<Chance, 2> listed_;
  Chance copies_;
  Chance cues_;
  NumberModel<4> lattices_;
  NumberModel<4> predictors_;
  NumberModel<4> terms_;
  NumberModel<4> commons_;
  NumberModel<4> gains_;
  NumberModel<4> integers_;
  std::array<Chance, 8> sources_;
  std::array<Chance, 64> zeros_;
  std::array<Chance, 4096> heads_;
};

}  // namespace

Lattice NativeLattice(FieldType type) {
  using enum Lattice::Kind;
  return {type == FieldType::kFloat ? kFloats : type == FieldType::kDouble ? kDoubles : kIntegers};
}

std::optional<Lattice> StepLattice(double times, double over, int point) {
  int exponent = 0;
  const double fraction = std::frexp(over / times, &exponent);
  const int shift = 30 + point - exponent;
  if (!std::isnormal(fraction) || shift < 0 || shift > 62) return std::nullopt;
  const auto gain = static_cast<int32_t>(std::lround(std::ldexp(fraction, 30)));
  return Lattice{Lattice::Kind::kSteps, times, over, gain, static_cast<uint8_t>(shift)};
}

Plan FirstPlan(const Layout& layout) {
  Plan plan(layout.fields().size());
  for (size_t i = 0; i < plan.size(); ++i) {
    const FieldSpec& spec = layout.schema().field(layout.fields()[i].id);
    if (spec.is_real()) {
      // A level counts about sixteenths of a declared step, or else 1024ths.
      const double step = spec.options.step.value_or(1);
      plan[i].point = static_cast<int8_t>(
          std::clamp((spec.options.step ? 4 : 10) - std::ilogb(step), -100, 100));
      if (const auto steps = StepLattice(step, 1, plan[i].point))
        plan[i].lattices.push_back(*steps);
      if (spec.type == FieldType::kDouble) plan[i].lattices.push_back({Lattice::Kind::kFloats});
    }
    plan[i].lattices.push_back(NativeLattice(spec.type));
  }
  return plan;
}

template <class Coder>
bool CodePlan(Coder& coder, const Layout& layout, Plan& plan, std::vector<bool>& listed) {
  PlanCoder<Coder> fields(coder, layout);
  for (size_t i = 0; i < plan.size(); ++i) {
    listed[i] = fields.Listed(listed[i]);
    if (listed[i] && !fields.Field(layout.fields()[i], plan[i])) return false;
  }
  return true;
}

template bool CodePlan(RangeWriter&, const Layout&, Plan&, std::vector<bool>&);
template bool CodePlan(RangeReader&, const Layout&, Plan&, std::vector<bool>&);

}  // namespace reel::codec
