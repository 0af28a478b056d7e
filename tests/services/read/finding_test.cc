// Finding matches, and the tags by which they are found.
#include <random>

#include "absl/strings/str_split.h"

#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/ranked.h"

namespace reel::test {
namespace {

class Finding : public testing::Test {
 protected:
  using Ids = std::vector<std::string>;

  static Ids Found(Service& caller, MatchQuery query) {
    Ids ids;
    do {
      const MatchPage page = Must(caller.List(query));
      for (const MatchInfo& match : page.matches) ids.push_back(match.header.id);
      query.page_token = page.next;
    } while (!query.page_token.empty());
    return ids;
  }
  Ids Found(MatchQuery query) { return Found(service.client(), std::move(query)); }

  void Store(MatchHeader header, const std::string& player) {
    header.tick_rate = 20;
    header.schema = duel.schema;
    Recorder recorder(std::move(header), service.client().NewSink());
    recorder.Set(1, duel.player, player);
    Must(recorder.Commit(0));
    recorder.End();
    Must(recorder.Flush());
  }

  TestService service{TestService::kWithTokens};
};

TEST_F(Finding, TheIndexAgreesWithLookingAtEveryMatch) {
  std::mt19937 random(1);
  const auto any_of = [&](const Ids& choices) { return choices[random() % choices.size()]; };
  const auto maybe = [&](const Ids& choices) { return random() % 2 ? any_of(choices) : ""; };
  const Ids games = {"breach", "reach"};
  const Ids maps = {"harbour", "arbour", "yard"};
  const Ids players = {"ann", "anna", "bo", "cy"};
  const Ids queues = {"ranked", "casual"};

  // There are enough for "match" to be in too many texts for the index to follow each.
  std::map<int64_t, std::pair<MatchHeader, std::string>, std::greater<>> stored;  // By time.
  for (int i = 0; i < 300; ++i) {
    const MatchHeader header{.id = fmt::format("match-{}", i),
                             .game = any_of(games),
                             .map = any_of(maps),
                             .start_ms = 1 + i * 7919 % 1000,
                             .tags = {{"queue", any_of(queues)}}};
    const std::string player = any_of(players);
    Store(header, player);
    if (i % 10 == 0) {
      ASSERT_OK(service.client().Delete({header.id}));
    } else {
      stored[header.start_ms] = {header, player};
    }
  }

  size_t found = 0;
  for (int round = 0; round < 200; ++round) {
    MatchQuery query{
        .player = maybe(players),
        .search = maybe({"match", "ch-1", "rbo", "nn", "y"}) + " " + maybe({"ea", "7"}),
        .game = maybe(games),
        .map = maybe(maps),
        .since_ms = random() % 300,
        .until_ms = 700 + random() % 400,
        .page_size = 1 + random() % 40};
    if (random() % 2) query.tags["queue"] = any_of(queues);
    Ids expected;
    for (const auto& [time, match] : stored) {
      const auto& [header, player] = match;
      const auto is = [](const std::string& wanted, const std::string& value) {
        return wanted.empty() || wanted == value;
      };
      bool passes = is(query.player, player) && is(query.game, header.game) &&
                    is(query.map, header.map) && time >= query.since_ms && time < query.until_ms &&
                    (query.tags.empty() || query.tags == header.tags);
      const std::string texts =
          fmt::format("{} {} {} {}", header.id, header.game, header.map, player);
      for (const std::string& word : Ids(absl::StrSplit(query.search, ' '))) {
        passes = passes && texts.find(word) != std::string::npos;
      }
      if (passes) expected.push_back(header.id);
    }
    ASSERT_EQ(Found(query), expected) << "round " << round << ": " << query.search;
    found += expected.size();
  }
  EXPECT_GT(found, 1000);
}

TEST_F(Finding, SearchFoldsEveryScriptAndKnowsEarlierNames) {
  ranked.Record(service.client().NewSink(), {"ranked"});
  Store({.id = "greek", .map = "Straße"}, "ΟΔΥΣΣΕΥΣ");
  for (const char* words : {"žOFIA", "Z\u030Cofia", "WRENFEATHER quill", "ｗｒｅｎ"}) {
    EXPECT_THAT(Found({.search = words}), ElementsAre("ranked")) << words;
  }
  EXPECT_THAT(Found({.search = "οδυσσευς STRASSE"}), ElementsAre("greek"));
  EXPECT_THAT(Found({.search = "wren strasse"}), IsEmpty());
  EXPECT_THAT(Failure(service.client().List({.search = "a b c d e f g h i j k l m n o p q"})),
              HasSubstr("16"));
}

TEST_F(Finding, AWordThatIsLongerThanTheIndexListsMustStillMatchWhole) {
  const std::string start(60, 'x');
  Store({.id = "one"}, start + "ann");
  Store({.id = "two"}, start + "bo");
  EXPECT_THAT(Found({.search = start + "AN"}), ElementsAre("one"));
  EXPECT_THAT(Found({.search = start + "cy"}), IsEmpty());
}

TEST_F(Finding, APrivateTagIsNeitherShownToASpectatorNorFoundByOne) {
  ranked.Record(service.client().NewSink(), {"ranked"});
  ASSERT_OK(service.client().Tag({"ranked", {{"verdict", "smurf"}}}));
  ASSERT_OK(
      service.client().Tag({.match = "ranked", .set = {{"cup", "spring"}}, .is_public = true}));
  ASSERT_OK(service.client().Publish({"ranked"}));
  const Tags shown = {{"captain", kLeaver.id}, {"cup", "spring"}};

  const auto spectator = service.As({Scope::kSpectate});
  for (const MatchHeader& header :
       {Must(spectator->Info("ranked")).header, Must(spectator->List({})).matches.at(0).header,
        Must(spectator->Read({"ranked"})->Open()).header}) {
    EXPECT_EQ(header.tags, shown);
    EXPECT_THAT(header.private_tags, IsEmpty());
  }
  EXPECT_THAT(Get(service.http(), "/v1/matches/ranked").body,
              testing::AllOf(HasSubstr("spring"), testing::Not(HasSubstr("smurf"))));
  EXPECT_THAT(Found(*spectator, {.tags = {{"cup", "spring"}}}), ElementsAre("ranked"));
  EXPECT_THAT(Found(*spectator, {.tags = {{"verdict", "smurf"}}}), IsEmpty());

  const auto reviewer = service.As({Scope::kReview});
  EXPECT_EQ(Must(reviewer->Info("ranked")).header.private_tags.at("host"), "eu-7.internal");
  EXPECT_THAT(Found(*reviewer, {.tags = {{"verdict", "smurf"}}}), ElementsAre("ranked"));
}

TEST_F(Finding, APlayerIsFoundOnlyWhereTheCallerCouldSeeThemPlay) {
  Recorder recorder(duel.Header(), service.client().NewSink());
  const TrackId hidden = Must(recorder.AddTrack({.name = "hidden", .audience = "server"}));
  recorder.On(hidden).Set(9, duel.player, "moderator");
  ASSERT_OK(recorder.SetTag("caster", "cy"));
  duel.Play(recorder, {0, 9});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  const auto spectator = service.As({Scope::kSpectate});
  for (const MatchQuery& query : {MatchQuery{.player = "moderator"}, {.search = "moder"}}) {
    EXPECT_THAT(Found(query), ElementsAre("duel"));
    EXPECT_THAT(Found(*spectator, query), IsEmpty());
  }
  EXPECT_THAT(Found({.player = "cy"}), IsEmpty());
  EXPECT_THAT(Found({.mentioning = "cy"}), ElementsAre("duel"));
  EXPECT_THAT(Found(*service.As({Scope::kAdmin, "duel"}), {.player = "cy"}), IsEmpty());
}

TEST_F(Finding, ATagThatIsChangedHiddenOrRemovedIsNoLongerFoundAsItWas) {
  Store({.id = "duel", .tags = {{"host", "eu-7"}, {"queue", "casual"}}}, "ann");
  ASSERT_OK(service.client().Tag({"duel", {{"host", "eu-7"}, {"queue", "ranked"}}}));
  EXPECT_THAT(Found({.tags = {{"queue", "casual"}}}), IsEmpty());
  EXPECT_THAT(Found({.tags = {{"queue", "ranked"}, {"host", "eu-7"}}}), ElementsAre("duel"));
  const auto spectator = service.As({Scope::kSpectate});
  EXPECT_THAT(Must(spectator->Read({"duel"})->Open()).header.tags, IsEmpty());

  ASSERT_OK(service.client().Tag({.match = "duel", .remove = {"queue"}}));
  service.Stop();
  service.Start();
  EXPECT_THAT(Found({.tags = {{"queue", "ranked"}}}), IsEmpty());
  EXPECT_EQ(Must(service.client().Info("duel")).header.private_tags, (Tags{{"host", "eu-7"}}));
}

TEST_F(Finding, TagsThatAreSetOnALiveMatchOutlastItsEnd) {
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  ASSERT_OK(service.client().Tag({"duel", {{"verdict", "smurf"}}}));
  ASSERT_OK(recorder.SetTag("winner", "ann"));
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(Found({.tags = {{"verdict", "smurf"}, {"winner", "ann"}}}), ElementsAre("duel"));
}

}  // namespace
}  // namespace reel::test
