#include "engine/client_world.h"
#include "tests/support/checks.h"

namespace reel::engine {
namespace {

using test::ElementsAre;
using test::Must;

struct Health {
  int32_t points = 0;
  int32_t flashes = 0;  // Not replicated.
};
struct Team {
  int32_t id = 0;
};
struct Bag {
  std::vector<float> weights;
  Bytes key;
};
struct Census {
  int living = 0;
};

void Wound(View<Health, const Team> targets, Spawner<> spawner) {
  for (auto [entity, health, team] : targets) {
    health.points -= team.id;
    if (health.points <= 0) spawner.Destroy(entity);
  }
}

void Breed(View<const Health> parents, Spawner<Health> spawner) {
  for (auto [entity, health] : parents) spawner.Create({health.points});
}

void Count(View<const Health> all, Singleton<Census> census, Events& events) {
  census->living = 0;
  for ([[maybe_unused]] auto row : all) ++census->living;
  events.push_back({.type = "counted"});
}

template <class AView, class Component>
concept Reaches = requires(AView view) { view.template Find<Component>(Entity()); };
static_assert(Reaches<View<Health, const Team>, const Team>);
static_assert(!Reaches<View<Health, const Team>, Team>, "what is declared const cannot be written");
static_assert(!Reaches<View<Health>, const Team>, "what is not declared cannot be read");

TEST(System, DeclaresItsReadsAndWritesInItsSignature) {
  EXPECT_THAT(System::Of<Wound>("wound").access,
              ElementsAre(Access{TypeIdOf<Health>(), true}, Access{TypeIdOf<Team>(), false},
                          Access{TypeIdOf<Entity>(), true}));
  EXPECT_THAT(System::Of<Count>("count").access,
              ElementsAre(Access{TypeIdOf<Health>(), false}, Access{TypeIdOf<Census>(), true},
                          Access{TypeIdOf<Events>(), true}));
}

TEST(World, CreatesAtOnceAndDestroysAtTheEndOfTheTick) {
  const std::vector systems = {System::Of<Wound>("wound"), System::Of<Breed>("breed"),
                               System::Of<Count>("count")};
  World world;
  World other;
  const Entity doomed = world.Create(Health{1}, Team{1});
  const Entity teamless = world.Create(Health{5});
  RunTick(systems, world);
  EXPECT_EQ(world.singleton<Census>().living, 4);
  EXPECT_FALSE(world.Alive(doomed));
  EXPECT_EQ(world.Find<Health>(teamless)->points, 5);
  EXPECT_EQ(other.singleton<Census>().living, 0);
}

TEST(World, AHandleStaysDeadWhenItsIndexIsReused) {
  World world;
  const Entity old = world.Create(Health{1});
  world.Destroy(old);
  world.Destroy(old);
  world.EndTick();
  const Entity heir = world.Create(Health{2});
  ASSERT_EQ(heir.index, old.index);
  EXPECT_NE(world.Create().index, old.index);
  EXPECT_EQ(world.Find<Health>(old), nullptr);
  world.Put(old, Health{3});
  world.Destroy(old);
  world.EndTick();
  EXPECT_EQ(world.Find<Health>(heir)->points, 2);
}

class ReplicatorTest : public testing::Test {
 protected:
  ReplicatorTest() {
    replicator.Replicate<Health>("health").Field("points", &Health::points);
    replicator.Replicate<Bag>("bag").Field("weights", &Bag::weights).Field("key", &Bag::key);
    frame = Frame(replicator.schema());
  }

  // Returns how many changes it took.
  size_t Send() {
    Delta delta;
    server.EndTick();
    replicator.Capture(server, frame, delta);
    Must(frame.Apply(frame.tick() + 1, delta));
    replicator.Apply(frame, client);
    return delta.changes().size();
  }
  Entity ReplicaOf(Entity entity) {
    return client.singleton<Replicas>().entities.at(IdOf(server, entity));
  }

  Replicator replicator;
  World server;
  World client;
  Frame frame;
};

TEST_F(ReplicatorTest, CarriesOnlyWhatIsReplicatedAndHasChanged) {
  const Entity hero = server.Create(Health{100, 7}, Bag{{1.5F, 0.0F}, {"\xFF"}}, Team{1});
  server.Create(Team{2});
  Send();
  EXPECT_EQ(frame.entities().size(), 1);
  EXPECT_EQ(client.Find<Bag>(ReplicaOf(hero))->key.data, "\xFF");
  EXPECT_EQ(client.Find<Health>(ReplicaOf(hero))->flashes, 0);
  EXPECT_EQ(client.Find<Team>(ReplicaOf(hero)), nullptr);
  EXPECT_EQ(Send(), 0);

  client.Find<Health>(ReplicaOf(hero))->flashes = 3;
  server.Find<Health>(hero)->points = 50;
  server.Find<Bag>(hero)->weights[1] = -0.0F;
  EXPECT_EQ(Send(), 2);
  EXPECT_EQ(client.Find<Health>(ReplicaOf(hero))->points, 50);
  EXPECT_EQ(client.Find<Health>(ReplicaOf(hero))->flashes, 3);
}

TEST_F(ReplicatorTest, DropsComponentsEndsEntitiesAndGoesBack) {
  const Entity hero = server.Create(Health{100}, Bag());
  Send();
  const Frame first = frame;
  const Entity replica = ReplicaOf(hero);
  server.Remove<Bag>(hero);
  Send();
  EXPECT_EQ(client.Find<Bag>(replica), nullptr);
  server.Destroy(hero);
  Send();
  EXPECT_FALSE(client.Alive(replica));
  replicator.Apply(first, client);
  EXPECT_EQ(client.Find<Health>(ReplicaOf(hero))->points, 100);
}

}  // namespace
}  // namespace reel::engine
