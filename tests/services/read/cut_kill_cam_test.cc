// The kill cams that a recorder cuts, as a player's token gets them.
#include <future>
#include <set>

#include "core/codec/clip_reader.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/remote/record_sink.h"
#include "core/remote/routes.h"
#include "reel/client.h"
#include "reel/kill_cam.h"
#include "services/node/node.h"
#include "tests/support/network.h"
#include "tests/support/raw_call.h"
#include "tests/support/skirmish.h"

namespace reel::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::Not;

constexpr Tick kDeath = Skirmish::kDeath;

class CutKillCam : public testing::Test {
 protected:
  Recorder& Start(const RecorderOptions& options = {}) {
    return recorder.emplace(header, service.client().NewSink(), options);
  }
  void Play(TickRange ticks) {
    skirmish.Play(recorder ? *recorder : Start(), ticks);
    Must(recorder->Flush());
  }
  void End() {
    recorder->End();
    Must(recorder->Flush());
  }
  std::unique_ptr<ChunkStream> Ask(KillCamRequest request = {}) {
    request.match = "duel";
    if (request.victim.empty()) request.victim = "bo";
    return service.As({Scope::kKillCam, "duel", request.victim})->KillCam(request);
  }

  static TickRange TicksOf(const std::vector<Frame>& frames) {
    EXPECT_EQ(frames.size(), frames.back().tick() - frames.front().tick() + 1);
    return {frames.front().tick(), frames.back().tick()};
  }

  Skirmish skirmish;
  MatchHeader header = skirmish.Header();
  TestService service{TestService::kWithTokens};
  std::optional<Recorder> recorder;
};

TEST_F(CutKillCam, HasExactlyWhatTheMatchHasOfEachEntityThatItShows) {
  Play({0, 999});
  const std::vector<Frame> whole = Frames(service.client().KillCam({"duel", "bo"}));
  const std::vector<Frame> cut = Frames(Ask());
  ASSERT_EQ(TicksOf(cut), TicksOf(whole));
  for (size_t i = 0; i < cut.size(); ++i) {
    ASSERT_EQ(cut[i].entities().size(), 5);
    for (const auto& [id, entity] : cut[i].entities()) {
      ASSERT_EQ(entity->components, whole[i].Find(id)->components) << cut[i].tick();
    }
  }
  EXPECT_EQ(Must(Ask()->Open()).subject, Duel::Kill(kDeath));
}

TEST_F(CutKillCam, OfARoundsLastKillHasItsRunUpAndOfTheNextsFirstItsTail) {
  header = duel.Header();
  const Event segment{.tick = 300, .type = "segment"};
  duel.Play(Start(), {0, 399}, {Duel::Kill(300), segment, Duel::Kill(300, "ann")});
  ASSERT_OK(recorder->Flush());
  EXPECT_EQ(TicksOf(Frames(Ask())), (TickRange{140, 300}));
  EXPECT_EQ(TicksOf(Frames(Ask({.victim = "ann"}))), (TickRange{300, 340}));
}

TEST_F(CutKillCam, ThatStartsAmongSkippedTicksOpensWithTheStateInForce) {
  Play({0, 499});
  Play({kDeath, 999});
  const std::vector<Frame> frames = Frames(Ask());
  ASSERT_EQ(frames.size(), 42);
  EXPECT_EQ(frames.front().tick(), kDeath - 160);
  EXPECT_EQ(frames.front().Find(Duel::kBo)->Get(skirmish.x), 499 % 5);
}

TEST_F(CutKillCam, OfAGameThatPausesJustAfterTheDeathEndsWhereTheGameDid) {
  Play({0, kDeath + 10});
  auto frames = std::async(std::launch::async, [&] { return Frames(Ask({.timeout = kForever})); });
  while (frames.wait_for(50ms) != std::future_status::ready) service.Pass(250ms);
  EXPECT_EQ(TicksOf(frames.get()), (TickRange{kDeath - 160, kDeath + 10}));
}

