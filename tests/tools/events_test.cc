// One table of the events of many matches.
#include "reel/client.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/ranked.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

class EventTable : public ReelCommand {
 protected:
  std::unique_ptr<Service> client = Connect(daemon->address);
};

TEST_F(EventTable, JoinsThePlayersFieldsAndKeepsTextFromBeingAFormula) {
  duel.Record(client->NewSink(), {0, 299}, {Duel::Kill(250)}, "first");
  duel.Record(client->NewSink(), {0, 299}, {Duel::Kill(7, "=1+1")}, "second");
  Json({"events", "--all", "--with", "target:body.x,actor:player.team", "-o", dir / "kills.csv"});
  EXPECT_EQ(ReadFile(dir / "kills.csv"),
            "\xEF\xBB\xBF"
            "match,tick,type,actor,target,data,target.body.x,actor.player.team\n"
            "second,7,kill,ann,'=1+1,{},,red\n"
            "first,250,kill,ann,bo,{},-250,red\n");
}

TEST_F(EventTable, FindsEventsThatAreNotIndexed) {
  ranked.Record(client->NewSink(), {"played"});
  const nlohmann::json rows = Json({"events", "--all", "--type", "chat", "--with", "actor:body.x"});
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["actor.body.x"], Ranked::XAt(3, 345));
}

TEST_F(EventTable, ReadsOnlyTheWindowsThatHaveItsEvents) {
  duel.Record(client->NewSink(), {0, 19'999}, {Duel::Kill(10'100)});
  const Relay relay(daemon->address);
  const Outcome outcome =
      Execute({"reel", "events", "--all", "--with", "target:body.x", "--server", relay.address()});
  EXPECT_THAT(outcome.out, HasSubstr("-10100"));
  EXPECT_LT(relay.relayed_bytes(), Must(client->Info("duel")).bytes / 4);
}

TEST_F(EventTable, NamesAFieldThatNoMatchHasAndWritesNothing) {
  duel.Record(client->NewSink(), {0, 9}, {Duel::Kill(5)});
  EXPECT_THAT(Complaint({"events", "--all", "--with", "target:body.y", "-o", dir / "out.csv"}),
              HasSubstr("there is no field \"body.y\""));
  EXPECT_FALSE(std::filesystem::exists(dir / "out.csv"));
}

}  // namespace
}  // namespace reel::test
