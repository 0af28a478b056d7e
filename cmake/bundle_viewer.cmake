# Run by cmake/viewer.cmake: bundles SOURCES, which are under WEB, in WORK, and writes OUTPUT.

file(REMOVE_RECURSE ${WORK})
foreach(source IN LISTS SOURCES)
  file(RELATIVE_PATH name ${WEB} ${source})
  configure_file(${source} ${WORK}/${name} COPYONLY)
endforeach()
if(SOURCES)
  foreach(arguments "ci;--omit=dev;--prefer-offline;--no-audit;--no-fund" "run;build")
    execute_process(COMMAND ${NPM} --loglevel=error ${arguments}
      WORKING_DIRECTORY ${WORK} OUTPUT_QUIET RESULT_VARIABLE failed)
    if(failed)
      message(FATAL_ERROR "npm failed. To build without the web viewer, configure with -DREEL_VIEWER=OFF.")
    endif()
  endforeach()
endif()

set(entries "")
file(GLOB names RELATIVE ${WORK}/dist ${WORK}/dist/*)
foreach(name IN LISTS names)
  file(READ ${WORK}/dist/${name} bytes HEX)
  file(SIZE ${WORK}/dist/${name} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"services/http/built_in.h\"

std::vector<std::pair<std::string_view, std::string_view>> reel::BuiltInFiles() {
  return {
${entries}  };
}
")