TEST_F(CutKillCam, ShowsNoTeamMatesWhenEveryoneIsOnOneTeam) {
  skirmish.one_team = true;
  Start().Set(50, skirmish.player, "spectator");
  recorder->Set(50, skirmish.team, "1");
  Play({0, 999});
  for (const Frame& frame : Frames(Ask())) {
    ASSERT_THAT(IdsIn(frame),
                ElementsAre(Duel::kAnn, Duel::kBo, Skirmish::kScore, Skirmish::kRocket));
  }
}

TEST_F(CutKillCam, ShowsWhatTheGameSaysOnEachTickAndTheirEventsWithThem) {
  const auto in_sight = [](Tick tick) { return tick >= kDeath - 15 && tick <= kDeath + 5; };
  Start({.could_see = [=](const Frame& frame, EntityId viewer, EntityId entity) {
    return viewer == Duel::kAnn && entity == Skirmish::kLurker && in_sight(frame.tick());
  }});
  Play({0, 999});
  std::vector<std::string> events;
  for (const Frame& frame : Frames(Ask())) {
    std::vector<EntityId> expected = {Duel::kAnn, Duel::kBo};
    if (in_sight(frame.tick())) expected.push_back(Skirmish::kLurker);
    ASSERT_EQ(IdsIn(frame), expected) << frame.tick();
    for (const Event& event : frame.events()) events.push_back(event.type);
  }
  EXPECT_THAT(events, ElementsAre("heal", "jump", "kill"));
}

TEST_F(CutKillCam, IsMadeOnAThreadThatDoesNotPreemptTheGame) {
  const auto policy = std::make_shared<std::atomic<int>>(-1);
  Start({.could_see = [policy](const Frame& /*frame*/, EntityId /*viewer*/, EntityId /*entity*/) {
    *policy = sched_getscheduler(0);
    return true;
  }});
  Play({0, 999});
  EXPECT_THAT(Frames(Ask()), testing::Not(IsEmpty()));
  EXPECT_EQ(*policy, SCHED_BATCH);
}

TEST_F(CutKillCam, ShowsNothingOfAGameThatGivesNoRoles) {
  header.schema = {};
  const auto x = header.schema.Add<int64_t>("body", "x");
  Start().Set(1, x, 5);
  recorder->Emit(Duel::Kill(0));
  ASSERT_OK(recorder->Commit(0));
  ASSERT_OK(recorder->Flush());
  EXPECT_THAT(IdsIn(Frames(Ask({.seconds_after = 0})).at(0)), IsEmpty());
}

TEST_F(CutKillCam, HasTheVictimsOwnTracksAndTheirTeams) {
  Start();
  std::map<std::string, TrackId> states;
  std::map<std::string, TrackId> packets;
  for (const char* audience :
       {"all", "server", "player:bo", "player:ann", "team:blue", "team:red"}) {
    states[audience] = Must(recorder->AddTrack({.name = "state", .audience = audience}));
    packets[audience] =
        Must(recorder->AddTrack({.name = "net", .kind = TrackKind::kBytes, .audience = audience}));
  }
  for (Tick tick = 0; tick < 800; ++tick) {
    for (const auto& [audience, track] : states) {
      recorder->On(track).Set(100 + track, skirmish.x, 1000 + tick);
    }
    for (const auto& [audience, track] : packets) {
      if (tick % 100 == 0) recorder->On(track).AddCheckpoint(audience);
    }
    skirmish.Play(*recorder, {tick, tick});
  }
  ASSERT_OK(recorder->Flush());

  for (const Frame& frame : Frames(Ask())) {
    for (const auto& [audience, track] : states) {
      const Entity* entity = frame.Find(100 + track);
      ASSERT_EQ(entity != nullptr, audience == "player:bo" || audience == "team:blue") << audience;
      if (entity == nullptr) continue;
      ASSERT_EQ(entity->Get(skirmish.x), 1000 + frame.tick());
    }
  }
  const std::unique_ptr<ClipReader> reader = Must(ClipReader::Open(Ask()));
  std::set<std::string> heard;
  for (Step step; Must(reader->Next(step));) {
    for (const Delta& delta : step.tracks) {
      for (const Packet& packet : delta.packets()) heard.insert(packet.data);
    }
  }
  EXPECT_THAT(heard, ElementsAre("player:bo", "team:blue"));
}

