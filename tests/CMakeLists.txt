find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

reel_program(reel-tests
  SOURCES
    support/matches.cc support/network.cc support/system.cc
    arena/simulation_test.cc arena/twin_test.cc
    core/client/recording_test.cc
    core/codec/round_trip_test.cc core/codec/timeline_test.cc core/codec/trace_test.cc
    core/match/file_test.cc core/match/match_test.cc
    engine/engine_test.cc
    examples/readme_test.cc
    playback/player_test.cc
    recorder/recorder_test.cc
    services/kill_cam_test.cc services/reeld_test.cc
    storage/store_test.cc
    tools/real_matches_test.cc tools/reel_test.cc
  USES
    Reel::arena Reel::client Reel::files Reel::fronts Reel::rpc
    GTest::gmock_main nlohmann_json::nlohmann_json)
target_compile_definitions(reel-tests PRIVATE
  REEL_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" REEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising GoogleTest's macros takes far longer than it saves.
target_compile_options(reel-tests PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(reel-tests arena example-kill-cam reel reeld)
gtest_discover_tests(reel-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
