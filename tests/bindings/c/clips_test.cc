#include <atomic>

#include "tests/bindings/c/fixture.h"

namespace reel::test {
namespace {

TEST_F(CApi, AServerHandsAPlayerATokenForItsKillCamAndClips) {
  const std::string key = dir.Write("key", std::string(32, 'k'));
  daemon.emplace(dir / "store", "127.0.0.1:0", std::vector<std::string>{"--auth-key", key});
  std::string token = Execute({"reel", "token", "--auth-key", key, "--scope", "record"}).out;
  token.pop_back();
  const reel_connect_options options{.size = sizeof(options), .token = token.c_str()};
  ASSERT_DONE(reel_connect(daemon->grpc.c_str(), &options, &source));
  ASSERT_DONE(reel_record(source, schema, &match, &recorder));
  ASSERT_DONE(reel_share(recorder, "best", 20, 30, "player:bo", "ann", "Fine"));
  for (int tick = 0; tick < 130; ++tick) {
    if (tick == 100) reel_emit(recorder, "kill", "ann", "bo");
    ASSERT_DONE(reel_commit(recorder, tick));
  }
  ASSERT_DONE(reel_flush(recorder, 60));
  ASSERT_NO_FATAL_FAILURE(PlayKillCamAsBo(daemon->grpc));
  EXPECT_EQ(std::pair(view.first_tick, view.last_tick), (std::pair<int64_t, int64_t>(20, 120)));
  reel_player_free(player);
  ASSERT_DONE(reel_play_clip(source, match.id, "best", nullptr, &player));
  ASSERT_DONE(Advance(0));
  EXPECT_EQ(view.last_tick, 30);
  reel_player_free(player);
  ASSERT_DONE(reel_spectate(source, match.id, nullptr, &player));
  EXPECT_EQ(Advance(0), REEL_PERMISSION_DENIED);
  EXPECT_EQ(view.state, REEL_FAILED);
}

TEST_F(CApi, AKillCamShowsWhatTheGameSaysForAsLongAsItSays) {
  const std::string key = dir.Write("key", std::string(32, 'k'));
  daemon.emplace(dir / "store", "127.0.0.1:0", std::vector<std::string>{"--auth-key", key});
  const std::string token = Execute({"reel", "token", "--auth-key", key, "--scope", "record"}).out;
  const reel_connect_options options{.size = sizeof(options), .token = token.c_str()};
  ASSERT_DONE(reel_connect(daemon->grpc.c_str(), &options, &source));

  struct Fields {
    reel_field who;
    reel_field x;
    reel_field room;
  } fields{Add("who", "string", {.role = "player"}), Add("x", "float", {.role = "position.x"}),
           Add("room", "int")};
  match.kill_cam_seconds_before = 3;
  match.kill_cam_seconds_after = -1;
  match.could_see_context = &fields;
  // Ann sees those who are in her room and in front of her, but not before tick 80.
  match.could_see = [](void* context, const reel_frame* frame, uint64_t viewer, uint64_t entity) {
    const auto& [who, x, room] = *static_cast<const Fields*>(context);
    const char* name = "";
    double ahead = 0;
    int64_t place = 0;
    const bool read = reel_frame_bytes(frame, viewer, who, &name, nullptr) != 0 &&
                      reel_frame_real(frame, entity, x, &ahead) != 0 &&
                      reel_frame_int(frame, entity, room, &place) != 0;
    return int32_t{read && std::string(name) == "ann" && ahead > 0 && place == 1 &&
                   reel_frame_tick(frame) >= 80};
  };
  ASSERT_DONE(reel_record(source, schema, &match, &recorder));
  uint64_t id = 0;
  for (const std::string_view name : {"ann", "bo", "seen", "behind", "next door"}) {
    reel_set_bytes(recorder, id, fields.who, name.data(), name.size());
    reel_set_real(recorder, id, fields.x, name == "behind" ? -1 : 1);
    reel_set_int(recorder, id, fields.room, name == "next door" ? 2 : 1);
    ++id;
  }
  for (int tick = 0; tick < 130; ++tick) {
    if (tick == 100) reel_emit(recorder, "kill", "ann", "bo");
    ASSERT_DONE(reel_commit(recorder, tick));
  }
  ASSERT_DONE(reel_flush(recorder, 60));
  ASSERT_DONE(reel_warning(recorder));

  ASSERT_NO_FATAL_FAILURE(PlayKillCamAsBo(daemon->grpc));
  EXPECT_EQ(std::pair(view.first_tick, view.last_tick), (std::pair<int64_t, int64_t>(70, 100)));
  while (view.state != REEL_FINISHED) {
    ASSERT_EQ(reel_get_entities(player, view.tick, nullptr, 0), view.tick < 80 ? 2 : 3)
        << view.tick;
    ASSERT_DONE(Advance(0.1));
  }
}

TEST_F(CApi, AKillCamFilterKnowsTheVictimAndCanWithholdAnEntityOfTheKillers) {
  const reel_field who = Add("who", "string", {.role = "player"});
  match.kill_cam_filter = [](void*, const reel_frame*, const char* killer, const char* victim,
                             uint64_t entity) {
    return int32_t{std::string(killer) == "ann" && std::string(victim) == "bo" && entity != 2};
  };
  ASSERT_NO_FATAL_FAILURE(RecordToService());
  reel_set_bytes(recorder, 1, who, "ann", 3);
  reel_set_bytes(recorder, 2, who, "ann", 3);
  reel_set_bytes(recorder, 3, who, "bo", 2);
  reel_set_bytes(recorder, 4, who, "cy", 2);
  ASSERT_NO_FATAL_FAILURE(CommitTicks(0, 99));
  reel_emit(recorder, "kill", "ann", "bo");
  ASSERT_NO_FATAL_FAILURE(CommitTicks(100, 130));
  ASSERT_DONE(reel_flush(recorder, 60));

  const reel_play_options options{.size = sizeof(options), .prefer_cut = 1};
  ASSERT_DONE(reel_play_kill_cam(source, match.id, "bo", 100, &options, &player));
  ASSERT_DONE(Advance(0));
  std::vector<uint64_t> shown(4);
  shown.resize(reel_get_entities(player, view.tick, shown.data(), shown.size()));
  EXPECT_EQ(shown, (std::vector<uint64_t>{1, 3, 4}));
}

TEST_F(CApi, ACallerThatMaySeeAllCanAskForTheVictimsKillCam) {
  const reel_field who = Add("who", "string", {.role = "player"});
  match.could_see = [](void*, const reel_frame*, uint64_t, uint64_t) { return 0; };
  ASSERT_NO_FATAL_FAILURE(RecordToService());
  reel_set_bytes(recorder, 1, who, "ann", 3);
  reel_set_bytes(recorder, 2, who, "bo", 2);
  reel_set_bytes(recorder, 3, who, "cy", 2);
  ASSERT_NO_FATAL_FAILURE(CommitTicks(0, 99));
  reel_emit(recorder, "kill", "ann", "bo");
  ASSERT_NO_FATAL_FAILURE(CommitTicks(100, 130));
  ASSERT_DONE(reel_flush(recorder, 60));

  const auto play = [&](int64_t tick, reel_play_options options) {
    options.size = sizeof(options);
    reel_player_free(player);
    EXPECT_EQ(ErrorOf(reel_play_kill_cam(source, match.id, "bo", tick, &options, &player)), "");
    return Advance(0);
  };
  ASSERT_DONE(play(100, {}));
  EXPECT_THAT(Entities(), ElementsAre(1, 2, 3));
  ASSERT_DONE(play(100, {.prefer_cut = 1}));
  EXPECT_THAT(Entities(), ElementsAre(1, 2));
  EXPECT_EQ(play(97, {}), REEL_NOT_FOUND);
  ASSERT_DONE(play(97, {.seconds_before = 1, .seconds_after = -1, .nearest = 1}));
  EXPECT_THAT(std::pair(view.first_tick, view.last_tick), Pair(90, 100));
}

TEST_F(CApi, AFilteredClipShowsWhatTheGameKeepsAndThenReleasesItsContext) {
  struct Filter {
    reel_field marks;
    reel_field place;
    reel_field friends;
    std::atomic<int> releases = 0;
  } filter{Add("marks", "string", {.is_list = 1}), Add("place", "float", {.is_list = 1}),
           Add("friends", "entity", {.is_list = 1})};
  match.history_seconds = 5;
  ASSERT_NO_FATAL_FAILURE(RecordToService());
  const reel_text lit{"lit", 3};
  reel_set_texts(recorder, 1, filter.marks, &lit, 1);
  reel_set_reals(recorder, 2, filter.place, std::array{0.5, 2.0}.data(), 2);
  reel_set_ints(recorder, 3, filter.friends, std::array<int64_t, 1>{1}.data(), 1);
  reel_set_ints(recorder, 4, filter.friends, std::array<int64_t, 1>{9}.data(), 1);
  reel_spawn(recorder, 5);
  ASSERT_NO_FATAL_FAILURE(CommitTicks(0, 99));

  const std::array viewers = {"player:bo", "team:red"};
  reel_clip clip{.size = sizeof(clip),
                 .name = "down",
                 .from = 0,
                 .to = 110,
                 .viewers = viewers.data(),
                 .viewer_count = viewers.size(),
                 .subject = "ann",
                 .title = "Down",
                 .keeps_context = &filter};
  clip.keeps = [](void* context, const reel_frame* frame, uint64_t entity) -> int32_t {
    const Filter& fields = *static_cast<const Filter*>(context);
    EXPECT_THAT(ReadAll<uint64_t>(reel_frame_entities, frame), ElementsAre(1, 2, 3, 4, 5));
    return ReadAll<reel_component>(reel_frame_components, frame, entity).empty() ||
           TextsOf(ReadAll<reel_text>(reel_frame_texts, frame, entity, fields.marks)) ==
               std::vector<std::string>{"lit"} ||
           ReadAll<double>(reel_frame_reals, frame, entity, fields.place) ==
               std::vector{0.5, 2.0} ||
           ReadAll<int64_t>(reel_frame_ints, frame, entity, fields.friends) ==
               std::vector<int64_t>{1};
  };
  clip.release = [](void* context) { ++static_cast<Filter*>(context)->releases; };
  EXPECT_THAT(ErrorOf(reel_share_clip(recorder, &clip)), HasSubstr("history_seconds is 5"));
  EXPECT_EQ(filter.releases, 0);
  clip.from = 80;
  ASSERT_DONE(reel_share_clip(recorder, &clip));
  ASSERT_NO_FATAL_FAILURE(CommitTicks(100, 120));
  ASSERT_DONE(reel_flush(recorder, 60));
  EXPECT_TRUE(Eventually([&] { return filter.releases == 1; }));

  ASSERT_DONE(reel_play_clip(source, match.id, "down", nullptr, &player));
  ASSERT_DONE(Advance(0));
  EXPECT_THAT(Entities(), ElementsAre(1, 2, 3, 5));
  EXPECT_STREQ(reel_get_replay(player)->clip->title, "Down");
  ASSERT_DONE(reel_list_clips(source, match.id, NextList()));
  ASSERT_EQ(reel_list_count(list), 1);
  const reel_shared_clip* shared = reel_clip_at(list, 0);
  EXPECT_STREQ(shared->name, "down");
  EXPECT_STREQ(shared->subject, "ann");
  EXPECT_THAT(TicksOf(shared->ticks), Pair(80, 110));
  EXPECT_THAT(TextsOf(shared->viewers), ElementsAre("player:bo", "team:red"));
}

}  // namespace
}  // namespace reel::test
