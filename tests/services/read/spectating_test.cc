#include <random>

#include "core/codec/clip_reader.h"
#include "core/remote/routes.h"
#include "reel/client.h"
#include "services/routes/router.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;

class Spectating : public testing::Test {
 protected:
  void Play(TickRange ticks, const std::vector<Event>& events = {}) {
    duel.Play(*recorder, ticks, events);
    Must(recorder->Flush());
  }

  // Plays ten seconds, waits ten, and plays ten more in which everything changes.
  void PlayOldAndNew() {
    Play({0, 199}, {Duel::Kill(190)});
    service.Pass(10s);
    Must(recorder->SetTag("winner", "ann"));
    Must(recorder->AddTrack({.name = "late"}));
    Must(recorder->Share({"best", {0, 50}, {"all"}}));
    recorder->Set(3, duel.player, "cy");
    recorder->Emit({.type = "hello", .actor = "cy"});
    recorder->Remove(3);
    Play({200, 399}, {Duel::Kill(300), Duel::Kill(310, "ann")});
  }

  // A viewer with no socket, whose messages can be told apart by their addresses.
  struct LocalViewer {
    explicit LocalViewer(Node& node) : context(node, {}, [] {}) {
      v1::SpectateRequest request;
      request.set_match("duel");
      reply = Must(std::ranges::find(Routes(), routes::kSpectate, &Route::name)
                       ->start(context, request.SerializeAsString()));
      while (Poll() != nullptr) {
      }
    }
    SharedMessage Poll() const { return Must(reply->Poll()).message; }

    RequestContext context;
    std::unique_ptr<Reply> reply;
  };

  TestService service{TestService::kWithTokens};
  std::optional<Recorder> recorder{std::in_place, duel.Header(), service.client().NewSink()};
};

TEST_F(Spectating, StartsFromTheNewestKeyframeAndFollowsToTheEnd) {
  Play({0, 449});
  const auto viewer = Must(ClipReader::Open(service.As({})->Spectate({"duel"})));
  Play({450, 899});
  recorder->End();
  EXPECT_TRUE(duel.Are(Frames(*viewer), {{400, 899}}));
  EXPECT_TRUE(duel.Are(Frames(service.As({})->Spectate({"duel"})), {{0, 899}}));
}

TEST_F(Spectating, RidesOutADroppedConnectionAndARestartWithNothingLostOrRepeated) {
  Play({0, 9});
  Relay relay(service.address());
  const auto viewer = Must(
      ClipReader::Open(Connect(relay.address(), {.token = service.Token({})})->Spectate({"duel"})));
  std::future<std::vector<Frame>> frames =
      std::async(std::launch::async, [&] { return Frames(*viewer); });
  Play({10, 249});
  relay.LoseReplies();
  Play({250, 449});
  ASSERT_TRUE(Eventually([&] { return relay.lost_bytes() > 0; }));
  relay.Cut();
  Play({450, 549});
  service.Stop();
  duel.Play(*recorder, {550, 899});
  service.Start();
  recorder->End();
  EXPECT_TRUE(duel.Are(frames.get(), {{0, 899}}));
  EXPECT_THAT(viewer->damage(), IsEmpty());
}