TEST_F(CutKillCam, IsAsLongAsItsMatchSays) {
  header.kill_cams = {.seconds_before = 20, .seconds_after = 5};
  Play({0, 999});
  EXPECT_EQ(TicksOf(Frames(Ask())), (TickRange{kDeath - 400, kDeath + 100}));
  EXPECT_EQ(TicksOf(Frames(Ask({.seconds_before = 1, .seconds_after = 60}))),
            (TickRange{kDeath - 20, kDeath + 100}));
  End();
  EXPECT_EQ(TicksOf(Frames(Ask({.seconds_before = 60}))), (TickRange{kDeath - 400, kDeath + 100}));
}

TEST_F(CutKillCam, StartsBeforeItsTailAndOutlastsTheTimeoutThatItStartedWith) {
  Play({0, kDeath});
  const std::unique_ptr<ClipReader> reader =
      Must(ClipReader::Open(Ask({.timeout = Duration(1000), .timeout_grows = true})));
  // One that does not grow, and was started later, shows when the first has run out.
  const std::unique_ptr<ChunkStream> impatient = Ask({.timeout = Duration(1000)});
  ASSERT_OK(impatient->Open());
  auto frames = std::async(std::launch::async, [&] { return Frames(*reader); });
  absl::Status status;
  while (status.ok()) status = impatient->Next().status();
  ASSERT_TRUE(absl::IsDeadlineExceeded(status)) << status;
  Play({kDeath + 1, kDeath + 50});
  EXPECT_EQ(TicksOf(frames.get()), (TickRange{kDeath - 160, kDeath + 40}));
}

TEST_F(CutKillCam, StaysWithinItsSegment) {
  Play({0, kDeath - 51});
  recorder->Emit({.type = "segment"});
  Play({kDeath - 50, kDeath + 10});
  auto early = std::async(std::launch::async,
                          [stream = Ask()]() mutable { return Frames(std::move(stream)); });
  recorder->Emit({.type = "segment"});
  Play({kDeath + 11, kDeath + 100});
  EXPECT_EQ(TicksOf(early.get()), (TickRange{kDeath - 50, kDeath + 10}));
  EXPECT_EQ(TicksOf(Frames(Ask())), (TickRange{kDeath - 50, kDeath + 10}));
}

TEST_F(CutKillCam, GivesWayToTheWholeWorldOnceTheMatchIsCompleteAndThenGoes) {
  Play({0, kDeath + 5});
  Relay relay(service.address());
  const std::string token = service.Token({Scope::kKillCam, "duel", "bo"});
  const std::unique_ptr<ClipReader> begun =
      Must(ClipReader::Open(Connect(relay.address(), {.token = token})->KillCam({"duel", "bo"})));
  relay.LoseReplies();
  Play({kDeath + 6, kDeath + 20});
  End();
  // One who was part way through goes on with the cut, even over a new connection.
  relay.Cut();
  const std::vector<Frame> rest = Frames(*begun);
  EXPECT_EQ(TicksOf(rest), (TickRange{kDeath - 160, kDeath + 20}));
  EXPECT_THAT(IdsIn(rest.back()), Not(Contains(Skirmish::kLurker)));

  EXPECT_THAT(IdsIn(Frames(Ask()).back()), Contains(Skirmish::kLurker));
  service.Pass(2min);
  EXPECT_TRUE(
      Eventually([&] { return Frames(Ask({.prefer_cut = true})).back().Find(Skirmish::kLurker); }));
  size_t pieces = 0;
  ASSERT_OK(service.node().StoreOf("duel")->database().Scan("k", [&](auto /*key*/, auto /*value*/) {
    ++pieces;
    return true;
  }));
  EXPECT_EQ(pieces, 0);
}

