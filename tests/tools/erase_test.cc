// `reel erase`, and how it and `reel delete` ask first.
#include "core/codec/clip_reader.h"
#include "reel/client.h"
#include "reel/file.h"
#include "tests/support/growing_game.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/ranked.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

using testing::Not;

class Erasing : public ReelCommand {
 protected:
  std::string Exported(const std::string& source) {
    return Reel({"export", source, "-o", "-"}).out;
  }
  // Without the header.
  std::string Ticks(const std::string& source) {
    const std::string trace = Exported(source);
    return trace.substr(trace.find('\n'));
  }

  // A trace at one tick a second, whose entities have a player and whatever else is given.
  std::string Trace(const std::string& name, const std::string& id_type, const std::string& ticks) {
    return dir.Write(name + ".jsonl",
                     R"({"trace":1,"game":"g","map":"m","tick_rate":1,"components":[)"
                     R"({"name":"p","fields":[{"name":"id","type":")" +
                         id_type +
                         R"(","role":"player"},{"name":"name","type":"string","role":"name"},)"
                         R"({"name":"score","type":"int"},{"name":"note","type":"string"}]}]})" +
                         "\n" + ticks);
  }

  // Runs `reel` on a terminal, and types the answer.
  Outcome OnTerminal(const std::string& arguments, const std::string& answer) {
    return Execute({"/bin/sh", "-c", R"(echo "$0" | script --quiet --return --command "$1" "$2")",
                    answer, REEL_BIN_DIR "/reel " + arguments + " --server " + daemon->address,
                    dir / "typescript"});
  }

  std::unique_ptr<Service> client = Connect(daemon->address);
};

TEST_F(Erasing, LeavesTheMatchAsIfTheAliasHadPlayedIt) {
  ranked.Record(client->NewSink(), {"played"});
  ranked.Record(client->NewSink(), {.id = "twin", .first_player = kErased});
  const MatchInfo before = Must(client->Info("played"));
  EXPECT_THAT(Json({"erase", "--player", kLeaver.id})["matches"], ElementsAre("played"));

  EXPECT_EQ(Ticks("played"), Ticks("twin"));
  const MatchInfo played = Must(client->Info("played"));
  const MatchInfo twin = Must(client->Info("twin"));
  EXPECT_EQ(played.header.tags, twin.header.tags);
  EXPECT_EQ(played.header.private_tags, twin.header.private_tags);
  EXPECT_THAT(played.tracks, testing::UnorderedElementsAreArray(twin.tracks));
  EXPECT_EQ(played.players, twin.players);
  EXPECT_EQ(played.played_ms, before.played_ms);
  EXPECT_EQ(Must(client->Events({"played"})), Must(client->Events({"twin"})));
  EXPECT_EQ(Must(client->Clips("played")), Must(client->Clips("twin")));
  EXPECT_TRUE(SameFrames(Frames(client->ReadClip({"twin", "ace"})),
                         Frames(client->ReadClip({"played", "ace"}))));
  EXPECT_TRUE(SameFrames(Frames(client->KillCam({"twin", "acct-5"})),
                         Frames(client->KillCam({"played", "acct-5"}))));
}

TEST_F(Erasing, LastsThroughACrashAndLeavesNoKeyOrByteBehind) {
  ranked.Record(client->NewSink(), {"played"});
  daemon->process.Signal(SIGTERM);
  EXPECT_THAT(LeaverInKeys(dir / "store"), Not(IsEmpty()));
  KillAndRestart();
  Json({"erase", "--player", kLeaver.id});
  KillAndRestart();
  EXPECT_THAT(Exported("played"), HasSubstr("erased-1"));
  EXPECT_TRUE(Eventually([&] { return LeaverInFiles(dir / "store").empty(); }))
      << testing::PrintToString(LeaverInFiles(dir / "store"));
  daemon->process.Signal(SIGTERM);
  EXPECT_THAT(LeaverInKeys(dir / "store"), IsEmpty());
}

