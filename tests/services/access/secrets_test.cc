// What must not reach a viewer. Payloads are entropy-coded, so searching them would prove nothing.
// Instead a match is played twice with different secrets, and the viewer must get the same bytes.
#include <array>
#include <functional>

#include "services/node/node.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

constexpr EntityId kCy = 3;
constexpr EntityId kRedPlan = 10;
constexpr EntityId kBluePlan = 11;

std::vector<std::string> ContentOf(std::unique_ptr<ChunkStream> stream) {
  Must(stream->Open());
  std::vector<std::string> content;
  for (const Chunk& chunk : ChunksOf(*stream)) {
    content.push_back(chunk.envelope.notes + chunk.payload);
  }
  return content;
}

// Cy is red until kTurn, and then blue. Each team has a plan, on its own track.
class Turncoat {
 public:
  static constexpr Tick kTurn = 651;
  static constexpr Tick kLast = 1299;

  // The secrets shape each team's plan before the turn, and after it.
  explicit Turncoat(std::array<int, 2> red_secrets = {}, std::array<int, 2> blue_secrets = {}) {
    Recorder recorder(duel.Header(), service.client().NewSink(), {.writer = 1});
    const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
    const TrackId blue = Must(recorder.AddTrack({.name = "blue", .audience = "team:blue"}));
    const TrackId own = Must(recorder.AddTrack({.name = "own", .audience = "server"}));
    for (Tick tick = 0; tick <= kLast; ++tick) {
      const size_t half = tick < kTurn ? 0 : 1;
      recorder.Set(kCy, duel.player, "cy");
      recorder.Set(kCy, duel.team, half == 0 ? "red" : "blue");
      recorder.On(red).Set(kRedPlan, duel.x, Duel::XAt(tick * (1 + red_secrets[half])));
      recorder.On(blue).Set(kBluePlan, duel.x, Duel::XAt(tick * (1 + blue_secrets[half])));
      recorder.On(own).Set(99, duel.x, tick);
      if (tick == 5) recorder.On(red).Emit({.type = "order", .actor = "ann"});
      duel.Play(recorder, {tick, tick});
    }
    recorder.End();
    Must(recorder.Flush());
  }

  std::unique_ptr<Service> As(const std::string& player) { return service.As({.player = player}); }
  std::vector<std::string> SentTo(const std::string& player) {
    return ContentOf(As(player)->Read({"duel"}));
  }

  TestService service{TestService::kWithTokens};
};

TEST(Secrets, OneTeamsAreAbsentFromTheBytesThatTheOtherReceives) {
  Turncoat plain;
  Turncoat other({1, 2});
  EXPECT_EQ(plain.SentTo("bo"), other.SentTo("bo"));
  EXPECT_EQ(plain.SentTo(""), other.SentTo(""));
  EXPECT_NE(plain.SentTo("ann"), other.SentTo("ann"));

  EXPECT_THAT(Must(plain.As("bo")->Events({"duel"})), IsEmpty());
  EXPECT_EQ(Must(plain.As("ann")->Events({"duel"})).size(), 1);
  EXPECT_EQ(Must(plain.As("")->Info("duel")).tracks.size(), 1);
  EXPECT_EQ(Frames(plain.As("ann")->Read({"duel"})).back().Find(99), nullptr);
  EXPECT_NE(Frames(plain.service.client().Read({"duel"})).back().Find(99), nullptr);
}

TEST(Secrets, APlayerWhoChangesSidesHasEachTeamsForJustTheirTimeOnIt) {
  Turncoat plain;
  EXPECT_EQ(plain.SentTo("cy"), Turncoat({0, 1}, {2, 0}).SentTo("cy"));
  const std::vector<Frame> frames = Frames(plain.As("cy")->Read({"duel"}));
  ASSERT_EQ(frames.size(), Turncoat::kLast + 1);
  for (const Frame& frame : frames) {
    const bool red = frame.tick() < Turncoat::kTurn;
    ASSERT_EQ(frame.Find(red ? kBluePlan : kRedPlan), nullptr) << frame.tick();
    ASSERT_NE(frame.Find(red ? kRedPlan : kBluePlan), nullptr) << frame.tick();
    ASSERT_EQ(frame.Find(red ? kRedPlan : kBluePlan)->Get(duel.x), Duel::XAt(frame.tick()));
  }
}

