// A token's life: who gets one, what it is held to, and what happens when it ends.
#include "core/codec/clip_reader.h"
#include "reel/client.h"
#include "services/node/node.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Tokens : public testing::Test {
 protected:
  // Its tokens last for five seconds each.
  std::unique_ptr<Service> Renewing(Scope scope) {
    return Connect(service.address(), {.renew_token = [this, scope] {
                     ++minted;
                     return service.Token({.scope = scope, .expires_ms = service.now_ms() + 5000});
                   }});
  }

  TestService service{TestService::kWithTokens};
  std::atomic<int> minted = 0;
};

TEST_F(Tokens, ARecorderRenewsItsOwnInMidMatchAndLosesNothing) {
  Recorder recorder(duel.Header(), Renewing(Scope::kRecord)->NewSink());
  for (Tick tick = 0; tick < 400; tick += 100) {
    duel.Play(recorder, {tick, tick + 49});
    ASSERT_OK(recorder.Flush());
    duel.Play(recorder, {tick + 50, tick + 99});
    service.Pass(6s);
  }
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_GE(minted, 5);
  EXPECT_TRUE(duel.Are(Frames(service.client().Read({"duel"})), {{0, 399}}));
}

TEST_F(Tokens, ARecorderGoesOnThroughRenewalsThatAreUntidyOrWrong) {
  const std::string good = service.Token({Scope::kRecord});
  const std::vector<std::string> renewals = {"not a token", service.Token({Scope::kSpectate}),
                                             " " + good + "\r\n"};
  const auto renew = [&] { return renewals.at(minted++); };
  duel.Record(Connect(service.address(), {.renew_token = renew})->NewSink(), {0, 99});
  EXPECT_TRUE(duel.Are(Frames(service.client().Read({"duel"})), {{0, 99}}));
}

// As a backend would make it, with these claims beside those of a record token.
std::string TokenWith(const std::string& claims) {
  const std::string text = ToBase64Url(R"({"alg":"HS256"})") + "." +
                           ToBase64Url(R"({"scope":"record","exp":9999999)" + claims + "}");
  return text + "." + Must(TestService::key().Sign(text));
}

TEST_F(Tokens, OneThatStartsSoonIsTakenAndARecorderWaitsForOneThatStartsLater) {
  const auto starting_in = [&](double seconds) {
    const double start = static_cast<double>(service.now_ms()) / 1000 + seconds;
    return Connect(service.address(), {.token = TokenWith(",\"nbf\":" + std::to_string(start))});
  };
  duel.Record(starting_in(1.5)->NewSink(), {0, 9}, {}, "soon");

  Recorder recorder(duel.Header(), starting_in(90)->NewSink());
  duel.Play(recorder, {0, 49});
  EXPECT_THAT(Failure(recorder.Flush()), HasSubstr("has yet to come"));
  duel.Play(recorder, {50, 99});
  service.Pass(90s);
  ASSERT_TRUE(Eventually([&] { return recorder.Flush().ok(); }));
  EXPECT_TRUE(duel.Are(Frames(service.client().Read({"duel"})), {{0, 99}}));
}

TEST(RequiredClaims, KeepOutAnotherServicesTokensAndAreInThoseThatReelMakes) {
  TestService service(TestService::kWithTokens,
                      "[tokens]\nissuer = 'studio'\naudience = 'replays'");
  const auto ask = [&](const std::string& claims) {
    return Connect(service.address(), {.token = TokenWith(claims)})->PlayerToken({"duel", "bo"});
  };
  EXPECT_THAT(Failure(ask("")), HasSubstr(R"("iss" must be "studio")"));
  EXPECT_THAT(Failure(ask(R"(,"iss":"shop","aud":"replays")")), HasSubstr("\"iss\""));
  EXPECT_THAT(Failure(ask(R"(,"iss":"studio")")), HasSubstr(R"("aud" must include "replays")"));
  EXPECT_THAT(Failure(ask(R"(,"iss":"studio","aud":"reel")")), HasSubstr("\"aud\""));
  const std::string players = Must(ask(R"(,"iss":"studio","aud":["shop","replays"])"));
  EXPECT_THAT(Failure(Connect(service.address(), {.token = players})->Clips("duel")),
              HasSubstr("there is no match"));
}

