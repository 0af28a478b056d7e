add_custom_command(
  OUTPUT peer.pb.cc peer.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/proto
          --cpp_out ${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/peer.proto
  DEPENDS peer.proto)
add_library(reel_peer STATIC peer.pb.cc)
set_target_properties(reel_peer PROPERTIES UNITY_BUILD OFF)
target_include_directories(reel_peer SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reel_peer PUBLIC Reel::messages)

reel_program(reel-bench
  SOURCES
    arena.cc child.cc cluster.cc codec.cc crowd.cc cuts.cc engine.cc ingest.cc live_load.cc
    main.cc peer.cc playback.cc protocols.cc scale.cc served.cc spectate.cc store.cc table.cc tape.cc
  USES
    Reel::arena_view Reel::client Reel::files Reel::messages Reel::service_options Reel::storage
    Reel::tokens reel_peer nlohmann_json::nlohmann_json)
target_compile_definitions(reel-bench PRIVATE REEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
