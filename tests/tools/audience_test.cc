// What the files that `reel` writes hold of private tracks, and who may read them.
#include <set>

#include "reel/client.h"
#include "reel/file.h"
#include "tests/support/matches.h"
#include "tests/support/network.h"
#include "tests/support/reel_command.h"

namespace reel::test {
namespace {

using Audiences = std::set<std::string>;

// Each track has one entity, which stands far from the players. Cy is red, but away from tick 150.
class Audience : public ReelCommand {
 protected:
  static constexpr std::array kAudiences = {"all",       "server",     "team:red",
                                            "team:blue", "player:ann", "player:cy"};
  static constexpr EntityId kFirstMarker = 100;

  Audience() { Record("duel", /*with_secrets=*/true); }

  void Record(const std::string& id, bool with_secrets) {
    Recorder recorder(duel.Header(id), Connect(daemon->grpc)->NewSink());
    std::vector<TrackId> tracks;
    for (const char* audience : kAudiences) {
      if (with_secrets || tracks.empty()) {
        tracks.push_back(Must(recorder.AddTrack({.name = "marker", .audience = audience})));
      }
    }
    recorder.Set(3, duel.player, "cy");
    recorder.Set(3, duel.team, "red");
    for (Tick tick = 0; tick < 150; ++tick) {
      // Only what moves is drawn.
      EntityId marker = kFirstMarker;
      for (const TrackId track : tracks) {
        recorder.On(track).Set(marker, duel.x, tick + 10 * track);
        ++marker;
      }
      duel.Play(recorder, {tick, tick});
    }
    recorder.Remove(3);
    duel.Play(recorder, {150, 299}, {Duel::Kill(200)});
    Must(recorder.Share({"best", {100, 200}, {"all"}}));
    recorder.End();
    Must(recorder.Flush());
  }

  static Audiences In(const Frame& frame) {
    Audiences found;
    for (size_t i = 0; i < kAudiences.size(); ++i) {
      if (frame.Find(kFirstMarker + i) != nullptr) found.insert(kAudiences[i]);
    }
    return found;
  }
  static Audiences In(const std::vector<Frame>& frames) {
    Audiences found;
    for (const Frame& frame : frames) found.merge(In(frame));
    return found;
  }
  Audiences InFile(const std::string& name) { return In(FramesOfFile(dir / name)); }
  Audiences InDownload(const std::string& target) {
    return In(Frames(
        Must(OpenBytes(Get(daemon->http, "/v1/matches/duel/" + target).body, target))->Read({})));
  }

