// What real clients are sent, as their own demos have it.
#include <set>

#include "fmt/format.h"

#include "integrations/quake3/game/schema.h"
#include "integrations/quake3/game/text.h"
#include "integrations/quake3/game/world_reader.h"
#include "tests/quake3/games.h"

namespace reel::quake3::test {
namespace {

constexpr int kQuadDamage = 1;
constexpr int kRailgun = 7;
constexpr int kRailTrail = entity_type::kEvent + 53;

bool IsReplay(const DemoFrame& frame) { return (frame.view.move_flags & kFollowFlag) != 0; }

std::vector<DemoFrame> ReplayIn(std::vector<DemoFrame> frames) {
  std::erase_if(frames, std::not_fn(IsReplay));
  return frames;
}

bool HasEntityOfType(const std::vector<DemoFrame>& frames, int type) {
  for (const DemoFrame& frame : frames) {
    for (const auto& [number, entity] : frame.entities) {
      if (entity.type == type) return true;
    }
  }
  return false;
}

// What a frame draws or plays, without the numbers that a replay changes.
std::multiset<std::string> SceneOf(const DemoFrame& frame) {
  std::multiset<std::string> scene;
  for (const auto& [number, entity] : frame.entities) {
    if (entity.type == entity_type::kObituary || entity.type == entity_type::kInvisible) continue;
    const Vector& at = entity.position.base;
    scene.insert(fmt::format("type {} model {} event {} at {} {} {}", entity.type, entity.model,
                             entity.event, at.x, at.y, at.z));
  }
  return scene;
}

// The names that commands have given to clients' slots, as far as that time.
std::map<int, std::string> NamesSetBy(const std::vector<DemoFrame>& frames, int32_t time) {
  std::map<int, std::string> names;
  for (const DemoFrame& frame : frames) {
    if (frame.time > time) break;
    for (const std::string& command : frame.commands) {
      if (!command.starts_with("cs ")) continue;
      const int index = std::stoi(command.substr(3));
      if (!config::IsPlayer(index)) continue;
      const std::string name = InfoValue(command.substr(command.find('"') + 1), "n");
      names[index - config::kPlayers] = name;
      if (name.empty()) names.erase(index - config::kPlayers);
    }
  }
  return names;
}

// Ann stands in a corridor with a railgun, and her victims stand in a line in front of her.
class Replays : public OpenArenaTest {
 protected:
  void LineUp(const std::string& config, const std::vector<std::string>& victim_names) {
    StartServer("set g_forcerespawn 0; set g_spawnprotect 0\n" + config + "\ndevmap oa_dm5");
    ann = &NewClient("Ann");
    for (const std::string& name : victim_names) victims.push_back(&NewClient(name));
    // Each moves off their spawn point before the next comes, who might land on them.
    ann->Join(*server);
    ann->MoveTo("430 -400 232 0");
    for (size_t i = 0; i < victims.size(); ++i) {
      victims[i]->Join(*server);
      victims[i]->MoveTo(fmt::format("{} -400 232 180", 800 + 150 * i));
    }
    ann->Ask("give all; give quad damage; wait 20; weapon 7; wait 40");
  }

  void Shoot() {
    ann->Do("+attack");
    server->Await("by MOD_RAILGUN", victims.size());
    ann->Do("-attack");
  }

  // Every frame of the replay must be one that Ann's own client was sent.
  static void ExpectAnnsView(const std::vector<DemoFrame>& replay,
                             const std::vector<DemoFrame>& anns_own) {
    ASSERT_THAT(replay, Not(IsEmpty()));
    const int32_t quad_ends = anns_own.front().view.powerups[kQuadDamage];
    const int32_t delay = replay.back().view.powerups[kQuadDamage] - quad_ends;
    size_t compared = 0;
    for (const DemoFrame& frame : replay) {
      const auto own = std::ranges::find(anns_own, frame.time - delay, &DemoFrame::time);
      if (own == anns_own.end()) continue;  // Her demo had yet to start.
      ++compared;
      ASSERT_EQ(SceneOf(frame), SceneOf(*own)) << "at " << own->time;
      ASSERT_NEAR(frame.view.origin.x, own->view.origin.x, 0.02);
      ASSERT_EQ(frame.view.view.y, own->view.view.y);
      ASSERT_EQ(frame.view.weapon, kRailgun);
      ASSERT_EQ(frame.view.stats, own->view.stats);
      ASSERT_EQ(frame.view.event_sequence, own->view.event_sequence);
      ASSERT_TRUE(own->hides_areas);
      ASSERT_FALSE(frame.hides_areas);
    }
    EXPECT_GT(compared, 15);
  }

