#include "core/codec/window/model.h"

#include <type_traits>

namespace reel::codec {
namespace {

// A model is nothing but probabilities, end to end.
template <class T>
constexpr size_t kProbabilitiesIn = sizeof(T) / sizeof(Probability);

template <class T>
std::span<Probability> ProbabilitiesOf(T* model) {
  static_assert(std::has_unique_object_representations_v<T> && alignof(T) == alignof(Probability));
  return {reinterpret_cast<Probability*>(model), model != nullptr ? kProbabilitiesIn<T> : 0};
}

}  // namespace

std::vector<size_t> Model::Sizes(const Layout& layout) {
  std::vector<size_t> sizes = {kProbabilitiesIn<FrameModel>};
  sizes.insert(sizes.end(), layout.components() + 1, kProbabilitiesIn<ComponentModel>);
  sizes.insert(sizes.end(), layout.fields().size(), kProbabilitiesIn<DiffersModel>);
  sizes.insert(sizes.end(), layout.fields().size(), kProbabilitiesIn<FieldModel>);
  return sizes;
}

Model::Model(const Layout& layout, const Baseline& baseline)
    : layout_(layout),
      baseline_(baseline),
      components_(layout.components() + 1),
      differs_(layout.fields().size()),
      fields_(layout.fields().size()) {
  ApplyPriors(0);
  for (size_t field = 0; field < differs_.size(); ++field) {
    ApplyPriors(1 + components_.size() + field);
  }
}

std::span<Probability> Model::probabilities(size_t number) {
  if (number == 0) return ProbabilitiesOf(&frame_);
  if (number <= components_.size()) return ProbabilitiesOf(components_[number - 1].get());
  const size_t field = number - 1 - components_.size();
  if (field < differs_.size()) return ProbabilitiesOf(&differs_[field]);
  Field* entry = fields_[field - differs_.size()].get();
  return ProbabilitiesOf(entry != nullptr ? &entry->model : nullptr);
}

ComponentModel& Model::NewComponent(ComponentId id) {
  components_[id] = std::make_unique<ComponentModel>();
  ApplyPriors(1 + id);
  return *components_[id];
}

Model::Field& Model::NewField(uint32_t index) {
  fields_[index] = std::make_unique<Field>();
  Field& entry = *fields_[index];
  entry.params = &baseline_.params[index];
  entry.layout = layout_.fields()[index];
  entry.cue = entry.params->cue;
  ApplyPriors(1 + components_.size() + differs_.size() + index);
  return entry;
}

void Model::ApplyPriors(size_t number) {
  const std::span<Probability> all = probabilities(number);
  for (const Prior& prior : baseline_.priors[number]) all[prior.index] = prior.probability();
}

}  // namespace reel::codec