TEST_F(Tokens, AnExpiredOneEndsAStreamUnlessItCanBeRenewed) {
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  const auto fixed = service.As({.expires_ms = service.now_ms() + 5000})->Spectate({"duel"});
  const auto renewed = Must(ClipReader::Open(Renewing(Scope::kSpectate)->Spectate({"duel"})));
  ASSERT_OK(fixed->Open());
  ASSERT_OK(fixed->Next());

  service.Pass(6s);
  EXPECT_THAT(Failure(fixed->Next()), HasSubstr("the token has expired"));
  duel.Play(recorder, {10, 299});
  recorder.End();
  EXPECT_TRUE(duel.Are(Frames(*renewed), {{0, 299}}));
  EXPECT_EQ(minted, 2);
}

TEST_F(Tokens, AStreamOutlivesARotationUntilItsKeyIsWithdrawn) {
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  const auto stream = service.As({})->Spectate({"duel"});
  ASSERT_OK(stream->Open());
  ASSERT_OK(stream->Next());

  const Key next = Must(Key::Parse(std::string(32, 'n')));
  service.node().authenticator().SetKeys({next, TestService::key()}, next);
  duel.Play(recorder, {10, 11});
  ASSERT_OK(stream->Next());
  service.node().authenticator().SetKeys({next}, next);
  service.Pass(1s);
  EXPECT_TRUE(absl::IsUnauthenticated(stream->Next().status()));
}

TEST_F(Tokens, EachIsHeldToItsOwnStreamsAndRequests) {
  Recorder recorder(duel.Header(), service.client().NewSink());
  duel.Play(recorder, {0, 9});
  ASSERT_OK(recorder.Flush());
  const std::unique_ptr<Service> greedy = service.As({});
  std::vector<std::unique_ptr<ChunkStream>> streams;
  while (streams.size() < 100 && streams.emplace_back(greedy->Spectate({"duel"}))->Open().ok()) {
  }
  EXPECT_EQ(streams.size(), 33);
  EXPECT_THAT(Failure(greedy->Info("duel")), HasSubstr("32 calls open at once"));
  EXPECT_OK(service.As({})->Info("duel"));
  streams.clear();
  EXPECT_TRUE(Eventually([&] { return greedy->Info("duel").ok(); }));

  const std::unique_ptr<Service> hasty = service.As({});
  int answers = 0;
  while (answers < 1000 && hasty->Info("duel").ok()) ++answers;
  EXPECT_EQ(answers, 200);
  EXPECT_THAT(Failure(hasty->Info("duel")), HasSubstr("100 requests a second"));
  service.Pass(10ms);
  EXPECT_OK(hasty->Info("duel"));
}

TEST_F(Tokens, AGameServerGetsItsPlayersOnesWhileItsMatchLasts) {
  const std::unique_ptr<Service> server = service.As({Scope::kRecord, "duel"});
  const std::string token = Must(server->PlayerToken({"duel", "bo"}));
  EXPECT_TRUE(absl::IsPermissionDenied(server->PlayerToken({"other", "bo"}).status()));
  EXPECT_THAT(Failure(server->PlayerToken({"duel", "bo", 25h})), HasSubstr("up to 86400 s"));
  duel.Record(server->NewSink(), {0, 999}, {Duel::Kill(450), Duel::Kill(700, "ann")});
  EXPECT_THAT(Failure(server->PlayerToken({"duel", "ann"})), HasSubstr("is complete"));

  const std::unique_ptr<Service> bo = Connect(service.address(), {.token = token});
  EXPECT_TRUE(duel.Are(Frames(bo->KillCam({"duel", "bo"})), {{290, 490}}));
  EXPECT_THAT(Failure(bo->KillCam({"duel", "ann"})->Open()),
              HasSubstr("only the deaths of \"bo\""));
  service.Pass(1h);
  EXPECT_THAT(Failure(bo->KillCam({"duel", "bo"})->Open()), HasSubstr("expired"));
}

TEST_F(Tokens, AKillCamGivesItsOwnWindowsAndNoMoreHoweverMuchIsAskedFor) {
  duel.Record(service.client().NewSink(), {0, 1999}, {Duel::Kill(1250)});
  const auto stream = service.As({Scope::kKillCam, "duel", "bo"})
                          ->KillCam({"duel", "bo", {}, false, /*before=*/60, /*after=*/60});
  EXPECT_EQ(Must(stream->Open()).ticks, (TickRange{1090, 1290}));
  std::vector<Chunk> chunks = ChunksOf(*stream);
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.envelope.is_baseline; });
  EXPECT_EQ(chunks.front().envelope.first_tick, 1000);
  EXPECT_EQ(chunks.back().envelope.last_tick, 1291);  // The end of the chunk that has 1290.
}

}  // namespace
}  // namespace reel::test
