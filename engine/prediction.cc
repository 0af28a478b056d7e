#include "engine/prediction.h"

#include <algorithm>
#include <utility>

namespace reel::engine {

Prediction::Prediction(PredictionRules rules)
    : rules_(std::move(rules)), confirmed_(rules_.replicator->schema()) {}

std::optional<Difference> Prediction::Confirm(const Frame& server) {
  const Tick settled = std::min<Tick>(server.tick() - confirmed_.tick(), std::ssize(inputs_));
  inputs_.erase(inputs_.begin(), inputs_.begin() + settled);

  KeepPredictedPart(server);

  // A tick that was never predicted cannot have been predicted wrongly.
  const bool predicted = !states_.empty() && state_.tick() >= server.tick();
  const Frame& guess =
      predicted ? states_.At(static_cast<double>(server.tick())).frame() : confirmed_;
  if (predicted && !FirstDifference(guess, confirmed_)) return std::nullopt;
  std::optional<Difference> misprediction = FirstDifference(guess, confirmed_, rules_.owns);
  RollBack();
  return misprediction;
}

// Sets `confirmed_` to the entities and components of the server's frame that are predicted.
void Prediction::KeepPredictedPart(const Frame& server) {
  delta_.Clear();
  delta_.MakeKeyframe();
  for (const auto& [id, entity] : server.entities()) {
    if (!rules_.owns(id) && !rules_.collides_with(id)) continue;
    delta_.Restate(id);
    for (const Component& component : entity->components) {
      if (std::ranges::count(rules_.unpredicted, component.id) == 0) {
        Describe(server.schema(), id, component, delta_);
      }
    }
  }
  // This cannot fail, since part of a frame is within a frame's limits.
  confirmed_.Apply(server.tick(), delta_).IgnoreError();
}

Events Prediction::Predict(Tick tick, Input input) {
  if (tick <= state_.tick()) return {};
  while (state_.tick() < tick - 1) {
    inputs_.push_back(last_input_);
    Step(last_input_);
  }
  last_input_ = input;
  inputs_.push_back(input);
  Step(input);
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
  rules_.replicator->Apply(confirmed_, world_);
  state_ = confirmed_;
  states_.Clear();
  states_.Push(state_);
  for (const Input input : inputs_) Step(input);
}

void Prediction::Step(Input input) {
  const Tick tick = state_.tick() + 1;
  rules_.step(world_, tick, input);
  delta_.Clear();
  rules_.replicator->Capture(world_, state_, delta_);
  delta_.events() = std::exchange(world_.singleton<Events>(), {});
  // A state that breaks a frame's limits is a misprediction, which the server will correct.
  state_.Apply(tick, delta_).IgnoreError();
  states_.Push(state_);
}

}  // namespace reel::engine
