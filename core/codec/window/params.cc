#include "core/codec/window/params.h"

#include <cmath>

namespace reel::codec {
namespace {

template <class Coder>
class ParamsCoder {
 public:
  ParamsCoder(Coder& coder, const Layout& layout) : coder_(coder), layout_(layout) {}

  bool CodeListed(bool listed) {
    last_listed_ = CodeFlag(coder_, listed_[last_listed_], listed);
    return last_listed_;
  }

  // Returns false if the input is corrupt.
  bool CodeField(const Layout::Field& field, FieldParams& params) {
    if (field.type == FieldType::kFloat || field.type == FieldType::kDouble) {
      params.point = static_cast<int8_t>(CodeRaw(coder_, 8, static_cast<uint8_t>(params.point)));
      params.quantisers.pop_back();  // The native quantiser is implied.
      CodeSize(params.quantisers, quantisers_, FieldParams::kMaxQuantisers - 1);
      for (Quantiser& quantiser : params.quantisers) CodeQuantiser(quantiser);
      params.quantisers.push_back(NativeQuantiser(field.type));
    }
    CodeSize(params.predictors, predictors_, FieldParams::kMaxPredictors);
    for (Predictor& predictor : params.predictors) {
      CodeSize(predictor, terms_, FieldParams::kMaxTerms);
      for (Term& term : predictor) CodeTerm(term);
    }
    if (CodeFlag(coder_, copies_, params.copy.has_value())) {
      const Copy copy = params.copy.value_or(Copy());
      const FieldId source = CodeFieldId(copy.field);
      const bool previous = CodeRaw(coder_, 1, copy.previous) != 0;
      params.copy = Copy{source, previous};
      Require(layout_.schema().field(source).type == field.type);
    }
    if (CodeFlag(coder_, cues_, params.cue.has_value())) {
      params.cue = CodeFieldId(params.cue.value_or(FieldId()));
    }
    CodeSize(params.common, commons_, FieldParams::kMaxCommon);
    for (uint64_t& word : params.common) word = CodeWord(field.type, word);
    return valid_;
  }

 private:
  void Require(bool condition) {
    if (!condition) valid_ = false;
  }

  // Codes the size of a list, and resizes it to match.
  void CodeSize(auto& list, NumberModel<4>& model, size_t max_size) {
    const uint64_t size = CodeNumber(coder_, model, list.size());
    Require(size <= max_size);
    list.resize(valid_ ? size : 0);
  }

  void CodeQuantiser(Quantiser& quantiser) {
    const bool steps = CodeRaw(coder_, 1, quantiser.kind == Quantiser::Kind::kSteps) != 0;
    quantiser.kind = steps ? Quantiser::Kind::kSteps : Quantiser::Kind::kFloats;
    if (!steps) return;
    for (double* part : {&quantiser.times, &quantiser.over}) {
      *part = std::bit_cast<double>(CodeWord(FieldType::kDouble, std::bit_cast<uint64_t>(*part)));
      Require(std::isnormal(*part));
    }
    quantiser.gain = static_cast<int32_t>(CodeRaw(coder_, 31, quantiser.gain));
    quantiser.shift = CodeRaw(coder_, 6, quantiser.shift);
  }

  void CodeTerm(Term& term) {
    term.source = static_cast<Term::Source>(
        CodeTree(coder_, sources_.data(), 3, static_cast<uint32_t>(term.source)));
    if (term.names_field()) term.field = CodeFieldId(term.field);
    const auto gain = static_cast<int64_t>(CodeSigned(coder_, gains_, term.gain));
    Require(gain >= -(1 << Term::kGainBits) && gain <= 1 << Term::kGainBits);
    term.gain = static_cast<int32_t>(gain);
    term.shift = CodeRaw(coder_, 6, term.shift);
  }

  // The field must not be a text or a list.
  FieldId CodeFieldId(FieldId id) {
    const size_t count = layout_.fields().size();
    const uint64_t index =
        CodeRaw(coder_, std::bit_width(count), layout_.first(id.component) + id.index);
    Require(index < count && !layout_.fields()[index].blob());
    return layout_.fields()[valid_ ? index : 0].id;
  }