TEST_F(Spectating, TheDelayHoldsOnEveryRoute) {
  PlayOldAndNew();
  const std::unique_ptr<Service> viewer = service.As({.delay_seconds = 5});
  const MatchInfo info = Must(viewer->Info("duel"));
  EXPECT_EQ(info.ticks, (TickRange{0, 199}));
  EXPECT_EQ(info.windows, 1);
  EXPECT_EQ(info.tracks.size(), 1);
  EXPECT_THAT(info.header.tags, IsEmpty());
  EXPECT_LT(info.bytes, Must(service.client().Info("duel")).bytes);
  EXPECT_EQ(Must(viewer->List({})).matches.at(0).ticks, info.ticks);
  EXPECT_THAT(Must(viewer->List({.player = "cy"})).matches, IsEmpty());
  EXPECT_THAT(Must(viewer->Events({"duel"})), ElementsAre(Duel::Kill(190)));
  EXPECT_THAT(Must(viewer->Clips("duel")), IsEmpty());
  const std::vector<Highlight> plays = Must(viewer->Highlights({"duel"}));
  ASSERT_EQ(plays.size(), 1);
  EXPECT_EQ(plays[0].ticks.to, 199);
  EXPECT_TRUE(duel.Are(Frames(viewer->Read({"duel", 0, 399})), {{0, 199}}));
  EXPECT_TRUE(absl::IsOutOfRange(viewer->Read({"duel", 200})->Open().status()));
  EXPECT_TRUE(absl::IsNotFound(viewer->KillCam({"duel", "ann"})->Open().status()));

  // What must wait goes on waiting.
  constexpr Duration kBrief = 150ms;
  EXPECT_TRUE(
      absl::IsDeadlineExceeded(viewer->ReadClip({"duel", "best", kBrief})->Open().status()));
  EXPECT_TRUE(absl::IsDeadlineExceeded(
      viewer->Highlights({.match = "duel", .through = 300, .timeout = kBrief}).status()));
  for (const auto& stream : {viewer->Spectate({"duel"}), viewer->KillCam({"duel", "bo"})}) {
    const Clip clip = Must(stream->Open());
    EXPECT_EQ(clip.recorded.to, 199);
    EXPECT_THAT(clip.header.tags, IsEmpty());
    EXPECT_EQ(Must(stream->Next())->chunks.back().envelope.last_tick, 199);
  }

  service.Pass(6s);
  EXPECT_EQ(Must(viewer->Info("duel")).ticks, (TickRange{0, 399}));
  EXPECT_EQ(Must(viewer->List({.player = "cy"})).matches.size(), 1);
  EXPECT_EQ(Must(viewer->Clips("duel")).size(), 1);
}

TEST_F(Spectating, AMatchsLeastDelayBindsSpectatorsButNotKillCamsOrAdmins) {
  MatchHeader header = duel.Header();
  header.least_delay_seconds = 5;
  recorder.emplace(header, service.client().NewSink());
  PlayOldAndNew();
  EXPECT_EQ(Must(service.As({.delay_seconds = 1})->Info("duel")).ticks->to, 199);
  EXPECT_EQ(Must(service.As({.delay_seconds = 20})->Info("duel")).ticks, std::nullopt);
  EXPECT_EQ(Must(service.client().Info("duel")).ticks->to, 399);
  EXPECT_TRUE(duel.Are(Frames(service.As({Scope::kKillCam, "duel", "bo"})->KillCam({"duel", "bo"})),
                       {{140, 340}}));
}

TEST_F(Spectating, TheDelayedEndPlaysASecondAtATimeAfterTheGameServerHasGone) {
  for (Tick tick = 0; tick < 100; tick += 20) {
    Play({tick, tick + 19});
    if (tick < 80) service.Pass(1s);
  }
  recorder->End();
  ASSERT_OK(recorder->Flush());
  recorder.reset();

  const std::unique_ptr<Service> viewer = service.As({.delay_seconds = 3});
  EXPECT_EQ(Must(viewer->Info("duel")).state, MatchState::kLive);
  const auto stream = viewer->Spectate({"duel"});
  EXPECT_EQ(Must(stream->Open()).live_period_seconds, 1);
  for (Tick tick = 19; tick < 100; tick += 20) {
    EXPECT_EQ(Must(stream->Next())->chunks.back().envelope.last_tick, tick);
    service.Pass(1s);
  }
  EXPECT_FALSE(Must(stream->Next()).has_value());
  EXPECT_EQ(Must(viewer->Info("duel")).state, MatchState::kComplete);
}

