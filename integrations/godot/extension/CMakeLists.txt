# Builds the add-on's GDExtension, against reel.h and nothing else of Reel's.
#
#   REEL_INCLUDE   the folder of reel.h
#   REEL_LIBRARY   libreel.so, or reel.lib
#   GODOT_INCLUDE  the folder of gdextension_interface.h, from `godot --dump-gdextension-interface`
cmake_minimum_required(VERSION 3.25)
project(ReelGodot LANGUAGES CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(reel_godot MODULE ${sources})
target_include_directories(reel_godot SYSTEM PRIVATE ${REEL_INCLUDE} ${GODOT_INCLUDE})
target_link_libraries(reel_godot PRIVATE ${REEL_LIBRARY})
target_compile_features(reel_godot PRIVATE cxx_std_20)
target_compile_options(reel_godot PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections)
target_link_options(reel_godot PRIVATE -s LINKER:--gc-sections)
set_target_properties(reel_godot PROPERTIES
  COMPILE_WARNING_AS_ERROR ON CXX_VISIBILITY_PRESET hidden UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(WIN32)
  set_target_properties(reel_godot PROPERTIES PREFIX "")
  target_link_options(reel_godot PRIVATE -static)
else()
  # Reel's library lies beside this one, in a project and in an exported game.
  set_target_properties(reel_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
  target_link_options(reel_godot PRIVATE -static-libgcc -static-libstdc++
    LINKER:--no-undefined LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map)
endif()
