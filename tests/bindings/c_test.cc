// Linked to the shared library alone.
#include <array>
#include <regex>
#include <set>

#include "reel.h"
#include "tests/support/checks.h"
#include "tests/support/system.h"

#define ASSERT_DONE(call) ASSERT_EQ(call, REEL_OK) << reel_last_error()

namespace reel::test {
namespace {

std::string ErrorOf(reel_result status) { return status == REEL_OK ? "" : reel_last_error(); }

class CApi : public testing::Test {
 protected:
  CApi() { reel_schema_new(&schema); }
  ~CApi() override {
    reel_source_free(source);
    reel_schema_free(schema);
    reel_recorder_free(recorder);
    reel_player_free(player);
  }

  reel_field Add(const char* name, const char* type, reel_field_options options = {}) {
    options.size = sizeof(options);
    reel_field field = 0;
    EXPECT_EQ(ErrorOf(reel_schema_add(schema, "thing", name, type, &options, &field)), "");
    return field;
  }

  reel_result Advance(double seconds) {
    const reel_result waited = reel_wait(player, 60);
    return waited != REEL_OK ? waited : reel_advance(player, seconds, &view);
  }

  // Swaps the game server's connection for one with bo's token, and plays the death on tick 100.
  void PlayKillCamAsBo(const std::string& address) {
    std::array<char, REEL_TOKEN_SIZE> pass{};
    ASSERT_DONE(reel_player_token(source, match.id, "bo", 600, pass.data()));
    reel_source_free(source);
    ASSERT_DONE(reel_connect(address.c_str(), nullptr, &source));
    reel_source_set_token(source, pass.data());
    ASSERT_DONE(reel_play_kill_cam(source, match.id, "bo", 100, nullptr, &player));
    ASSERT_DONE(Advance(0));
  }

