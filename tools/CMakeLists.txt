reel_library(cli
  SOURCES cli/command_line.cc
  PUBLIC Reel::match fmt::fmt
  PRIVATE CLI11::CLI11)

reel_library(service_options
  SOURCES cli/service_options.cc
  PUBLIC Reel::cli Reel::client Reel::embedded)

add_subdirectory(bench)
add_subdirectory(media)
add_subdirectory(reel)
