# Keeps dependencies between folders going one way.
#
# A folder may link only the folders that were added before it. What each one links, directly or
# not, is written to folders.txt in the build directory, and tools/check_includes.sh holds its
# #include lines to that.

set(REEL_FOLDER_LIST ${PROJECT_BINARY_DIR}/folders.txt)
file(WRITE ${REEL_FOLDER_LIST} "")

function(reel_add_folders)
  foreach(folder IN LISTS ARGN)
    add_subdirectory(${folder})

    set(reachable ${folder})
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(libraries ${target} LINK_LIBRARIES)
      list(FILTER libraries INCLUDE REGEX "^Reel::")
      foreach(library IN LISTS libraries)
        if(NOT TARGET ${library})
          message(FATAL_ERROR "${folder} links ${library}, which does not come before it.")
        endif()
        get_target_property(its_folders ${library} REEL_FOLDERS)
        if(its_folders)
          list(APPEND reachable ${its_folders})
        endif()
      endforeach()
    endforeach()
    list(REMOVE_DUPLICATES reachable)

    set_target_properties(${targets} PROPERTIES REEL_FOLDERS "${reachable}")
    list(JOIN reachable " " line)
    file(APPEND ${REEL_FOLDER_LIST} "${line}\n")
  endforeach()
endfunction()