  const Audiences everything{kAudiences.begin(), kAudiences.end()};
};

TEST_F(Audience, EveryClipHasOnlyWhatIsPublicUnlessAskedAndSaysSo) {
  Json({"export", "duel", "-o", dir / "copy.reel"});
  const std::vector<Arguments> verbs = {{"killcam", "duel", "--victim", "bo"},
                                        {"killcam", dir / "copy.reel", "--victim", "bo"},
                                        {"export", "duel", "--from", "1s"},
                                        {"export", "duel", "--clip", "best"},
                                        {"watch", "duel"}};
  for (const Arguments& verb : verbs) {
    for (const std::string name : {"out.reel", "out.jsonl"}) {
      Arguments line = verb;
      line.insert(line.end(), {"-o", dir / name});
      EXPECT_THAT(Complaint(line), HasSubstr("0 reel: left out the private tracks of player:ann"));
      EXPECT_EQ(InFile(name), Audiences{"all"}) << verb[0];
      EXPECT_FALSE(IsPrivate(dir / name));

      line.insert(line.end(), {"--audience", "server"});
      EXPECT_EQ(Complaint(line), "0 ");
      EXPECT_EQ(InFile(name), everything) << verb[0];
      EXPECT_TRUE(IsPrivate(dir / name));
    }
  }
  EXPECT_EQ(In(FramesOfFile(Json({"highlights", "duel", "-o", dir / "best"})[0]["file"])),
            Audiences{"all"});
}

// The players' names, and ann's second kill, are for the server alone.
TEST_F(Audience, NoTitleTagOrFileNameTellsWhatAPrivateTrackHas) {
  Duel masked;
  const auto name = masked.schema.Add<std::string>("account", "name", {.role = Role::kName});
  Recorder recorder(masked.Header("masked"), Connect(daemon->grpc)->NewSink());
  const TrackId secret = Must(recorder.AddTrack({.name = "accounts", .audience = "server"}));
  masked.Play(recorder, {0, 9});
  for (const auto& [id, player] : {std::pair(Duel::kAnn, "ann"), std::pair(Duel::kBo, "bo")}) {
    recorder.On(secret).Set(id, masked.player, player);
    recorder.On(secret).Set(id, name, std::string("secret ") + player);
  }
  masked.Play(recorder, {10, 219}, {Duel::Kill(200)});
  recorder.On(secret).Emit(Duel::Kill(220));
  masked.Play(recorder, {220, 299});
  recorder.End();
  ASSERT_OK(recorder.Flush());
  Json({"export", "masked", "-o", dir / "masked.reel"});

  for (const std::string& source : {std::string("masked"), dir / "masked.reel"}) {
    const auto best_file = [&](const std::string& audience) {
      const auto plays = Json({"highlights", source, "--audience", audience, "-o", dir / "best"});
      return plays[0]["file"].get<std::string>();
    };
    EXPECT_EQ(best_file("all"), dir / "best/01-ann-kill.reel");
    EXPECT_EQ(best_file("team:red"), dir / "best/01-ann-kill.reel");
    EXPECT_EQ(best_file("server"), dir / "best/01-secret-ann-double-kill.reel");
    EXPECT_EQ(Json({"highlights", source})[0]["title"], "Kill");
    EXPECT_EQ(Complaint({"highlights", source, "-o", dir / "best"}),
              "0 reel: left out the private tracks of server; --audience says whose to keep\n");

    const auto tags_of_kill_cam = [&](const std::string& at, const std::string& audience) {
      Json({"killcam", source, "--victim", "bo", "--at", at, "--audience", audience, "-o",
            dir / "death.reel"});
      return Must(Must(OpenFile(dir / "death.reel"))->Info("")).header.tags;
    };
    EXPECT_EQ(tags_of_kill_cam("200t", "all")["reel.title"], "Kill cam of bo");
    EXPECT_EQ(tags_of_kill_cam("220t", "all"), Tags());
    EXPECT_EQ(tags_of_kill_cam("220t", "server")["reel.title"], "Kill cam of secret bo");
  }

  const auto highlights = [&](const std::string& query) {
    return Get(daemon->http, "/v1/matches/masked/highlights" + query);
  };
  EXPECT_THAT(highlights("").body, HasSubstr("Double kill"));
  EXPECT_THAT(highlights("?audience=all").body, HasSubstr("\"Kill\""));
  EXPECT_EQ(highlights("?audience=red").status, 400);
}

TEST_F(Audience, AWholeMatchIsACopyOnlyAsAReelFile) {
  EXPECT_EQ(Complaint({"export", "duel", "-o", dir / "copy.reel"}), "0 ");
  EXPECT_EQ(Json({"info", dir / "copy.reel"})["tracks"], Json({"info", "duel"})["tracks"]);
  EXPECT_TRUE(IsPrivate(dir / "copy.reel"));
  Json({"recover", dir / "copy.reel", "-o", dir / "again.reel"});
  EXPECT_EQ(InFile("again.reel"), everything);

  Json({"export", "duel", "-o", dir / "all.jsonl"});
  Json({"recover", dir / "copy.reel", "-o", dir / "recovered.jsonl"});
  Json({"export", "duel", "--audience", "all", "-o", dir / "all.reel"});
  for (const char* name : {"all.jsonl", "recovered.jsonl", "all.reel"}) {
    EXPECT_EQ(InFile(name), Audiences{"all"}) << name;
  }

  Record("clean", /*with_secrets=*/false);
  for (const std::string ending : {".csv", ".gif"}) {
    for (const std::string match : {"duel", "clean"}) {
      Json({"export", match, "--to", "1s", "-o", dir / (match + ending)});
    }
    Json({"export", "duel", "--to", "1s", "--audience", "server", "-o", dir / ("server" + ending)});
    EXPECT_TRUE(ReadFile(dir / ("duel" + ending)) == ReadFile(dir / ("clean" + ending))) << ending;
    EXPECT_FALSE(ReadFile(dir / ("duel" + ending)) == ReadFile(dir / ("server" + ending)))
        << ending;
    EXPECT_TRUE(IsPrivate(dir / ("server" + ending)));
  }
}

TEST_F(Audience, ATeamOrAPlayerGetsWhatTheServiceWouldSendThem) {
  const std::map<std::string, Audiences> sent = {{"team:blue", {"all", "team:blue"}},
                                                 {"player:ann", {"all", "player:ann", "team:red"}},
                                                 {"player:bo", {"all", "team:blue"}}};
  for (const auto& [audience, expected] : sent) {
    Json({"export", "duel", "--audience", audience, "-o", dir / "out.reel"});
    EXPECT_EQ(InFile("out.reel"), expected);
    EXPECT_EQ(InDownload("replay.reel?audience=" + audience), expected);
  }
  Json({"export", "duel", "--audience", "player:cy", "-o", dir / "cy.jsonl"});
  for (const Frame& frame : FramesOfFile(dir / "cy.jsonl")) {
    ASSERT_EQ(In(frame).contains("team:red"), frame.tick() < 150) << frame.tick();
  }
  EXPECT_THAT(Complaint({"export", "duel", "--audience", "red", "-o", dir / "out.reel"}),
              HasSubstr("2 reel: --audience: "));
}

TEST_F(Audience, AnAdminsDownloadFollowsTheSameRule) {
  for (const char* clip : {"replay.reel?from=20", "killcam.reel?victim=bo",
                           "clips/best/replay.reel", "replay.reel?audience=all"}) {
    EXPECT_EQ(InDownload(clip), Audiences{"all"}) << clip;
  }
  EXPECT_EQ(InDownload("replay.reel"), everything);
  EXPECT_EQ(InDownload("killcam.reel?victim=bo&audience=server"), everything);
  EXPECT_EQ(Get(daemon->http, "/v1/matches/duel/replay.reel?audience=red").status, 400);
}

TEST_F(Audience, AStoreAndItsBackupAreTheirOwnersAlone) {
  Json({"backup", "-o", dir / "backup"});
  ASSERT_EQ(Execute({"reel", "restore", dir / "backup", "--data", dir / "restored"}).code, 0);
  for (const char* name : {"backup", "store/rocksdb", "restored/rocksdb"}) {
    EXPECT_TRUE(IsPrivate(dir / name)) << name;
  }
}

TEST_F(Audience, NoClipReplacesItsSourceByAnyName) {
  std::filesystem::create_directory(dir / "best");
  for (const std::string& source : {dir / "best/01-ann-kill.reel", dir / "m.jsonl"}) {
    Json({"export", "duel", "-o", source});
    const std::string before = ReadFile(source);
    const std::string link = dir / ("link" + std::filesystem::path(source).extension().string());
    std::filesystem::create_symlink(source, link);
    for (const Arguments& verb :
         std::vector<Arguments>{{"export", source, "--from", "1s", "-o", source},
                                {"export", link, "--from", "1s", "-o", source},
                                {"killcam", source, "--victim", "bo", "-o", source},
                                {"watch", source, "-o", source},
                                {"recover", source, "-o", source}}) {
      EXPECT_THAT(Complaint(verb),
                  testing::MatchesRegex("2 reel: .* is the file that is being read.*"));
    }
    EXPECT_EQ(ReadFile(source), before);
  }
  EXPECT_THAT(Complaint({"highlights", dir / "best/01-ann-kill.reel", "-o", dir / "best"}),
              HasSubstr("2 reel: "));
}

}  // namespace
}  // namespace reel::test