TEST(Secrets, ALiveViewerWhoSharedTheStrangersFeedGetsATeamsTrackOnJoiningIt) {
  TestService service(TestService::kWithTokens);
  Recorder recorder(duel.Header(), service.client().NewSink());
  const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
  std::vector<std::future<std::vector<Frame>>> viewers;
  for (Tick tick = 0; tick < 100; ++tick) {
    recorder.On(red).Set(kRedPlan, duel.x, tick);
    if (tick >= 40) recorder.Set(kCy, duel.player, "cy");
    if (tick >= 40) recorder.Set(kCy, duel.team, tick < 70 ? "red" : "blue");
    duel.Play(recorder, {tick, tick});
    ASSERT_OK(recorder.Flush());
    if (tick > 0) continue;
    for (const char* player : {"cy", ""}) {
      viewers.push_back(std::async(std::launch::async, [caller = service.As({.player = player})] {
        return Frames(caller->Read({.match = "duel", .follow = true}));
      }));
    }
    ASSERT_TRUE(Eventually([&] { return service.node().metrics().viewers.Value() == 2; }));
  }
  recorder.End();
  const auto sees_plan = [](const Frame& frame) { return frame.Find(kRedPlan) != nullptr; };
  for (const Frame& frame : viewers[0].get()) {
    ASSERT_EQ(sees_plan(frame), frame.tick() >= 40 && frame.tick() < 70) << frame.tick();
  }
  EXPECT_EQ(std::ranges::count_if(viewers[1].get(), sees_plan), 0);
}

// Cy is red, and is away from tick 300 to 399. The others swap teams on tick 340, and Cy comes back
// as blue, to die on tick 420. Each team's plan is the tick, so it says when it is from.
class HalfTime {
 public:
  // `leave` takes Cy out of the recorder's world.
  explicit HalfTime(const std::function<void(Recorder&)>& leave) {
    const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
    const TrackId blue = Must(recorder.AddTrack({.name = "blue", .audience = "team:blue"}));
    for (Tick tick = 0; tick < 480; ++tick) {
      recorder.On(red).Set(kRedPlan, duel.x, tick);
      recorder.On(blue).Set(kBluePlan, duel.x, tick);
      for (const EntityId id : {Duel::kAnn, Duel::kBo}) {
        recorder.Set(id, duel.player, id == Duel::kAnn ? "ann" : "bo");
        recorder.Set(id, duel.team, (id == Duel::kAnn) == (tick < 340) ? "red" : "blue");
      }
      if (tick == 300) leave(recorder);
      if (tick == 0 || tick == 400) {
        recorder.Set(kCy, duel.player, "cy");
        recorder.Set(kCy, duel.team, tick == 0 ? "red" : "blue");
      }
      if (tick == 390) Must(recorder.Share({"huddle", {350, 390}, {"team:red"}}));
      if (tick == 420) recorder.Emit({.type = "kill", .actor = "bo", .target = "cy"});
      Must(recorder.Commit(tick));
    }
    Must(recorder.Flush());
  }

  TestService service{TestService::kWithTokens};
  Recorder recorder{duel.Header(), service.client().NewSink()};
};

// The first and last ticks on which the frames have this plan.
std::optional<TickRange> TicksWith(EntityId plan, const std::vector<Frame>& frames) {
  std::optional<TickRange> ticks;
  for (const Frame& frame : frames) {
    if (frame.Find(plan) != nullptr) ticks = {ticks ? ticks->from : frame.tick(), frame.tick()};
  }
  return ticks;
}

TEST(Secrets, APlayerWhoIsAwayOverHalfTimeIsOnNoTeam) {
  const std::vector<std::function<void(Recorder&)>> ways_to_leave = {
      [](Recorder& recorder) { recorder.Remove(kCy); },
      [](Recorder& recorder) { recorder.On(kMainTrack).Drop(kCy, duel.player.component); },
      [](Recorder& recorder) { recorder.Set(kCy, duel.player, "someone else"); }};
  for (const auto& leave : ways_to_leave) {
    HalfTime match(leave);
    const std::unique_ptr<Service> cy = match.service.As({Scope::kKillCam, "duel", "cy"});
    const std::vector<Frame> live = Frames(cy->KillCam({"duel", "cy"}));
    EXPECT_EQ(TicksWith(kRedPlan, live), std::nullopt);
    EXPECT_EQ(TicksWith(kBluePlan, live), (TickRange{400, 460}));
    EXPECT_THAT(Must(cy->Clips("duel")), IsEmpty());

    const std::vector<Frame> whole = Frames(match.service.As({.player = "cy"})->Read({"duel"}));
    EXPECT_EQ(TicksWith(kRedPlan, whole), (TickRange{0, 299}));
    EXPECT_EQ(TicksWith(kBluePlan, whole), (TickRange{400, 479}));
  }
}

TEST(Secrets, APlayerWhoIsNotThereAfterTheGameServerRestartsIsOnNoTeam) {
  TestService service(TestService::kWithTokens);
  for (const TickRange ticks : {TickRange{0, 99}, TickRange{200, 299}}) {
    Recorder recorder(duel.Header(), service.client().NewSink());
    const TrackId red = Must(recorder.AddTrack({.name = "red", .audience = "team:red"}));
    recorder.On(red).Set(kRedPlan, duel.x, ticks.from);
    if (ticks.from == 0) {
      recorder.Set(kCy, duel.player, "cy");
      recorder.Set(kCy, duel.team, "red");
    }
    duel.Play(recorder, ticks);
    ASSERT_OK(recorder.Flush());
  }
  EXPECT_EQ(TicksWith(kRedPlan, Frames(service.As({.player = "cy"})->Read({"duel"}))),
            (TickRange{0, 99}));
  EXPECT_EQ(TicksWith(kRedPlan, Frames(service.As({.player = "ann"})->Read({"duel"}))),
            (TickRange{0, 299}));
}

