#include "engine/prediction.h"

#include <algorithm>
#include <utility>

namespace reel::engine {

Prediction::Prediction(PredictionRules rules)
    : rules_(std::move(rules)), confirmed_(rules_.bridge->schema()) {}

std::optional<Difference> Prediction::Confirm(const Frame& server) {
  const Tick settled = std::min<Tick>(server.tick() - confirmed_.tick(), std::ssize(inputs_));
  inputs_.erase(inputs_.begin(), inputs_.begin() + settled);

  delta_.Clear();
  delta_.MakeKeyframe();
  for (const auto& [id, entity] : server.entities()) {
    if (!rules_.owns(id) && !rules_.heeds(id)) continue;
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
  const Frame& guess =
      predicted ? states_.At(static_cast<double>(server.tick())).frame() : confirmed_;
  if (predicted && !FirstDifference(guess, confirmed_)) return std::nullopt;
  std::optional<Difference> mistake = FirstDifference(guess, confirmed_, rules_.owns);
  RollBack();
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
