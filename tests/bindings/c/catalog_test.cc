#include <set>

#include "tests/bindings/c/fixture.h"

namespace reel::test {
namespace {

class CApiCatalog : public CApi {
 protected:
  // Ann kills twice and Bo captures a flag. Bo changes team, and ticks 301 to 399 are lost.
  void SetUp() override {
    const reel_field who = Add("who", "string", {.role = "player"});
    const reel_field team = Add("team", "string", {.role = "team"});
    match.game = "duel";
    ASSERT_NO_FATAL_FAILURE(RecordToService());
    uint32_t wire = 0;
    ASSERT_DONE(reel_add_track(recorder, "wire", "server", 1, &wire));
    reel_set_bytes(recorder, 1, who, "ann", 3);
    reel_set_bytes(recorder, 2, who, "bo", 2);
    reel_set_bytes(recorder, 2, team, "red", 3);
    reel_use_track(recorder, wire);
    reel_add_packet(recorder, "hi", 2, 1);
    for (int tick = 0; tick <= 300; ++tick) {
      if (tick == 50 || tick == 60) {
        reel_emit(recorder, "kill", "ann", "bo");
        reel_with_text(recorder, "weapon", "rail");
      }
      if (tick == 200) reel_set_bytes(recorder, 2, team, "blue", 4);
      if (tick == 250) reel_emit(recorder, "capture", "bo", nullptr);
      ASSERT_DONE(reel_commit(recorder, tick));
    }
    reel_mark_gap(recorder);
    ASSERT_DONE(reel_set_tag(recorder, "winner", "ann"));
    ASSERT_NO_FATAL_FAILURE(CommitTicks(400, 410));
    ASSERT_NO_FATAL_FAILURE(EndMatch());
  }
};

TEST_F(CApi, RecordsPrivateTagsAndPersonalFields) {
  const reel_pair host = {"host", "eu-7"};
  match.private_tags = &host;
  match.private_tag_count = 1;
  Add("address", "string", {.is_personal = 1});
  ASSERT_NO_FATAL_FAILURE(RecordToService());
  ASSERT_NO_FATAL_FAILURE(CommitTicks(0, 1));
  ASSERT_NO_FATAL_FAILURE(EndMatch());
  const std::string trace = Execute({"reel", "export", match.id, "-o", "-", "--audience", "server",
                                     "--server", daemon->grpc})
                                .out;
  EXPECT_THAT(trace, HasSubstr(R"("private_tags":{"host":"eu-7"})"));
  EXPECT_THAT(trace, HasSubstr(R"("personal":true)"));
}

TEST_F(CApiCatalog, DescribesAMatch) {
  ASSERT_DONE(reel_find_match(source, match.id, NextList()));
  ASSERT_EQ(reel_list_count(list), 1);
  const reel_match_info& info = *reel_match_at(list, 0);
  EXPECT_STREQ(info.state, "complete");
  EXPECT_THAT(TicksOf(info.ticks), Pair(0, 410));
  EXPECT_GT(info.bytes, 0);
  EXPECT_STREQ(info.header->game, "duel");
  EXPECT_STREQ(reel_pair_at(info.header->tags, 0)->key, "winner");
  EXPECT_EQ(reel_list_count(reel_component_at(info.header->components, 0)->fields), 2);
  ASSERT_EQ(reel_list_count(info.gaps), 1);
  EXPECT_THAT(TicksOf(*reel_range_at(info.gaps, 0)), Pair(301, 399));
  ASSERT_EQ(reel_list_count(info.players), 2);
  EXPECT_STREQ(reel_roster_entry_at(info.players, 1)->team, "blue");
  ASSERT_EQ(reel_list_count(info.tracks), 2);
  EXPECT_STREQ(reel_track_at(info.tracks, 1)->audience, "server");
  EXPECT_TRUE(reel_track_at(info.tracks, 1)->is_bytes);

  EXPECT_EQ(reel_find_match(source, "lost", NextList()), REEL_NOT_FOUND);
  EXPECT_EQ(list, nullptr);
}

TEST_F(CApiCatalog, ListsEventsAndTheRoster) {
  ASSERT_DONE(reel_list_events(source, match.id, nullptr, nullptr, NextList()));
  EXPECT_EQ(reel_list_count(list), 3);
  ASSERT_DONE(reel_list_events(source, match.id, "capture", "ann", NextList()));
  EXPECT_EQ(reel_list_count(list), 0);
  ASSERT_DONE(reel_list_events(source, match.id, "kill", "bo", NextList()));
  ASSERT_EQ(reel_list_count(list), 2);
  EXPECT_EQ(reel_event_at(list, 1)->tick, 60);
  EXPECT_STREQ(reel_datum_at(reel_event_at(list, 1)->data, 0)->text, "rail");

  ASSERT_DONE(reel_list_roster(source, match.id, nullptr, NextList()));
  ASSERT_EQ(reel_list_count(list), 3);
  const reel_roster_entry& last = *reel_roster_entry_at(list, 2);
  EXPECT_STREQ(last.player, "bo");
  EXPECT_EQ(last.since, 200);
}

TEST_F(CApiCatalog, RanksHighlights) {
  ASSERT_DONE(reel_list_highlights(source, match.id, nullptr, NextList()));
  ASSERT_EQ(reel_list_count(list), 1);
  const reel_highlight& best = *reel_highlight_at(list, 0);
  EXPECT_STREQ(best.player, "ann");
  EXPECT_THAT(best.title, HasSubstr("Double kill"));
  EXPECT_LT(best.ticks.from, 50);
  EXPECT_GT(best.ticks.to, 60);
  EXPECT_EQ(reel_list_count(best.events), 2);

  const reel_weight capture{"capture", 100};
  reel_highlight_query query{
      .size = sizeof(query), .top = 1, .weights = &capture, .weight_count = 1};
  ASSERT_DONE(reel_list_highlights(source, match.id, &query, NextList()));
  ASSERT_EQ(reel_list_count(list), 1);
  EXPECT_STREQ(reel_highlight_at(list, 0)->player, "bo");
  query.top = -1;
  EXPECT_EQ(reel_list_highlights(source, match.id, &query, NextList()), REEL_INVALID_ARGUMENT);
}

// Ann kills two enemies. Cy kills three, but one is a team-mate and two were before the ticks.
TEST_F(CApi, RanksWhatAGameServerRemembers) {
  const auto kill = [](int64_t tick, const char* killer, const char* victim) {
    return reel_event{sizeof(reel_event), tick, "kill", killer, victim};
  };
  std::array events = {kill(10, "cy", "bo"), kill(11, "cy", "bo"), kill(300, "ann", "bo"),
                       kill(310, "ann", "bo"), kill(500, "cy", "ann")};
  const auto member = [](const char* id, const char* team) {
    return reel_roster_entry{sizeof(reel_roster_entry), id, id, team};
  };
  const std::array roster = {member("ann", "red"), member("bo", "blue"), member("cy", "red")};
  reel_match_log log{sizeof(log),   10,           {100, 600}, events.data(), events.size(),
                     roster.data(), roster.size()};
  ASSERT_DONE(reel_rank_highlights(&log, nullptr, NextList()));
  ASSERT_EQ(reel_list_count(list), 1);
  EXPECT_STREQ(reel_highlight_at(list, 0)->player, "ann");
  EXPECT_STREQ(reel_highlight_at(list, 0)->title, "Double kill in 1.0 s");

  events.back().weight = 5;
  events.back().has_weight = 1;
  ASSERT_DONE(reel_rank_highlights(&log, nullptr, NextList()));
  EXPECT_STREQ(reel_highlight_at(list, 0)->player, "cy");

  events.back().tick = 0;
  EXPECT_THAT(ErrorOf(reel_rank_highlights(&log, nullptr, NextList())), HasSubstr("not in order"));
  log.tick_rate = 0;
  EXPECT_THAT(ErrorOf(reel_rank_highlights(&log, nullptr, NextList())), HasSubstr("tick rate"));
}

TEST_F(CApiCatalog, ListsMatchesAPageAtATime) {
  constexpr int kMore = 15;
  const std::string filler(4000, 'x');  // A page is limited in bytes too.
  for (int i = 0; i < kMore; ++i) {
    const std::string id = std::to_string(i);
    match.id = id.c_str();
    reel_recorder_free(recorder);
    ASSERT_DONE(reel_record(source, schema, &match, &recorder));
    for (int tag = 0; tag < 100; ++tag) {
      ASSERT_DONE(reel_set_tag(recorder, std::to_string(tag).c_str(), filler.c_str()));
    }
    ASSERT_DONE(reel_commit(recorder, 0));
    ASSERT_NO_FATAL_FAILURE(EndMatch());
  }
  std::set<std::string> ids;
  std::string page;
  int pages = 0;
  do {
    ASSERT_DONE(reel_list_matches(source, nullptr, page.c_str(), NextList()));
    for (size_t i = 0; i < reel_list_count(list); ++i) {
      ids.insert(reel_match_at(list, i)->header->id);
    }
    page = reel_next_page(list) != nullptr ? reel_next_page(list) : "";
    ++pages;
  } while (!page.empty());
  EXPECT_EQ(ids.size(), kMore + 1);
  EXPECT_GT(pages, 1);
  EXPECT_EQ(reel_list_matches(source, nullptr, "page 2!", NextList()), REEL_INVALID_ARGUMENT);

  ASSERT_DONE(reel_list_matches(source, "bo", nullptr, NextList()));
  EXPECT_EQ(reel_list_count(list), 1);
}

TEST_F(CApiCatalog, RefusesAnIndexOrAKindThatAListLacks) {
  ASSERT_DONE(reel_list_events(source, match.id, nullptr, nullptr, NextList()));
  EXPECT_EQ(reel_event_at(list, 3), nullptr);
  EXPECT_STREQ(reel_last_error(), "a list of 3 events has no index 3");
  EXPECT_EQ(reel_match_at(list, 0), nullptr);
  EXPECT_STREQ(reel_last_error(), "this is not a list of matches");
  EXPECT_EQ(reel_next_page(list), nullptr);
}

TEST_F(CApi, AFileDescribesItsOneMatch) {
  ASSERT_NO_FATAL_FAILURE(RecordFile());
  ASSERT_NO_FATAL_FAILURE(CommitTicks(3, 9));
  ASSERT_NO_FATAL_FAILURE(PlayFile());
  ASSERT_DONE(reel_find_match(source, nullptr, NextList()));
  EXPECT_THAT(TicksOf(reel_match_at(list, 0)->ticks), Pair(3, 9));
  EXPECT_THAT(ErrorOf(reel_list_matches(source, nullptr, nullptr, NextList())),
              HasSubstr("a file holds one match"));
  EXPECT_THAT(ErrorOf(reel_list_clips(source, nullptr, NextList())), HasSubstr("no shared clips"));
}

}  // namespace
}  // namespace reel::test
