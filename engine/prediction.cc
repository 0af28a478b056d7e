#include "reel/prediction.h"

#include <algorithm>
#include <utility>

namespace reel::engine {
namespace {

std::string FirstDifferentField(const Schema& schema, const reel::Entity& a,
                                const reel::Entity& b) {
  for (ComponentId id = 0; id < schema.components().size(); ++id) {
    const Component* ours = a.Find(id);
    const Component* theirs = b.Find(id);
    if ((ours == nullptr) != (theirs == nullptr)) return schema.component(id).name;
    for (FieldId field{id}; ours != nullptr && field.index < ours->words.size(); ++field.index) {
      if (schema.field(field).is_blob() ? ours->blob(field.index) != theirs->blob(field.index)
                                        : ours->words[field.index] != theirs->words[field.index]) {
        return schema.NameOf(field);
      }
    }
  }
  return {};
}

std::optional<Misprediction> FirstDifference(const Frame& predicted, const Frame& actual) {
  const auto [appeared, changed, ended] = Compare(predicted, actual);
  if (!changed.empty()) {
    const EntityId id = changed.front();
    return Misprediction{
        actual.tick(), id,
        FirstDifferentField(actual.schema(), *predicted.Find(id), *actual.Find(id))};
  }
  if (appeared.empty() && ended.empty()) return std::nullopt;
  return Misprediction{actual.tick(), (appeared.empty() ? ended : appeared).front(), "existence"};
}

}  // namespace

Prediction::Prediction(PredictionRules rules)
    : rules_(std::move(rules)), confirmed_(rules_.bridge->schema()) {}

std::optional<Misprediction> Prediction::Confirm(const Frame& server) {
  const Tick settled = std::min<Tick>(server.tick() - confirmed_.tick(), std::ssize(inputs_));
  inputs_.erase(inputs_.begin(), inputs_.begin() + settled);

  delta_.Clear();
  delta_.MakeKeyframe();
  for (const auto& [id, entity] : server.entities()) {
    if (!rules_.owns(id)) continue;
    delta_.Restate(id);
    for (const Component& component : entity->components) {
      if (std::ranges::count(rules_.unpredicted, component.id) == 0)
        Describe(server.schema(), id, component, delta_);
    }
  }
  confirmed_.Apply(server.tick(), delta_)
      .IgnoreError();  // It is part of a frame, so it fits in one.

  // A tick that was never predicted cannot have been predicted wrongly.
  const bool predicted = !states_.empty() && state_.tick() >= server.tick();
  std::optional<Misprediction> mistake;
  if (predicted)
    mistake = FirstDifference(states_.At(static_cast<double>(server.tick())).frame(), confirmed_);
  if (!predicted || mistake) RollBack();
  return mistake;
}

Events Prediction::Predict(Tick tick, Input input) {
  if (tick <= state_.tick()) return {};
  while (state_.tick() < tick - 1) Step(inputs_.emplace_back(last_input_));
  Step(inputs_.emplace_back(last_input_ = input));
  Events events = state_.events();
  if (rules_.sync_test) {
    const Frame first_time = state_;
    RollBack();
    if (FirstDifference(first_time, state_) || events != state_.events()) ++desyncs_;
  }
  return events;
}

void Prediction::RollBack() {
  world_ = World();
  rules_.bridge->Apply(confirmed_, world_);
  state_ = confirmed_;
  states_.Clear();
  states_.Push(state_);
  for (const Input input : inputs_) Step(input);
}

void Prediction::Step(Input input) {
  const Tick tick = state_.tick() + 1;
  rules_.step(world_, tick, input);
  delta_.Clear();
  rules_.bridge->Capture(world_, state_, delta_);
  delta_.events() = std::exchange(world_.singleton<Events>(), {});
  state_.Apply(tick, delta_).IgnoreError();  // One past a limit is wrong, and will be corrected.
  states_.Push(state_);
}

}  // namespace reel::engine
