// A game server that ends its match and goes, with no Flush and no options.
#include "core/file/spool.h"
#include "reel/client.h"
#include "reel/embedded.h"
#include "tests/support/checks.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"

namespace reel::test {
namespace {

class Leaving : public testing::Test {
 protected:
  Outcome Game(const std::string& match, const std::string& how) {
    return Execute({"reel-leaving-game", service.address(), match, how});
  }

  testing::AssertionResult IsWhole(const std::string& match) {
    const std::unique_ptr<Service> reader = Connect(service.address());
    const absl::StatusOr<MatchInfo> info = reader->Info(match);
    if (!info.ok()) return testing::AssertionFailure() << info.status();
    if (info->state != MatchState::kComplete) {
      return testing::AssertionFailure() << "it has not ended";
    }
    return duel.Are(Frames(reader->Read({match})), {{0, 179}});
  }

  std::vector<std::filesystem::path> Spools() {
    return SpoolsIn(DefaultSpoolDirectory(), SpoolPrefix(service.address()))
        .value_or(std::vector<std::filesystem::path>());
  }

  TestService service;
};

TEST_F(Leaving, LosesNothingToAHealthyService) {
  for (int round = 0; round < 10; ++round) {
    const std::string match = std::to_string(round);
    const Outcome outcome = Game(match, round % 2 == 0 ? "return" : "exit");
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
    EXPECT_TRUE(IsWhole(match));
  }
  EXPECT_THAT(Spools(), IsEmpty());
}

TEST_F(Leaving, InAnOutageLeavesAPrivateSpoolThatTheNextRecorderOfThatServiceDelivers) {
  service.Stop();
  EXPECT_THAT(Game("first", "return").err, HasSubstr("what the service has not taken is in /"));
  EXPECT_EQ(Game("second", "exit").code, 0);
  ASSERT_EQ(Spools().size(), 2);
  EXPECT_TRUE(IsPrivate(Spools()[0]));

  TestService another;
  duel.Record(another.client().NewSink(), {0, 9});
  EXPECT_EQ(Execute({"reel-leaving-game", another.address(), "other", "return"}).code, 0);
  EXPECT_EQ(Must(another.client().List({})).matches.size(), 2);

  service.Start();
  EXPECT_EQ(Game("third", "return").err, "");
  for (const char* match : {"first", "second", "third"}) EXPECT_TRUE(IsWhole(match)) << match;
  EXPECT_THAT(Spools(), IsEmpty());
}

TEST_F(Leaving, ASpoolThatTheServiceRefusesIsKeptAndNotTriedAgain) {
  service.Stop();
  Game("twice", "return");
  const std::filesystem::path spool = Spools().at(0);
  const TempDir aside;
  std::filesystem::rename(spool, aside / "spool");
  service.Start();
  Game("twice", "return");
  std::filesystem::rename(aside / "spool", spool);

  EXPECT_THAT(Game("next", "return").err, HasSubstr("its id is taken"));
  EXPECT_TRUE(exists(spool.parent_path() / ("kept-" + spool.filename().string())));
  EXPECT_EQ(Game("last", "return").err, "");
}

TEST_F(Leaving, SaysWhatIsLostWhenNoSpoolCanBeWritten) {
  EXPECT_EQ(Game("healthy", "full-disk").code, 0);
  EXPECT_TRUE(IsWhole("healthy"));
  service.Stop();
  EXPECT_THAT(Game("doomed", "full-disk").err,
              testing::ContainsRegex(
                  "what the service has not taken is lost: cannot spool to .*too large"));
}

TEST_F(Leaving, UsesTheUsersDirectoryWhenTheGamesOwnCannotBeMade) {
  service.Stop();
  const TempDir dir;
  const Outcome outcome = Execute({"reel-leaving-game", service.address(), "duel", "return",
                                   dir.Write("file", "") + "/spools"});
  EXPECT_THAT(outcome.err, HasSubstr("cannot spool to " + dir / "file"));
  service.Start();
  Game("next", "return");
  EXPECT_TRUE(IsWhole("duel"));
}

TEST(LeavingAStore, ThatIsHeldInAGlobalClosesItAfterItsRecorder) {
  const TempDir dir;
  const Outcome outcome = Execute({"reel-global-store", dir / "store"});
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.err, "");
  const std::unique_ptr<Service> store = Must(OpenStore(dir / "store"));
  EXPECT_EQ(Must(store->Info("duel")).state, MatchState::kComplete);
  EXPECT_TRUE(duel.Are(Frames(store->Read({"duel"})), {{0, 179}}));
}

}  // namespace
}  // namespace reel::test
