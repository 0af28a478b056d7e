# The game module, which wraps the real one.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(reel_quake3_module MODULE ${sources})
reel_set_flags(reel_quake3_module)
target_link_libraries(reel_quake3_module PRIVATE Reel::quake3 OpenSSL::Crypto ${CMAKE_DL_LIBS})

# The engine unloads its game at every map, while a match and its threads may go on.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(reel_quake3_module PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
set_target_properties(reel_quake3_module PROPERTIES
  PREFIX "" OUTPUT_NAME qagamex86_64 LINK_DEPENDS ${exports} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
