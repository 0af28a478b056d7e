find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Test code is compiled with little optimisation, which would take far longer than it saves.
add_compile_options($<$<CONFIG:Release>:-O1>)
reel_precompile(reel_test_precompiled HEADERS <gmock/gmock.h> <random> USES GTest::gmock)

function(reel_test_target target)
  reel_configure(${target} reel_test_precompiled)
  target_link_libraries(${target} PRIVATE fmt::fmt GTest::gmock)
  target_compile_definitions(${target} PRIVATE
    REEL_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" REEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

function(reel_test_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  reel_test_target(${name})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
endfunction()

function(reel_test_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  reel_test_target(${name})
  target_link_libraries(${name} PRIVATE ${ARG_USES})
endfunction()

function(reel_tests name)
  reel_test_program(${name} ${ARGN} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 13)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${name})
endfunction()

reel_test_library(reel_fuzz_targets SOURCES fuzz/targets.cc USES reel_test_support)

# Temporary files, child processes and sockets.
reel_test_library(reel_test_system
  SOURCES support/sockets.cc support/system.cc
  USES Reel::base GTest::gmock)

reel_test_library(reel_test_support
  SOURCES support/growing_game.cc support/matches.cc support/random_match.cc
  USES reel_test_system Reel::cli_files Reel::level Reel::remote nlohmann_json::nlohmann_json)

reel_test_library(reel_test_s3 SOURCES support/s3.cc USES reel_test_support Reel::archive)

# Encoding, decoding and files.
reel_tests(reel-format-tests
  SOURCES
    core/codec/growing_schema_test.cc
    core/codec/hostile_bytes_test.cc core/codec/learning_test.cc core/codec/round_trip_test.cc
    core/codec/timeline_test.cc core/codec/trace_test.cc core/file/file_test.cc
    core/level/level_test.cc
    core/model/match_test.cc core/model/run_test.cc core/query/plays_test.cc
    golden/golden_test.cc
    playback/build_test.cc
    proto/journal_test.cc
  USES reel_fuzz_targets Reel::internal_messages Reel::playback)

# The recorder, the store and the service, with their threads. These link no gRPC, so they can run
# under ThreadSanitizer.
reel_tests(reel-logic-tests
  SOURCES
    core/port/files_test.cc core/port/log_test.cc core/remote/spool_test.cc
    engine/workers_test.cc
    golden/stored_test.cc
    recorder/long_life_test.cc recorder/net_changes_test.cc recorder/recorder_test.cc
    services/background/archive_test.cc services/background/retention_test.cc
    services/ingest/overload_test.cc services/node/faults_test.cc services/read/growth_test.cc
    services/routes/server_call_test.cc
    storage/archive/credentials_test.cc storage/db/bad_blocks_test.cc
    storage/db/large_values_test.cc storage/db/scanner_test.cc storage/db/segments_test.cc
    storage/match/hot_match_test.cc storage/match/store_test.cc
    storage/repair/damage_test.cc
    support/faulty_disk.cc
  USES reel_test_s3 Reel::embedded Reel::engine RocksDB::rocksdb-shared)

# All that takes a socket, a window or one of the programs.
reel_tests(reel-tests
  SOURCES
    arena/inquest_test.cc arena/kill_cam_test.cc arena/netcode_test.cc arena/programs_test.cc
    arena/rules_test.cc arena/simulation_test.cc arena/theatre_test.cc arena/twin_test.cc
    arena/upkeep_test.cc
    engine/engine_test.cc engine/net_test.cc engine/prediction_test.cc
    support/display.cc
    core/remote/http_transport_test.cc core/remote/recording_test.cc
    docs/manual_test.cc
    examples/examples_test.cc
    playback/live_test.cc playback/packets_test.cc playback/player_test.cc playback/seeking_test.cc
    recorder/allocation_test.cc recorder/leaving_test.cc
    services/access/cheating_test.cc services/access/identity_test.cc services/access/keys_test.cc
    services/access/links_test.cc services/access/routes_test.cc services/access/secrets_test.cc
    services/access/tokens_test.cc
    services/background/changes_test.cc
    services/cluster/cluster_faults_test.cc services/cluster/cluster_test.cc
    services/cluster/nats_test.cc services/cluster/nats_tls_test.cc
    services/grpc/connections_test.cc services/grpc/protocol_test.cc
    services/http/backend_test.cc services/http/cdn_test.cc services/http/http_test.cc
    services/http/rpc_test.cc
    services/ingest/clocks_test.cc
    services/read/cut_kill_cam_test.cc services/read/grown_match_test.cc
    services/read/finding_test.cc services/read/highlights_test.cc
    services/read/kill_cam_test.cc services/read/levels_test.cc services/read/spectating_test.cc
    services/reeld/operating_test.cc services/reeld/reeld_test.cc
    studio/week_test.cc
    support/cluster.cc support/network.cc support/ranked.cc support/raw_call.cc
    tools/access_test.cc tools/audience_test.cc tools/check_includes_test.cc tools/damage_test.cc
    tools/erase_test.cc tools/events_test.cc
    tools/export_test.cc tools/growing_test.cc tools/map_test.cc tools/real_matches_test.cc
    tools/record_test.cc
    tools/reel_test.cc tools/serve_test.cc
    tools/untidy_test.cc tools/video_test.cc
  USES
    reel_test_s3 Reel::arena_view Reel::client Reel::embedded Reel::grpc Reel::http Reel::rpc
    nlohmann_json::nlohmann_json PkgConfig::libxxhash)
reel_uses_version(reel-tests)
# Those that use a transport run again over HTTP.
set(transport_tests
  ACheat.* Both/*/Remote ClusterFaults.* Clustered.* Connections.ACallWhose* CutKillCam.* EveryRoute.*
  Erasing.Leaves* Feed.* Levels.* Links.*
  KillCamControl.* KillCamTail.* Leaving.* LivePlayer.* Operating.* Recording.* RecordVerb.*
  ReelTool.* Secrets.* Spectating.* Tokens.*)
list(JOIN transport_tests : transport_filter)
gtest_discover_tests(reel-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
  TEST_PREFIX OverHttp. TEST_FILTER ${transport_filter} PROPERTIES ENVIRONMENT REEL_FRONT=http)
add_dependencies(reel-tests
  arena example-chase example-chase-c example-http-client example-kill-cam example-packets reel
  reel-bench reel-global-store reel-leaving-game reeld)

# Apart from the rest, since Protobuf allows one copy of Reel's messages in a process.
reel_tests(reel-c-tests
  SOURCES
    bindings/c/abi_test.cc bindings/c/catalog_test.cc bindings/c/clips_test.cc
    bindings/c/http_client_test.cc bindings/c/playing_test.cc bindings/c/recording_test.cc
  USES reel_test_system Reel::c)
add_dependencies(reel-c-tests reel reeld)

# Apart from the rest, so that a second compiler can build it at little cost.
reel_tests(arena-pinned-test SOURCES arena/pinned_test.cc USES Reel::arena)

# These need OpenArena, so CTest leaves them to tests/quake3/run.sh.
if(TARGET reel_quake3)
  reel_test_program(reel-quake3-tests
    SOURCES
      quake3/demo_file.cc quake3/export_test.cc quake3/games.cc quake3/level_test.cc
      quake3/recording_test.cc quake3/replay_test.cc quake3/wrapping_test.cc support/display.cc
    USES reel_test_system Reel::quake3 GTest::gmock_main nlohmann_json::nlohmann_json)
  add_dependencies(reel-quake3-tests reel reeld reel_quake3_module reel_quake3_probe reel-to-dm71)
endif()

# Programs that the tests run.
reel_test_program(reel-global-store SOURCES support/global_store.cc USES reel_test_support Reel::embedded)
reel_test_program(reel-leaving-game SOURCES support/leaving_game.cc USES reel_test_support Reel::client)

# Programs that a developer runs.
reel_test_program(reel-fuzz-seeds SOURCES fuzz/seeds.cc USES reel_fuzz_targets)
reel_test_program(reel-golden SOURCES golden/make.cc USES reel_test_support Reel::embedded)
if(REEL_SANITIZE MATCHES fuzzer)
  reel_test_program(reel-fuzz SOURCES fuzz/fuzzer.cc USES reel_fuzz_targets -fsanitize=fuzzer)
endif()

if(REEL_SANITIZE)
  # libreel.so needs the C++ part of the sanitizers' runtime from the program that loads it.
  set_target_properties(example-chase-c PROPERTIES LINKER_LANGUAGE CXX)
endif()
if(REEL_SANITIZE MATCHES address)
  target_sources(arena PRIVATE support/keep_libraries.cc)
endif()
