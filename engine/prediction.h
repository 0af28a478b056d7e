// Runs a client's own entities ahead of the server, in a small world of their own and by the
// server's own systems. It keeps the inputs and states that the server has yet to confirm. When a
// snapshot disagrees, it goes back to what the server had and plays those inputs again.
//
//   on a snapshot:      prediction.Confirm(frame);
//   on a command frame: events = prediction.Predict(tick, input);
//   to draw:            prediction.states().At(tick);
//
// All that the systems remember from tick to tick must be in predicted components. A sync test
// shows at once if it is not. A prediction belongs to one thread at a time.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/difference.h"
#include "engine/net.h"
#include "engine/replicator.h"
#include "engine/system.h"
#include "reel/timeline.h"

namespace reel::engine {

struct PredictionRules {
  const Replicator* replicator = nullptr;
  std::function<bool(EntityId)> owns;
  // Picks out other players' entities that ours can run into. A change to one causes a rollback,
  // but does not count as a misprediction.
  std::function<bool(EntityId)> collides_with = [](EntityId /*id*/) { return false; };
  std::vector<ComponentId> unpredicted;  // What only the server can know, such as a score.
  // Runs one tick. What it creates must take the id that the server will give it; see Replica.
  std::function<void(World&, Tick, Input)> step;
  // Rolls back on every tick, needed or not, and counts each time that the outcome is different.
  bool sync_test = false;
};

class Prediction {
 public:
  explicit Prediction(PredictionRules rules);

  // Frames come in order of tick, and the first comes before any Predict. It returns what was
  // mispredicted, if anything was.
  std::optional<Difference> Confirm(const Frame& server);
  // Returns the tick's events, which are not given again if it is replayed. Ticks that are passed
  // over repeat the last input, as they will on the server.
  Events Predict(Tick tick, Input input);

  // The predicted frames since the last rollback, going back at least kInputWindow ticks if it was
  // longer ago than that.
  const Timeline& states() const { return states_; }
  World& world() { return world_; }  // As it is at the newest predicted tick.
  int64_t desyncs() const { return desyncs_; }

 private:
  void KeepPredictedPart(const Frame& server);
  void RollBack();
  void Step(Input input);

  PredictionRules rules_;
  Frame confirmed_;           // The owned part of the server's last frame.
  std::deque<Input> inputs_;  // For the ticks after it.
  Input last_input_ = 0;
  Timeline states_{kInputWindow + 1};
  Frame state_;
  World world_;
  Delta delta_;
  int64_t desyncs_ = 0;
};

}  // namespace reel::engine
