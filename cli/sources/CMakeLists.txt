# The SOURCE and TIME arguments, and the filters of matches, that `reel` and `arena` take.
reel_library(cli_sources
  PUBLIC Reel::cli_files Reel::client Reel::embedded)
