# The web viewer, bundled and turned into C++ as the library reel_viewer. It is built in a copy, so that
# the sources stay clean and several builds can share them.

find_program(NPM npm)
option(REEL_VIEWER "Build the web viewer into reeld and reel, which needs npm" ON)

set(web ${PROJECT_SOURCE_DIR}/services/web)
set(work ${CMAKE_CURRENT_BINARY_DIR}/web)
set(sources "")
if(REEL_VIEWER AND NPM)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/decoder/src/* ${web}/viewer/src/*)
  file(GLOB tops CONFIGURE_DEPENDS ${web}/*.json ${web}/*.mjs ${web}/.npmrc ${web}/decoder/*.json ${web}/viewer/*.json)
  list(APPEND sources ${tops})
elseif(REEL_VIEWER)
  message(WARNING "There is no npm, so reeld and reel will have no web viewer.")
endif()

add_custom_command(
  OUTPUT built_in.cc
  COMMAND ${CMAKE_COMMAND} -DWEB=${web} -DWORK=${work} -DNPM=${NPM} "-DSOURCES=${sources}"
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/built_in.cc -P ${PROJECT_SOURCE_DIR}/cmake/bundle_viewer.cmake
  DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/bundle_viewer.cmake
  COMMENT "Bundling the web viewer"
  VERBATIM)
add_library(reel_viewer STATIC built_in.cc)
add_library(Reel::viewer ALIAS reel_viewer)
target_include_directories(reel_viewer PRIVATE ${PROJECT_SOURCE_DIR})
