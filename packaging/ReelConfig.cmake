# find_package(Reel [COMPONENTS c core client embedded]) looks only for what those need. With none
# named, it loads all that are installed but `embedded`, which needs RocksDB.

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

set(reel_wanted ${Reel_FIND_COMPONENTS})
if(NOT reel_wanted)
  set(reel_wanted c core)
  if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/client.cmake)
    list(APPEND reel_wanted client)
  endif()
elseif("client" IN_LIST reel_wanted OR "embedded" IN_LIST reel_wanted)
  list(PREPEND reel_wanted core)
endif()

foreach(reel_part IN LISTS reel_wanted)
  if(NOT reel_part MATCHES "^(c|core|client|embedded)$"
     OR NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/${reel_part}.cmake)
    set(Reel_FOUND FALSE)
    set(Reel_NOT_FOUND_MESSAGE "This Reel has no component \"${reel_part}\".")
    return()
  endif()
  if(COMMAND reel_find_for_${reel_part})
    cmake_language(CALL reel_find_for_${reel_part})
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/${reel_part}.cmake)
endforeach()