TEST_F(Erasing, WithNoServiceLeavesNoByteBehindOnceItReturns) {
  ranked.Record(client->NewSink(), {"played"});
  daemon->process.Signal(SIGTERM);
  EXPECT_EQ(Execute({"reel", "erase", "--player", kLeaver.id, "--data", dir / "store"}).code, 0);
  EXPECT_THAT(LeaverInFiles(dir / "store"), IsEmpty());
}

TEST_F(Erasing, FollowsASlotFromOnePlayerToTheNextAndSparesWhatOnlyLooksAlike) {
  const auto ticks = [](const std::string& id, const std::string& name, const std::string& note) {
    return fmt::format(
        R"({{"tick":0,"set":{{"1":{{"p":{{"id":{},"name":"{}","score":7,"note":"{}"}}}},)"
        R"("2":{{"p":{{"id":8,"name":"Al Bo","score":7,"note":"Alone with {}"}}}}}}}})"
        "\n"
        R"({{"tick":1,"set":{{"1":{{"p":{{"id":9,"name":"Alma","note":"hers"}}}}}}}})"
        "\n",
        id, name, note, name);
  };
  Json({"import", Trace("slots", "int", ticks("7", "Al", "his"))});
  Json({"erase", "--player", "7", "--fields", "p.note"});
  EXPECT_EQ(Ticks("slots"), Ticks(Trace("expected", "int", ticks("16000001", "erased-1", ""))));
}

TEST_F(Erasing, FindsANameThatIsWrittenInColours) {
  const auto ticks = [](const std::string& id, const std::string& name, const std::string& shown) {
    return fmt::format(
        R"({{"tick":0,"set":{{"1":{{"p":{{"id":"{0}","name":"{1}","score":0,"note":""}}}},)"
        R"("2":{{"p":{{"id":"b","name":"Sargent","score":0,"note":"n\\^4Sarge^1nt\\t\\1"}}}},)"
        R"("3":{{"p":{{"id":"","name":"","score":0,"note":"n\\{2}\\t\\2"}}}},)"
        R"("4":{{"p":{{"id":"","name":"","score":0,"note":"{2}"}}}}}}}})"
        "\n",
        id, name, shown);
  };
  Json({"import", Trace("quake", "string", ticks("acct-1", "Sarge", "^1Sar^2^3ge"))});
  Json({"erase", "--player", "acct-1"});
  EXPECT_EQ(Ticks("quake"),
            Ticks(Trace("expected", "string", ticks("erased-1", "erased-1", "erased-1"))));
}

TEST_F(Erasing, GivesASecondPlayerAnotherAlias) {
  duel.Record(client->NewSink(), {0, 99}, {Duel::Kill(50)});
  Json({"erase", "--player", "ann"});
  Json({"erase", "--player", "bo"});
  const Event kill = Must(client->Events({"duel"})).at(0);
  EXPECT_EQ(kill.actor + " " + kill.target, "erased-1 erased-2");
}

TEST_F(Erasing, BlanksTheNamedDataOfThePlayersOwnEventsAndRefusesAMistypedName) {
  const auto chat = [](Tick tick, const char* actor, const Scalar& text) {
    return Event{.tick = tick, .type = "chat", .actor = actor, .data = {{"text", text}}};
  };
  duel.Record(client->NewSink(), {0, 9}, {chat(1, "bo", "call me"), chat(2, "ann", "no")});
  EXPECT_THAT(Complaint({"erase", "--player", "bo", "--fields", "chat.txt"}),
              HasSubstr("none of the player's matches has \"chat.txt\""));
  Json({"erase", "--player", "bo", "--fields", "chat.text"});
  EXPECT_THAT(Must(client->Events({"duel"})),
              ElementsAre(chat(1, "erased-1", {}), chat(2, "ann", "no")));
}