  // A real's fraction tends to end in zeros. It is coded as its sign and exponent, the number of
  // those zeros, and the rest of the fraction.
  uint64_t CodeWord(FieldType type, uint64_t word) {
    if (type != FieldType::kFloat && type != FieldType::kDouble) {
      return CodeSigned(coder_, integers_, word);
    }
    const int fraction_bits = type == FieldType::kFloat ? 23 : 52;
    const int head_bits = type == FieldType::kFloat ? 9 : 12;
    const uint64_t head = CodeTree(coder_, heads_.data(), head_bits, word >> fraction_bits);
    const uint64_t zeros =
        CodeTree(coder_, zeros_.data(), 6, std::min(std::countr_zero(word), fraction_bits));
    const int kept = fraction_bits - std::min<int>(zeros, fraction_bits);
    const uint64_t fraction = CodeRaw(coder_, kept, word >> zeros) << (fraction_bits - kept);
    return head << fraction_bits | fraction;
  }

  Coder& coder_;
  const Layout& layout_;
  bool valid_ = true;
  bool last_listed_ = false;
  std::array<Probability, 2> listed_;
  Probability copies_;
  Probability cues_;
  NumberModel<4> quantisers_;
  NumberModel<4> predictors_;
  NumberModel<4> terms_;
  NumberModel<4> commons_;
  NumberModel<4> gains_;
  NumberModel<4> integers_;
  std::array<Probability, 8> sources_;
  std::array<Probability, 64> zeros_;
  std::array<Probability, 4096> heads_;
};

}  // namespace

Quantiser NativeQuantiser(FieldType type) {
  using enum Quantiser::Kind;
  if (type == FieldType::kFloat) return {kFloats};
  if (type == FieldType::kDouble) return {kDoubles};
  return {kIntegers};
}

std::optional<Quantiser> StepQuantiser(double times, double over, int point) {
  int exponent = 0;
  const double fraction = std::frexp(over / times, &exponent);
  const int shift = 30 + point - exponent;
  if (!std::isnormal(fraction) || shift < 0 || shift > 62) return std::nullopt;
  const auto gain = static_cast<int32_t>(std::lround(std::ldexp(fraction, 30)));
  return Quantiser{Quantiser::Kind::kSteps, times, over, gain, static_cast<uint8_t>(shift)};
}

CodingParams DefaultParams(const Layout& layout) {
  CodingParams params(layout.fields().size());
  for (size_t i = 0; i < params.size(); ++i) {
    const FieldSpec& spec = layout.schema().field(layout.fields()[i].id);
    if (spec.is_real()) {
      // A level counts about sixteenths of a declared step, or else 1024ths.
      const double step = spec.options.step.value_or(1);
      params[i].point = static_cast<int8_t>(
          std::clamp((spec.options.step ? 4 : 10) - std::ilogb(step), -100, 100));
      const std::optional<Quantiser> steps = StepQuantiser(step, 1, params[i].point);
      if (steps) params[i].quantisers.push_back(*steps);
      if (spec.type == FieldType::kDouble) {
        params[i].quantisers.push_back({Quantiser::Kind::kFloats});
      }
    }
    params[i].quantisers.push_back(NativeQuantiser(spec.type));
  }
  return params;
}

template <class Coder>
bool CodeParams(Coder& coder, const Layout& layout, CodingParams& params,
                std::vector<bool>& listed) {
  ParamsCoder<Coder> fields(coder, layout);
  for (size_t i = 0; i < params.size(); ++i) {
    listed[i] = fields.CodeListed(listed[i]);
    if (!listed[i]) continue;
    if (!fields.CodeField(layout.fields()[i], params[i])) return false;
  }
  return true;
}

template bool CodeParams(RangeEncoder&, const Layout&, CodingParams&, std::vector<bool>&);
template bool CodeParams(RangeDecoder&, const Layout&, CodingParams&, std::vector<bool>&);

}  // namespace reel::codec