TEST_F(CutKillCam, IsAllThatAnAbandonedMatchGivesSinceThatMayBeResumed) {
  Play({0, kDeath + 5});
  recorder.reset();
  service.AwaitAbandonment("duel");
  EXPECT_THAT(IdsIn(Frames(Ask()).back()), Not(Contains(Skirmish::kLurker)));
  service.Pass(2min);
  EXPECT_TRUE(
      Eventually([&] { return Failure(Ask()->Open()).starts_with("no kill cam is kept"); }));
}

TEST_F(CutKillCam, OutlivesARestartOfTheServiceButNotAnHourOfTheMatch) {
  Play({0, 999});
  service.Stop();
  service.Start();
  EXPECT_EQ(TicksOf(Frames(Ask())), (TickRange{kDeath - 160, kDeath + 40}));
  recorder->Emit(Duel::Kill(0, "ally"));
  Play({header.TicksIn(3600), header.TicksIn(3600)});
  EXPECT_THAT(Failure(Ask()->Open()), HasSubstr("no kill cam is kept"));
}

TEST_F(CutKillCam, AMatchFromAnOlderRecorderHasNoneWhileItIsLive) {
  Tape tape;
  duel.Record(tape.NewSink(), {0, 299}, {Duel::Kill(200)});
  v1::Record blank;
  blank.set_match("duel");
  blank.set_writer(1);
  v1::RecordRequest request;
  const auto add_record = [&]() -> v1::Record& {
    v1::Record& record = *request.add_records();
    record = blank;
    return record;
  };
  add_record().mutable_claim()->set_packed_header(PackHeader(duel.Header()));
  for (const Chunk& chunk : tape.chunks) *add_record().mutable_chunks() = RunOf(chunk);
  const auto send = [&] {
    return CallRaw(service.address(), routes::kRecord, request.SerializeAsString(),
                   service.Token({Scope::kRecord}))
        .status;
  };
  ASSERT_OK(send());
  EXPECT_THAT(Failure(Ask()->Open()), HasSubstr("a recorder older than Reel 1.1"));

  add_record().mutable_end();
  ASSERT_OK(send());
  EXPECT_TRUE(duel.Are(Frames(Ask()), {{40, 240}}));
}

// Tells in what order it is given things.
class Ordering final : public RecordChannel {
 public:
  void OnRecordQueued() override {
    const v1::RecordRequest request = NextRequest();
    for (const v1::Record& record : request.records()) {
      if (record.has_chunks()) reached = LastTickOf(record.chunks());
      if (record.kill_cam().last()) reached_at_last_pieces.push_back(reached);
    }
    response.set_settled(response.settled() + request.records_size());
    HandleResponse(response);
  }

  v1::RecordResponse response;
  Tick reached = 0;
  std::vector<Tick> reached_at_last_pieces;
};

TEST(KillCamCutting, FiftyDeathsOnOneTickHoldUpNeitherTheGameNorTheMainTrack) {
  const Skirmish skirmish;
  const auto channel = std::make_shared<Ordering>();
  std::promise<void> cutting;
  std::promise<void> game_went_on;
  std::once_flag first;
  const auto could_see = [&](const Frame& /*frame*/, EntityId /*viewer*/, EntityId /*entity*/) {
    std::call_once(first, [&] {
      cutting.set_value();
      game_went_on.get_future().wait();
    });
    return true;
  };
  Recorder recorder(skirmish.Header(), NewRecordSink(channel), {.could_see = could_see});
  skirmish.Play(recorder, {0, kDeath - 1});
  for (int i = 1; i < 50; ++i) recorder.Emit(Duel::Kill(kDeath, std::to_string(i)));
  skirmish.Play(recorder, {kDeath, kDeath + 41});
  cutting.get_future().wait();
  skirmish.Play(recorder, {kDeath + 42, kDeath + 99});
  game_went_on.set_value();
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(channel->reached_at_last_pieces, std::vector<Tick>(50, kDeath + 99));
}

}  // namespace
}  // namespace reel::test