TEST_F(Erasing, KeepsGapsPinsAndTheLengthOfAGamesOwnPackets) {
  Recorder recorder(duel.Header(), client->NewSink());
  const TrackId net = Must(recorder.AddTrack({.name = "net", .kind = TrackKind::kBytes}));
  recorder.On(net).AddCheckpoint("<" + kLeaver.id + ">");
  duel.Play(recorder, {0, 249}, {Duel::Kill(10, kLeaver.id)});
  recorder.MarkGap();
  duel.Play(recorder, {450, 499});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  ASSERT_OK(client->Pin({"duel", TickRange{0, 50}}));
  const MatchInfo before = Must(client->Info("duel"));

  Json({"erase", "--player", kLeaver.id});
  const MatchInfo after = Must(client->Info("duel"));
  EXPECT_THAT(after.gaps, ElementsAre(TickRange{250, 449}));
  EXPECT_EQ(after.pinned_clips, before.pinned_clips);
  EXPECT_TRUE(duel.Are(Frames(client->Read({"duel"})), {{0, 249}, {450, 499}}));
  const std::unique_ptr<StepReader> steps = Must(ClipReader::Open(client->Read({"duel"})));
  Step first;
  ASSERT_TRUE(Must(steps->Next(first)));
  const std::string packet = first.on(net).packets()[0].data;
  EXPECT_EQ(packet.size(), kLeaver.id.size() + 2);
  EXPECT_THAT(LeaverIn(packet), IsEmpty());
}

TEST_F(Erasing, KeepsASchemaThatGrew) {
  GrowingGame::Record(client->NewSink(), {0, 999});
  Json({"tag", "grown", "reported=" + kLeaver.id});
  EXPECT_THAT(Json({"erase", "--player", kLeaver.id})["matches"], ElementsAre("grown"));
  EXPECT_TRUE(GrowingGame::Are(Frames(client->Read({"grown"})), {0, 999}));
  EXPECT_EQ(Must(client->Info("grown")).header.private_tags.at("reported"), "erased-1");
}

TEST_F(Erasing, DoesTheOtherMatchesAndFailsWhileOneIsLive) {
  duel.Record(client->NewSink(), {0, 9}, {}, "over");
  Recorder live(duel.Header("live"), client->NewSink());
  duel.Play(live, {0, 9});
  ASSERT_OK(live.Flush());
  EXPECT_THAT(Complaint({"erase", "--player", "bo"}),
              testing::AllOf(testing::StartsWith("1 "), HasSubstr("\"live\" cannot be erased")));
  EXPECT_EQ(Must(client->List({"bo"})).matches.size(), 1);
  live.End();
  ASSERT_OK(live.Flush());
  EXPECT_THAT(Json({"erase", "--player", "bo"})["matches"], ElementsAre("live"));
}

TEST_F(Erasing, IsNotUndoneByAWriterThatSendsTheMatchAgain) {
  ranked.Record(client->NewSink(), {"played"});
  Json({"erase", "--player", kLeaver.id});
  EXPECT_ANY_THROW(ranked.Record(client->NewSink(), {"played"}));
  EXPECT_THAT(LeaverIn(Exported("played")), IsEmpty());
}

TEST_F(Erasing, ADraftIsUnseenUntilItIsWholeAndLosesToAnotherChange) {
  duel.Record(client->NewSink(), {0, 499});
  Recorder draft(duel.Header(), Must(client->Replace("duel", /*writer=*/5)), {.writer = 5});
  duel.Play(draft, {0, 299});
  ASSERT_OK(draft.Flush());
  EXPECT_TRUE(duel.Are(Frames(client->Read({"duel"})), {{0, 499}}));
  Json({"tag", "duel", "mode=ranked"});
  draft.End();
  EXPECT_THAT(Failure(draft.Flush()), HasSubstr("changed"));
  EXPECT_TRUE(duel.Are(Frames(client->Read({"duel"})), {{0, 499}}));
}