  TempDir dir;
  reel_match match{.size = sizeof(reel_match), .id = "é", .tick_rate = 10};
  reel_view view{.size = sizeof(reel_view)};
  reel_schema* schema = nullptr;
  reel_source* source = nullptr;
  reel_recorder* recorder = nullptr;
  reel_player* player = nullptr;
};

TEST_F(CApi, CarriesEveryKindOfValueThroughAFile) {
  const reel_field x = Add("x", "float", {.role = "position.x"});
  const reel_field big = Add("big", "int");
  const reel_field lag = Add("lag", "int", {.role = "view_lag", .scale = 0.5});
  const reel_field key = Add("key", "bytes");
  const reel_field pose = Add("pose", "double", {.blend = "linear", .is_list = 1});
  const reel_field bag = Add("bag", "entity", {.is_list = 1});
  ASSERT_DONE(reel_record_file((dir / "m.reel").c_str(), schema, &match, &recorder));
  uint32_t wire = 0;
  ASSERT_DONE(reel_add_track(recorder, "wire", "all", 1, &wire));
  for (int tick = 0; tick < 5; ++tick) {
    reel_set_int(recorder, 7, x, tick);
    reel_set_int(recorder, 7, big, INT64_MAX - tick);
    reel_set_int(recorder, 7, lag, 3);
    reel_set_bytes(recorder, 7, key, "a\0b", 3);
    reel_set_reals(recorder, 7, pose, std::array{1.0, 2.0 * tick}.data(), 2);
    reel_set_ints(recorder, 7, bag, std::array<int64_t, 2>{-1, 9}.data(), 2);
    if (tick < 3) {
      reel_set_int(recorder, 8, big, 1);
    } else {
      reel_remove(recorder, 8);
    }
    reel_emit(recorder, "step", "ann", nullptr);
    reel_with_text(recorder, "foot", "left");
    reel_with_number(recorder, "length", 0.5 * tick);
    reel_use_track(recorder, wire);
    reel_add_packet(recorder, "hi", 2, tick == 0);
    ASSERT_DONE(reel_commit(recorder, tick));
  }
  ASSERT_DONE(reel_end(recorder));
  ASSERT_DONE(reel_flush(recorder, 60));
  EXPECT_EQ(reel_pending_bytes(recorder), 0);

  const std::string bytes = ReadFile(dir / "m.reel");
  ASSERT_DONE(reel_open_bytes(bytes.data(), bytes.size(), &source));
  ASSERT_DONE(reel_play_range(source, nullptr, REEL_NO_TICK, REEL_NO_TICK, nullptr, &player));
  reel_source_free(source);  // The player keeps what it needs of it.
  source = nullptr;
  ASSERT_DONE(Advance(0));
  ASSERT_DONE(Advance(0.05));
  ASSERT_DONE(Advance(0.1));
  ASSERT_EQ(std::tuple(view.state, view.tick, view.last_tick, view.events, view.packets),
            std::tuple(int{REEL_PLAYING}, 1.5, 4, 1, 1));

  reel_field found = 0;
  double real = 0;
  int64_t whole = 0;
  const char* text = nullptr;
  size_t size = 0;
  ASSERT_DONE(reel_find_field(player, "thing", "x", &found));
  EXPECT_TRUE(reel_get_real(player, 1.5, 7, found, &real) && real == 1.5);
  EXPECT_TRUE(reel_get_int(player, 1.5, 7, big, &whole) && whole == INT64_MAX - 1);
  EXPECT_TRUE(reel_get_bytes(player, 1.5, 7, key, &text, &size) &&
              std::string(text, size) == std::string("a\0b", 3));
  EXPECT_EQ(reel_view_lag(player, 1.5, 7), 1.5);
  std::array<double, 3> reals{};
  EXPECT_EQ(reel_get_reals(player, 1.5, 7, pose, reals.data(), reals.size()), 2);
  EXPECT_THAT(reals, ElementsAre(1, 3, 0));
  EXPECT_TRUE(reel_get_ints(player, 1.5, 7, bag, &whole, 1) == 2 && whole == -1);
  EXPECT_FALSE(
      reel_get_real(player, 1.5, 7, key, &real) || reel_get_int(player, 1.5, 7, x, &whole) ||
      reel_get_int(player, 1.5, 9, big, &whole) || reel_get_int(player, 1.5, 7, 0, &whole));
  EXPECT_STREQ(reel_event_text(player, 0, "foot"), "left");
  EXPECT_TRUE(reel_event_number(player, 0, "length", &real) && real == 0.5);
  reel_packet packet{.size = sizeof(packet)};
  ASSERT_DONE(reel_get_packet(player, 0, &packet));
  EXPECT_EQ(std::string(static_cast<const char*>(packet.bytes), packet.byte_count), "hi");

  EXPECT_EQ(reel_get_entities(player, view.tick, nullptr, 0), 2);
  reel_set_paused(player, 1);
  reel_seek(player, 3);
  ASSERT_TRUE(Eventually([&] { return Advance(1) == REEL_OK && view.tick == 3; }));
  uint64_t only = 0;
  EXPECT_TRUE(reel_get_entities(player, view.tick, &only, 1) == 1 && only == 7);
}

TEST_F(CApi, NamesMistakesAndRecordsTheRest) {
  const reel_field hp = Add("hp", "int");
  reel_field field = 0;
  EXPECT_THAT(ErrorOf(reel_schema_add(schema, "thing", "hp", "int", nullptr, &field)),
              HasSubstr("already"));
  EXPECT_THAT(ErrorOf(reel_schema_add(schema, "thing", "a", "i8", nullptr, &field)),
              HasSubstr("not a known type"));
  EXPECT_THAT(ErrorOf(reel_open_bytes("nonsense", 8, &source)), HasSubstr("the bytes"));
  EXPECT_EQ(source, nullptr);
  EXPECT_EQ(reel_commit(nullptr, 0), REEL_INVALID_ARGUMENT);
  reel_set_int(nullptr, 0, 0, 0);

  ASSERT_DONE(reel_record_file((dir / "m.reel").c_str(), schema, &match, &recorder));
  reel_set_real(recorder, 1, hp, 0.5);
  EXPECT_THAT(ErrorOf(reel_commit(recorder, 0)), HasSubstr("thing.hp is of the type int"));
  reel_set_int(recorder, 1, 0, 1);
  EXPECT_THAT(ErrorOf(reel_commit(recorder, 1)), HasSubstr("not a field"));
  reel_with_weight(recorder, 1);
  EXPECT_THAT(ErrorOf(reel_commit(recorder, 2)), HasSubstr("no event"));
  EXPECT_THAT(ErrorOf(reel_commit(recorder, 2)), HasSubstr("must rise"));
  EXPECT_EQ(ErrorOf(reel_commit(recorder, 3)), "");
}

TEST_F(CApi, TakesStructsFromOlderAndNewerHeaders) {
  struct Newer {
    reel_field_options known;
    int64_t more = 0;
  } options{{.size = offsetof(reel_field_options, blend), .blend = "never read"}};
  reel_field field = 0;
  const auto add = [&](const char* name) {
    return ErrorOf(reel_schema_add(schema, "thing", name, "int", &options.known, &field));
  };
  EXPECT_EQ(add("a"), "");
  options.known = {.size = sizeof(options)};
  EXPECT_EQ(add("b"), "");
  options.more = 1;
  EXPECT_THAT(add("c"), HasSubstr("newer than this library"));
  options.known.size = 0;
  EXPECT_THAT(add("d"), HasSubstr("set it to their sizeof"));
}

TEST_F(CApi, AServerHandsAPlayerATokenForItsKillCamAndClips) {
  const std::string key = dir.Write("key", std::string(32, 'k'));
  const Daemon daemon(dir / "store", "127.0.0.1:0", {"--auth-key", key});
  std::string token = Execute({"reel", "token", "--auth-key", key, "--scope", "record"}).out;
  token.pop_back();
  const reel_connect_options options{.size = sizeof(options), .token = token.c_str()};
  ASSERT_DONE(reel_connect(daemon.grpc.c_str(), &options, &source));
  ASSERT_DONE(reel_record(source, schema, &match, &recorder));
  ASSERT_DONE(reel_share(recorder, "best", 20, 30, "player:bo", "ann", "Fine"));
  for (int tick = 0; tick < 130; ++tick) {
    if (tick == 100) reel_emit(recorder, "kill", "ann", "bo");
    ASSERT_DONE(reel_commit(recorder, tick));
  }
  ASSERT_DONE(reel_flush(recorder, 60));
  ASSERT_NO_FATAL_FAILURE(PlayKillCamAsBo(daemon.grpc));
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
  const Daemon daemon(dir / "store", "127.0.0.1:0", {"--auth-key", key});
  const std::string token = Execute({"reel", "token", "--auth-key", key, "--scope", "record"}).out;
  const reel_connect_options options{.size = sizeof(options), .token = token.c_str()};
  ASSERT_DONE(reel_connect(daemon.grpc.c_str(), &options, &source));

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

  ASSERT_NO_FATAL_FAILURE(PlayKillCamAsBo(daemon.grpc));
  EXPECT_EQ(std::pair(view.first_tick, view.last_tick), (std::pair<int64_t, int64_t>(70, 100)));
  while (view.state != REEL_FINISHED) {
    ASSERT_EQ(reel_get_entities(player, view.tick, nullptr, 0), view.tick < 80 ? 2 : 3)
        << view.tick;
    ASSERT_DONE(Advance(0.1));
  }
}

TEST_F(CApi, ExportsWhatItsHeaderDeclaresAndNothingElse) {
  const auto names = [](const std::string& text, const char* pattern) {
    const std::regex regex(pattern);
    return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), regex, 1),
                                 {});
  };
  const std::string symbols =
      Execute({"/usr/bin/nm", "-D", "--defined-only", REEL_BIN_DIR "/../lib/libreel.so"}).out;
  const std::set<std::string> declared =
      names(ReadFile(REEL_SOURCE_DIR "/bindings/c/include/reel.h"), R"(\b(reel_\w+)\()");
  EXPECT_GT(declared.size(), 40);
  EXPECT_EQ(names(symbols, R"( [^A ] (\w+))"), declared);
}

}  // namespace
}  // namespace reel::test
