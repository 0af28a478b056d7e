find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Made-up matches and the fuzzers' entry points, which the programs beside the tests need too.
reel_library(test_matches
  SOURCES fuzz/targets.cc support/random_match.cc
  PUBLIC Reel::files
  PRIVATE Reel::messages)
reel_program(reel-fuzz-seeds SOURCES fuzz/seeds.cc USES Reel::test_matches)

# Compiled by every build, so that it is linted, and linked only where there is a libFuzzer.
add_library(reel_fuzzer OBJECT fuzz/fuzzer.cc)
reel_configure(reel_fuzzer)
if(REEL_SANITIZE MATCHES fuzzer)
  reel_program(reel-fuzz USES reel_fuzzer Reel::test_matches -fsanitize=fuzzer)
endif()

reel_library(test_support
  SOURCES support/matches.cc support/sockets.cc support/system.cc
  PUBLIC Reel::test_matches GTest::gmock)
target_compile_definitions(reel_test_support PUBLIC
  REEL_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" REEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

reel_program(reel-golden SOURCES golden/make.cc USES Reel::messages Reel::services Reel::test_support)

reel_program(reel-leaving-game SOURCES support/leaving_game.cc USES Reel::client Reel::test_support)

reel_program(reel-global-store SOURCES support/global_store.cc USES Reel::embedded Reel::test_support)

function(reel_tests name)
  reel_program(${name} ${ARGN} GTest::gmock_main)
  # Optimising GoogleTest's macros takes far longer than it saves.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# These link no gRPC, so that they can run under ThreadSanitizer.
reel_tests(reel-logic-tests
  SOURCES
    support/faulty_disk.cc support/s3.cc
    engine/workers_test.cc
    golden/stored_test.cc
    recorder/long_life_test.cc recorder/net_changes_test.cc recorder/recorder_test.cc
    recorder/spool_test.cc
    services/archive_test.cc services/faults_test.cc services/growth_test.cc
    services/overload_test.cc services/retention_test.cc
    storage/bad_blocks_test.cc storage/credentials_test.cc storage/damage_test.cc
    storage/store_test.cc
  USES
    Reel::engine Reel::services Reel::storage Reel::test_support Reel::tokens
    PkgConfig::prometheus-cpp-core RocksDB::rocksdb-shared)

add_dependencies(reel-logic-tests reel)

reel_tests(reel-tests
  SOURCES
    support/cluster.cc support/display.cc support/network.cc support/raw_call.cc support/s3.cc
    arena/inquest_test.cc arena/kill_cam_test.cc arena/netcode_test.cc arena/programs_test.cc
    arena/rules_test.cc arena/simulation_test.cc arena/theatre_test.cc arena/twin_test.cc
    arena/upkeep_test.cc
    core/client/recording_test.cc
    core/codec/hostile_bytes_test.cc core/codec/learning_test.cc core/codec/round_trip_test.cc
    core/codec/timeline_test.cc core/codec/trace_test.cc
    core/match/file_test.cc core/match/match_test.cc core/match/plays_test.cc
    docs/manual_test.cc
    engine/engine_test.cc engine/net_test.cc engine/prediction_test.cc
    examples/examples_test.cc
    golden/golden_test.cc
    playback/build_test.cc playback/live_test.cc playback/packets_test.cc playback/player_test.cc
    playback/seeking_test.cc
    recorder/allocation_test.cc recorder/leaving_test.cc
    services/cdn_test.cc services/cheating_test.cc services/clocks_test.cc
    services/cluster_faults_test.cc services/cluster_test.cc services/connections_test.cc
    services/cut_kill_cam_test.cc services/highlights_test.cc services/http_test.cc
    services/identity_test.cc services/keys_test.cc services/kill_cam_test.cc services/nats_test.cc
    services/nats_tls_test.cc services/operating_test.cc
    services/reeld_test.cc services/routes_test.cc services/secrets_test.cc services/spectating_test.cc
    services/tokens_test.cc
    tools/access_test.cc tools/audience_test.cc tools/damage_test.cc tools/export_test.cc
    tools/real_matches_test.cc tools/reel_test.cc tools/serve_test.cc tools/untidy_test.cc
    tools/video_test.cc
  USES
    Reel::arena_view Reel::client Reel::config Reel::fronts Reel::media Reel::rpc Reel::storage
    Reel::test_support
    nlohmann_json::nlohmann_json PkgConfig::libxxhash)
add_dependencies(reel-tests
  arena example-chase example-chase-c example-http-client example-kill-cam example-packets reel
  reel-bench reel-global-store reel-leaving-game reeld)

# Apart, since Protobuf allows one copy of Reel's messages in a process.
reel_tests(reel-c-tests SOURCES bindings/c_test.cc USES Reel::c Reel::test_support)
add_dependencies(reel-c-tests reel reeld)

# Compiled here too, so that it is linted.
add_library(reel_listen_server OBJECT packages/embedded/listen_server.cc)
reel_configure(reel_listen_server)
target_link_libraries(reel_listen_server PRIVATE Reel::embedded Reel::playback Reel::recorder)

reel_tests(arena-pinned-test SOURCES arena/pinned_test.cc USES Reel::arena)

add_library(reel_keep_libraries OBJECT support/keep_libraries.cc)
reel_configure(reel_keep_libraries)
if(REEL_SANITIZE MATCHES address)
  target_sources(arena PRIVATE $<TARGET_OBJECTS:reel_keep_libraries>)
endif()