TEST_F(Erasing, IsAppliedAgainToAnOlderBackupWhereverItsRecordIsKept) {
  ranked.Record(client->NewSink(), {"played"});
  Json({"backup", "-o", dir / "backup"});
  Json({"erase", "--player", kLeaver.id});
  std::filesystem::rename(dir / "store/erasures", dir / "kept");
  const auto restore = [&](const std::string& store, Arguments more) {
    more.insert(more.begin(), {"reel", "restore", dir / "backup", "--data", dir / store});
    return Execute(more);
  };
  EXPECT_THAT(restore("blind", {}).err, HasSubstr("--erasures"));
  EXPECT_EQ(restore("restored", {"--erasures", dir / "kept"}).code, 0);
  EXPECT_THAT(LeaverInFiles(dir / "restored"), IsEmpty());
  EXPECT_THAT(LeaverInFiles(dir / "kept"), IsEmpty());
  EXPECT_EQ(Execute({"reel", "export", "played", "-o", "-", "--data", dir / "restored"}).out,
            Exported("played"));
}

TEST_F(Erasing, AServiceThatErasesPlayersIsNotRestoredWithoutItsListOfThem) {
  ranked.Record(client->NewSink(), {"played"});
  Json({"erase", "--player", kLeaver.id});
  Json({"backup", "-o", dir / "backup"});
  std::filesystem::remove_all(dir / "store/erasures");
  Arguments restore = {"reel", "restore", dir / "backup", "--data", dir / "restored"};
  const Outcome refused = Execute(restore);
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, HasSubstr("would be back; give a copy of that folder as --erasures"));
  EXPECT_NE(Execute({"reel", "info", "played", "--data", dir / "restored"}).code, 0);

  std::filesystem::create_directory(dir / "none");
  restore.insert(restore.end(), {"--erasures", dir / "none"});
  EXPECT_EQ(Execute(restore).code, 0);
  EXPECT_EQ(Execute({"reel", "info", "played", "--data", dir / "restored"}).code, 0);
}

TEST(ErasingAfterRetention, KeepsJustThePinnedClip) {
  TestService service(TestService::kOpen, "[retention]\ndays = 1\n");
  ranked.Record(service.client().NewSink(), {"played"});
  ASSERT_OK(service.client().Pin({"played", TickRange{250, 260}}));
  const auto frames = [&] { return Frames(service.client().Read({"played"})); };
  service.Pass(std::chrono::days(2));
  ASSERT_TRUE(
      Eventually([&] { return Metric(service.http(), "reel_expired_matches_total") == 1; }));
  const std::vector<Frame> before = frames();
  ASSERT_LT(before.size(), Ranked::kLastTick);

  const Outcome outcome =
      Execute({"reel", "erase", "--player", kLeaver.id, "--server", service.address()});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  const std::vector<Frame> after = frames();
  ASSERT_EQ(after.size(), before.size());
  EXPECT_EQ(after.front().tick(), before.front().tick());
  EXPECT_EQ(after.front().Find(1)->Get(ranked.player), kErased.id);
  EXPECT_THAT(Must(service.client().List({.mentioning = kLeaver.id})).matches, IsEmpty());
}

TEST_F(Erasing, BothVerbsAskOnATerminalAndChangeNothingOnADryRun) {
  duel.Record(client->NewSink(), {0, 9});
  for (const auto& [verb, player] : {std::pair("erase", "bo"), {"delete", "ann"}}) {
    const auto has_player = [&] { return !Must(client->List({player})).matches.empty(); };
    const std::string command = fmt::format("{} --player {}", verb, player);
    EXPECT_THAT(Reel({verb, "--player", player, "--dry-run"}).out, HasSubstr("duel"));
    const Outcome declined = OnTerminal(command, "n");
    EXPECT_THAT(declined.out, HasSubstr("[y/N]"));
    EXPECT_EQ(declined.code, 1);
    EXPECT_TRUE(has_player());
    EXPECT_EQ(OnTerminal(command, "y").code, 0);
    EXPECT_FALSE(has_player());
  }
}

}  // namespace
}  // namespace reel::test
