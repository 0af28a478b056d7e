#include "engine/workers.h"

#include <atomic>
#include <random>

#include "engine/background.h"
#include "engine/budget.h"
#include "tests/support/checks.h"

namespace reel::engine {
namespace {

template <int kNumber>
struct Cell {
  uint64_t value = 1;
};

template <int kTo, int kFrom>
void Stir(View<Cell<kTo>, const Cell<kFrom>> cells) {
  for (auto [entity, to, from] : cells) to.value = to.value * 31 + from.value + kTo;
}

void Sprout(View<const Cell<0>> cells, Spawner<Cell<0>, Cell<1>, Cell<2>, Cell<3>> spawner) {
  for (auto [entity, cell] : cells) {
    if (cell.value % 61 == 0) spawner.Destroy(entity);
    if (cell.value % 67 == 0) spawner.Create({cell.value + 1}, {}, {}, {});
  }
}

void Trespass(World& /*world*/) {}

template <auto kFunction>
concept IsSystem = requires { System::Of<kFunction>(""); };
static_assert(IsSystem<Sprout>);
static_assert(!IsSystem<Trespass>, "a system cannot ask for the whole world");

TEST(Workers, GiveWhatRunningInOrderDoes) {
  std::vector systems = {System::Of<Stir<0, 1>>(""), System::Of<Stir<2, 3>>(""),
                         System::Of<Stir<1, 2>>(""), System::Of<Stir<3, 0>>(""),
                         System::Of<Stir<2, 1>>(""), System::Of<Sprout>("")};
  const auto values = [](World& world) {
    std::vector<uint64_t> all;
    for (auto [entity, a, b, c, d] : world.view<Cell<0>, Cell<1>, Cell<2>, Cell<3>>()) {
      all.insert(all.end(), {a.value, b.value, c.value, d.value});
    }
    return all;
  };
  World in_order;
  World side_by_side;
  for (uint64_t i = 0; i < 2000; ++i) {
    for (World* world : {&in_order, &side_by_side}) {
      world->Create(Cell<0>{i}, Cell<1>(), Cell<2>(), Cell<3>());
    }
  }
  Workers workers(3);
  std::mt19937 random(1);
  for (int tick = 0; tick < 100; ++tick) {
    std::ranges::shuffle(systems, random);
    RunTick(systems, in_order);
    workers.RunTick(systems, side_by_side);
  }
  ASSERT_FALSE(values(in_order).empty());
  EXPECT_TRUE(values(in_order) == values(side_by_side));
}

TEST(Workers, RunSystemsThatDoNotConflictAtTheSameTime) {
  std::array systems = {System::Of<Stir<0, 2>>(""), System::Of<Stir<1, 2>>("")};
  std::atomic<int> arrived = 0;
  std::atomic<int> met = 0;
  for (System& system : systems) {
    system.run = [&](World& /*world*/) {
      ++arrived;
      met += test::Eventually([&] { return arrived == 2; }) ? 1 : 0;
    };
  }
  World world;
  Workers(2).RunTick(systems, world);
  EXPECT_EQ(met, 2);
  EXPECT_TRUE(Conflict(systems[0], System::Of<Stir<2, 3>>("")));
}

TEST(Background, IsMadeOnAnotherThreadAndTakenUpOnItsTick) {
  Background<std::thread::id> maker;
  std::promise<void> gate;
  maker.Start(10, [&] {
    gate.get_future().wait();
    return std::this_thread::get_id();
  });
  EXPECT_EQ(maker.At(9), nullptr);
  gate.set_value();
  EXPECT_EQ(maker.At(9), nullptr);
  EXPECT_NE(*maker.At(10), std::this_thread::get_id());
}

TEST(Budget, GoesToWhatHasWaitedLongestAndNeverToNothing) {
  Budget budget(25);
  std::vector<uint32_t> done;
  const auto work = [&](Entity entity) {
    done.push_back(entity.index);
    return 10;
  };
  budget.RunJobs({{5, 0, {0}}, {1, 9, {1}}, {1, 2, {2}}, {7, 0, {3}}}, work);
  budget.RunJobs({{2, 0, {4}}, {1, 0, {5}}}, work);
  EXPECT_THAT(done, test::ElementsAre(2, 1, 0, 5));
}

}  // namespace
}  // namespace reel::engine
