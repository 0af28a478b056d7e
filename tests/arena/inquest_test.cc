// Differences are planted in a match, and the debugger names them.
#include "nlohmann/json.hpp"

#include "arena/server/debugger.h"
#include "reel/file.h"
#include "tests/arena/yard.h"

namespace arena {
namespace {

class Debugger : public testing::Test {
 protected:
  // Returns the usual rules, except that one system also calls `more`.
  static std::vector<System> Altered(std::string_view name,
                                     const std::function<void(World&)>& more) {
    std::vector<System> rules(Rules().begin(), Rules().end());
    System& system = *std::ranges::find(rules, name, &System::name);
    system.run = [run = system.run, more](World& world) {
      run(world);
      more(world);
    };
    return rules;
  }

  static void Nudge(World& world) {
    for (auto [entity, replica, body] : world.view<const Replica, Body>()) {
      if (replica.id == 1) body.position.y += 7;
    }
  }

  // Bots join at the start, and in the middle one leaves and another comes.
  void Record(std::span<const System> rules, const std::function<void(Simulation&)>& midway = {},
              int bots = 11) {
    Simulation match({.match = "case", .network = {60ms}, .rules = rules}, reel::NewFileSink(path));
    match.AddBots(bots);
    ScriptedPlayer visitor;
    const Client& client = match.Join("visitor", visitor);
    Must(match.Run(2s));
    match.Leave(client);
    Must(match.Run(6s));
    if (bots > 1) match.AddBots(1);
    if (midway) midway(match);
    Must(match.Run(8s));
    report = Must(match.Finish());
  }

  DebugReport Debug(std::span<const System> rules = Rules()) const {
    const auto file = Must(reel::OpenFile(path));
    return Must(DebugMatch(*file, Must(file->Info("")).header, rules));
  }

  reel::test::TempDir dir;
  const std::string path = dir / "case.reel";
  SimulationReport report;
};

TEST_F(Debugger, AnUnchangedBuildPlaysTheWholeMatchAgainAndMispredictionsAreListed) {
  Record(Rules());
  const DebugReport findings = Debug();
  EXPECT_FALSE(findings.divergence);
  EXPECT_EQ(findings.ticks_agreed, Ticks(16));
  // Those of the last moments were still on their way.
  EXPECT_GT(report.mispredictions, 20);
  EXPECT_NEAR(findings.mispredictions.size(), report.mispredictions, 5);

  std::vector<System> fewer(Rules().begin(), Rules().end());
  std::erase_if(fewer, [](const System& system) { return system.name == "launch"; });
  EXPECT_EQ(Debug(fewer).divergence.value().system, "launch");

  using reel::test::Execute;
  ASSERT_EQ(
      Execute({"reel", "export", path, "--audience", "server", "-o", dir / "case.jsonl"}).code, 0);
  EXPECT_THAT(Execute({"arena", "debug", dir / "case.jsonl"}).out,
              testing::HasSubstr("plays ticks 0 to 999"));
  ASSERT_EQ(Execute({"reel", "export", path, "--from", "5s", "--audience", "server", "-o",
                     dir / "late.reel"})
                .code,
            0);
  const reel::test::Outcome late = Execute({"arena", "debug", dir / "late.reel"});
  EXPECT_EQ(late.code, 3);
  EXPECT_THAT(late.err, testing::HasSubstr("only from its start"));
}

TEST_F(Debugger, AServerThatMovesAPlayerBehindTheRulesIsNamedOnBothCounts) {
  Tick when = 0;
  Record(
      Rules(),
      [&](Simulation& match) {
        when = match.server().frame().tick() + 1;
        Nudge(match.server().world());
      },
      /*bots=*/1);
  const DebugReport findings = Debug();
  ASSERT_EQ(findings.mispredictions.size(), 1);
  const auto& [player, found] = findings.mispredictions.front();
  EXPECT_EQ(player, "alpha");
  EXPECT_EQ(found, (reel::engine::Difference{when, 1, "body.y", found.theirs - 7, found.theirs}));
  EXPECT_EQ(findings.divergence.value().system, "outside");
  EXPECT_EQ(findings.divergence.value().difference, found);
}

TEST_F(Debugger, ASystemThatHasChangedIsNamedWithItsTick) {
  Record(Altered("move", [](World& world) {
    if (world.singleton<Clock>().tick == 700) Nudge(world);
  }));
  const reel::test::Outcome outcome = reel::test::Execute({"arena", "debug", path, "--json"});
  EXPECT_EQ(outcome.code, 1);
  const nlohmann::json divergence = nlohmann::json::parse(outcome.out)["departure"];
  EXPECT_EQ(divergence["tick"], 700);
  EXPECT_EQ(divergence["system"], "move");
  EXPECT_EQ(divergence["entity"], 1);
  EXPECT_EQ(divergence["field"], "body.y");
}

TEST_F(Debugger, AWeaponThatHasChangedIsNamedAndNotTheSystemThatDealsItsDamage) {
  Record(Rules());
  const std::vector<System> stronger = Altered("rays", [](World& world) {
    for (Hit& hit : world.singleton<PendingDamage>().hits) ++hit.points;
  });
  const Divergence divergence = Debug(stronger).divergence.value();
  EXPECT_EQ(divergence.system, "rays");
  EXPECT_EQ(divergence.difference.what, "health.points");
}

}  // namespace
}  // namespace arena
