#include "reel/build.h"

#include "core/file/file_sink.h"
#include "reel/file.h"
#include "reel/player.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"

namespace reel::test {
namespace {

class LastSeason : public testing::Test {
 protected:
  LastSeason() {
    Schema old;
    const auto x = old.Add<float>("body", "x", {.role = Role::kPositionX});
    const auto hp = old.Add<int64_t>("body", "hp");
    const auto height = old.Add<int64_t>("body", "height", {.scale = 0.01});
    const auto hat = old.Add<std::string>("body", "hat");
    const auto armed = old.Add<bool>("gun", "armed");
    const auto kind = old.Add<std::string>("gun", "kind");
    Recorder recorder(
        {.id = "old", .map = "yard", .map_version = "v1", .tick_rate = 10, .schema = old},
        NewMemorySink(bytes));
    for (Tick tick = 0; tick < 4; ++tick) {
      if (tick == 3) recorder.Remove(1);
      recorder.Set(1, x, 0.1F + tick);
      recorder.Set(1, hp, 100 - tick);
      recorder.Set(1, height, 180);
      recorder.Set(1, hat, "fez");
      if (tick == 0) recorder.Set(1, armed, true);
      if (tick == 0) recorder.Set(1, kind, "rail");
      if (tick == 2) recorder.On(kMainTrack).Drop(1, kind.component);
      Must(recorder.Commit(tick));
    }
    recorder.End();
    Must(recorder.Flush());
  }

  // Plays the whole match, which then lies in the timeline.
  Player& Play(const Build& build) {
    player.emplace(Must(OpenBytes(bytes, "old"))->Read({}), build);
    while (player->Wait(kForever) && player->Advance(0.1) == Player::State::kPlaying) {
    }
    return *player;
  }
  const Frame& At(Tick tick) { return player->timeline().At(tick).frame(); }

  std::string bytes;
  std::optional<Player> player;
  Schema today;
};

TEST_F(LastSeason, PlaysAfterFieldsWereAddedRemovedReorderedRenamedAndWidened) {
  const auto kinds = today.Add<std::vector<std::string>>("weapon", "kind");
  const auto ammo = today.Add<int64_t>("weapon", "armed");
  const auto health = today.Add<int64_t>("vitals", "health");
  const auto armour = today.Add<int64_t>("vitals", "armour");
  const auto height = today.Add<int64_t>("body", "height", {.scale = 0.001});
  const auto x = today.Add<double>("body", "x", {.role = Role::kPositionX});
  const auto skin = today.Add<std::string>("body", "skin");
  const auto wings = today.Add<bool>("wings", "open");
  ASSERT_OK(Play(Build(today)
                     .Formerly(kinds.component, "gun")
                     .Formerly(health, "body", "hp")
                     .Default(armour, 50)
                     .Default(skin, "plain"))
                .status());

  const Entity& hero = *At(1).Find(1);
  EXPECT_EQ(At(1).schema(), today);
  EXPECT_EQ(hero.Get(x), double{1.1F});
  EXPECT_EQ(hero.Get(health), 99);
  EXPECT_EQ(hero.Get(height), 1800);
  EXPECT_EQ(hero.Get(ammo), 1);
  EXPECT_THAT(*hero.Get(kinds), ElementsAre("rail"));
  EXPECT_EQ(hero.Get(armour), 50);
  EXPECT_EQ(hero.Get(skin), "plain");
  EXPECT_EQ(hero.Get(wings), std::nullopt);
  EXPECT_NEAR(*player->timeline().At(0.5).Number(1, x), 0.6, 1e-6);
  EXPECT_EQ(At(2).Find(1)->Get(ammo), std::nullopt);
  EXPECT_THAT(Compare(At(1), At(2)).ended, IsEmpty());
  EXPECT_THAT(Compare(At(2), At(3)).ended, ElementsAre(1));
  EXPECT_THAT(player->compatibility().defaulted,
              ElementsAre("vitals.armour", "body.skin", "wings.open"));
  EXPECT_THAT(player->compatibility().ignored, ElementsAre("body.hat"));
}

TEST_F(LastSeason, NamesEveryChangeThatCannotBeBridged) {
  today.Add<int64_t>("body", "x");
  today.Add<int64_t>("body", "height", {.scale = 1});
  EXPECT_EQ(Play(Build(today)).state(), Player::State::kFailed);
  EXPECT_EQ(Failure(player->status()),
            "match \"old\" cannot play in this build: field \"body.x\" was float and is now int; "
            "field \"body.height\" had the scale 0.01, which its scale of 1 cannot hold exactly");
}

TEST_F(LastSeason, SaysThatItIsOfAnotherBuildOfTheMapAndPlaysAnyway) {
  EXPECT_EQ(Play(Build(today).Map("yard", "v2")).compatibility().other_map,
            R"(recorded on version "v1" of map "yard", and this build has "v2")");
  EXPECT_EQ(player->state(), Player::State::kFinished);
  EXPECT_THAT(Play(Build(today).Map("dock", "v1")).compatibility().other_map,
              HasSubstr("which this build lacks"));
  EXPECT_EQ(Play(Build(today).Map("yard", "v1")).compatibility().other_map, "");
}

}  // namespace
}  // namespace reel::test
