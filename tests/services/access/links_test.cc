// What is shared after a match: links, and a player's own highlights.
#include "core/file/file_sink.h"
#include "reel/file.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/ranked.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Links : public testing::Test {
 protected:
  Links() { duel.Record(service.client().NewSink(), {0, 499}); }

  Link Share(Duration lifetime = std::chrono::days(30)) {
    return Must(service.client().Share({"duel", duel.File({210, 250}), lifetime}));
  }
  HttpReply Open(const Link& link) {
    return Get(service.http(), "/v1/matches/" + link.id + "/replay.reel");
  }
  bool Plays(const Link& link) {
    const HttpReply reply = Open(link);
    return reply.status == 200 &&
           duel.Are(Frames(Must(OpenBytes(reply.body, "it"))->Read({})), {{210, 250}});
  }

  TestService service{TestService::kWithTokens, "[retention]\ndays = 1\n"};
};

TEST_F(Links, OutliveTheirMatchAndThenExpire) {
  const Link link = Share(72h);
  service.Pass(48h);
  ASSERT_TRUE(Eventually([&] { return !service.client().Info("duel").ok(); }));
  EXPECT_TRUE(Plays(link));
  service.Pass(24h);
  EXPECT_EQ(Open(link).status, 401);
}

TEST_F(Links, AreWithdrawnOneAtATimeAndNeverKeptByACache) {
  const Link withdrawn = Share();
  const Link kept = Share();
  EXPECT_THAT(Open(withdrawn).Header("Cache-Control"), testing::Not(HasSubstr("public")));
  ASSERT_OK(service.client().Unshare(withdrawn.id));
  EXPECT_EQ(Open(withdrawn).status, 401);
  EXPECT_TRUE(Plays(kept));
  EXPECT_FALSE(service.client().Unshare("duel").ok());
  EXPECT_OK(service.client().Info("duel"));
}

TEST_F(Links, AreInNoListAndNoFeedAndOpenNothingElse) {
  const Link link = Share();
  EXPECT_EQ(Must(service.client().List({})).matches.size(), 1);
  EXPECT_EQ(Must(service.client().Changes({})).size(), 2);
  EXPECT_EQ(Must(service.client().List({.links_of = "duel"})).matches.at(0).link, link);
  for (const Scope scope : {Scope::kSpectate, Scope::kReview}) {
    EXPECT_TRUE(absl::IsPermissionDenied(service.As({scope})->List({.with_links = true}).status()));
  }
  EXPECT_EQ(Get(service.http(), "/v1/matches/duel").status, 401);
}

TEST_F(Links, HaveNoPrivateTrackAndNoTagEvenIfTheirClipHas) {
  ranked.Record(service.client().NewSink(), {"ranked"});
  std::string whole;
  ranked.Record(NewMemorySink(whole), {"ranked"});
  const MatchInfo info =
      Must(service.client().Info(Must(service.client().Share({"ranked", whole})).id));
  EXPECT_THAT(info.tracks, testing::Each(testing::Field(&Track::audience, "all")));
  EXPECT_THAT(info.header.tags, IsEmpty());
  EXPECT_THAT(info.header.private_tags, IsEmpty());
}

TEST_F(Links, AreRefusedForALiveMatchOrAClipOfAnother) {
  Recorder live(duel.Header("live"), service.client().NewSink());
  duel.Play(live, {0, 9});
  ASSERT_OK(live.Flush());
  const std::string clip = duel.File({0, 9});
  EXPECT_THAT(Failure(service.client().Share({"live", clip})), HasSubstr("still being played"));
  live.End();
  ASSERT_OK(live.Flush());
  EXPECT_THAT(Failure(service.client().Share({"live", clip})), HasSubstr("is of match \"duel\""));
  EXPECT_THAT(Failure(service.client().Share({"duel", "a picture"})), HasSubstr("the clip"));
}

TEST(OwnHighlights, AreAPlayersOnceTheMatchIsCompleteAndNoOtherTicksAre) {
  TestService service(TestService::kWithTokens);
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 999}, {Duel::Kill(500)});
  ASSERT_OK(recorder.Flush());
  const auto ann = service.As({Scope::kKillCam, "duel", "ann"});
  const auto is_refused = [](const auto& result) {
    return absl::IsPermissionDenied(result.status());
  };
  EXPECT_TRUE(is_refused(ann->Highlights({"duel"})));
  EXPECT_TRUE(is_refused(ann->Read({"duel", 490, 500})->Open()));
  recorder.End();
  ASSERT_OK(recorder.Flush());

  const TickRange play = Must(ann->Highlights({"duel"})).at(0).ticks;
  EXPECT_TRUE(duel.Are(Frames(ann->Read({"duel", play.from, play.to})), {play}));
  EXPECT_TRUE(is_refused(ann->Read({"duel", play.from, play.to + 1})->Open()));
  EXPECT_TRUE(is_refused(ann->Read({"duel"})->Open()));
  const auto bo = service.As({Scope::kKillCam, "duel", "bo"});
  EXPECT_TRUE(is_refused(bo->Highlights({"duel", "ann"})));
  EXPECT_TRUE(is_refused(bo->Read({"duel", play.from, play.to})->Open()));
}

}  // namespace
}  // namespace reel::test
