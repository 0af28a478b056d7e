#include <random>

#include "core/query/highlights.h"
#include "tests/support/checks.h"

namespace reel::test {
namespace {

using testing::SizeIs;

// At ten ticks a second. Ann and Amy are red, and Bo and Ben blue.
class Plays : public testing::Test {
 protected:
  static Event Kill(Tick tick, const std::string& actor = "ann", const std::string& target = "bo") {
    return {.tick = tick, .type = "kill", .actor = actor, .target = target};
  }

  std::vector<Highlight> Rank(std::vector<Event> events) {
    std::ranges::stable_sort(events, {}, &Event::tick);
    return RankHighlights(match, events, roster, query);
  }

  std::vector<std::string> Titles(std::vector<Event> events) {
    std::vector<std::string> titles;
    for (const Highlight& play : Rank(std::move(events))) {
      titles.push_back(play.player + ": " + play.title);
    }
    return titles;
  }

  MatchInfo match{.header = {.tick_rate = 10}, .ticks = TickRange{0, 9999}};
  std::vector<RosterEntry> roster = {
      {"ann", "", "red"}, {"amy", "", "red"}, {"bo", "", "blue"}, {"ben", "", "blue"}};
  HighlightQuery query{.top = 1000};
};

TEST_F(Plays, AChainCountsForMoreThanItsPartsAndAQuickOneForMost) {
  const std::vector<Event> events = {Kill(100),
                                     Kill(1000),
                                     Kill(1060),
                                     Kill(2000),
                                     Kill(2010),
                                     Kill(3000, "bo", "ann"),
                                     Kill(3012, "bo", "amy"),
                                     Kill(3032, "bo", "ann")};
  EXPECT_THAT(Titles(events), ElementsAre("bo: Triple kill in 3.2 s", "ann: Double kill in 1.0 s",
                                          "ann: Double kill in 6.0 s", "ann: Kill"));
  const std::vector<Highlight> plays = Rank(events);
  EXPECT_EQ(plays[1].score, 2 + 0.5 * 7 / 8);
  EXPECT_EQ(plays[3].score, 1);
  EXPECT_EQ(plays[3].ticks, (TickRange{52, 132}));
  EXPECT_THAT(plays[0].events,
              testing::AllOf(SizeIs(3), testing::Each(testing::Field(&Event::weight, 1))));
}

TEST_F(Plays, SuicidesTeamKillsAndTheWorldsKillsEarnNothing) {
  query.weights = {{"kill", 5}};
  EXPECT_THAT(Rank({Kill(100, "ann", "ann"),
                    Kill(200, "ann", "amy"),
                    Kill(300, "", "bo"),
                    {.tick = 400, .type = "chat", .actor = "ann"}}),
              IsEmpty());
}

TEST_F(Plays, AMatchWithOneTeamIsAFreeForAll) {
  for (RosterEntry& entry : roster) entry.team = "0";
  EXPECT_THAT(Titles({Kill(100)}), ElementsAre("ann: Kill"));
}

TEST_F(Plays, ThoseWhoOnlyLookOnMakeNoSide) {
  for (RosterEntry& entry : roster) entry.team = "0";
  roster.push_back({"cy", "", "1", 500});
  EXPECT_THAT(Rank({Kill(100)}), SizeIs(1));
  roster.back() = {"cy", "", "Spectator"};
  EXPECT_THAT(Rank({Kill(100)}), SizeIs(1));
  roster.back() = {"cy", "", "1"};
  EXPECT_THAT(Rank({Kill(100), Kill(1000), Kill(2000), Kill(3000), Kill(4000, "cy")}), SizeIs(5));
}

TEST_F(Plays, TeamKillsOnBothSidesDoNotMakeAFreeForAll) {
  EXPECT_THAT(Rank({Kill(100, "ann", "amy"), Kill(1000, "ann", "amy"), Kill(2000, "ann", "amy"),
                    Kill(3000, "bo", "ben"), Kill(4000, "bo", "ben")}),
              IsEmpty());
}

TEST_F(Plays, TeamsAreAsTheyWereOnTheTickBeforeTheKill) {
  roster.push_back({"bo", "", "red", 100});
  roster.push_back({"amy", "", "blue", 900});
  EXPECT_THAT(Rank({Kill(100), Kill(500), Kill(900, "ann", "amy")}),
              ElementsAre(testing::Field(&Highlight::ticks, TickRange{52, 132})));
}

TEST_F(Plays, AnEventsOwnWeightStandsAboveItsTypes) {
  query.weights = {{"flag_capture", 3}, {"own_goal", -2}};
  EXPECT_THAT(Titles({{.tick = 100, .type = "flag_capture", .actor = "ann"},
                      Kill(110),
                      {.tick = 1000, .type = "flag_capture", .actor = "bo", .weight = 9},
                      {.tick = 2000, .type = "kill", .actor = "ben", .target = "ann", .weight = 0},
                      Kill(3000),
                      {.tick = 3010, .type = "own_goal", .actor = "ann"},
                      {.tick = 4000, .type = "save", .actor = "amy", .weight = 0.25},
                      {.tick = 4000, .type = "save", .actor = "amy", .weight = 0.25}}),
              ElementsAre("bo: Flag capture", "ann: Flag capture and kill in 1.0 s",
                          "amy: Save × 2 at once"));
}

TEST_F(Plays, KeepTheirLengthAtAnEdgeAndCrossNoSegmentOrGap) {
  match.gaps = {{2005, 2010}};
  std::vector<TickRange> ranges;
  for (const Highlight& play : Rank({Kill(0),
                                     Kill(999),
                                     {.tick = 1000, .type = "segment"},
                                     Kill(1000),
                                     Kill(2004),
                                     Kill(2011),
                                     Kill(9999)})) {
    ranges.push_back(play.ticks);
  }
  EXPECT_EQ(ranges,
            (std::vector<TickRange>{
                {0, 80}, {919, 999}, {1000, 1080}, {1924, 2004}, {2011, 2091}, {9919, 9999}}));
  match.ticks = {0, 30};
  EXPECT_EQ(Rank({Kill(10)}).at(0).ticks, (TickRange{0, 30}));
}

TEST_F(Plays, Last8To12SecondsAndShowExactlyTheirOwnKills) {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<Event> events;
    for (uint64_t count = 1 + seed * 6; count > 0; --count) {
      events.push_back(
          Kill(static_cast<Tick>(random() % 10'000), random() % 2 == 0 ? "ann" : "amy"));
    }
    std::vector<int> shown(events.size());
    const std::vector<Highlight> plays = Rank(events);
    ASSERT_TRUE(std::ranges::is_sorted(plays, std::greater(), &Highlight::score));
    for (const Highlight& play : plays) {
      ASSERT_THAT(play.ticks.to - play.ticks.from,
                  testing::AllOf(testing::Ge(80), testing::Lt(120)));
      size_t within = 0;
      for (size_t i = 0; i < events.size(); ++i) {
        const bool is_in_play =
            play.ticks.from <= events[i].tick && events[i].tick <= play.ticks.to;
        if (events[i].actor != play.player || !is_in_play) continue;
        ++within;
        ++shown[i];
        ASSERT_EQ(shown[i], 1) << "seed " << seed;
      }
      ASSERT_EQ(within, play.events.size());
    }
    ASSERT_GE(std::ranges::count(shown, 1), 0.9 * static_cast<double>(events.size()));
  }
}

}  // namespace
}  // namespace reel::test
