// Problems that a game server meets when it runs for weeks. None of them may end its recording.
#include <future>

#include "core/file/file_sink.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "tests/support/local_node.h"

namespace reel::test {
namespace {

using LongLife = LocalNode;

TEST_F(LongLife, ATickWithTooManyEntitiesIsLeftOutAndReportedOnce) {
  std::vector<std::string> warnings;
  Recorder recorder(
      duel.Header(), service->NewSink(),
      {.on_warning = [&](const absl::Status& warning) { warnings.push_back(Failure(warning)); }});
  duel.Play(recorder, {0, 49});
  for (EntityId id = 100; id < 100 + kMaxEntities; ++id) recorder.Set(id, duel.x, 1);
  duel.Play(recorder, {50, 50});
  ASSERT_OK(recorder.Flush());
  for (EntityId id = 100; id < 100 + kMaxEntities; ++id) recorder.Remove(id);
  recorder.Set(Duel::kAnn, duel.x, Duel::XAt(51));
  recorder.Set(Duel::kBo, duel.x, -51);
  EXPECT_THAT(Failure(recorder.Commit(51)), HasSubstr("tick 50: there are 100002 entities"));
  duel.Play(recorder, {52, 99});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  EXPECT_TRUE(duel.Are(Stored(), {{0, 49}, {51, 99}}));
  EXPECT_THAT(Info().gaps, ElementsAre(TickRange{50, 50}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the limit is 100000")));
}

TEST_F(LongLife, EventsThatOverfillTheIndexAreStillRecorded) {
  Recorder recorder(duel.Header(), service->NewSink());
  for (int i = 0; i < 100; ++i) {
    recorder.Emit({.type = "chat", .data = {{"text", std::string(15'000, 'a')}}});
  }
  duel.Play(recorder, {0, 0});
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(Failure(recorder.Commit(1)), HasSubstr("the index lacks 50 of them"));
  ASSERT_OK(recorder.Flush());
  EXPECT_EQ(Stored().at(0).events().size(), 100);
  EXPECT_EQ(Info().players.size(), 2);
}

std::unique_ptr<Source> AsFile(const Tape& tape) {
  std::string file;
  const std::unique_ptr<ChunkSink> sink = NewMemorySink(file);
  sink->Claim(duel.Header(), tape.chunks.at(0).envelope.writer, 0);
  for (const Chunk& chunk : tape.chunks) sink->Write(chunk);
  sink->End(std::nullopt, {});
  Must(sink->status());
  return Must(OpenBytes(file, "the tape"));
}

TEST(AStalledDisk, CostsTicksButNeitherMemoryNorTheRestOfTheMatch) {
  constexpr size_t kMemoryBytes = 16 << 10;
  Tape tape;
  std::promise<void> answer;
  tape.start_signal = answer.get_future();
  Recorder recorder(duel.Header(), tape.NewSink(), {.memory_bytes = kMemoryBytes});
  std::string complaint;
  for (Tick tick = 0; tick < 5000; ++tick) {
    recorder.Set(Duel::kBo, duel.x, tick);
    if (tick == 2000) {
      recorder.On(Must(recorder.AddTrack({.name = "late"}))).Set(7, duel.x, 77);
      Must(recorder.SetTag("set", "in the stall"));
    }
    if (const absl::Status committed = recorder.Commit(tick); !committed.ok()) {
      complaint = Failure(committed);
    }
  }
  EXPECT_LT(recorder.pending_bytes(), 3 * kMemoryBytes);
  EXPECT_THAT(complaint, HasSubstr("ticks are left out until it catches up"));

  answer.set_value();
  ASSERT_OK(recorder.Flush());
  EXPECT_GE(recorder.dropped_windows(), 25);
  ASSERT_OK(recorder.Commit(5000));
  ASSERT_OK(recorder.Flush());
  const std::unique_ptr<Source> saved = AsFile(tape);
  const MatchInfo info = Must(saved->Info(""));
  EXPECT_EQ(info.gaps.back().to, 4998);
  EXPECT_EQ(info.header.tags.at("set"), "in the stall");
  const Frame last = Frames(saved->Read({})).back();
  EXPECT_EQ(last.tick(), 5000);
  EXPECT_EQ(last.Find(Duel::kBo)->Get(duel.x), 4999);
  EXPECT_EQ(last.Find(7)->Get(duel.x), 77);
}

// Twenty seats, each with a new player every twentieth tick.
void PassThrough(std::unique_ptr<ChunkSink> sink, Tick players) {
  Recorder recorder(duel.Header(), std::move(sink));
  for (Tick tick = 0; tick < players; ++tick) {
    recorder.Set(tick % 20, duel.player, "p" + std::to_string(tick));
    Must(recorder.Commit(tick));
  }
  recorder.End();
  Must(recorder.Flush());
  Must(recorder.warning());
}

TEST_F(LongLife, AnyNumberOfPlayersMayPassThrough) {
  constexpr Tick kPlayers = kMaxPlayers + 500;
  PassThrough(service->NewSink(), kPlayers);
  EXPECT_EQ(Info().ticks, (TickRange{0, kPlayers - 1}));
  EXPECT_EQ(Info().players.size(), kPlayers);
  EXPECT_LT(Must(store()->View("duel"))->entry().ByteSizeLong(), 1000);
  EXPECT_EQ(Must(service->List({"p0"})).matches.size(), 1);
  ASSERT_OK(service->Delete({"duel"}));
  ASSERT_OK(store()->database().Scan("p", [](std::string_view key, auto /*value*/) {
    ADD_FAILURE() << "a deleted match's player is still in the index: " << key;
    return false;
  }));

  std::string file;
  PassThrough(NewMemorySink(file), kPlayers);
  EXPECT_EQ(Must(Must(OpenBytes(file, "file"))->Info("")).players.size(), kPlayers);
}

TEST_F(LongLife, TooManyPlayersAtOnceAreRecordedButNotListed) {
  Recorder recorder(duel.Header(), service->NewSink());
  for (EntityId id = 0; id <= kMaxPlayers; ++id) recorder.Set(id, duel.player, std::to_string(id));
  ASSERT_OK(recorder.Commit(0));
  ASSERT_OK(recorder.Flush());
  EXPECT_THAT(Failure(recorder.warning()), HasSubstr("2048 players at once"));
  EXPECT_EQ(Stored().at(0).entities().size(), kMaxPlayers + 1);
  EXPECT_EQ(Info().players.size(), kMaxPlayers);
}

TEST_F(LongLife, AGameServerMayRestartAnyNumberOfTimesAndTheFirstStaysFenced) {
  std::vector<TickRange> recorded;
  for (Tick run = 0; run < 2 * Tick{kMaxWriters}; ++run) {
    Recorder recorder(duel.Header(), service->NewSink(), {.writer = run + 1});
    for (const char* key : {"a", "b"}) {
      ASSERT_OK(recorder.SetTag(key + std::to_string(run), "a new tag"));
    }
    recorded.push_back({10 * run, 10 * run + 4});
    duel.Play(recorder, recorded.back());
    ASSERT_OK(recorder.Flush()) << run;
  }
  Recorder first(duel.Header(), service->NewSink(), {.writer = 1, .spool_bytes = 0});
  duel.Play(first, {0, 0});
  EXPECT_THAT(Failure(first.Flush()), HasSubstr("it has had 64 writers since tick 0"));
  EXPECT_TRUE(duel.Are(Stored(), recorded));
}

TEST_F(LongLife, ATrackThatARestartedServerDeclaresDifferentlyCostsOnlyThatTrack) {
  for (const Tick from : {0, 100}) {
    Recorder recorder(duel.Header(), service->NewSink());
    ASSERT_OK(
        recorder.AddTrack({.name = "own", .audience = from == 0 ? "player:ann" : "player:bo"}));
    duel.Play(recorder, {from, from + 49});
    ASSERT_OK(recorder.Flush());
    if (from == 0) continue;
    EXPECT_TRUE(Eventually([&] { return !recorder.warning().ok(); }));
    EXPECT_THAT(Failure(recorder.warning()), HasSubstr("declares its track differently"));
  }
  EXPECT_TRUE(duel.Are(Stored(), {{0, 49}, {100, 149}}));
}

}  // namespace
}  // namespace reel::test