TEST_F(Spectating, ViewersShareEachMessageAndOneWhoStallsPinsNoMoreOfThem) {
  Play({0, 1});
  const LocalViewer first(service.node());
  const LocalViewer second(service.node());
  const LocalViewer stalled(service.node());
  std::vector<std::weak_ptr<const std::string>> sent;
  for (Tick tick = 2; tick < 300; tick += 2) {
    Play({tick, tick + 1});
    const SharedMessage message = first.Poll();
    ASSERT_NE(message, nullptr);
    ASSERT_EQ(second.Poll(), message);
    sent.push_back(message);
  }
  EXPECT_LE(std::ranges::count(sent, false, &std::weak_ptr<const std::string>::expired), 32);

  // It leaves the feed, is served from the store, and then shares again.
  EXPECT_EQ(stalled.Poll(), nullptr);
  while (stalled.Poll() != nullptr) {
  }
  Play({300, 301});
  const SharedMessage message = first.Poll();
  EXPECT_EQ(stalled.Poll(), message);
}

TEST_F(Spectating, AViewerWhoStopsReadingSlowsNoOneAndLaterMissesNothing) {
  const TrackId packets = Must(recorder->AddTrack({.name = "net", .kind = TrackKind::kBytes}));
  Play({0, 1});
  const auto stalled = Must(ClipReader::Open(service.As({})->Spectate({"duel"})));
  const auto keen = Must(ClipReader::Open(service.As({})->Spectate({"duel"})));
  std::mt19937 random(1);
  std::string noise(100'000, 0);
  Step step;
  // Far more than the sockets and gRPC's windows between them can hold.
  for (Tick tick = 2; tick < 400; tick += 2) {
    std::ranges::generate(noise, std::ref(random));
    recorder->On(packets).AddCheckpoint(noise);
    Play({tick, tick + 1});
    while (step.tick <= tick) ASSERT_TRUE(Must(keen->Next(step)));
  }
  recorder->End();
  EXPECT_TRUE(duel.Are(Frames(*stalled), {{0, 399}}));
}

TEST_F(Spectating, NoCallHangsOnAServiceThatHasGone) {
  Play({0, 9});
  constexpr Duration kBrief = 50ms;
  Relay relay(service.address());
  const std::unique_ptr<Service> viewer =
      Connect(relay.address(), {.token = service.Token({Scope::kAdmin}), .call_timeout = kBrief});
  ASSERT_TRUE(Eventually([&] { return viewer->Info("duel").ok(); }));
  relay.LoseReplies();
  const auto streams = [&](std::optional<Duration> timeout) {
    return std::array{viewer->Read({.match = "duel", .timeout = timeout}),
                      viewer->KillCam({.match = "duel", .victim = "bo", .timeout = timeout}),
                      viewer->Spectate({"duel", timeout}),
                      viewer->ReadClip({"duel", "x", timeout})};
  };
  for (const absl::Status& status :
       {viewer->Info("duel").status(), viewer->List({}).status(), viewer->Events({"duel"}).status(),
        viewer->Clips("duel").status(), viewer->PlayerToken({"duel", "bo"}).status(),
        viewer->Highlights({.match = "duel", .timeout = kBrief}).status()}) {
    EXPECT_TRUE(absl::IsDeadlineExceeded(status)) << status;
  }
  for (const auto& stream : streams(kBrief)) {
    EXPECT_TRUE(absl::IsDeadlineExceeded(stream->Open().status()));
  }
  for (const auto& stream : streams(std::nullopt)) {
    const size_t before = relay.lost_bytes();
    auto opening = std::async(std::launch::async, [&] { return stream->Open().status(); });
    Eventually([&] {
      return relay.lost_bytes() > before || opening.wait_for(kBrief) == std::future_status::timeout;
    });
    stream->Cancel();
    EXPECT_TRUE(absl::IsCancelled(opening.get()));
  }

  const auto orphan =
      Connect(service.address(), {.token = service.Token({}), .outage_timeout = kBrief})
          ->Spectate({"duel"});
  ASSERT_OK(orphan->Open());
  ASSERT_OK(orphan->Next());
  service.Stop();
  EXPECT_FALSE(orphan->Next().ok());
}

}  // namespace
}  // namespace reel::test
