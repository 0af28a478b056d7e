# Parsing a command line and reporting errors, for all of Reel's programs.
reel_library(cli
  PUBLIC Reel::model
  PRIVATE CLI11::CLI11)
reel_uses_version(reel_cli)
