add_library(reel_c SHARED playing.cc recording.cc sources.cc)
add_library(Reel::c ALIAS reel_c)
reel_configure(reel_c)
target_include_directories(reel_c PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(reel_c PRIVATE Reel::playback Reel::recorder absl::strings fmt::fmt)
if(REEL_GRPC)
  target_link_libraries(reel_c PRIVATE Reel::client)
  target_compile_definitions(reel_c PRIVATE REEL_GRPC)
endif()

# An engine may unload a plugin and load it again. Protobuf would then abort, so this stays loaded.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(reel_c PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(reel_c PROPERTIES
  OUTPUT_NAME reel VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET default LINK_DEPENDS ${exports})
