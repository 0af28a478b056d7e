#include "recorder/net_changes.h"

#include <map>
#include <random>

#include "reel/frame.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

// Every kind of change, on so few entities and fields that they keep undoing each other.
class RandomChanges {
 public:
  explicit RandomChanges(uint64_t seed) : random_(seed) {}

  const Schema& schema() const { return schema_; }

  Step Next() {
    Step step{.tick = ++tick_};
    Delta& delta = step.on(kMainTrack);
    if (random_() % 40 == 0) delta.MakeKeyframe();
    for (int i = 0; i < 3; ++i) Change(delta, random_() % 4);
    return step;
  }

 private:
  void Change(Delta& delta, EntityId id) {
    const ComponentId component = random_() % 2;
    switch (random_() % 12) {
      case 0:
        delta.Spawn(id);
        break;
      case 1:
        delta.Restate(id);
        break;
      case 2:
        delta.Remove(id);
        break;
      case 3:
        delta.Add(id, component);
        break;
      case 4:
      case 5:
      case 6:
        delta.Drop(id, component);
        break;
      case 7:
      case 8:
        delta.Set(id, label_, std::to_string(tick_));
        break;
      default:
        delta.Set(id, random_() % 2 == 0 ? x_ : y_, tick_);
        break;
    }
  }

  std::mt19937_64 random_;
  Schema schema_;
  Field<int64_t> x_ = schema_.Add<int64_t>("place", "x");
  Field<int64_t> y_ = schema_.Add<int64_t>("place", "y");
  Field<std::string> label_ = schema_.Add<std::string>("sign", "label");
  Tick tick_ = 0;
};

std::map<EntityId, std::vector<Component>> WorldOf(const Frame& frame) {
  std::map<EntityId, std::vector<Component>> world;
  for (const auto& [id, entity] : frame.entities()) world[id] = entity->components;
  return world;
}

TEST(NetChanges, MakeTheSameWorldAsEveryTickDoesAndStayFew) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    RandomChanges changes(seed);
    Frame by_tick(changes.schema());
    for (const int ticks : {2, 3, 5, 8, 2, 100}) {
      Frame by_skipping = by_tick;
      Step joined;
      for (int i = 0; i < ticks; ++i) {
        Step step = changes.Next();
        ASSERT_OK(by_tick.Apply(step.tick, step.on(kMainTrack)));
        SkipTo(step, joined);
        if (i % 3 == 0 || i == ticks - 1) KeepNetChanges(joined.on(kMainTrack));
      }
      ASSERT_OK(by_skipping.Apply(joined.tick, joined.on(kMainTrack)));
      ASSERT_TRUE(WorldOf(by_skipping) == WorldOf(by_tick)) << "seed " << seed;
      ASSERT_LE(joined.on(kMainTrack).changes().size(), 40) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace reel::test
