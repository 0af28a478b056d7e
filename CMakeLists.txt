cmake_minimum_required(VERSION 3.25)
project(Reel VERSION 1.8.0 LANGUAGES C CXX
  DESCRIPTION "Kill cams, highlights and spectating for multiplayer games")

include(CMakeDependentOption)
include(GNUInstallDirs)
option(REEL_GRPC "Reach reeld over gRPC as well as over HTTP" ON)
find_package(CURL 7.77 QUIET)
option(REEL_CURL "Build in libcurl. Without it, a game supplies its own HTTP client" ${CURL_FOUND})
cmake_dependent_option(REEL_PROGRAMS "Build the service, the tools and Arena"
  ${PROJECT_IS_TOP_LEVEL} REEL_GRPC OFF)
cmake_dependent_option(REEL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} REEL_PROGRAMS OFF)

include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

reel_find_for_core()
reel_find_for_client()
if(REEL_PROGRAMS)
  reel_find_for_embedded()
  reel_find_for_programs()
endif()

include(cmake/targets.cmake)

# Each folder is one target, and may use only the folders that come before it.
reel_add_folders(proto core/base core/port core/model core/query core/file core/remote
  core/remote/http)
if(REEL_GRPC)
  reel_add_folders(core/remote/grpc)
endif()
reel_add_folders(core/client core/codec recorder playback bindings/c)
if(REEL_PROGRAMS)
  reel_add_folders(
    proto/internal core/json core/level core/codec/trace
    storage/db storage/archive storage/match storage/repair
    services/access services/config services/runtime services/ingest services/background
    services/cluster services/node services/read services/routes
    services/net services/grpc services/http services/peer services/embedded
    cli cli/files cli/sources cli/erasure media
    services/reeld
    engine arena arena/view arena/commands
    integrations/quake3/bsp
    tools/reel tools/bench)
  # The module's name and its way of passing calls on are those of this system.
  if(LINUX AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    reel_add_folders(integrations/quake3/game integrations/quake3/module integrations/quake3/export
      integrations/quake3/bench)
  endif()
  add_subdirectory(examples)
endif()
if(REEL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
