#include <regex>
#include <set>

#include "tests/bindings/c/fixture.h"

namespace reel::test {
namespace {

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

TEST_F(CApi, WritesNothingPastTheEndOfAnOlderStruct) {
  ASSERT_NO_FATAL_FAILURE(RecordFile());
  reel_emit(recorder, "jump", "ann", nullptr);
  ASSERT_DONE(reel_commit(recorder, 0));
  view = {.size = offsetof(reel_view, destination), .destination = -5, .speed = -5};
  ASSERT_NO_FATAL_FAILURE(PlayFile());
  EXPECT_EQ(view.events, 1);
  EXPECT_THAT(std::pair(view.destination, view.speed), Pair(-5, -5));

  reel_event event{.size = offsetof(reel_event, data)};
  ASSERT_DONE(reel_get_event(player, 0, &event));
  EXPECT_STREQ(event.actor, "ann");
  EXPECT_EQ(event.data, nullptr);
}

// These were the last members in Reel 1.0, so no member before them has moved.
static_assert(offsetof(reel_field_options, is_list) == 48);
static_assert(offsetof(reel_connect_options, tls) == 24);
static_assert(offsetof(reel_match, spool_directory) == 88);
static_assert(offsetof(reel_play_options, seconds_after) == 32);
static_assert(offsetof(reel_view, packets) == 60);
static_assert(offsetof(reel_event, target) == 32);
static_assert(offsetof(reel_packet, byte_count) == 32);

std::set<std::string> NamesIn(const std::string& text, const char* pattern) {
  const std::regex regex(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), regex, 1), {}};
}

std::set<std::string> DeclaredFunctions() {
  return NamesIn(ReadFile(REEL_SOURCE_DIR "/bindings/c/include/reel.h"), R"(\b(reel_\w+)\()");
}

TEST_F(CApi, ExportsWhatItsHeaderDeclaresAndNothingElse) {
  const std::string symbols =
      Execute({"/usr/bin/nm", "-D", "--defined-only", REEL_BIN_DIR "/../lib/libreel.so"}).out;
  EXPECT_GT(DeclaredFunctions().size(), 100);
  EXPECT_EQ(NamesIn(symbols, R"( [^A ] (\w+))"), DeclaredFunctions());
}

template <class Result, class... Arguments>
void CallWithZeros(Result (*function)(Arguments...)) {
  function(Arguments()...);
}

// Gives the names of the functions that it called.
#define CALL_EACH_WITH_ZEROS(...)                                           \
  ([](auto... functions) { (CallWithZeros(functions), ...); }(__VA_ARGS__), \
   NamesIn(#__VA_ARGS__, R"((\w+))"))

TEST_F(CApi, EveryFunctionSurvivesNullArguments) {
  const std::set<std::string> called = CALL_EACH_WITH_ZEROS(
      reel_last_error, reel_version, reel_set_log_handler, reel_schema_new, reel_schema_add,
      reel_schema_add_component, reel_schema_free, reel_component_formerly, reel_schema_map,
      reel_default_int, reel_default_real, reel_default_bytes, reel_default_ints,
      reel_default_reals, reel_default_texts, reel_connect, reel_open_file, reel_open_bytes,
      reel_source_set_token, reel_player_token, reel_add_level, reel_source_free, reel_record,
      reel_record_file, reel_set_int, reel_set_real, reel_set_bytes, reel_set_ints, reel_set_reals,
      reel_set_texts, reel_add_component, reel_drop_component, reel_spawn, reel_remove, reel_emit,
      reel_with_text, reel_with_number, reel_with_int, reel_with_bool, reel_with_weight,
      reel_add_packet, reel_use_track, reel_commit, reel_mark_gap, reel_declare_field,
      reel_declare_component, reel_add_track, reel_set_tag, reel_share, reel_share_clip, reel_end,
      reel_pending_bytes, reel_flush, reel_wait_for_room, reel_recorder_status, reel_warning,
      reel_dropped_windows, reel_save_pending, reel_import_spool, reel_recorder_free,
      reel_play_kill_cam, reel_play_range, reel_play_clip, reel_spectate, reel_advance, reel_wait,
      reel_set_paused, reel_set_speed, reel_step, reel_seek, reel_go_live, reel_get_real,
      reel_get_int, reel_get_bytes, reel_get_reals, reel_get_ints, reel_get_texts,
      reel_get_components, reel_get_entities, reel_view_lag, reel_find_field, reel_get_changes,
      reel_get_event, reel_event_text, reel_event_number, reel_event_int, reel_get_packet,
      reel_get_replay, reel_stop, reel_player_free, reel_list_matches, reel_next_page,
      reel_find_match, reel_list_events, reel_list_roster, reel_list_clips, reel_list_highlights,
      reel_rank_highlights, reel_list_count, reel_text_at, reel_pair_at, reel_range_at,
      reel_event_at, reel_datum_at, reel_component_at, reel_field_at, reel_match_at, reel_track_at,
      reel_roster_entry_at, reel_clip_at, reel_highlight_at, reel_list_free, reel_frame_tick,
      reel_frame_real, reel_frame_int, reel_frame_bytes, reel_frame_reals, reel_frame_ints,
      reel_frame_texts, reel_frame_components, reel_frame_entities);
  EXPECT_EQ(called, DeclaredFunctions());
}

}  // namespace
}  // namespace reel::test
