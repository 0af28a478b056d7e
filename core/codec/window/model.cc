#include "core/codec/window/model.h"

#include <type_traits>

namespace reel::codec {
namespace {

// A model is nothing but chances, end to end.
template <class T>
constexpr size_t kChancesIn = sizeof(T) / sizeof(Chance);

template <class T>
std::span<Chance> ChancesOf(T* model) {
  static_assert(std::has_unique_object_representations_v<T> && alignof(T) == alignof(Chance));
  return {reinterpret_cast<Chance*>(model), model != nullptr ? kChancesIn<T> : 0};
}

}  // namespace

std::vector<size_t> Model::Sizes(const Layout& layout) {
  std::vector<size_t> sizes = {kChancesIn<FrameModel>};
  sizes.insert(sizes.end(), layout.components() + 1, kChancesIn<ComponentModel>);
  sizes.insert(sizes.end(), layout.fields().size(), kChancesIn<DiffersModel>);
  sizes.insert(sizes.end(), layout.fields().size(), kChancesIn<FieldModel>);
  return sizes;
}

Model::Model(const Layout& layout, const Baseline& baseline)
    : layout_(layout),
      baseline_(baseline),
      components_(layout.components() + 1),
      differs_(layout.fields().size()),
      fields_(layout.fields().size()) {
  Prime(0);
  for (size_t field = 0; field < differs_.size(); ++field) Prime(1 + components_.size() + field);
}

std::span<Chance> Model::chances(size_t number) {
  if (number == 0) return ChancesOf(&frame_);
  if (number <= components_.size()) return ChancesOf(components_[number - 1].get());
  const size_t field = number - 1 - components_.size();
  if (field < differs_.size()) return ChancesOf(&differs_[field]);
  Field* made = fields_[field - differs_.size()].get();
  return ChancesOf(made != nullptr ? &made->model : nullptr);
}

ComponentModel& Model::NewComponent(ComponentId id) {
  components_[id] = std::make_unique<ComponentModel>();
  Prime(1 + id);
  return *components_[id];
}

Model::Field& Model::NewField(uint32_t index) {
  Field& made = *(fields_[index] = std::make_unique<Field>());
  made.plan = &baseline_.plan[index];
  made.layout = layout_.fields()[index];
  made.cue = made.plan->cue;
  Prime(1 + components_.size() + differs_.size() + index);
  return made;
}

void Model::Prime(size_t number) {
  const std::span<Chance> all = chances(number);
  for (const Prior& prior : baseline_.priors[number]) all[prior.place] = prior.chance();
}

}  // namespace reel::codec