// Ann knocks Bo down, far from Cy.
class Royale {
 public:
  explicit Royale(int secret = 0) {
    MatchHeader header = duel.Header();
    header.clips_only = true;
    Recorder recorder(header, service.client().NewSink(), {.writer = 1, .history_seconds = 15});
    const TrackId own = Must(recorder.AddTrack({.name = "own", .audience = "server"}));
    for (Tick tick = 0; tick < 1300; ++tick) {
      recorder.Set(kCy, duel.player, "cy" + std::to_string(secret));
      recorder.Set(kCy, duel.x, Duel::XAt(tick * (1 + secret)));
      recorder.On(own).Set(99, duel.x, secret);
      if (tick == 1000 + secret) {
        recorder.Emit({.type = "kill", .actor = "ann", .target = "cy" + std::to_string(secret)});
      }
      if (tick == 1010) recorder.Emit({.type = "airdrop", .data = {{"x", int64_t{secret}}}});
      if (tick == 1100) {
        Must(recorder.Share({"down", {940, 1140}, {"player:bo"}, "ann", "Knocked down"},
                            [](const Frame& /*frame*/, EntityId id) { return id != kCy; }));
        Must(recorder.Share({"huddle", {0, 10}, {"team:red"}}));
      }
      duel.Play(recorder, {tick, tick}, {Duel::Kill(1100)});
    }
    Must(recorder.Flush());
  }

  std::unique_ptr<Service> As(const std::string& player) {
    return service.As({Scope::kKillCam, "duel", player});
  }

  TestService service{TestService::kWithTokens};
};

TEST(Secrets, AFilteredClipHoldsNothingOfTheEntitiesLeftOut) {
  Royale royale;
  const std::vector<Frame> frames = Frames(royale.As("bo")->ReadClip({"duel", "down"}));
  EXPECT_TRUE(duel.Are(frames, {{940, 1140}}));
  for (const Frame& frame : frames) {
    ASSERT_EQ(frame.events().size(), frame.tick() == 1100 ? 1 : 0) << frame.tick();
  }
  EXPECT_EQ(ContentOf(royale.As("bo")->ReadClip({"duel", "down"})),
            ContentOf(Royale(7).As("bo")->ReadClip({"duel", "down"})));
}

TEST(Secrets, AClipIsForItsViewersAloneAndAMatchCanAllowNothingElse) {
  Royale royale;
  using testing::Field;
  EXPECT_THAT(Must(royale.As("bo")->Clips("duel")), ElementsAre(Field(&SharedClip::name, "down")));
  EXPECT_THAT(Must(royale.As("ann")->Clips("duel")),
              ElementsAre(Field(&SharedClip::name, "huddle")));
  EXPECT_EQ(Must(royale.As("bo")->ReadClip({"duel", "down"})->Open()).shared->title,
            "Knocked down");
  EXPECT_THAT(Failure(royale.As("bo")->KillCam({"duel", "bo"})->Open()),
              HasSubstr("only the clips that are shared"));
  royale.service.AwaitAbandonment("duel");  // So that no clip is waited for.
  EXPECT_TRUE(absl::IsNotFound(royale.As("ann")->ReadClip({"duel", "down"})->Open().status()));
}

TEST(Secrets, AFilteredClipThatCannotBeMadeIsNeverSharedUnfiltered) {
  TestService service;
  Recorder recorder(duel.Header(), service.client().NewSink(), {.history_seconds = 5});
  const EntityFilter nothing = [](const Frame& /*frame*/, EntityId /*id*/) { return false; };
  duel.Play(recorder, {0, 199});
  EXPECT_THAT(Failure(recorder.Share({"old", {0, 50}, {"all"}}, nothing)),
              HasSubstr("takes 10.0 s of history"));
  EXPECT_THAT(Failure(recorder.Share({"odd", {0, 50}, {"server"}})),
              HasSubstr("must be all, team"));
  EXPECT_THAT(Failure(recorder.Share({"long", {0, 5000}, {"all"}})), HasSubstr("limit of 120 s"));
  ASSERT_OK(recorder.Share({"never", {300, 350}, {"all"}}, nothing));
  ASSERT_OK(recorder.Share({"cut short", {190, 250}, {"all"}}, nothing));
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(Must(service.client().Clips("duel")),
              ElementsAre(SharedClip{
                  .name = "cut short", .ticks = {190, 199}, .viewers = {"all"}, .filtered = true}));
}

}  // namespace
}  // namespace reel::test