  GameClient* ann = nullptr;
  std::vector<GameClient*> victims;
};

TEST_F(Replays, TwoVictimsSeeWhatTheKillerSawAndOneSkips) {
  // No one can respawn, so only a skip can end a kill cam early.
  LineUp("set g_respawntime 1000; set reel_killCamAfter 3", {"Bo", "Cy"});
  GameClient& bo = *victims[0];
  GameClient& cy = *victims[1];
  for (GameClient* client : {ann, &bo, &cy}) client->StartDemo();
  Shoot();
  server->AwaitViewers({"Bo", "Cy"});
  ann->Do("+forward");  // The live Ann walks through the kill cams, and must not show in them.
  bo.Do("+attack");
  server->AwaitViewers({"Cy"});
  server->AwaitViewers({});

  const std::vector<DemoFrame> anns = ann->StopDemo();
  const std::vector<DemoFrame> bos = bo.StopDemo();
  const std::vector<DemoFrame> cys = cy.StopDemo();
  const std::vector<DemoFrame> kill_cam = ReplayIn(cys);
  ExpectAnnsView(kill_cam, anns);
  EXPECT_TRUE(HasEntityOfType(kill_cam, kRailTrail));
  EXPECT_THAT(ReplayIn(bos), Not(IsEmpty()));
  EXPECT_LT(ReplayIn(bos).size(), kill_cam.size());
  EXPECT_EQ(bos.back().view.move_type, move_type::kDead);
  EXPECT_THAT(ReplayIn(anns), IsEmpty());
  EXPECT_THAT(NamesSetBy(anns, anns.back().time), IsEmpty());

  // Cy's client is told who is who, and is left as it was found.
  const DemoFrame& last = kill_cam.back();
  std::map<int, std::string> stand_ins = NamesSetBy(cys, last.time);
  EXPECT_EQ(stand_ins[last.view.client], "Ann");
  EXPECT_EQ(stand_ins.size(), 3);
  EXPECT_THAT(NamesSetBy(cys, cys.back().time), IsEmpty());
  EXPECT_EQ(last.view.persistent[persistent::kScore], 0);
  EXPECT_THAT(FindAll(cy.Log(), R"((\w+)\^7 was railed by Ann)"), ElementsAre("Bo", "Cy"));

  // The service itself sends a victim no one's state but the killer's, and nothing out of her
  // sight.
  const std::string match = server->Match();
  const std::string anns_id = IdOf(match, "Ann");
  const std::string cys_id = IdOf(match, "Cy");
  token = Token({"--scope", "killcam", "--match", match, "--player", cys_id});
  Reel({"killcam", match, "--victim", cys_id, "-o", dir / "cut.reel"});
  const Handle<reel_source> file = Open<reel_source>(reel_open_file, (dir / "cut.reel").c_str());
  WorldReader cut = WorldReader::OfWholeFile(file.get());
  size_t compared = 0;
  while (cut.Next()) {
    ASSERT_EQ(cut.world().players.size(), 1);
    ASSERT_NE(cut.world().StateOf(anns_id), nullptr);
    const auto own = std::ranges::find(anns, cut.world().time, &DemoFrame::time);
    if (own == anns.end()) continue;
    ++compared;
    for (const auto& [number, entity] : cut.world().entities) {
      ASSERT_TRUE(number == own->view.client || own->entities.contains(number)) << number;
    }
  }
  EXPECT_GT(compared, 15);
}

TEST_F(Replays, ARespawnEndsAKillCamAndIsNotHeldUp) {
  LineUp("set reel_killCamAfter 5; set sv_maxclients 64", {"Bo"});
  GameClient& bo = *victims[0];
  bo.StartDemo();
  Shoot();
  server->AwaitViewers({"Bo"});
  server->Do("set g_forcerespawn 1");
  server->AwaitViewers({});
  const std::vector<DemoFrame> frames = bo.StopDemo();

  const auto is_dead = [](const DemoFrame& frame) { return frame.view.stats[kHealthStat] <= 0; };
  const auto death = std::ranges::find_if(frames, is_dead);
  const auto back =
      std::find_if_not(std::ranges::find_if(frames, IsReplay), frames.end(), IsReplay);
  ASSERT_NE(back, frames.end());
  EXPECT_FALSE(is_dead(*back));
  EXPECT_LT(back->time - death->time,
            5000);  // The server's time. The kill cam had over 5 s to run.
  // The client sees its spawn count change while it has its own view, and so picks its weapon.
  EXPECT_EQ(back->view.persistent[persistent::kSpawnCount] + 1,
            frames.back().view.persistent[persistent::kSpawnCount]);
}

TEST_F(Replays, GiveUpASlotToANewcomerAndStopForAClientPastTheMask) {
  GameClient& cy = NewClient("Cy");
  GameClient& di = NewClient("Di");
  LineUp("set reel_killCamAfter 5; set sv_maxclients 40; set g_respawntime 1000", {"Bo"});
  GameClient& bo = *victims[0];
  server->Ask("set sv_privateClients 31");  // Newcomers get the slots from there up.
  bo.StartDemo();
  Shoot();
  server->AwaitViewers({"Bo"});
  cy.Do("connect " + server->Address());
  server->Await("ClientConnect: 31");
  server->Ask("wait 10");
  di.Do("connect " + server->Address());
  server->Await("a client is in slot 32 or higher");
  server->AwaitViewers({});

  const std::vector<DemoFrame> frames = bo.StopDemo();
  const std::vector<DemoFrame> kill_cam = ReplayIn(frames);
  ASSERT_THAT(kill_cam, Not(IsEmpty()));
  EXPECT_EQ(kill_cam.front().view.client, 31);
  EXPECT_EQ(NamesSetBy(frames, kill_cam.back().time)[kill_cam.back().view.client], "Ann");
  EXPECT_EQ(NamesSetBy(frames, frames.back().time),
            (std::map<int, std::string>{{31, "Cy"}, {32, "Di"}}));
}

TEST_F(Replays, EveryoneSeesThePlayOfTheMatchAndARestartStartsANewMatch) {
  LineUp("set reel_killCams 0", {"Bo"});
  GameClient& bo = *victims[0];
  server->Do("set fraglimit 1");
  ann->StartDemo();
  bo.StartDemo();
  Shoot();
  server->AwaitViewers({"Ann", "Bo"});
  server->AwaitViewers({});

  const std::vector<DemoFrame> anns = ann->StopDemo();
  const std::vector<DemoFrame> bos = bo.StopDemo();
  std::vector<DemoFrame> anns_own = anns;
  std::erase_if(anns_own, [](const DemoFrame& frame) {
    return IsReplay(frame) || frame.view.move_type == move_type::kIntermission;
  });
  ExpectAnnsView(ReplayIn(anns), anns_own);
  ExpectAnnsView(ReplayIn(bos), anns_own);
  EXPECT_TRUE(HasEntityOfType(ReplayIn(bos), kRailTrail));
  // The game stops taking input, which a client that is not at the intermission shows as a fault.
  EXPECT_GT(ReplayIn(bos).back().view.command_time, ReplayIn(bos).front().time);
  EXPECT_EQ(bos.back().view.move_type, move_type::kIntermission);
  const json clips = ReelJson({"clips", server->Match()});
  EXPECT_EQ(clips.at(0)["subject"], IdOf(server->Match(), "Ann"));

  ann->Do("+attack");
  bo.Do("+attack");
  EXPECT_NE(server->Match(1), server->Match(0));
  EXPECT_TRUE(Eventually([&] { return ReelJson({"info", server->Match(0)})["live"] == false; }));
}

TEST_F(Replays, AVictimStaysInTheirOwnViewWhileTheServiceIsDown) {
  LineUp("", {"Bo"});
  GameClient& bo = *victims[0];
  service.process.Signal(SIGKILL);
  bo.StartDemo();
  Shoot();
  server->Await("Reel: a replay could not be shown");
  const std::vector<DemoFrame> frames = bo.StopDemo();
  EXPECT_THAT(ReplayIn(frames), IsEmpty());
  EXPECT_EQ(frames.back().view.move_type, move_type::kDead);
}

}  // namespace
}  // namespace reel::quake3::test
